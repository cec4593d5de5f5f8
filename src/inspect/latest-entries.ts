import { invalidCall } from '../common/failure.js';
import { count } from '../common/text.js';

const MAX_ENTRIES = 100;
const MAX_CHARS = 24_000;
/** The fence, our own words and the footer. */
const WRAPPING_CHARS = 600;
const DOCUMENT_MARK = '--- the page was loaded after the lines above ---';

/** How many characters of a log one result holds. */
export function roomFor(resultChars: number): number {
  return Math.max(Math.min(resultChars - WRAPPING_CHARS, MAX_CHARS), 100);
}

/** The number in a cursor, which is a letter for its kind and then digits. */
export function parseCursor(cursor: string | undefined, kind: string): number | undefined {
  if (cursor === undefined) return undefined;
  const digits = new RegExp(`^${kind}(\\d{1,15})$`).exec(cursor.trim())?.[1];
  if (!digits)
    throw invalidCall('That cursor is not from this list. Repeat the call that gave it, or leave cursor out.');
  return Number(digits);
}

/** Whether a text holds every word of the query. Pass redacted text, or a query could spell out a secret. */
export function matcherOf(query = ''): (text: string) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}

/** The last entries that fit in `room`: at least one, and at most `MAX_ENTRIES`. */
export function lastFitting<T>(all: T[], room: number, lengthOf: (entry: T) => number): T[] {
  const entries = all.slice(-MAX_ENTRIES);
  let left = room;
  const firstTooMany = entries.findLastIndex((entry, at) => {
    left -= lengthOf(entry) + 1;
    return left < 0 && at < entries.length - 1;
  });
  return entries.slice(firstTooMany + 1);
}

export function summaryOf(noun: string, shown: number, found: number, dropped: number): string {
  const amount = shown < found ? `The last ${shown} of ${count(found, noun)}` : count(found, noun);
  return `${amount}.${dropped > 0 ? ` The buffer is full, and has dropped ${count(dropped, `older ${noun}`)}.` : ''}`;
}

/** A log's lines, with one of ours where the tab went on to its present document. */
export function withDocumentMark(rows: { line: string; document: number }[], current: number): string {
  const earlier = rows.filter(({ document }) => document < current).map(({ line }) => line);
  const later = rows.filter(({ document }) => document >= current).map(({ line }) => line);
  return [...earlier, ...(earlier.length > 0 ? [DOCUMENT_MARK] : []), ...later].join('\n');
}
