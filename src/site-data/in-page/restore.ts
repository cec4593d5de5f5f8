import { fromBase64 } from './codec.js';
import { DatabaseWriter } from './databases.js';
import { type EntrySummary, fingerprintOf } from './diff.js';
import { writeFile } from './files.js';

type StoredEntry = [path: [kind: string, name: string, ...rest: unknown[]], value: unknown];

const databases = new Map<string, DatabaseWriter>();
const summaries: EntrySummary[] = [];

/** Takes a stored value that has `entries`, gzipped and in base64, and starts to put them in place. */
export async function restoreSlice(packed: string): Promise<void> {
  const stream = new Response(fromBase64(packed)).body?.pipeThrough(new DecompressionStream('gzip'));
  const { entries }: { entries: StoredEntry[] } = await new Response(stream).json();
  for (const entry of entries) {
    const [path, value] = [JSON.stringify(entry[0]), JSON.stringify(entry[1])];
    summaries.push([path, (await restoreEntry(entry)) ?? fingerprintOf(path, value), path.length + value.length]);
  }
}

/** Resolves when all is in place. */
export async function finishRestore(): Promise<EntrySummary[]> {
  const outcomes = await Promise.allSettled([...databases.values()].map((database) => database.finish()));
  databases.clear();
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  return summaries.splice(0);
}

/** Returns a file's fingerprint, which is not that of its text. */
async function restoreEntry([path, value]: StoredEntry): Promise<number | undefined> {
  const [kind, name, store, key] = path;
  if (kind === 'file') return writeFile(path.slice(1) as string[], value as string | null);
  if (kind === 'localStorage') return void localStorage.setItem(name, value as string);
  const database = databases.get(name) ?? new DatabaseWriter(name);
  databases.set(name, database);
  if (typeof store === 'string') await database.add(store, key, value);
  else database.start(value);
  return undefined;
}
