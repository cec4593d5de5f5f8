import type { LocatorSource, RecordedInput, RecordedPlace, RecordedText } from '../browser/tab/recorded-input.js';
import type { Point } from '../page/protocol.js';
import type { Helper } from './helpers.js';
import { checkedLocator, listLiteral, optionsLiteral, stringLiteral } from './source-text.js';

/** What the statements of one call are written against. */
export interface Scope {
  /** Whether the test sets a clock anywhere. */
  hasClock: boolean;
  /** The variable that holds the call's page. */
  page: string;
  /** The source of a URL, which is relative for a preview. */
  url(url: string): string;
  /** Asks for a helper function, and returns its name. */
  use(helper: Helper): string;
  /** Whether the call follows a search that shortened a list. Until that is done, a locator may match several rows. */
  followsSearch: boolean;
}

/** Thrown for a call that a test cannot repeat. Its message says why, in our own words. */
export class NotExportable extends Error {}

type Writers = { [Input in RecordedInput as Input['type']]: (input: Input, scope: Scope) => string[] };

/** For each kind of input, the Playwright calls that send it again, as expressions to await. */
const WRITERS: Writers = {
  click({ at, button, clickCount = 1, modifiers = [] }, scope) {
    const method = clickCount === 2 ? 'dblclick' : 'click';
    const options = {
      button: button && button !== 'left' ? stringLiteral(button) : undefined,
      clickCount: clickCount > 2 ? clickCount : undefined,
    };
    if (!at.point) return onElement(scope, at, method, { ...options, modifiers: listOrNothing(modifiers) });
    const click = `${scope.page}.mouse.${method}(${[xy(at.point), optionsLiteral(options)].filter(Boolean).join(', ')})`;
    return withKeysDown(scope, modifiers, [click]);
  },
  tap({ at, count }, scope) {
    const once = at.point ? [`${scope.page}.touchscreen.tap(${xy(at.point)})`] : onElement(scope, at, 'tap');
    return Array.from({ length: count }, () => once).flat();
  },
  activate: ({ locator }, scope) => [`${find(scope, locator)}.dispatchEvent('click')`],
  hover: ({ at }, scope) => pointAt(scope, at),
  drag({ from, to, isTouch }, scope) {
    const place = (at: RecordedPlace): string =>
      optionsLiteral(at.point ? { ...at.point } : { on: find(scope, at.locator), ...at.position });
    const args = [scope.page, place(from), place(to), ...(isTouch ? ['{ touch: true }'] : [])];
    return [...(from.point ? [] : approach(scope, from)), `${scope.use('drag')}(${args.join(', ')})`];
  },
  stroke({ path, modifiers }, scope) {
    const { page } = scope;
    const [start = '', ...moves] = path.map(
      (point, at) => `${page}.mouse.move(${xy(point)}${at ? ', { steps: 4 }' : ''})`,
    );
    return withKeysDown(scope, modifiers, [start, `${page}.mouse.down()`, ...moves, `${page}.mouse.up()`]);
  },
  wheel: ({ at, by, modifiers = [] }, scope) => [
    ...pointAt(scope, at),
    ...withKeysDown(scope, modifiers, [`${scope.page}.mouse.wheel(${xy(by)})`]),
  ],
  scroll: ({ locator, by }, scope) => [`${find(scope, locator)}.evaluate((box) => box.scrollBy(${xy(by)}))`],
  scrollTo: ({ locator, top }, scope) => [
    `expect.poll(() => ${find(scope, locator)}.evaluate((list) => (list.scrollTo(0, ${top}), list.scrollTop))).toBeGreaterThan(${top - 2})`,
  ],
  focus: ({ locator }, scope) => [`${find(scope, locator)}.focus()`],
  blur: (_input, { page }) => [`${page}.evaluate(() => (document.activeElement as HTMLElement).blur())`],
  // A timer in the page comes after the page's own on any machine. It is lost if that one loads another document.
  pause: ({ ms }, { page }) => [
    `${page}.evaluate(() => new Promise((debounced) => setTimeout(debounced, ${ms}))).catch(() => undefined)`,
  ],
  submit: ({ locator }, scope) => [
    `${find(scope, locator)}.evaluate((field) => field.closest('form')?.requestSubmit())`,
  ],
  clear: ({ locator }, scope) => [`${find(scope, locator)}.clear()`],
  selectValue: ({ locator }, scope) => [`${find(scope, locator)}.selectText()`],
  selectText({ locator, words, occurrence, collapse }, scope) {
    const options = {
      words: words && stringLiteral(words),
      occurrence: occurrence || undefined,
      collapse: collapse ? 'true' : undefined,
    };
    return [
      `${scope.use('selectText')}(${[find(scope, locator), optionsLiteral(options)].filter(Boolean).join(', ')})`,
    ];
  },
  fill: ({ locator, text }, scope) => [`${find(scope, locator)}.fill(${textSource(text)})`],
  keys: ({ text }, { page }) => [`${page}.keyboard.type(${textSource(text)})`],
  insert: ({ text }, { page }) => [`${page}.keyboard.insertText(${textSource(text)})`],
  paste: ({ text }, scope) => [`${scope.use('paste')}(${scope.page}, ${textSource(text)})`],
  press: ({ key }, { page }) => [`${page}.keyboard.press(${stringLiteral(key)})`],
  check: ({ locator, checked }, scope) => [`${find(scope, locator)}.${checked ? 'check' : 'uncheck'}()`],
  expectChecked: ({ locator, checked }, scope) => [
    `expect(${find(scope, locator)}).${checked ? '' : 'not.'}toBeChecked()`,
  ],
  selectOption({ locator, options }, scope) {
    const sources = options.map((option) => {
      if ('index' in option) return optionsLiteral(option);
      return 'label' in option
        ? `{ label: ${stringLiteral(option.label)} }`
        : `{ value: ${stringLiteral(option.value)} }`;
    });
    return [`${find(scope, locator)}.selectOption(${sources.length === 1 ? sources[0] : `[${sources.join(', ')}]`})`];
  },
};

