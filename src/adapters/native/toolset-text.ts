import { count, head } from '../../common/text.js';
import { indentOf, refsIn } from '../../snapshot/lines.js';
import { unreadParts } from '../../snapshot/unread.js';

/** The SDK cuts an action's text and an error at 4,096 characters, which could take the end off the fence. */
const MAX_CHARS = 4000;
const INDENT = 2;
const FILLER = new Set(['a', 'an', 'the', 'to', 'of', 'for', 'in', 'on', 'with', 'and']);
/** What people call the snapshot's roles. */
const ROLES: Record<string, string> = {
  field: 'textbox',
  input: 'textbox',
  bar: 'searchbox',
  dropdown: 'combobox',
  select: 'combobox',
  toggle: 'switch',
};

export function fitted(text: string): string {
  if (text.length <= MAX_CHARS) return text;
  const start = head(text, MAX_CHARS - 100);
  const isInFence = start.lastIndexOf('<page_data>') > start.lastIndexOf('</page_data>');
  return `${start}…${isInFence ? '\n</page_data>' : ''}\nThat was cut. Call read_page to see the rest.`;
}

/** The SDK folds an action's text into one line, and a diff is of no use without its line ends. */
export function asLine(text: string): string {
  return fitted(text.replaceAll('\n', ' ⏎ '));
}

export function controlsOnly(snapshot: string): string {
  return [...controlLines(snapshot), ...unreadParts(snapshot)].join('\n');
}

/** The lines that are nested no deeper than `depth`. */
export function toDepth(snapshot: string, depth: number | null | undefined): string {
  const lines = snapshot.split('\n');
  const kept = depth ? lines.filter((line) => indentOf(line) < depth * INDENT) : lines;
  const left = lines.length - kept.length;
  return [...kept, ...(left > 0 ? [`… ${count(left, 'deeper line')} left out`] : [])].join('\n');
}

export function withoutRefs(snapshot: string): string {
  return snapshot.replace(/ \[e\d+\]/g, '');
}

/** The lines with a ref that share the most words with a description. */
export function bestMatches(snapshot: string, description: string): string[] {
  const words = (description.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !FILLER.has(word));
  const scoreOf = (line: string): number =>
    words.filter((word) => line.includes(word) || (Object.hasOwn(ROLES, word) && line.includes(`${ROLES[word]} `)))
      .length;
  return controlLines(snapshot)
    .map((line) => ({ line: line.trim(), score: scoreOf(line.toLowerCase()) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ line }) => line);
}

function controlLines(snapshot: string): string[] {
  return snapshot.split('\n').filter((line) => refsIn(line).size > 0);
}
