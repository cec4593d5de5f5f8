import type { Tree } from '../tree.js';
import { HoverEffects } from './hover.js';
import { selectAll } from './selectors.js';
import { type Digest, StyleSheetIndex } from './sheets.js';

/** What one reading learns from the style sheets of the document and of each shadow root that it enters. */
export class Styles {
  readonly hover: HoverEffects;
  /** Elements to which `::before` or `::after` may add words. */
  readonly captioned = new Set<Element>();
  readonly #sheets = new StyleSheetIndex();

  constructor(tree: Tree) {
    this.hover = new HoverEffects(tree);
  }

  learn(root: Document | ShadowRoot): Digest {
    const digest = this.#sheets.of(root);
    this.hover.add(root, digest.hovering);
    for (const element of selectAll(root, digest.captioning)) this.captioned.add(element);
    return digest;
  }
}
