import { getOrInsert } from '../common/get-or-insert.js';
import { groupBy } from '../common/group-by.js';
import { applyChanges, type Entries, type OriginChanges } from './entries.js';
import { partOf } from './paths.js';
import type { Chunk, Manifest } from './stored-format.js';

/** The manifest is rewritten at every save, so its parts move to chunks when together they pass this size. */
const MAX_INLINE_SIZE = 32 * 2 ** 10;
/** A chunk is rewritten whole when one of its entries changes. */
const MAX_CHUNK_SIZE = 256 * 2 ** 10;

/** Where changes go. */
interface Placement {
  /** The manifest's entries afterwards. */
  inline: Entries;
  /** Parts that have outgrown the manifest, with all their entries. */
  moved: Map<string, Entries>;
  /** The changes to each existing chunk. */
  rewrites: Map<Chunk, OriginChanges>;
}

export function placeChanges({ entries, chunks }: Manifest, changes: OriginChanges): Placement {
  const chunksByPart = groupBy(chunks, ({ from }) => partOf(from));
  const byChunk = groupEntries(changes, (path) => {
    const ofPart = chunksByPart.get(partOf(path));
    return ofPart?.findLast(({ from }) => from <= path) ?? ofPart?.[0];
  });
  const parts = groupEntries(applyChanges(entries, byChunk.get(undefined) ?? []), partOf);
  const smallestFirst = [...parts]
    .map(([part, ofPart]) => ({ part, ofPart, size: sizeOf(ofPart) }))
    .sort((a, b) => a.size - b.size);
  const placement = { inline: new Map<string, string>(), moved: new Map(), rewrites: new Map() };
  let total = 0;
  for (const { part, ofPart, size } of smallestFirst) {
    total += size;
    if (total > MAX_INLINE_SIZE) placement.moved.set(part, ofPart);
    else for (const entry of ofPart) placement.inline.set(...entry);
  }
  for (const [chunk, ofChunk] of byChunk) if (chunk) placement.rewrites.set(chunk, ofChunk);
  return placement;
}

/** Cuts entries, in the order of their paths, into runs of about equal size. No entries give no run. */
export function splitIntoChunks(entries: Entries): Entries[] {
  const total = sizeOf(entries);
  const target = total / Math.ceil(total / MAX_CHUNK_SIZE);
  let before = 0;
  const sorted = new Map([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));
  const runs = groupEntries(sorted, (path, value) => {
    const run = Math.floor(before / target);
    before += path.length + value.length;
    return run;
  });
  return [...runs.values()];
}

function sizeOf(entries: Entries): number {
  let size = 0;
  for (const [path, value] of entries) size += path.length + value.length;
  return size;
}

function groupEntries<Group, Value>(
  entries: ReadonlyMap<string, Value>,
  groupOf: (path: string, value: Value) => Group,
): Map<Group, Map<string, Value>> {
  const groups = new Map<Group, Map<string, Value>>();
  for (const [path, value] of entries) {
    getOrInsert(groups, groupOf(path, value), () => new Map()).set(path, value);
  }
  return groups;
}
