/** Flat grey over box and text alike. Each property backs up the others, should the page mark one `!important`. */
const GREY: Keyframe = {
  filter: 'contrast(0)',
  color: 'transparent',
  backgroundColor: 'grey',
  boxShadow: 'inset 0 0 0 9999px grey',
  textShadow: 'none',
};
const MAX_MASK_MS = 60_000;
const PHRASING = 'b,code,em,i,mark,span,strong,wbr';
const MAX_PHRASE = 200;

/** Greys elements out, or restyles them, for a screenshot. An animation does it, so the page sees no change to its DOM. */
export class Masks {
  #animations: Animation[] = [];

  add(elements: Iterable<Element>, style = GREY): void {
    for (const element of elements) this.#animations.push(element.animate([style, style], MAX_MASK_MS));
  }

  clear(): void {
    for (const animation of this.#animations) animation.cancel();
    this.#animations = [];
  }
}

/** Each element that shows text of its own, with all of its text. */
export function textHolders(roots: (Document | ShadowRoot)[]): [Element, string][] {
  const holders = new Map<Element, string>();
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { parentNode, nodeValue } = walker.currentNode;
      const holder = parentNode instanceof ShadowRoot ? parentNode.host : (parentNode as Element);
      if (nodeValue?.trim()) holders.set(holder, (holders.get(holder) ?? '') + nodeValue);
    }
    for (const field of root.querySelectorAll<HTMLInputElement>('input,textarea')) holders.set(field, field.value);
  }
  // A text can be spread over elements, as in a password whose digits have a colour of their own.
  const wrappers = new Set([...holders.keys()].flatMap(({ parentElement }) => parentElement ?? []));
  const phrases = [...wrappers].filter(isPhrase).map((phrase): [Element, string] => [phrase, phrase.textContent]);
  return [...holders, ...phrases];
}

function isPhrase(element: Element): boolean {
  if (element === document.body || element.childNodes.length < 2) return false;
  return [...element.children].every((child) => child.matches(PHRASING)) && element.textContent.length <= MAX_PHRASE;
}
