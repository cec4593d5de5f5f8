// What the host calls in a hidden page. Data crosses in slices, so that no one message keeps the host's thread for long.
import { databaseOf, LOCAL_PART } from '../paths.js';
import { readDatabase } from './databases.js';
import type { ChangedEntry } from './diff.js';
import { readFiles } from './files.js';
import { diffLocal } from './local-storage.js';
import { isConflict, type ReadRequest, type ReadResult } from './reading.js';

export { outlineDatabases } from './databases.js';
export { finishRestore, restoreSlice } from './restore.js';

const SLICE_SIZE = 2 ** 18;

let outgoing: ChangedEntry[] = [];

/** The result's diff holds the first slice of the changes. While `hasMore`, `nextSlice` gives the rest. */
export async function read(request: ReadRequest): Promise<{ result: ReadResult; hasMore: boolean }> {
  const result = await readParts(request).catch((error: unknown): ReadResult => {
    if (isConflict(error)) return { outcome: 'busy' };
    throw error;
  });
  if (result.outcome !== 'read') return { result, hasMore: false };
  outgoing = result.diff.changed;
  const { changed, hasMore } = nextSlice();
  return { result: { ...result, diff: { ...result.diff, changed } }, hasMore };
}

export function nextSlice(): { changed: ChangedEntry[]; hasMore: boolean } {
  let [count, size] = [0, 0];
  for (const [path, , value] of outgoing) {
    if (size > SLICE_SIZE) break;
    count++;
    size += path.length + value.length;
  }
  return { changed: outgoing.splice(0, count), hasMore: outgoing.length > 0 };
}

async function readParts(request: ReadRequest): Promise<ReadResult> {
  const [first = ''] = request.parts;
  if (first === LOCAL_PART) return { outcome: 'read', diff: diffLocal(request.saved) };
  const database = databaseOf(first);
  return database === undefined ? readFiles(request) : readDatabase(database, request);
}
