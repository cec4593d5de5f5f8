import { count, head } from '../common/text.js';
import { brief, indentOf, isHeading, isTableRow } from './lines.js';

export interface Part {
  text: string;
  /** Where the next part starts, and a sketch of all that is left. Absent on the last part. */
  rest?: { offset: number; outline: string };
}

const MAX_OUTLINE = 1500;

/** The part of `text` from `offset` that fits `room` characters with its outline. It ends at a line's end if it can. */
export function cutPart(text: string, offset: number, room: number): Part {
  if (text.length - offset <= room) return { text: text.slice(offset) };
  const outlineRoom = Math.min(Math.floor(room / 5), MAX_OUTLINE);
  const fitting = head(text.slice(offset), Math.max(room - outlineRoom, 2));
  const lineEnd = fitting.lastIndexOf('\n');
  const atLineEnd = lineEnd > fitting.length / 2;
  // In a line longer than the part, keep a ref in one piece.
  const part = atLineEnd ? fitting.slice(0, lineEnd) : fitting.replace(/(?<=.)\[e?\d*$/, '');
  const end = offset + part.length;
  const next = text[end] === '\n' ? end + 1 : end;
  if (next === text.length) return { text: text.slice(offset) };
  return { text: part, rest: { offset: next, outline: outlineOf(text.slice(next), outlineRoom - 1) } };
}

function outlineOf(rest: string, room: number): string {
  const lines = rest.split('\n');
  const rows = lines.filter(isTableRow).length;
  let outline = `… ${count(lines.length, 'more line')}${rows > 0 ? ` (${count(rows, 'table row')})` : ''}`;
  if (outline.length > room) return '…';
  const marks = lines.filter((line, index) => isHeading(line) || opensGroup(line, lines[index + 1]));
  const entries = [...fewest(marks, room / 50), `ends: ${lines.at(-1)?.trim()}`];
  for (const entry of entries) {
    const line = `\n… ${brief(entry, 70)}`;
    if (outline.length + line.length <= room) outline += line;
  }
  return outline;
}

function opensGroup(line: string, next = ''): boolean {
  return indentOf(line) === 0 && indentOf(next) > 0;
}

/** Drops the deepest headings until the rest are few enough. */
function fewest(marks: string[], most: number): string[] {
  let kept = marks;
  for (let level = 6; level > 1 && kept.length > most; level--) {
    const shallower = kept.filter((line) => !line.trimStart().startsWith('#'.repeat(level)));
    if (shallower.length > 0) kept = shallower;
  }
  return kept.slice(0, Math.max(most - 2, 0));
}
