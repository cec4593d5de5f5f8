import { colorName } from './color-names.js';

/** What a value on one line cannot tell. */
const STRUCTURE = 'h1,h2,h3,h4,h5,h6,li,table,blockquote,pre,hr,a[href],img[src],[contenteditable=false] button';
const STYLED_BY_KIND = 'h1,h2,h3,h4,h5,h6,th,a,pre,pre *,blockquote,[role=heading]';
const MARKS_BY_TAG: Record<string, Mark | undefined> = {
  code: ['`', '`'],
  sub: ['<sub>', '</sub>'],
  sup: ['<sup>', '</sup>'],
};
const LOOKS_LIKE_MARK = /[*`]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?=\/?(?:u|sub|sup|mark|font)\b)/gu;
const CLEAR = 'rgba(0, 0, 0, 0)';

/** Plain paragraphs that are longer than this together are worth a ref each. */
const MAX_PLAIN_VALUE = 200;

export type Mark = [open: string, close: string];

/** Whether an editor holds more than plain text, so that it is read block by block and not as a value. */
export function holdsRichText(host: Element): boolean {
  if (!(host instanceof HTMLElement) || !host.isContentEditable) return false;
  if (host.querySelector(STRUCTURE)) return true;
  const isMarked = (part: Element): boolean =>
    marksOf(part)[0] !== '' || getComputedStyle(part).textDecorationLine.includes('line-through');
  const isLong = host.textContent.length > MAX_PLAIN_VALUE && host.querySelector(':is(p,div) + :is(p,div)') !== null;
  return isLong || [...host.querySelectorAll('*')].some(isMarked);
}

/** What stands around the content of an element of an editor, for the formatting that it adds to its parent's. */
export function marksOf(element: Element): Mark {
  const parent = element.parentElement;
  const isText =
    element instanceof HTMLElement && element.isContentEditable && /[^\s\ufeff\u200b]/.test(element.textContent);
  if (!parent || !isText || element.matches(STYLED_BY_KIND)) return ['', ''];
  const [own, outer] = [getComputedStyle(element), getComputedStyle(parent)];
  const isInline = own.display === 'inline';
  const byTag = MARKS_BY_TAG[element.localName];
  const isColored = isInline && !byTag && !element.closest('code');
  const found: (Mark | false | undefined)[] = [
    Number(own.fontWeight) >= 600 && Number(outer.fontWeight) < 600 && ['**', '**'],
    own.fontStyle !== 'normal' && outer.fontStyle === 'normal' && ['_', '_'],
    own.textDecorationLine.includes('underline') && ['<u>', '</u>'],
    isColored && own.backgroundColor !== CLEAR && ['<mark>', '</mark>'],
    isColored &&
      element.matches('[style*=color],[color]') &&
      own.color !== outer.color && [`<font ${colorName(own.color)}>`, '</font>'],
    byTag,
  ];
  const marks = found.filter((mark) => mark !== false && mark !== undefined);
  return [
    marks.map(([open]) => open).join(''),
    marks
      .map(([, close]) => close)
      .reverse()
      .join(''),
  ];
}

/** Signs that were typed must not pass for formatting: `**bold**` may be just what an editor failed to convert. */
export function escapeMarks(text: string): string {
  return text.replace(LOOKS_LIKE_MARK, '\\$&');
}

/** What begins the line of a list's item. Quill draws its numbers with a counter. */
export function bulletOf(item: Element): string {
  const isCounted = (each: Element): boolean =>
    [each, each.firstElementChild].some(
      (part) => part && getComputedStyle(part, '::before').content.includes('counter('),
    );
  if (!isCounted(item)) return item.ariaChecked === null ? '- ' : `- [${item.ariaChecked === 'true' ? 'x' : ' '}] `;
  let number = 1;
  for (let other = item.previousElementSibling; other && isCounted(other); other = other.previousElementSibling)
    number++;
  return `${number}. `;
}

/** How a block is aligned, if not as its parent is, with a space before it. */
export function alignmentOf(block: Element): string {
  const { textAlign } = getComputedStyle(block);
  const isOwn = block.localName !== 'th' && textAlign !== getComputedStyle(block.parentElement ?? block).textAlign;
  return isOwn && /^(?:center|right|justify)$/.test(textAlign) ? ` align=${textAlign}` : '';
}
