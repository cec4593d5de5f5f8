// What the host calls in a hidden page. Data crosses in slices, so that no one message keeps the host's thread for long.
import { databaseOf, LOCAL_PART } from '../paths.js';
import { readDatabase, type StoredRecord, writeDatabase } from './databases.js';
import { type ChangedEntry, type EntrySummary, fingerprintOf } from './diff.js';
import { readFiles, writeFile } from './files.js';
import { diffLocal } from './local-storage.js';
import { isConflict, type ReadRequest, type ReadResult } from './reading.js';

export { outlineDatabases } from './databases.js';

const SLICE_SIZE = 2 ** 18;

let outgoing: ChangedEntry[] = [];
let incoming: [path: [string, string, ...unknown[]], value: unknown][] = [];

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

/** Takes the text of a stored value that has `entries`, for `write`. */
export function receive(text: string): void {
  for (const entry of JSON.parse(text).entries) incoming.push(entry);
}

/** Puts all that was received in place. */
export async function write(): Promise<EntrySummary[]> {
  const entries = incoming;
  incoming = [];
  const summaries: EntrySummary[] = [];
  const records = new Map<string, StoredRecord[]>();
  const writes: (() => Promise<unknown>)[] = [];
  for (const [path, value] of entries) {
    const [kind, name, store, key] = path;
    const [pathText, valueText] = [JSON.stringify(path), JSON.stringify(value)];
    const size = pathText.length + valueText.length;
    if (kind === 'file') {
      const names = path.slice(1) as string[];
      writes.push(async () => summaries.push([pathText, await writeFile(names, value as string | null), size]));
      continue;
    }
    summaries.push([pathText, fingerprintOf(pathText, valueText), size]);
    if (kind === 'localStorage') localStorage.setItem(name, value as string);
    else if (typeof store !== 'string') writes.push(() => writeDatabase(name, value, records.get(name) ?? []));
    else if (!records.get(name)?.push({ store, key, value })) records.set(name, [{ store, key, value }]);
  }
  for (const outcome of await Promise.allSettled(writes.map((start) => start()))) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
  return summaries;
}
