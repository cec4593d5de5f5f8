/**
 * The guesses that go by class names and wording. They match whole words, so "unselected" is not "selected".
 * Each names a library that needs it, and the test that holds it.
 */

/** The words of a name in lower case: `CheckIcon`, `check_circle` and `is-check` all have "check". */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

/** Tells whether a name has one of the words. */
export type WordTest = (name: string | null | undefined) => boolean;

/** `list` holds words in lower case, with spaces between them. */
export function anyWordOf(list: string): WordTest {
  const words = new Set(list.split(/\s+/));
  return (name) => Boolean(name) && wordsOf(name ?? '').some((word) => words.has(word));
}

export function hasClassWord(element: Element, test: WordTest): boolean {
  return test(element.getAttribute('class'));
}

/** What a button with no name is for, as in Bootstrap's `btn-close` (test/reading/operable.test.ts). */
export const namesPurpose = anyWordOf(
  'add close clear dismiss delete remove trash edit copy expand collapse toggle toggler menu search prev previous next play arrow',
);

const STATES = 'check checked checkmark tick done success error fail failed failure warning';

/** An icon that tells the state of its item, as Gitea's `octicon-check` does (test/reading/meaning.test.ts). */
export const namesState = anyWordOf(STATES);

/** The same outside a control, where a cross such as Font Awesome's `fa-times` is no button that closes. */
export const namesStatus = anyWordOf(`${STATES} yes no x xmark cross times lock pending`);

const ICON_SET =
  /(?:^|\s)(?:fa|bi|mdi|lucide|feather|ph|pi|ri|ti|[a-z-]*icons?)-(?!(?:solid|regular|fw|lg|sm|btn|button|only|before|left|right|wrapper|container)(?:\s|$))(\w[\w-]*)/;

/** The picture that an icon set's class names: "trash" for `fa-trash` (test/reading/operable.test.ts). */
export function iconNamedBy(classes: string | null): string | undefined {
  return ICON_SET.exec(classes ?? '')?.[1];
}

/** Icon sets run the word into their own names, as in WordPress's `dashicons` and Bootstrap's `glyphicon`. */
export function isIconClass(classes: string | null): boolean {
  return classes !== null && (wordsOf(classes).some((word) => /^icon|icons?$/.test(word)) || ICON_SET.test(classes));
}

/** Emotion, styled-components, styled-jsx, Svelte and Angular put a hash after these. */
const HASHED_BY_PREFIX = /^(?:css|sc|jsx|svelte|emotion|astro|ng-tns)-/;
/** CSS modules put one after the author's name, as in `Card_close__a1B2c` and `_close_1x9k2_14`. */
const MODULE_HASH = /__(?=[\w-]*(?:\d|[A-Z].*[A-Z]))[\w-]{5,6}$|(?<=^_.+)_[a-z\d]{5}_\d+$/;
/** Digits between letters, or capitals at random. */
const HASH =
  /[a-z]\d+[a-z]+\d|\d[a-z]+\d|[a-z]\d+[a-z]{2}|[a-z][A-Z]{2}[a-z]?[A-Z]|^[a-z]{1,2}(?:[A-Z]+[a-z]{0,2}){2,}$/;

/** What a person wrote of a class name, which is nothing if a build made it up (test/reading/grids.test.ts). */
export function authoredPart(className: string): string {
  const name = className.replace(MODULE_HASH, '').replace(/^_/, '');
  return HASHED_BY_PREFIX.test(name) || HASH.test(name) ? '' : name;
}

/** The same for all of an element's classes (test/reading/widgets.test.ts). */
export function authoredClasses(element: Element): string[] {
  const names = [...element.classList];
  // Beside its own mark, styled-components puts a hash of letters alone.
  const isStyled = names.some((name) => name.startsWith('sc-'));
  return names
    .map(authoredPart)
    .filter((name) => name && !(isStyled && /^[a-z]+[A-Z][a-zA-Z]*$/.test(name) && name.length < 8));
}

/** The stripes of a table, as in DataTables and phpMyAdmin (test/reading/emphasis.test.ts). */
export const namesStripe = anyWordOf('odd even alt alternate stripe striped zebra');

/** A chosen row of a list whose rows have no role, as in Ant Design (test/acting/selects.slow.test.ts). */
export const namesSelected = anyWordOf('selected');

/** The open tab or the present page, as in Bootstrap and Redmine (test/reading/emphasis.test.ts). */
export const namesCurrent = anyWordOf('active selected current');
