import { oneLine } from '../common/text.js';
import type { TextMatches } from './protocol.js';
import { UNREAD_TAGS } from './read/names.js';

const MAX_CLIMB = 4;
const MAX_MATCHES = 20;
const FIELDS = 'input:not([type=checkbox],[type=radio],[type=hidden]),textarea';

/** For each text, how Playwright's `getByText` would find it: by the smallest elements that hold it, or by a button's value. */
export function findTexts(texts: string[], roots: (Document | ShadowRoot)[]): Omit<TextMatches, 'earlier'>[] {
  const searches = texts.map((text) => ({
    wanted: text.toLowerCase(),
    // Markup may split a text at any punctuation.
    word: text.split(/[^\p{L}\p{N}]/u).reduce((a, b) => (b.length > a.length ? b : a)),
    holders: new Set<Element>(),
  }));
  const anyWord = new RegExp(searches.map(({ word }) => word.replace(/[^\p{L}\p{N}]/gu, '.')).join('|'), 'iu');
  // Every cell of a table has the same box a little above it, whose text is that of the whole table.
  const known = new Map<Element, string>();
  const textOf = (element: Element): string => {
    const text = known.get(element) ?? textWithoutCode(element);
    known.set(element, text);
    return text;
  };
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const parent = anyWord.test((node as Text).data) && node.parentElement;
      if (!parent || UNREAD_TAGS.has(parent.localName)) continue;
      for (const { wanted, holders } of searches) {
        const holder = holders.size < MAX_MATCHES && holderOf(parent, wanted, textOf);
        if (holder) holders.add(holder);
      }
    }
    for (const button of root.querySelectorAll<HTMLInputElement>('input:is([type=submit],[type=button])')) {
      for (const { wanted, holders } of searches)
        if (oneLine(button.value).toLowerCase().includes(wanted)) holders.add(button);
    }
  }
  const served = roots.flatMap((root) =>
    Array.from(root.querySelectorAll<HTMLInputElement>(FIELDS), ({ defaultValue }) => oneLine(defaultValue)),
  );
  return searches.map(({ holders }, at) => {
    const smallest = [...holders].filter((one) => ![...holders].some((other) => other !== one && one.contains(other)));
    const visible = smallest.filter(isVisible);
    return {
      total: smallest.length,
      visible: visible.length,
      edited: visible.filter((one) => one.matches(':read-write')).length,
      passing: visible.filter(isPassing).length,
      isServed: served.includes(texts[at] ?? ''),
    };
  });
}

function textWithoutCode(element: Element): string {
  const code = Array.from(element.querySelectorAll('script,style'), ({ textContent }) => textContent);
  return code.reduce((text, source) => text.replace(source, ''), element.textContent);
}

function holderOf(start: Element, wanted: string, textOf: (element: Element) => string): Element | undefined {
  let element: Element | null = start;
  for (let climbed = 0; element && climbed < MAX_CLIMB; climbed++, element = element.parentElement) {
    const text = textOf(element);
    if (climbed > 0 && text.length > wanted.length * 20) return undefined;
    if (oneLine(text).toLowerCase().includes(wanted)) return element;
  }
  return undefined;
}

function isPassing(element: Element): boolean {
  const region = element.closest('[aria-live]');
  return element.closest('[role=tooltip]') !== null || (region !== null && region.getBoundingClientRect().width <= 1);
}

function isVisible(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}
