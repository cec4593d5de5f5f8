import { count, oneLine } from '../common/text.js';
import { STATES } from './escape.js';
import { indentOf, isHeading, isTableRow, parentsOf } from './lines.js';

const MAX_LINES_BELOW = 12;
const MAX_LOOSE_TEXT = 500;
/** The ref of an editor's block follows its last word, and has no role before it. */
const NAMELESS = 'button|link|textbox|checkbox|radio|combobox|clickable|draggable|dropzone|hoverable|scrollable';
const CONTROL = new RegExp(
  `(?:\\b[a-z]+ "((?:\\\\.|[^"\\\\\\n])*)" |\\b(?:${NAMELESS}) )?\\[e\\d+\\](?: (?:${STATES})\\b(?! ["[])| url="[^"]*")*`,
  'g',
);
const BARS_AND_MARKS = /(?<!\\)(?:\||~~|\*\*|`|\b_|_\b|<\/?(?:u|sub|sup|mark|font)(?: [a-z]+)?>)/g;
const ALERT =
  /^… the page (?:is behind|did not load)|^ *(?:alert|alertdialog)(?: ".*")?(?: modal)?$|\[e\d+\].* invalid\b/;
/** Spaces and icons, which the page and its snapshot need not have in the same places. */
const FILLER = '[\\s\\p{So}×]*';

/** The lines that match, with what places them and what belongs to them. `…` marks each gap. With `alerts`, so do the page's own errors. */
export function querySnapshot(snapshot: string, query: string, alerts = false): { text: string; matches: number } {
  const lines = snapshot.split('\n');
  const matches = query ? findMatches(lines, query) : [];
  const parents = parentsOf(lines);
  const kept = new Set<number>();
  for (const match of matches) {
    for (let index = match; index >= 0; index = parents[index] ?? -1) kept.add(index);
    for (const index of surroundings(lines, match)) kept.add(index);
  }
  for (const [index, line] of alerts ? lines.entries() : []) {
    if (!ALERT.test(line)) continue;
    kept.add(index);
    for (
      let below = index + 1;
      below <= index + MAX_LINES_BELOW && indentOf(lines[below] ?? '') > indentOf(line);
      below++
    )
      kept.add(below);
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

/** What a result says of a query's outcome. */
export function describeMatches(matches: number): string {
  return matches > 0
    ? `${count(matches, 'line matches', 'lines match')}.`
    : 'Nothing matches. Try fewer or other words.';
}

/** Whether the page shows this text, whatever its case and line breaks, and the controls and cells that it runs across. */
export function showsText(snapshot: string, text: string): boolean {
  return textFinder(snapshot)(text);
}

/** `showsText` for many texts, which prepares the snapshot once. */
export function textFinder(snapshot: string): (text: string) => boolean {
  let marked: string | undefined;
  let plain: string | undefined;
  return (text) => {
    if (snapshot.includes(text)) return true;
    const phrase = comparable(text);
    marked ??= comparable(snapshot);
    if (marked.includes(phrase)) return true;
    plain ??= asProse(snapshot);
    return plain.includes(phrase) || (loosely(phrase)?.test(plain) ?? false);
  };
}

/** Matches the phrase as whole words, with or without filler between any two characters but digits. */
function loosely(phrase: string): RegExp | undefined {
  const parts = phrase.length <= MAX_LOOSE_TEXT && phrase.match(/\d+|[^\s\p{So}×]/gu);
  if (!parts) return undefined;
  const literals = parts.map((part) => part.replace(/[$()*+./?[\]^{|}]/, '\\$&'));
  return new RegExp(`(?<![\\p{L}\\p{N}])${literals.join(FILLER)}(?![\\p{L}\\p{N}])`, 'u');
}

/** The words as a person reads them: controls by their names, and no bars between cells. */
function asProse(text: string): string {
  return comparable(text.replace(CONTROL, '$1').replace(BARS_AND_MARKS, ''));
}

/** The phrase if it occurs anywhere; otherwise lines that hold all of its words. */
function findMatches(lines: string[], query: string): number[] {
  const phrase = comparable(query);
  const texts = lines.map(comparable);
  const where = (holds: (text: string, index: number) => boolean): number[] =>
    texts.flatMap((text, index) => (holds(text, index) ? index : []));
  const words = phrase.split(' ');
  const holdsWords = (text: string): boolean => words.every((word) => text.includes(word));
  const letters = phrase.match(/[\p{L}\p{N}]+/gu) ?? [];
  const mayHold = (text: string): boolean => letters.every((word) => text.includes(word));
  const exact = where(
    (text, index) => text.includes(phrase) || (mayHold(text) && asProse(lines[index] ?? '').includes(phrase)),
  );
  return exact.length > 0 ? exact : where(holdsWords);
}

/** Escapes are ours, not the page's, so they must not stand between a query and its match. */
function comparable(text: string): string {
  return oneLine(text.replaceAll('\\', '').replaceAll('&lt;', '<')).toLowerCase();
}

function surroundings(lines: string[], match: number): number[] {
  const line = lines[match] ?? '';
  if (isTableRow(line)) return [];
  const found = match > 0 && !isHeading(line) ? [match - 1] : [];
  const last = Math.min(match + MAX_LINES_BELOW, lines.length - 1);
  for (let index = match + 1; index <= last; index++) {
    const below = lines[index] ?? '';
    const belongs = indentOf(below) > indentOf(line) || (index <= match + 2 && !isHeading(below));
    if (!belongs) break;
    found.push(index);
  }
  return found;
}
