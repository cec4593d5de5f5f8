/** Every piece of text from a page or a model enters generated code through one of these. */

const LINE_BREAKS = /[\u0085\u2028\u2029]/g;

function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function stringLiteral(text: string): string {
  const inner = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\.|'/g, (match) => ({ '\\"': '"', "'": "\\'" })[match] ?? match);
  return `'${inner.replace(LINE_BREAKS, unicodeEscape)}'`;
}

/** Text that stands for itself inside a regular expression literal. */
export function regexText(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/[\p{Cc}\u2028\u2029]/gu, unicodeEscape);
}

export function comment(text: string): string {
  return `// ${text.replace(/[\s\p{Cc}]+/gu, ' ')}`;
}

/** An object literal of the options that are set. Its values are source already. */
export function optionsLiteral(options: Record<string, string | number | undefined>): string {
  const set = Object.entries(options).filter(([, value]) => value !== undefined);
  return set.length > 0 ? `{ ${set.map(([key, value]) => `${key}: ${value}`).join(', ')} }` : '';
}

export function listLiteral(texts: readonly string[]): string {
  return `[${texts.map(stringLiteral).join(', ')}]`;
}

const STRING = String.raw`'(?:[^'\\\n\r]|\\.)*'`;
const REGEX = String.raw`/(?![*/])(?:[^/\\[\n\r]|\\.)+/[a-z]*`;
const VALUE = `(?:${STRING}|${REGEX}|-?\\d+|true|false)`;
const OPTIONS = `\\{ \\w+: ${VALUE}(?:, \\w+: ${VALUE})* \\}`;
const METHOD = '(?:getBy[A-Z]\\w+|locator|filter|first|last|nth|contentFrame|visible)';
const CALL = `${METHOD}\\((?:(?:${VALUE}|${OPTIONS})(?:, ${OPTIONS})?)?\\)`;
const LOCATOR = new RegExp(`^${CALL}(?:\\.${CALL})*$`);

/** Playwright writes a locator from what the page holds, so it is used only if it is calls with literal arguments. */
export function checkedLocator(source: string | undefined): string | undefined {
  const escaped = source?.replace(LINE_BREAKS, unicodeEscape);
  return escaped !== undefined && LOCATOR.test(escaped) ? escaped : undefined;
}
