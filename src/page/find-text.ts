import { oneLine } from '../common/text.js';
import type { TextMatches } from './protocol.js';
import { UNREAD_TAGS } from './read/names.js';

const MAX_CLIMB = 4;
const MAX_MATCHES = 20;

/** For each text, how Playwright's `getByText` would find it: by the smallest elements that hold it. */
export function findTexts(texts: string[], roots: (Document | ShadowRoot)[]): TextMatches[] {
  const searches = texts.map((text) => ({
    wanted: text.toLowerCase(),
    word: text.split(' ').reduce((a, b) => (b.length > a.length ? b : a)),
    holders: new Set<Element>(),
  }));
  const anyWord = new RegExp(searches.map(({ word }) => word.replace(/[^\p{L}\p{N}]/gu, '.')).join('|'), 'iu');
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { data, parentElement } = walker.currentNode as Text;
      if (!anyWord.test(data) || !parentElement || UNREAD_TAGS.has(parentElement.localName)) continue;
      for (const { wanted, holders } of searches) {
        const holder = holders.size < MAX_MATCHES && holderOf(parentElement, wanted);
        if (holder) holders.add(holder);
      }
    }
  }
  return searches.map(({ holders }) => {
    const smallest = [...holders].filter((one) => ![...holders].some((other) => other !== one && one.contains(other)));
    return { total: smallest.length, visible: smallest.filter(isVisible).length };
  });
}

function holderOf(start: Element, wanted: string): Element | undefined {
  let element: Element | null = start;
  for (let climbed = 0; element && climbed < MAX_CLIMB; climbed++, element = element.parentElement) {
    const text = element.textContent ?? '';
    if (climbed > 0 && text.length > wanted.length * 20) return undefined;
    if (oneLine(text).toLowerCase().includes(wanted)) return element;
  }
  return undefined;
}

function isVisible(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}
