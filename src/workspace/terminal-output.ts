import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { head } from '../common/text.js';

const KEPT_BYTES = 50 * 1024;
/** A host keeps its feed in memory, and a command can print without end. */
const STREAMED_LINES = 100_000;
const STREAMED_BYTES = 16 * 1024 * 1024;

/** A command's output as plain lines, of which the last 50 KB are kept. */
export class TerminalOutput {
  readonly #onLine: (line: string) => void;
  readonly #flushes: (() => void)[] = [];
  #kept = '';
  #bytes = 0;
  #lines = 0;
  #isStreaming = true;

  constructor(onLine: (line: string) => void) {
    this.#onLine = onLine;
  }

  follow(stream: Readable): void {
    let unfinished = '';
    stream.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = (unfinished + chunk).split('\n');
      unfinished = lines.pop() ?? '';
      for (const line of lines) this.#add(line);
      while (unfinished.length > KEPT_BYTES) {
        const part = head(unfinished, KEPT_BYTES);
        unfinished = unfinished.slice(part.length);
        this.#add(part, '');
      }
    });
    this.#flushes.push(() => unfinished !== '' && this.#add(unfinished));
  }

  /** The end of the output, within `chars`, from the start of a line where there is one. */
  finish(chars: number): { output: string; omittedBytes: number } {
    for (const flush of this.#flushes.splice(0)) flush();
    const all = Buffer.from(this.#kept);
    let from = Math.max(all.length - Math.min(KEPT_BYTES, Math.floor(chars)), 0);
    if (from > 0) {
      const lineStart = all.indexOf('\n', from - 1) + 1;
      if (lineStart > 0 && lineStart - from < (all.length - from) / 2) from = lineStart;
      while (((all[from] ?? 0) & 0xc0) === 0x80) from++;
    }
    const tail = all.subarray(from);
    return { output: tail.toString().replace(/\n$/, ''), omittedBytes: this.#bytes - tail.length };
  }

  #add(raw: string, end = '\n'): void {
    // A progress bar redraws its line after each CR; a terminal would show the last drawing.
    const line = stripVTControlCharacters(raw).split('\r').findLast(Boolean) ?? '';
    this.#bytes += Buffer.byteLength(line + end);
    this.#kept += line + end;
    if (this.#kept.length > KEPT_BYTES * 4) this.#kept = this.#kept.slice(-KEPT_BYTES * 2);
    if (!this.#isStreaming) return;
    this.#isStreaming = ++this.#lines <= STREAMED_LINES && this.#bytes <= STREAMED_BYTES;
    this.#onLine(this.#isStreaming ? line : '… There is too much output to show here. The result will hold its end.');
  }
}
