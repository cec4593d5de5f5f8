import { oneLine } from '../common/text.js';
import { UNREAD_TAGS } from './read/names.js';

const MAX_NEIGHBOURS = 6;
const MAX_TEXT = 60;

/** The text that a document had before an action. An assertion that was true of it already could not fail. */
export class EarlierText {
  readonly #whole: string;
  /** Scripts, styles and what was being typed in editors. */
  readonly #asides: string[];
  #plain: string | undefined;

  /** It is made before every action, so it only copies. */
  constructor(roots: (Document | ShadowRoot)[]) {
    this.#whole = roots.map((root) => ((root as Document).body ?? root).textContent).join('\n');
    const asides = roots.flatMap((root) => [
      ...root.querySelectorAll('script,style,textarea,[contenteditable]:read-write'),
    ]);
    this.#asides = asides.map(({ textContent }) => textContent);
  }

  /** How often the text stood in it, in any letter case. */
  count(text: string): number {
    return this.#text().split(comparable(text)).length - 1;
  }

  /**
   * The first of `names` that stands between other texts than before, with those texts, in order. They are words that
   * the page had already, so a count that changed with the move is not among them.
   */
  newPlaceOf(names: string[]): string[] | undefined {
    const texts = names.length > 0 ? drawnTexts(document.body) : [];
    const lasting = (text: string): string | undefined =>
      [text, /\p{L}[^\d()]*\p{L}/u.exec(text)?.[0]].find(
        (words) => words && /\p{L}/u.test(words) && this.count(words) === 1,
      );
    const nearest = (side: string[]): string[] =>
      side
        .slice(0, MAX_NEIGHBOURS)
        .flatMap((text) => lasting(text) ?? [])
        .slice(0, 1);
    for (const name of names) {
      const at = texts.indexOf(name);
      if (at < 0 || at !== texts.lastIndexOf(name)) continue;
      const order = [...nearest(texts.slice(0, at).reverse()), name, ...nearest(texts.slice(at + 1))];
      const places = order.map((text) => this.#text().indexOf(comparable(text)));
      if (places.some((place, index) => place < (places[index - 1] ?? 0))) return order;
    }
    return undefined;
  }

  #text(): string {
    this.#plain ??= comparable(this.#asides.reduce((text, aside) => text.replace(aside, ''), this.#whole));
    return this.#plain;
  }
}

/** The short texts that are drawn in an element, in the order of the document. */
export function drawnTexts(root: Element): string[] {
  const texts: string[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement: parent, nodeValue } = walker.currentNode;
    const text = oneLine(nodeValue ?? '');
    const isDrawn = text && parent && !UNREAD_TAGS.has(parent.localName) && parent.checkVisibility();
    if (isDrawn && text.length <= MAX_TEXT && !parent.closest('[aria-live]')) texts.push(text);
  }
  return texts;
}

/** As Playwright compares texts. */
function comparable(text: string): string {
  return oneLine(text).toLowerCase();
}
