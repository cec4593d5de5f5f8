import { clip } from '../../common/text.js';
import { tidy } from './names.js';

const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|mdi|icon|lucide|feather|glyphicon|codicon|ph|pi|ri|ti)-(?!solid|regular|fw|lg|sm|btn|button|only)([\w-]+)/;
const PURPOSE = /close|clear|delete|remove|trash|edit|copy|expand|collapse|toggle|menu|search|prev|next|play|arrow/i;
const FILE_OR_FRAGMENT = /([\w-]+)(?:\.\w+)?(?:\?.*)?$/;
const PARTS_LOOKED_AT = 8;
const MAX_HINT = 40;

/** Clues to what a part of a control is, the most telling first. */
const CLUES: ((part: Element) => string | null | undefined)[] = [
  (part) => part.getAttribute('title') || part.getAttribute('aria-label') || part.querySelector('title')?.textContent,
  (part) => part.getAttribute('data-tooltip') ?? part.getAttribute('data-bs-original-title'),
  (part) => part.getAttribute('data-icon') ?? ICON_CLASS.exec(part.getAttribute('class') ?? '')?.[1],
  (part) => (part.localName.endsWith('-icon') ? (part.getAttribute('name') ?? part.getAttribute('icon')) : null),
  pictureName,
  (part) => part.getAttribute('data-testid') ?? part.getAttribute('data-action'),
  (part) => [...part.classList].find((name) => PURPOSE.test(name)),
  // An id with a digit in it was made up by a program.
  (part) => part.getAttribute('name') || part.getAttribute('id')?.replace(/.*\d.*/, ''),
  (part) => part.classList[0],
];

/** For a control with no name: the best clue to what it is. */
export function hintOf(element: Element): string {
  const parts = [element, ...element.querySelectorAll(':not(option)')].slice(0, PARTS_LOOKED_AT);
  for (const clue of CLUES) {
    const hint = parts.map(clue).find(Boolean);
    if (hint) return clip(tidy(hint), MAX_HINT);
  }
  return '';
}

function pictureName(part: Element): string | undefined {
  if (!part.matches('img,use')) return undefined;
  const source = part.getAttribute('src') ?? part.getAttribute('href') ?? part.getAttribute('xlink:href') ?? '';
  return /^(?:data|blob):/.test(source) ? undefined : FILE_OR_FRAGMENT.exec(source.slice(-200))?.[1];
}
