import type { HooksClient } from '../hooks-client.js';
import { type Digest, digestOf, type SheetDigest } from './sheets.js';

const LISTS = ['distinguishing', 'perElement', 'addingContent', 'addingText'] as const;

/** A sheet whose text is replaced is another object, so only what a script does to its rules can outdate these. */
const lasting = new WeakMap<CSSStyleSheet, SheetDigest>();
const merged = new WeakMap<Node, { parts: SheetDigest[]; conditions: string; digest: Digest }>();

/** Digests each sheet once in a reading, and not again at all while no script can have changed it. */
export class SheetCache {
  readonly #hooks: HooksClient;
  readonly #isWatched: boolean;
  readonly #current = new Map<CSSStyleSheet, SheetDigest>();

  constructor(hooks: HooksClient) {
    this.#hooks = hooks;
    this.#isWatched = hooks.watchesSheets();
  }

  /** The same object for as long as the same rules apply. */
  of(root: Document | ShadowRoot): Digest {
    const parts: SheetDigest[] = [];
    let conditions = '';
    const add = (sheet: CSSStyleSheet | null, mayLast: boolean): void => {
      if (!sheet) return;
      const part = this.#digest(sheet, mayLast);
      parts.push(part);
      const { mediaText } = sheet.media;
      conditions += !sheet.disabled && (!mediaText || matchMedia(mediaText).matches) ? '1' : '0';
      for (const rule of part.imports) add(rule.styleSheet, mayLast);
    };
    for (const sheet of root.styleSheets) {
      const owner = sheet.ownerNode;
      add(sheet, this.#isWatched && owner instanceof Element && !this.#hooks.knows(owner, 'edited'));
    }
    for (const sheet of root.adoptedStyleSheets) add(sheet, false);

    const known = merged.get(root);
    if (known?.conditions === conditions && parts.every((part, at) => part === known.parts[at])) return known.digest;
    const digest = merge(parts);
    merged.set(root, { parts, conditions, digest });
    return digest;
  }

  #digest(sheet: CSSStyleSheet, mayLast: boolean): SheetDigest {
    let digest = this.#current.get(sheet);
    if (digest) return digest;
    digest = mayLast ? lasting.get(sheet) : undefined;
    if (!digest || !isCurrent(digest, sheet)) digest = digestOf(sheet);
    lasting.set(sheet, digest);
    this.#current.set(sheet, digest);
    return digest;
  }
}

function isCurrent({ rules, media }: SheetDigest, sheet: CSSStyleSheet): boolean {
  if (rules === undefined || rules !== sheet.cssRules.length) return false;
  for (const [query, matched] of media) if (matchMedia(query).matches !== matched) return false;
  return true;
}

function merge(parts: SheetDigest[]): Digest {
  const lists = LISTS.map((list) => [list, [...new Set(parts.flatMap((part) => part[list]))]]);
  return {
    ...(Object.fromEntries(lists) as Pick<Digest, (typeof LISTS)[number]>),
    hovering: parts.flatMap(({ hovering }) => hovering),
    complete: parts.every(({ complete }) => complete),
  };
}
