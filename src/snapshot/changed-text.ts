import { isHeading } from './lines.js';

/** The pieces of visible text that an action brought and took away, the most telling first. */
export interface ChangedText {
  added: string[];
  removed: string[];
}

const MAX_LINES = 150;
const MAX_TEXT = 80;
/** `getByText` matches a part, so initials and the like are found all over a page. */
const SHORT_TEXT = 4;
const CONTROL =
  /\b([a-z]+) (?:("(?:\\.|[^"\\])*") )?\[e\d+\](?: \w+=(?:"(?:\\.|[^"\\])*"|\((?:"(?:\\.|[^"\\])*"|[^")])*\)|[\w-]+)| [a-z-]+\b(?! ["[]))*/g;
const GROUP_LINE = /^[a-z]+(?: "(?:\\.|[^"\\])*")?(?: modal)?$/;
/** What a snapshot holds that is no text on the page: the values of fields, and the backslashes that escape. */
const NOT_TEXT = / value="(?:\\.|[^"\\])*"|\\/g;
const MESSAGE_GROUP = /^\s*(?:alert|status)\b/;
/** The name of a field is its label, which was there before it was filled. */
const SHOWS_ITS_NAME = /^(?:button|link|tab|treeitem|menuitem|option|clickable|checkbox|radio)$/;

/** Compares two snapshots of a page. A piece counts only if the other snapshot has it nowhere. */
export function changedText(before: string, after: string): ChangedText {
  if (before === after) return { added: [], removed: [] };
  const [oldLines, newLines] = differingLines(before.split('\n'), after.split('\n'));
  // A lone word may be a group's role, which is indented less than the next line. Of what went, none is trusted.
  const isRole = (text: string): boolean => /^[a-z]+$/.test(text) && new RegExp(`^( *)${text}\\n\\1 `, 'm').test(after);
  const removed = pieces(oldLines, after).filter((text) => !GROUP_LINE.test(text));
  return { added: pieces(newLines, before).filter((text) => !isRole(text)), removed };
}

function differingLines(before: string[], after: string[]): [string[], string[]] {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let end = 0;
  while (start + end < Math.min(before.length, after.length) && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [oldLines, newLines] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  return [without(oldLines, newLines), without(newLines, oldLines)];
}

/** Refs are left aside, since the same menu has new ones on every page. */
function without(lines: string[], others: string[]): string[] {
  const withoutRefs = (line: string): string => line.replace(/\[e\d+\]/g, '');
  const known = new Set(others.map(withoutRefs));
  return lines.filter((line) => !known.has(withoutRefs(line)));
}

function pieces(lines: string[], other: string): string[] {
  const ranked = lines.slice(0, MAX_LINES).flatMap((line, at) => {
    const lineRank =
      MESSAGE_GROUP.test(lines[at - 1] ?? '') || MESSAGE_GROUP.test(line) ? 3 : Number(isHeading(line)) * 2;
    return piecesOf(line).flatMap(({ text, isName }) => {
      if (!/[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(text)) return [];
      return { text, rank: lineRank + (isName || text.length < SHORT_TEXT ? 0 : 1) };
    });
  });
  if (ranked.length === 0) return [];
  const otherText = other.replace(NOT_TEXT, '');
  const found = new Set<string>();
  for (const { text } of ranked.sort((a, b) => b.rank - a.rank).slice(0, MAX_LINES)) {
    if (!otherText.includes(text.replaceAll('\\', ''))) found.add(text);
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
