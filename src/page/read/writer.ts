import { escapeAfterControl, escapeLineStart, inert } from '../../snapshot/escape.js';
import { INDENT } from '../../snapshot/lines.js';
import type { StyleInfo } from './style-info.js';

/** Stands for a space that must outlast the folding of blanks. */
const KEPT_SPACE = '\u0001';
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed
const BLANKS = /[\s\u0000\u0002-\u001f\u0085]{2,}|[^\S ]|[\u0000\u0002-\u001f\u0085]/g;
/** Editors and diffs indent code with spaces that do not break. */
const UNBROKEN_INDENT = /^[ \n\t]*((?:\u00a0 ?){2,})/;
const CLINGS_LEFT = /^[.,;:!?)]/;

/** A `toggle` is a field whose words follow it. A `link` is part of its sentence. */
export type ControlKind = 'field' | 'toggle' | 'link' | 'other';

const isField = (kind: ControlKind): boolean => kind === 'field' || kind === 'toggle';

/** Sets prose and controls into indented lines. Prose is escaped once it is joined, since a forgery can span nodes. */
export class SnapshotWriter {
  readonly lines: string[] = [];
  #indent = '';
  #line = '';
  #prose = '';
  /** What the next line with anything on it begins with. */
  #mark = '';
  /** Inside a row or a heading, blocks run together on one line. */
  #oneLine = 0;
  #rows = 0;
  /** The kind of the last control on the line. */
  #lastControl: ControlKind | undefined;
  /** Asking a line how it ends would have the engine join all of its pieces each time. */
  #endsInBar = false;
  /** A preformatted line has ended inside a cell, where a sign must stand for the break if more follows. */
  #owesBreak = false;
  #lastGroup: { key: string; end: number } | undefined;

  get inRow(): boolean {
    return this.#rows > 0;
  }

  get isOneLine(): boolean {
    return this.#oneLine > 0;
  }

  get indent(): string {
    return this.#indent;
  }

  /** Whether what is written next owes nothing to what came before, but for its indent. */
  get isAtLineStart(): boolean {
    return this.#oneLine === 0 && this.#line === '' && this.#prose === '' && this.#mark === '';
  }

  prose(text: string): void {
    this.#prose += text;
  }

  /** Text whose line breaks carry meaning, and perhaps its spaces. */
  preformatted(text: string, keepSpaces: boolean): void {
    const spaced = keepSpaces ? text.replaceAll('\t', '    ').replaceAll(' ', KEPT_SPACE) : text;
    for (const [index, part] of spaced.split('\n').entries()) {
      if (index > 0) {
        this.#owesBreak ||= keepSpaces && this.inRow && this.#prose.trim() !== '';
        this.break();
      }
      if (this.#owesBreak && part.replaceAll(KEPT_SPACE, '')) {
        this.#prose += '↵ ';
        this.#owesBreak = false;
      }
      this.#prose += part;
    }
  }

  /** Markup of ours within the line. */
  token(markup: string): void {
    this.#setProse();
    this.#line += this.#line ? ` ${markup}` : markup;
    this.#endsInBar = markup[0] === '|';
  }

  /**
   * A field shares its line with no other control, so that a change to it repeats nothing else. Nor do buttons that
   * stand side by side. The words before a field go with it.
   */
  control(markup: string, kind: ControlKind): void {
    const words = this.#prose;
    const isNextInBar = kind === 'other' && this.#lastControl === 'other' && !words.trim();
    if (this.#lastControl && this.#oneLine === 0 && (isField(kind) || isField(this.#lastControl) || isNextInBar)) {
      const takesWords = kind === 'field' && this.#lastControl !== 'toggle';
      if (takesWords) this.#prose = '';
      this.break();
      if (takesWords) this.#prose = words;
    }
    this.token(markup);
    this.#lastControl = kind;
  }

  /** What a box of this kind puts between its content and its neighbours. */
  gap(box: StyleInfo['box']): void {
    if (box === 'block') this.break();
    else if (box === 'inline-block') this.#prose += ' ';
  }

  break(): void {
    if (this.#oneLine > 0) {
      this.#prose += ' ';
      return;
    }
    this.#setProse();
    if (!this.#line) return;
    this.lines.push(this.#indent + this.#mark + this.#line);
    this.#line = '';
    this.#mark = '';
    this.#lastControl = undefined;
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

  /** Puts a note at the end of the first line that `write` adds, or after all of it if it is part of a line. */
  annotated(note: string, isBlock: boolean, write: () => void): void {
    if (isBlock) this.break();
    const { length } = this.lines;
    write();
    const at = isBlock ? length : this.lines.length - 1;
    const isOpen = this.#line !== '' || this.#prose.trim() !== '';
    if (this.lines.length > length && (isBlock || !isOpen)) this.lines[at] += ` ${note}`;
    else if (isOpen) this.token(note);
  }

  /** What `write` adds, as `word(…)` within the line. */
  bracketed(word: string, write: () => void): void {
    this.#setProse();
    const before = this.#line;
    this.#line = '';
    write();
    this.#setProse();
    const inner = this.#line;
    this.#line = before;
    if (inner) this.token(`${word}(${inner})`);
  }

  /** An optional group that goes on from the last one, if that has the same header and nothing has come between them. */
  continuedGroup(header: string, write: () => void): void {
    this.break();
    const key = this.#indent + header;
    const { length } = this.lines;
    const goesOn = this.#lastGroup?.key === key && this.#lastGroup.end === length;
    this.group(goesOn ? '' : header, write, true);
    if (this.lines.length > length) this.#lastGroup = { key, end: this.lines.length };
  }

  /** Indents what `write` adds by so many levels. */
  indented(levels: number, write: () => void): void {
    this.break();
    const outer = this.#indent;
    this.#indent += INDENT.repeat(levels);
    write();
    this.break();
    this.#indent = outer;
  }

  /** Begins the first line that `write` adds with `mark`. */
  marked(mark: string, write: () => void): void {
    const applies = mark !== '' && this.#oneLine === 0;
    if (applies) {
      this.break();
      this.#mark = mark;
    }
    write();
    if (applies) {
      this.break();
      this.#mark = '';
    }
  }

  /** Puts all that `write` adds on one line. */
  line(mark: string, write: () => void): void {
    this.break();
    this.marked(mark, () => {
      this.#oneLine++;
      write();
      this.#oneLine--;
    });
    this.break();
  }

  /** A line of cells, each of which `write` begins with a `|` token. */
  row(write: () => void): void {
    this.line('', () => {
      this.#rows++;
      write();
      this.#setProse();
      if (this.#line) this.token('|');
      this.#rows--;
    });
  }

  #setProse(): void {
    const prose = this.#prose;
    this.#prose = '';
    this.#owesBreak = false;
    if (prose === '' || prose === ' ') return;
    const indented = prose.replace(UNBROKEN_INDENT, (_, spaces: string) => KEPT_SPACE.repeat(spaces.length));
    const spaced = indented.replace(BLANKS, ' ').trim().replaceAll(KEPT_SPACE, ' ');
    let text = inert(spaced.trim());
    if (!text) return;
    if (this.#rows > 0) text = text.replaceAll('|', '\\|');
    const indent = spaced.slice(0, spaced.length - spaced.trimStart().length);
    if (!this.#line) this.#line = indent + escapeLineStart(text);
    else if (this.#endsInBar) this.#line += ` ${indent}${text}`;
    else if (indent.length > 1) this.#line += ` ${indent}${escapeAfterControl(text)}`;
    else this.#line += CLINGS_LEFT.test(text) ? text : ` ${escapeAfterControl(text)}`;
    this.#endsInBar = false;
  }
}
