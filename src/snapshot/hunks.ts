import { diffArrays } from 'diff';

/** `removed` lines of the old text, from index `at`, give way to `added`. */
export interface Hunk {
  at: number;
  removed: string[];
  added: string[];
}

/** Myers' algorithm is quadratic in the number of edits. Past this many, the changed stretch is replaced whole. */
const MAX_EDITS = 600;

export function findHunks(before: readonly string[], after: readonly string[]): Hunk[] {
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