export function expressionsForInputs(inputs: readonly RecordedInput[], scope: Scope): string[] {
  return inputs.flatMap((input) =>
    (WRITERS[input.type] as (input: RecordedInput, scope: Scope) => string[])(input, scope),
  );
}

export function textSource(text: RecordedText): string {
  if (typeof text === 'string') return stringLiteral(text);
  const { secret } = text;
  return `process.env${/^[A-Za-z_]\w*$/.test(secret) ? `.${secret}` : `[${stringLiteral(secret)}]`} ?? ''`;
}

export function find({ page }: Pick<Scope, 'page'>, locator: LocatorSource): string {
  const checked = checkedLocator(locator);
  if (!checked) throw new NotExportable('an action on an element that Playwright has no locator for');
  return `${page}.${checked}`;
}

type ElementPlace = Exclude<RecordedPlace, { point: Point }>;

function onElement(
  scope: Scope,
  at: ElementPlace,
  method: string,
  options: Parameters<typeof optionsLiteral>[0] = {},
): string[] {
  const position = at.position && optionsLiteral({ ...at.position });
  const all = optionsLiteral({ ...options, position, force: at.isCovered ? 'true' : undefined });
  return [...approach(scope, at), `${find(scope, at.locator)}.${method}(${all})`];
}

/** An action waits for its element to show, but fails at once if there are several. */
function approach(scope: Scope, { locator, revealedBy }: ElementPlace): string[] {
  const single = scope.followsSearch ? [`expect(${find(scope, revealedBy ?? locator)}).toHaveCount(1)`] : [];
  return revealedBy ? [...single, `${find(scope, revealedBy)}.hover()`] : single;
}

function pointAt(scope: Scope, at: RecordedPlace): string[] {
  return at.point ? [`${scope.page}.mouse.move(${xy(at.point)})`] : onElement(scope, at, 'hover');
}

function withKeysDown({ page }: Scope, keys: readonly string[], expressions: string[]): string[] {
  const each = (method: string): string[] => keys.map((key) => `${page}.keyboard.${method}(${stringLiteral(key)})`);
  return [...each('down'), ...expressions, ...each('up')];
}

function listOrNothing(texts: readonly string[]): string | undefined {
  return texts.length > 0 ? listLiteral(texts) : undefined;
}

function xy({ x, y }: Point): string {
  return `${x}, ${y}`;
}
