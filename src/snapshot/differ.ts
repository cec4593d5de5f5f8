import { UNCHANGED } from './escape.js';
import { findHunks, type Hunk } from './hunks.js';
import { brief, isTableRow, parentsOf } from './lines.js';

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
      if (line.startsWith('@@ ')) copyUpTo(Math.min(Number.parseInt(line.slice(3), 10) - 1, before.length));
      else if (line.startsWith('+')) after.push(line.slice(2));
      else if (line.startsWith('-') && before[at++] !== line.slice(2)) {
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
  for (const hunk of hunks) {
    const parent = parents[hunk.removed.length > 0 ? hunk.at : hunk.at - 1] ?? -1;
    const place = brief(before[parent] ?? '', 60);
    output.push(place && place !== lastPlace ? `@@ ${hunk.at + 1} ${place}` : `@@ ${hunk.at + 1}`);
    lastPlace = place;
    const above = before[hunk.at - 1];
    if (above && hunk.at - 1 !== parent && !placesItself(hunk)) output.push(`  ${brief(above, 60)}`);
    for (const line of hunk.removed) output.push(`- ${line}`);
    for (const line of hunk.added) output.push(`+ ${line}`);
  }
  return output.join('\n');
}

/** A changed row, or a changed line with a named control, needs no neighbour to be recognised. */
function placesItself({ removed: [first] }: Hunk): boolean {
  return first !== undefined && (isTableRow(first) || first.includes('" [e'));
}
