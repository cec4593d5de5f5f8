import { diffArrays } from 'diff';

/** Stands in a baseline's fact for what differs from run to run. */
const ANYTHING = '{*}';

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?';
const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const DATE = new RegExp(
  `\\b${WEEKDAY}(?:\\d{1,4}([-./])\\d{1,2}\\1\\d{1,4}|(?:${MONTH} \\d{1,2}(?:st|nd|rd|th)?|\\d{1,2} ${MONTH})(?:,? \\d{4})?)(?!\\d)`,
  'gi',
);
const CLOCK = /(?<!\d)\d{1,2}:(\d\d)(?::\d\d(?:\.\d+)?)?(?:\s?[ap]\.?m\b\.?)?/gi;
const AGE =
  /\b(?:just now|(?:(?:about|less than) )?(?:\d+|an?|a few)\s(?:sec|min|hour|day|week|month)\w*(?:, \d+\s\w+)? ago)\b/gi;
/** A step's time is at most this many minutes older than the baseline. */
const RECENT_MINUTES = 10;

/** Masks today's date, the present time and "just now". Both runs of a baseline agree on them, but a later run would not. */
export function withoutPresentTime(fact: string, now: Date): string {
  // Time zones differ by whole half hours.
  const isNow = (minute: string): boolean => (now.getMinutes() - Number(minute) + 60) % 30 <= RECENT_MINUTES;
  const days = [now.getDate(), now.getUTCDate()];
  const isToday = (date: string): boolean => date.match(/\d+/g)?.some((part) => days.includes(Number(part))) ?? false;
  return fact
    .replace(DATE, (date) => (isToday(date) ? ANYTHING : date))
    .replace(CLOCK, (time, minute: string) => (isNow(minute) ? ANYTHING : time))
    .replace(AGE, ANYTHING);
}

export function matches(pattern: string, fact: string): boolean {
  if (!pattern.includes(ANYTHING)) return pattern === fact;
  const [start = '', ...middle] = pattern.split(ANYTHING);
  const end = middle.pop() ?? '';
  let at = start.length;
  for (const part of middle) {
    const found = fact.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return fact.startsWith(start) && fact.endsWith(end) && at <= fact.length - end.length;
}

/** Lines that went, and those that came in their place. */
export interface Hunk {
  removed: string[];
  added: string[];
  /** How many of the earlier lines come before it. */
  at: number;
}

export function hunksBetween(patterns: string[], facts: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(patterns, facts, { comparator: matches })) {
    const last = hunks.at(-1);
    const hunk = last && last.at + last.removed.length === at ? last : { removed: [], added: [], at };
    if (added || removed) {
      hunk[added ? 'added' : 'removed'] = value;
      if (hunk !== last) hunks.push(hunk);
    }
    if (!added) at += value.length;
  }
  return hunks;
}

/** Two runs' facts as one list of patterns, and apart from it those that only one run had. */
export function learn(first: string[], second: string[]): { steady: string[]; unsteady: string[] } {
  const [steady, unsteady]: [string[], string[]] = [[...first], []];
  for (const { removed, added, at } of hunksBetween(first, second).reverse()) {
    const isPaired = removed.length === added.length;
    steady.splice(
      at,
      removed.length,
      ...(isPaired ? removed.map((line, row) => patternOf(line, added[row] ?? '')) : []),
    );
    if (!isPaired) unsteady.push(...removed, ...added);
  }
  return { steady, unsteady };
}

/** An id or a decimal number is one word, since two of them may share a part by chance. */
export function wordsOf(line: string): string[] {
  return line.match(/[\p{L}\p{N}]+(?:[-_.][\p{L}\p{N}]+)*|./gsu) ?? [];
}

function patternOf(one: string, other: string): string {
  const parts = diffArrays(wordsOf(one), wordsOf(other)).map(({ added, removed, value }) =>
    added || removed ? ANYTHING : value.join(''),
  );
  return parts.filter((part, at) => part !== ANYTHING || parts[at - 1] !== ANYTHING).join('');
}
