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

/** A bounded run of log lines. */
export class Excerpt {
  readonly #keep: 'first' | 'last';
  readonly #lines: string[] = [];
  #dropped = 0;

  constructor(keep: 'first' | 'last') {
    this.#keep = keep;
  }

  add(line: string): void {
    const isClosed = this.#keep === 'first' && this.#dropped > 0;
    if (isClosed) this.#dropped++;
    else this.#lines.push(line);
    while (this.#lines.length > TAIL_LINES || this.#lines.join('\n').length > TAIL_CHARS) {
      this.#lines.splice(this.#keep === 'first' ? -1 : 0, 1);
      this.#dropped++;
    }
  }

  toString(): string {
    const mark = this.#dropped > 0 ? ['…'] : [];
    return (this.#keep === 'first' ? [...this.#lines, ...mark] : [...mark, ...this.#lines]).join('\n');
  }
}

/** The word in a path (`GET /error`, `src/error.tsx`) or a count (`0 errors`) is not one. */
function isErrorLine(line: string): boolean {
  return /(?<![\w/\\.-])(?:[a-z]*error|failed to (?:compile|resolve|load)|build failed)(?![\w/\\-]|\.\w)|[✘⨯🚨]/iu.test(
    line,
  );
}

const ECHO = /^\[browser\]|\(client\) \[(?:console\.\w+|Unhandled \w+)\]/;
/** The lines of one message are written together. */
const SAME_MESSAGE_MS = 50;

/**
 * Makes a test for the lines of the server's own errors. Next.js and Vite also echo the page's console, which the
 * agent has from the page itself, and so late that the error may be fixed by then.
 */
export function errorSpotter(): (line: string) => boolean {
  let echoEndsAt = 0;
  return (line) => {
    if (ECHO.test(line)) echoEndsAt = Date.now() + SAME_MESSAGE_MS;
    else if (/^\s*⨯|\[vite\]/.test(line)) echoEndsAt = 0;
    return Date.now() > echoEndsAt && isErrorLine(line);
  };
}
