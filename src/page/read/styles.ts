import type { ComposedTree } from '../composed-tree.js';
import { HoverEffects } from './hover.js';
import { SelectorIndex } from './selectors.js';
import { SheetCache } from './sheet-cache.js';
import type { Digest } from './sheets.js';

/** What one reading learns from the style sheets of the document and of each shadow root that it enters. */
export class Styles {
  readonly hover: HoverEffects;
  /** Elements to which `::before` or `::after` may add words or signs. */
  readonly withAddedText = new Set<Element>();
  readonly #sheets: SheetCache;

  constructor(tree: ComposedTree) {
    this.hover = new HoverEffects(tree);
    this.#sheets = new SheetCache(tree.hooks);
  }

  learn(root: Document | ShadowRoot): { digest: Digest; index: SelectorIndex } {
    const digest = this.#sheets.of(root);
    const { distinguishing, addingContent, addingText, hovering } = digest;
    const searches =
      hovering.length + (root === document ? distinguishing.length + addingContent.length : addingText.length);
    const index = new SelectorIndex(root, searches);
    this.hover.add(index, hovering);
    for (const selector of addingText) for (const element of index.matching(selector)) this.withAddedText.add(element);
    return { digest, index };
  }
}
