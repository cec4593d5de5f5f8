import { clip } from '../common/text.js';
import { quote } from './escape.js';

export const INDENT = '  ';

/** Stands in a frame's lines, followed by a number, where a child frame's lines belong. Page text never holds it. */
export const FRAME_MARK = '\u0000';

const REF = /\[e(\d+)\]/g;
const HEADING = /^ *#{1,6} /;

/** `role "name" [e4]`, the form in which every control is shown. */
export function formatControl(role: string, name: string, ref?: number): string {
  return `${role}${name ? ` ${quote(name)}` : ''}${ref === undefined ? '' : ` [e${ref}]`}`;
}

export function refsIn(text: string): Set<number> {
  return new Set(Array.from(text.matchAll(REF), (match) => Number(match[1])));
}

export function indentOf(line: string): number {
  let width = 0;
  while (line.charCodeAt(width) === 32) width++;
  return width;
}

export function isHeading(line: string): boolean {
  return HEADING.test(line);
}

export function isTableRow(line: string): boolean {
  return line[indentOf(line)] === '|';
}

/** A line short enough to place something by. */
export function brief(line: string, length: number): string {
  return clipLine(line.trim(), length);
}

/** Cuts before a ref rather than inside it, since half of one would mislead. */
export function clipLine(line: string, length: number): string {
  return line.length <= length ? line : clip(line, length).replace(/\[e?\d*…$/, '…');
}

/** For each line, the index of the line that places it: its table's first row, heading or group; -1 for none. */
export function parentsOf(lines: readonly string[], end = lines.length): Int32Array {
  const parents = new Int32Array(end);
  const open: { index: number; indent: number; kind: 'heading' | 'table' | 'line' }[] = [];
  for (let index = 0; index < end; index++) {
    const line = lines[index] ?? '';
    const indent = indentOf(line);
    const kind = line[indent] === '|' ? 'table' : line[indent] === '#' ? 'heading' : 'line';
    let top = open.at(-1);
    while (top && (top.indent > indent || (top.indent === indent && !continues(top.kind, kind)))) {
      open.pop();
      top = open.at(-1);
    }
    parents[index] = top?.index ?? -1;
    if (!(kind === 'table' && top?.kind === 'table' && top.indent === indent)) open.push({ index, indent, kind });
  }
  return parents;
}

function continues(above: string, next: string): boolean {
  return above === 'heading' ? next !== 'heading' : above === 'table' && next === 'table';
}
