import { UNCHANGED } from './escape.js';
import { findHunks, type Hunk } from './hunks.js';
import { brief, clipLine, indentOf, isHeading, isTableRow, parentsOf } from './lines.js';
import { restate, type SweepingState } from './restate.js';

/** The model has read what is removed, and needs only enough of it to tell what it was. */
const MAX_REMOVED_LINES = 12;
const MAX_REMOVED_LINE = 200;
const ENDS_KEPT = 3;
const FEW_HUNKS = 20;
const PHRASE = /\S \S+ \S/;
const SKIP = '-… ';
const SHIFT = /^… (\d+) lines, now indented (\d+) (more|less)$/;
const SWEEP = /^… (\d+) lines, whose controls are (now|no longer) (disabled|inert)$/;

/** What to tell a model that has seen the previous snapshot. */
export interface SnapshotChange {
  kind: 'full' | 'diff' | 'unchanged';
  /** The whole snapshot, the diff, or `<unchanged>`. */
  text: string;
}

/** Turns a series of snapshots into the shortest faithful account of each. It needs no browser. */
export class SnapshotDiffer {
  #previous: string | undefined;

  /** The change since the last snapshot given; the whole of it when that is shorter, or when it is the first. */
  diff(snapshot: string): SnapshotChange {
    const previous = this.#previous;
    this.#previous = snapshot;
    if (previous === snapshot) return { kind: 'unchanged', text: UNCHANGED };
    const text = previous === undefined ? undefined : renderDiff(previous.split('\n'), snapshot.split('\n'));
    return text !== undefined && text.length < snapshot.length
      ? { kind: 'diff', text }
      : { kind: 'full', text: snapshot };
  }

  /** Forgets the last snapshot, so that the next comes whole. */
  reset(): void {
    this.#previous = undefined;
  }

  /** The snapshot that `change` describes, given the one before it. */
  static apply(previous: string, change: SnapshotChange): string {
    if (change.kind !== 'diff') return change.kind === 'full' ? change.text : previous;
    const before = previous.split('\n');
    const after: string[] = [];
    let at = 0;
    const copyUpTo = (end: number): void => {
      while (at < end) after.push(before[at++] ?? '');
    };
    for (const line of change.text.split('\n')) {
      const [, lines, spaces, way] = SHIFT.exec(line) ?? [];
      for (let left = Number(lines); left > 0 && at < before.length; left--) {
        const old = before[at++] ?? '';
        after.push(way === 'more' ? ' '.repeat(Number(spaces)) + old : old.slice(Number(spaces)));
      }
      const [, swept, since, state] = SWEEP.exec(line) ?? [];
      for (let left = Number(swept); left > 0 && at < before.length; left--) {
        after.push(restate(before[at++] ?? '', { state: state as SweepingState, isGained: since === 'now' }));
      }
      if (line.startsWith('@@ ')) copyUpTo(Math.min(Number.parseInt(line.slice(3), 10) - 1, before.length));
      else if (line.startsWith('+')) after.push(line.slice(2));
      else if (line.startsWith(SKIP)) at += Number.parseInt(line.slice(SKIP.length), 10);
      else if (line.startsWith('-') && removal(before[at++] ?? '') !== line) {
        throw new Error(`This diff was made from another snapshot: line ${at} differs.`);
      }
    }
    copyUpTo(before.length);
    return after.join('\n');
  }
}

function renderDiff(before: string[], after: string[]): string {
  const hunks = findHunks(before, after);
  const parents = parentsOf(before, Math.min((hunks.at(-1)?.at ?? 0) + 1, before.length));
  const output: string[] = [];
  let lastPlace = '';
  let lastEnd = -1;
  /** What stands now where a heading or a group's first line stood. */
  const rewritten = new Map<number, string>();
  for (const hunk of hunks) {
    if (hunk.at !== lastEnd) {
      const parent = parentOf(hunk, before, parents);
      const place = brief(rewritten.get(parent) ?? before[parent] ?? '', 60);
      output.push(place && place !== lastPlace ? `@@ ${hunk.at + 1} ${place}` : `@@ ${hunk.at + 1}`);
      lastPlace = place;
      const above = before[hunk.at - 1];
      if (above && hunk.at - 1 !== parent && !placesItself(hunk, hunks.length <= FEW_HUNKS ? before : []))
        output.push(`  ${brief(above, 60)}`);
    }
    lastEnd = hunk.at + hunk.removed.length;
    if (hunk.shift) {
      const way = hunk.shift > 0 ? 'more' : 'less';
      output.push(`… ${hunk.removed.length} lines, now indented ${Math.abs(hunk.shift)} ${way}`);
      continue;
    }
    if (hunk.restatement) {
      const { state, isGained } = hunk.restatement;
      output.push(`… ${hunk.removed.length} lines, whose controls are ${isGained ? 'now' : 'no longer'} ${state}`);
      continue;
    }
    const heading = hunk.added.findLast(isHeading) ?? '';
    for (const [index, line] of hunk.removed.entries()) {
      const twin = hunk.added.length === hunk.removed.length ? hunk.added[index] : undefined;
      rewritten.set(hunk.at + index, isHeading(line) ? heading : (twin ?? ''));
    }
    output.push(...removals(hunk.removed));
    for (const line of hunk.added) output.push(`+ ${line}`);
  }
  return output.join('\n');
}

/** The line of the old text that a change is under, or -1. */
function parentOf({ at, removed, added }: Hunk, before: string[], parents: Int32Array): number {
  // Dialogs, menus and toasts are put at the end of a page, and have nothing to do with its last heading.
  const isAtEnd = at + removed.length === before.length && indentOf(added[0] ?? before[at] ?? '') === 0;
  const found = parents[removed.length > 0 ? at : at - 1] ?? -1;
  return isAtEnd && !isTableRow(before[found] ?? '') ? -1 : found;
}

function removals(lines: string[]): string[] {
  if (lines.length <= MAX_REMOVED_LINES) return lines.map(removal);
  const skipped = `${SKIP}${lines.length - 2 * ENDS_KEPT} more lines`;
  return [...removals(lines.slice(0, ENDS_KEPT)), skipped, ...removals(lines.slice(-ENDS_KEPT))];
}

function removal(line: string): string {
  return `- ${clipLine(line, MAX_REMOVED_LINE)}`;
}

/** A row, a line with a named control, or a phrase that is in `page` only once needs no neighbour to be recognised. */
function placesItself({ at, removed: [first] }: Hunk, page: string[]): boolean {
  if (first === undefined) return false;
  if (isTableRow(first) || first.includes('" [e')) return true;
  return PHRASE.test(first) && page.indexOf(first) === at && page.lastIndexOf(first) === at;
}
