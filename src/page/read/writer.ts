import { escapeAfterControl, escapeLineStart, inert } from '../../snapshot/escape.js';
import { INDENT } from '../../snapshot/lines.js';

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed
const BLANKS = /[\s\u0000-\u001f\u0085]{2,}|[^\S ]|[\u0000-\u001f\u0085]/g;

/** Sets prose and controls into indented lines. Prose is escaped once it is joined, since a forgery can span nodes. */
export class Writer {
  readonly lines: string[] = [];
  #indent = '';
  #line = '';
  #prose = '';
  #prefix = '';
  /** Inside a row or a heading, blocks run together on one line. */
  #oneLine = 0;
  #inRow = 0;

  prose(text: string): void {
    this.#prose += text;
  }

  /** Text whose line breaks and indentation carry meaning. */
  preformatted(text: string): void {
    if (this.#oneLine > 0) {
      this.#prose += text;
      return;
    }
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) this.break();
      this.#prose += part;
      if (this.#line === '' && this.#prose.trim() === '') continue;
      if (this.#line === '' && this.#prefix === '') this.#prefix = /^[ \t]*/.exec(this.#prose)?.[0] ?? '';
    }
  }

  /** Markup of ours within the line. */
  token(markup: string): void {
    this.#setProse();
    this.#line += this.#line ? ` ${markup}` : markup;
  }

  /** Markup for the start of the next line that has anything on it. */
  prefix(markup: string): void {
    if (this.#oneLine === 0) this.#prefix = markup;
  }

  break(): void {
    if (this.#oneLine > 0) {
      this.#prose += ' ';
      return;
    }
    this.#setProse();
    if (!this.#line) return;
    this.lines.push(this.#indent + this.#prefix + this.#line);
    this.#line = '';
    this.#prefix = '';
  }

  /** A line of its own, even in the middle of a row. */
  standalone(markup: string): void {
    const oneLine = this.#oneLine;
    this.#oneLine = 0;
    this.break();
    this.lines.push(this.#indent + markup);
    this.#oneLine = oneLine;
  }

  /** `header` with what `write` adds indented below it. An `optional` header goes when nothing is added. */
  group(header: string, write: () => void, optional = false): void {
    if (this.#oneLine > 0) {
      if (!optional) this.token(header);
      write();
      return;
    }
    this.break();
    if (header) this.token(header);
    this.break();
    const { length } = this.lines;
    const outer = this.#indent;
    this.#indent += INDENT;
    write();
    this.break();
    this.#indent = outer;
    if (optional && header && this.lines.length === length) this.lines.pop();
  }

  /** Puts all that `write` adds on one line. */
  line(prefix: string, write: () => void, isRow = false): void {
    this.break();
    this.prefix(prefix);
    this.#oneLine++;
    if (isRow) this.#inRow++;
    write();
    if (isRow) {
      this.token('|');
      this.#inRow--;
    }
    this.#oneLine--;
    this.break();
    this.prefix('');
  }

  #setProse(): void {
    if (!this.#prose) return;
    let text = inert(this.#prose.replace(BLANKS, ' ').trim());
    this.#prose = '';
    if (!text) return;
    if (this.#inRow > 0) text = text.replaceAll('|', '\\|');
    if (!this.#line) this.#line = escapeLineStart(text);
    else if (this.#line.endsWith('|')) this.#line += ` ${text}`;
    else this.#line += /^[.,;:!?)]/.test(text) ? text : ` ${escapeAfterControl(text)}`;
  }
}
