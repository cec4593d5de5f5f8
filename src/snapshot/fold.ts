import { STATES } from './escape.js';
import { indentOf } from './lines.js';

/** A run of lines that is folded once it is longer than `max`, down to its first `kept`. */
interface RunKind {
  /** Its groups are the same for all lines of a run. */
  line: RegExp;
  max: number;
  kept: number;
  noun: string;
}

const REF = /\[e(\d+)\]/;
const KINDS: RunKind[] = [
  { line: /^( *option) "(?:\\.|[^"\\])*" \[e\d+\][^[]*$/, max: 50, kept: 25, noun: 'options' },
  {
    line: new RegExp(
      `^( *(?:button|link|clickable|draggable|dropzone|hoverable)) \\[e\\d+\\](?: (?:${STATES}))*( hint="(?:\\\\.|[^"\\\\])*")?(?: icon=".*")?$`,
    ),
    max: 20,
    kept: 3,
    noun: 'like these',
  },
];
/** A line with one of these is news, and stays. */
const STANDS_OUT = /\[e\d+\].* (?:selected|checked|active|pressed|current|expanded|icon=)/;
const MAY_FOLD = /^ *(?:option "|[a-z]+ \[e)/m;
const OPTIONS =
  /\[(e\d+)\]((?: [a-z-]+(?:="(?:\\.|[^"\\\n])*")?)*) options=\(((?:"(?:\\.|[^"\\\n])*"(?:, )?)+(?:\d+ more)?)\)/g;
/** A shorter list costs no more than a pointer to its twin. */
const MIN_REPEATED_OPTIONS = 120;

/** A whole page as the model gets it: long runs of like controls are shortened. Queries and partial reads see them all. */
export function foldSnapshot(snapshot: string): string {
  const text = snapshot.includes(' options=(') ? foldRepeatedOptions(snapshot) : snapshot;
  if (!MAY_FOLD.test(text)) return text;
  const lines = text.split('\n');
  const output: string[] = [];
  for (let start = 0; start < lines.length; ) {
    const first = lines[start] ?? '';
    const kind = KINDS.find(({ line }) => line.test(first));
    const key = kind && keyOf(first, kind);
    let end = start + 1;
    while (kind && keyOf(lines[end] ?? '', kind) === key) end++;
    // A line that has others below it is no part of a run.
    if (end > start + 1 && indentOf(lines[end] ?? '') > indentOf(first)) end--;
    if (kind && end - start > kind.max) foldRun(lines.slice(start, end), kind, output);
    else for (let at = start; at < end; at++) output.push(lines[at] ?? '');
    start = end;
  }
  return output.join('\n');
}

function keyOf(text: string, { line }: RunKind): string | undefined {
  return line.exec(text)?.slice(1).join();
}

function foldRun(run: string[], { kept, noun }: RunKind, output: string[]): void {
  const indent = ' '.repeat(indentOf(run[0] ?? ''));
  // Where most lines have such a state, it sets none apart.
  const isRare = run.filter((line) => STANDS_OUT.test(line)).length <= run.length / 2;
  let folded: string[] = [];
  const flush = (): void => {
    if (folded.length > 2) output.push(`${indent}… ${folded.length} more ${noun}${wayTo(folded)}`);
    else output.push(...folded);
    folded = [];
  };
  for (const [index, line] of run.entries()) {
    if (index < kept || STANDS_OUT.test(line) === isRare) {
      flush();
      output.push(line);
    } else folded.push(line);
  }
  flush();
}

function wayTo(lines: string[]): string {
  const refs = lines.map((line) => Number(REF.exec(line)?.[1]));
  const [first = 0] = refs;
  const range = refs.every((ref, index) => ref === first + index) ? `, e${first} to e${refs.at(-1)}` : '';
  return `${range}: find them with read_page and a query`;
}

function foldRepeatedOptions(snapshot: string): string {
  const firsts = new Map<string, string>();
  return snapshot.replace(OPTIONS, (whole, ref: string, states: string, options: string) => {
    const first = options.length < MIN_REPEATED_OPTIONS ? ref : (firsts.get(options) ?? ref);
    firsts.set(options, first);
    return first === ref ? whole : `[${ref}]${states} options=(like those of ${first})`;
  });
}
