import { clip } from '../../common/text.js';
import { authoredClasses, iconNamedBy, namesPurpose } from '../vocabulary.js';
import { tidy } from './names.js';

const FILE_OR_FRAGMENT = /([\w-]+)(?:\.\w+)?(?:\?.*)?$/;
const PARTS_LOOKED_AT = 8;
const MAX_HINT = 40;

const TOOLTIP_ATTRIBUTE = /^data-.*(?:tooltip|tip|title)(?:-?(?:content|text))?$/;

type Clue = (part: Element) => string | null | undefined;

const ICON_CLUES: Clue[] = [
  (part) => part.getAttribute('data-icon') ?? iconNamedBy(part.getAttribute('class')),
  (part) => (part.localName.endsWith('-icon') ? (part.getAttribute('name') ?? part.getAttribute('icon')) : null),
  pictureName,
  (part) => part.getAttribute('data-testid') ?? part.getAttribute('data-action'),
];

/** Clues to what a part of a control is, the most telling first. */
const CLUES: Clue[] = [
  (part) =>
    part.getAttribute('title') ||
    part.getAttribute('aria-label') ||
    (part.firstElementChild && part.querySelector('title')?.textContent),
  (part) => part.getAttribute(part.getAttributeNames().find((name) => TOOLTIP_ATTRIBUTE.test(name)) ?? 'data-tooltip'),
  ...ICON_CLUES,
  (part) => authoredClasses(part).find(namesPurpose),
  // An id with a digit in it, or inside a drawing, was made up by a program.
  (part) => part.getAttribute('name') || (part.matches('svg *') ? '' : part.getAttribute('id')?.replace(/.*\d.*/, '')),
  (part) => authoredClasses(part).find((name) => name.length > 3),
];

/** For a control with no name: the best clue to what it is. Of two icons that take turns, the one on show tells. */
export function hintOf(element: Element): string {
  const parts = partsOf(element);
  const isShown = (part: Element): boolean => part.checkVisibility({ visibilityProperty: true });
  return firstClue(CLUES, parts.length > 2 && isShown(element) ? parts.filter(isShown) : parts);
}

/** What an icon is a picture of, as far as its markup says. */
export function iconName(icon: Element): string {
  const otherClasses: Clue = (part) =>
    part === icon
      ? authoredClasses(part)
          .filter((name) => !/^(?:icon|svg)$/.test(name))
          .slice(0, 2)
          .join(' ')
      : '';
  return firstClue([...ICON_CLUES, otherClasses], icon.querySelector('use') ? partsOf(icon) : [icon]);
}

function partsOf(element: Element): Element[] {
  if (!element.firstElementChild) return [element];
  return [element, ...element.querySelectorAll(':not(option)')].slice(0, PARTS_LOOKED_AT);
}

function firstClue(clues: Clue[], parts: Element[]): string {
  for (const clue of clues) {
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
