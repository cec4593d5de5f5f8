import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { clip } from '../../common/text.js';

const LINE_CHARS = 500;
const TAIL_LINES = 40;
const TAIL_CHARS = 4_000;
/** A line that stays without its ending for this long is taken as whole. */
const UNFINISHED_LINE_MS = 1_500;
const MAX_RAW_CHARS = 4_000;

/** Short, and free of colour codes. */
export function plainLine(raw: string): string {
  return clip(stripVTControlCharacters(raw.slice(0, MAX_RAW_CHARS)).trimEnd(), LINE_CHARS);
}

/** Calls `onLine` with each line that holds text, however the writes were split. */
export function readLines(stream: Readable, onLine: (line: string) => void): void {
  let unfinished = '';
  const deliver = (raw: string): void => {
    const line = plainLine(raw);
    if (line !== '') onLine(line);
  };
  const finish = (): void => {
    deliver(unfinished);
    unfinished = '';
  };
  const timer = setTimeout(finish, UNFINISHED_LINE_MS).unref();
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = (unfinished + chunk).split(/[\r\n]/);
    unfinished = lines.pop()?.slice(0, MAX_RAW_CHARS) ?? '';
    for (const line of lines) deliver(line);
    timer.refresh();
  });
  stream.on('end', finish).on('close', () => clearTimeout(timer));
}

/** As many of the first or last lines as a result has room for. */
export function excerpt(lines: string[], keep: 'first' | 'last'): string {
  const kept = keep === 'first' ? lines.slice(0, TAIL_LINES) : lines.slice(-TAIL_LINES);
  while (kept.join('\n').length > TAIL_CHARS) kept.splice(keep === 'first' ? -1 : 0, 1);
  const mark = kept.length < lines.length ? ['…'] : [];
  return (keep === 'first' ? [...kept, ...mark] : [...mark, ...kept]).join('\n');
}
