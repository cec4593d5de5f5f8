import { oneLine } from '../common/text.js';
import { indentOf, isHeading, isTableRow, parentsOf } from './lines.js';

const MOST_LINES_BELOW = 12;

/** The lines that match, with what places them and what belongs to them. `…` marks each gap. */
export function querySnapshot(snapshot: string, query: string): { text: string; matches: number } {
  const lines = snapshot.split('\n');
  const matches = findMatches(lines, query);
  const parents = parentsOf(lines);
  const kept = new Set<number>();
  for (const match of matches) {
    for (let index = match; index >= 0; index = parents[index] ?? -1) kept.add(index);
    for (const index of surroundings(lines, match)) kept.add(index);
  }
  const output: string[] = [];
  let next = 0;
  for (const index of [...kept].sort((a, b) => a - b)) {
    if (index > next && next > 0) output.push('…');
    output.push(lines[index] ?? '');
    next = index + 1;
  }
  return { text: output.join('\n'), matches: matches.length };
}

/** Whether the page shows this text, whatever its case and line breaks. */
export function showsText(snapshot: string, text: string): boolean {
  return snapshot.includes(text) || comparable(snapshot).includes(comparable(text));
}

/** The phrase if it occurs anywhere; otherwise lines that hold all of its words. */
function findMatches(lines: string[], query: string): number[] {
  const phrase = comparable(query);
  const texts = lines.map(comparable);
  const holding = (words: string[]): number[] =>
    texts.flatMap((text, index) => (words.every((word) => text.includes(word)) ? index : []));
  const exact = holding([phrase]);
  return exact.length > 0 ? exact : holding(phrase.split(' '));
}

/** Escapes are ours, not the page's, so they must not stand between a query and its match. */
function comparable(text: string): string {
  return oneLine(text.replaceAll('\\', '').replaceAll('&lt;', '<')).toLowerCase();
}

function surroundings(lines: string[], match: number): number[] {
  const line = lines[match] ?? '';
  if (isTableRow(line)) return [];
  const found = match > 0 && !isHeading(line) ? [match - 1] : [];
  const last = Math.min(match + MOST_LINES_BELOW, lines.length - 1);
  for (let index = match + 1; index <= last; index++) {
    const below = lines[index] ?? '';
    const belongs = indentOf(below) > indentOf(line) || (index <= match + 2 && !isHeading(below));
    if (!belongs) break;
    found.push(index);
  }
  return found;
}
