import { isHeading } from '../snapshot/lines.js';

/** The pieces of visible text that an action brought and took away, the most telling first. */
export interface ChangedText {
  added: string[];
  removed: string[];
}

const MAX_LINES = 150;
const MAX_CANDIDATES = 8;
const MAX_TEXT = 80;
const CONTROL = /\b([a-z]+) (?:("(?:\\.|[^"\\])*") )?\[e\d+\]((?: \w+="(?:\\.|[^"\\])*"| (?:[a-z-]+)\b(?! ["[]))*)/g;
const GROUP_LINE = /^[a-z]+(?: "(?:\\.|[^"\\])*")?(?: modal)?$/;
const MESSAGE_GROUP = /^\s*(?:alert|status)\b/;
/** The name of a field is its label, which was there before it was filled. */
const SHOWS_ITS_NAME = /^(?:button|link|tab|treeitem|menuitem|option|clickable|checkbox|radio)$/;

/** Compares two snapshots of a page. A piece counts only if the other snapshot has it nowhere. */
export function changedText(before: string, after: string, entered: readonly string[]): ChangedText {
  if (before === after) return { added: [], removed: [] };
  const [oldLines, newLines] = differingLines(before.split('\n'), after.split('\n'));
  return { added: pieces(newLines, before, entered), removed: pieces(oldLines, after, entered) };
}

function differingLines(before: string[], after: string[]): [string[], string[]] {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let end = 0;
  while (start + end < Math.min(before.length, after.length) && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [oldLines, newLines] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  const without = (lines: string[], others: Set<string>): string[] => lines.filter((line) => !others.has(line));
  return [without(oldLines, new Set(newLines)), without(newLines, new Set(oldLines))];
}

function pieces(lines: string[], other: string, entered: readonly string[]): string[] {
  const ranked = lines.slice(0, MAX_LINES).flatMap((line, at) => {
    const lineRank =
      MESSAGE_GROUP.test(lines[at - 1] ?? '') || MESSAGE_GROUP.test(line) ? 3 : Number(isHeading(line)) * 2;
    return piecesOf(line).map(({ text, isName }) => {
      const echoesInput = entered.some((each) => each.length > 2 && text.includes(each));
      return { text, rank: (echoesInput ? 4 : 0) + lineRank + (isName ? 0 : 1) };
    });
  });
  const found = new Set<string>();
  for (const { text } of ranked.sort((a, b) => b.rank - a.rank).slice(0, MAX_CANDIDATES * 5)) {
    if (found.size < MAX_CANDIDATES && /[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(text) && !other.includes(text))
      found.add(text);
  }
  return [...found];
}

function piecesOf(line: string): { text: string; isName: boolean }[] {
  const body = line.trim().replace(/^(?:#+|[-•]|\d+\.) /, '');
  if (GROUP_LINE.test(body) && (body.includes('"') || body.endsWith(' modal'))) return [];
  const names: string[] = [];
  const prose = body.replace(CONTROL, (_control, role: string, name?: string) => {
    if (name && SHOWS_ITS_NAME.test(role)) names.push(JSON.parse(name));
    return '|';
  });
  const texts = prose.split(/(?<!\\)\||~~|…/).map((text) => text.replace(/\\(.)/g, '$1'));
  return [
    ...texts.map((text) => ({ text: shorten(text.trim()), isName: false })),
    ...names.map((text) => ({ text: shorten(text.replace(/…$/, '')), isName: true })),
  ];
}

function shorten(text: string): string {
  return text.length <= MAX_TEXT ? text : text.slice(0, MAX_TEXT).replace(/\s+\S*$/, '');
}
