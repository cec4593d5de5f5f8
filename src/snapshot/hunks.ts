import { diffArrays } from 'diff';
import { indentOf } from './lines.js';
import { type Restatement, restate, SWEEPING_STATES } from './restate.js';

/** `removed` lines of the old text, from index `at`, give way to `added`. */
export interface Hunk {
  at: number;
  removed: string[];
  added: string[];
  /** Set where the lines have only moved sideways, by this many spaces. */
  shift?: number;
  /** Set where their controls have only gained or lost one state. */
  restatement?: Restatement;
}

/** Myers' algorithm is quadratic in the number of edits. Past this many, the changed stretch is replaced whole. */
const MAX_EDITS = 600;

/** Fewer lines than this are as quickly shown as described. */
const MIN_SHIFTED = 3;
const MIN_RESTATED = 6;

/** What differs between two texts. Lines that a new or lost wrapper has only indented, or a state has swept, get hunks of their own. */
export function findHunks(before: readonly string[], after: readonly string[]): Hunk[] {
  const hunks = exactHunks(before, after);
  const [removed, added] = [hunks.flatMap((hunk) => hunk.removed), hunks.flatMap((hunk) => hunk.added)];
  for (const state of SWEEPING_STATES) {
    const countIn = (lines: string[]): number => lines.filter((line) => line.includes(` ${state}`)).length;
    const gained = countIn(added) - countIn(removed);
    if (Math.abs(gained) >= MIN_RESTATED) return hunksAround(before, after, { state, isGained: gained > 0 });
  }
  return hunks.flatMap(splitAtShifts);
}

/** Finds the runs of lines that the restatement accounts for, and compares what lies between them as usual. */
function hunksAround(before: readonly string[], after: readonly string[], restatement: Restatement): Hunk[] {
  const restated = before.map((line) => restate(line, restatement));
  const hunks: Hunk[] = [];
  const done = { from: 0, to: 0 };
  const compareUpTo = (from: number, to: number): void => {
    const between = exactHunks(before.slice(done.from, from), after.slice(done.to, to)).flatMap(splitAtShifts);
    for (const hunk of between) hunks.push({ ...hunk, at: hunk.at + done.from });
  };
  let [from, to] = [0, 0];
  for (const { at, removed, added } of [
    ...exactHunks(restated, after),
    { at: before.length, removed: [], added: [] },
  ]) {
    const swept = restated.slice(from, at).flatMap((line, index) => (line === before[from + index] ? [] : index));
    if (swept.length >= MIN_SHIFTED) {
      const [first = 0, end] = [swept[0], (swept.at(-1) ?? 0) + 1];
      compareUpTo(from + first, to + first);
      const lines = { removed: before.slice(from + first, from + end), added: after.slice(to + first, to + end) };
      hunks.push({ at: from + first, ...lines, restatement });
      Object.assign(done, { from: from + end, to: to + end });
    }
    to += at - from + added.length;
    from = at + removed.length;
  }
  compareUpTo(before.length, after.length);
  return hunks;
}

function splitAtShifts(hunk: Hunk): Hunk[] {
  const { at, removed, added } = hunk;
  if (Math.min(removed.length, added.length) < MIN_SHIFTED) return [hunk];
  const bare = (lines: string[]): string[] => lines.map((line) => line.slice(indentOf(line)));
  const runs: { from: number; to: number; length: number; shift: number }[] = [];
  for (const [from, to] of commonLines(bare(removed), bare(added))) {
    const shift = indentOf(added[to] ?? '') - indentOf(removed[from] ?? '');
    const last = runs.at(-1);
    if (last?.shift === shift && last.from + last.length === from && last.to + last.length === to) last.length++;
    else runs.push({ from, to, length: 1, shift });
  }
  const hunks: Hunk[] = [];
  let from = 0;
  let to = 0;
  const take = (oldEnd: number, freshEnd: number, shift?: number): void => {
    if (oldEnd === from && freshEnd === to) return;
    hunks.push({ at: at + from, removed: removed.slice(from, oldEnd), added: added.slice(to, freshEnd), shift });
    [from, to] = [oldEnd, freshEnd];
  };
  for (const run of runs.filter(({ length, shift }) => length >= MIN_SHIFTED && shift !== 0)) {
    take(run.from, run.to);
    take(run.from + run.length, run.to + run.length, run.shift);
  }
  take(removed.length, added.length);
  return hunks;
}

function exactHunks(before: readonly string[], after: readonly string[]): Hunk[] {
  let start = 0;
  let endBefore = before.length;
  let endAfter = after.length;
  while (start < endBefore && start < endAfter && before[start] === after[start]) start++;
  while (start < endBefore && start < endAfter && before[endBefore - 1] === after[endAfter - 1]) {
    endBefore--;
    endAfter--;
  }
  const old = before.slice(start, endBefore);
  const fresh = after.slice(start, endAfter);

  const hunks: Hunk[] = [];
  let from = 0;
  let to = 0;
  for (const [oldIndex, freshIndex] of [...commonLines(old, fresh), [old.length, fresh.length] as const]) {
    if (oldIndex > from || freshIndex > to) {
      hunks.push({ at: start + from, removed: old.slice(from, oldIndex), added: fresh.slice(to, freshIndex) });
    }
    from = oldIndex + 1;
    to = freshIndex + 1;
  }
  return hunks;
}

/** Index pairs of lines that stay. Lines found on one side only cannot, so they never count towards the limit. */
function commonLines(old: string[], fresh: string[]): (readonly [number, number])[] {
  const left = sharedWith(old, fresh);
  const right = sharedWith(fresh, old);
  const changes = diffArrays(left.lines, right.lines, { maxEditLength: MAX_EDITS }) ?? [];
  const pairs: (readonly [number, number])[] = [];
  let leftAt = 0;
  let rightAt = 0;
  for (const { added, removed, count } of changes) {
    for (let step = 0; step < count && !added && !removed; step++) {
      pairs.push([left.indexes[leftAt + step] ?? 0, right.indexes[rightAt + step] ?? 0]);
    }
    if (!added) leftAt += count;
    if (!removed) rightAt += count;
  }
  return pairs;
}

function sharedWith(side: string[], other: string[]): { lines: string[]; indexes: number[] } {
  const present = new Set(other);
  const lines: string[] = [];
  const indexes: number[] = [];
  side.forEach((line, index) => {
    if (!present.has(line)) return;
    lines.push(line);
    indexes.push(index);
  });
  return { lines, indexes };
}
