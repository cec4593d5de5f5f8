import type { Box } from '../protocol.js';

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

/** Greys elements out for a screenshot. An animation does it, so the page sees no change to its DOM. */
export class Masks {
  #animations: Animation[] = [];

  add(elements: Iterable<Element>): void {
    for (const element of elements) this.#animations.push(element.animate([GREY, GREY], MAX_MASK_MS));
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

export interface Redraw {
  /** The part of the picture to keep, as fractions of its size. */
  crop?: Box;
  width: number;
  height: number;
  mediaType: string;
  quality: number;
}

/** Crops, scales and re-encodes a base64 picture with the browser's own codecs, so that Node needs none. */
export async function redraw(base64: string, { crop, width, height, mediaType, quality }: Redraw): Promise<string> {
  const source = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
  const part = crop ?? { x: 0, y: 0, width: 1, height: 1 };
  const canvas = document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas') as HTMLCanvasElement;
  Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  const [across, down] = [source.width, source.height];
  context.drawImage(
    source,
    part.x * across,
    part.y * down,
    part.width * across,
    part.height * down,
    0,
    0,
    width,
    height,
  );
  return canvas.toDataURL(mediaType, quality).replace(/^.*,/, '');
}
