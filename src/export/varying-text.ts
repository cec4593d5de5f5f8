import { regexText, stringLiteral } from './source-text.js';

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?';
const UNIT = '(?:ms|s|secs?|seconds?|mins?|minutes?|h|hours?|days?|weeks?|months?|years?)';
/** What differs from one run to the next: ids, dates, times, durations, ports and long numbers that are not prices. */
const VARYING = new RegExp(
  [
    '\\b[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}\\b',
    '\\b\\d{1,4}([-./])\\d{1,2}\\1\\d{1,4}(?:T[\\d:.]+Z?)?',
    `\\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:${MONTH} \\d{1,2}(?:st|nd|rd|th)?|\\d{1,2} ${MONTH})(?:,? \\d{4})?\\b`,
    '\\b\\d{1,2}:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?:\\s?[ap]m\\b)?',
    `\\b(?:\\d+(?:\\.\\d+)?\\s?|an? |a few )${UNIT}\\b(?: ago)?`,
    '^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)$',
    '\\b(?:just now|right now|now$|today|yesterday)\\b',
    '\\b(?=[a-z_-]*\\d)(?=[\\d_-]*[a-z])[a-z\\d_-]{6,}\\b',
    '\\b\\d*\\.\\d{4,}',
    '(?<=#)\\d+',
    '(?<![$€£₽\\d.,])\\d{3,}(?![.,]\\d\\d\\b)',
  ].join('|'),
  'gi',
);

/** The text cut at what varies, with `undefined` in those places. What the agent entered itself does not vary. */
function stableParts(text: string, entered: readonly string[]): (string | undefined)[] {
  const parts: (string | undefined)[] = [];
  let end = 0;
  for (const { 0: match, index } of text.matchAll(VARYING)) {
    if (entered.some((each) => each.includes(match))) continue;
    parts.push(text.slice(end, index), undefined);
    end = index + match.length;
  }
  return [...parts, text.slice(end)];
}

/** The source of a string or regular expression that finds the text in a later run, unless too little of it stays. */
export function textMatcher(text: string, entered: readonly string[]): string | undefined {
  const parts = stableParts(text, entered);
  if (parts.length === 1) return stringLiteral(text);
  if (!/\p{L}{3}/u.test(parts.join(' '))) return undefined;
  const pattern = parts.map((part) => (part === undefined ? '.+' : regexText(part).replaceAll(' ', '\\s+'))).join('');
  return `/${pattern}/i`;
}

/** The same for a URL, of which the path counts, and the fragment if it is a route. */
export function urlMatcher(url: URL, entered: readonly string[], unshownWords: readonly string[]): string {
  const route = /^#[/!]/.test(url.hash) ? url.hash.replace(/\?.*/s, '') : '';
  // The first part of a path names a route, never a record.
  const isId = (part: string, at: number): boolean =>
    /^\d+$/.test(part) ||
    !isStable(part, entered) ||
    (at > 1 && unshownWords.includes(part) && !entered.includes(part));
  const segments = (path: string): string[] =>
    path.split('/').map((part, at) => (isId(part, at) ? '[^/]+' : regexText(part)));
  const path = segments(url.pathname).join('\\/');
  return `/${url.pathname === '/' ? '\\/\\/[^/]+' : ''}${path}${route ? `.*${segments(route).join('\\/')}` : ''}([?#]|$)/`;
}

export function isStable(text: string, entered: readonly string[]): boolean {
  return stableParts(text, entered).length === 1;
}
