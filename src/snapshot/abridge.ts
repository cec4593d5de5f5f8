import { brief, indentOf, isHeading, isTableRow } from './lines.js';

/** Less text than this costs about as much as a pointer to it. */
const MIN_CHARS = 150;
const MAX_NAMED = 3;
const NAME_CHARS = 40;
/** A line that occurs more often than this says little of where a passage is. */
const MAX_PLACES = 8;

/** A text in which passages that the model has read are replaced by pointers to them. */
export interface Abridged {
  text: string;
  /** Each pointer, with what it stands for, in order. */
  omitted: [pointer: string, passage: string][];
}

/** Finds what a page has in common with the pages that came before it. */
export class Abridger {
  readonly #pages: { lines: string[]; places: Map<string, number[]> }[];
  readonly #wasShown: (line: string) => boolean;

  /** `earlier` begins with the latest. Only lines that the model was shown count, since a result may have been cut. */
  constructor(earlier: readonly string[], wasShown: (line: string) => boolean) {
    this.#wasShown = wasShown;
    this.#pages = earlier.map((text) => {
      const lines = text.split('\n');
      const places = new Map<string, number[]>();
      for (const [at, line] of lines.entries())
        if (wasShown(line) && !places.get(line)?.push(at)) places.set(line, [at]);
      return { lines, places };
    });
  }

  page(text: string): Abridged {
    const omitted: Abridged['omitted'] = [];
    return { text: this.#abridge(text.split('\n'), '', omitted), omitted };
  }

  /** Abridges what a diff adds, such as a page that comes back when an overlay closes. */
  diff(text: string): Abridged {
    const omitted: Abridged['omitted'] = [];
    const abridge = (added: string): string =>
      this.#abridge(
        added.split('\n').map((line) => line.slice(2)),
        '+ ',
        omitted,
      );
    return { text: text.replace(/^\+ .*(?:\n\+ .*)*/gm, abridge), omitted };
  }

  #abridge(lines: string[], sign: string, omitted: Abridged['omitted']): string {
    const signed = (part: string[]): string => part.map((line) => sign + line).join('\n');
    const output: string[] = [];
    for (let at = 0; at < lines.length; ) {
      const passage = lines.slice(at, at + this.#lengthAt(lines, at));
      const pointer = passage.length > 0 ? sign + pointerTo(passage) : '';
      const text = signed(passage);
      if (text.length < Math.max(MIN_CHARS, 2 * pointer.length)) {
        output.push(sign + lines[at++]);
        continue;
      }
      output.push(pointer);
      omitted.push([pointer, text]);
      at += passage.length;
    }
    return output.join('\n');
  }

  /** How many lines from `start` are as before. They are whole siblings, so that a group is named only if all of it is the same. */
  #lengthAt(lines: string[], start: number): number {
    const first = lines[start] ?? '';
    const indent = indentOf(first);
    const page = this.#pages.find(({ places }) => places.has(first));
    const places = page?.places.get(first) ?? [];
    let longest = 0;
    for (const place of places.length > MAX_PLACES ? [] : places) {
      for (let length = 1; ; length++) {
        const [next, old] = [lines[start + length], page?.lines[place + length]];
        const last = lines[start + length - 1] ?? '';
        const isWhole = indentOf(next ?? '') <= indent && indentOf(old ?? '') <= indent;
        // A heading, or the head of a table, belongs with the new lines that follow it.
        const isLeadIn =
          isHeading(last) ||
          (isTableRow(next ?? '') && isTableRow(last) && !isTableRow(lines[start + length - 2] ?? ''));
        if (isWhole && !isLeadIn) longest = Math.max(longest, length);
        if (next === undefined || next !== old || indentOf(next) < indent || !this.#wasShown(next)) break;
      }
    }
    return longest;
  }
}

/** `part` is a stretch of an abridged text, from its start. */
export function restoreOmitted(part: string, omitted: Abridged['omitted']): string {
  let next = 0;
  return part
    .split('\n')
    .map((line) => (omitted[next]?.[0] === line ? omitted[next++]?.[1] : line))
    .join('\n');
}

function pointerTo(passage: string[]): string {
  const indent = indentOf(passage[0] ?? '');
  const tops = passage.filter((line) => indentOf(line) === indent);
  const name = (line = ''): string => brief(line, NAME_CHARS);
  const what =
    tops.length <= MAX_NAMED ? tops.map((line) => name(line)).join(', ') : `${name(tops[0])} to ${name(tops.at(-1))}`;
  return `${' '.repeat(indent)}… as before: ${what}`;
}
