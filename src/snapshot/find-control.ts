import { oneLine } from '../common/text.js';
import { STATES } from './escape.js';
import { indentOf } from './lines.js';

/** What a model copies may have the ref and the states after it. */
const WRITTEN = new RegExp(
  `^\\s*([a-z]+) +(?:("(?:\\\\.|[^"\\\\])*")|['“](.*)['”])(?: \\[e\\d+\\])?(?: (?:${STATES}))*\\s*$`,
);
const HIDDEN_OR_MODAL = /^ *(?:hidden|[a-z]+(?: ".*")? modal)$/;
const SHOWN = /(?<![\w"-])([a-z]+) ("(?:\\.|[^"\\])*") \[e(\d+)\]( [a-z -]*\binert\b)?/g;

const MAX_SIMILAR = 5;

/** A control by its role and name. */
export interface ControlName {
  role: string;
  name: string;
}

/** Reads `button "Save"`. No CSS or Playwright selector has that form. */
export function parseControl(selector: string): ControlName | undefined {
  const [, role, json, bare = ''] = WRITTEN.exec(selector) ?? [];
  return role ? { role, name: oneLine(json ? unquote(json) : bare) } : undefined;
}

/**
 * The refs of the controls that a snapshot shows with this role and name, or else with the name in another case.
 * Those that are hidden, inert or behind a modal count only if there is no other.
 */
export function findControls(snapshot: string, { role, name }: ControlName): number[] {
  const found: { ref: number; rank: number }[] = [];
  let groups: string[] = [];
  const isBehindModal = /^… the page is behind (?:alert)?dialog/.test(snapshot);
  for (const line of snapshot.split('\n')) {
    if (groups.length > 0) groups = groups.filter((group) => indentOf(group) < indentOf(line));
    if (HIDDEN_OR_MODAL.test(line)) groups.push(line);
    if (!line.includes(`${role} "`)) continue;
    for (const [, shownRole, json = '', ref, inert] of line.matchAll(SHOWN)) {
      const shown = unquote(json);
      if (shownRole !== role || shown.toLowerCase() !== name.toLowerCase()) continue;
      const isHidden = groups.some((group) => group.trim() === 'hidden');
      const isCovered = isBehindModal && !groups.some((group) => group.endsWith(' modal'));
      found.push({ ref: Number(ref), rank: (shown === name ? 0 : 2) + (isHidden || isCovered || inert ? 1 : 0) });
    }
  }
  const best = found.reduce((least, { rank }) => Math.min(least, rank), Number.POSITIVE_INFINITY);
  return found.flatMap(({ ref, rank }) => (rank === best ? ref : []));
}

/** The first few controls whose names hold this one, as that of a link with an icon's word in it does. */
export function similarControls(snapshot: string, { name }: ControlName): string[] {
  const similar = [...snapshot.matchAll(SHOWN)].filter(([, , json = '']) =>
    json.toLowerCase().includes(name.toLowerCase()),
  );
  return similar.slice(0, MAX_SIMILAR).map(([shown]) => `similar: ${shown}`);
}

function unquote(json: string): string {
  try {
    return JSON.parse(json);
  } catch {
    return json.slice(1, -1);
  }
}
