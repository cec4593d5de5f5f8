import { readDatabases, type StoredRecord, writeDatabase } from './databases.js';
import { readFiles, writeFile } from './files.js';
import { readLocal } from './poll-storage.js';
import { PART_LIMIT, type StoredItem, sizeOf } from './stored-item.js';

const ORIGIN_LIMIT = 4 * PART_LIMIT;

export interface OriginData {
  entries: StoredItem[];
  /** How many databases and files were too large to keep. */
  tooLarge: number;
}

export async function read(): Promise<OriginData> {
  const all = [...(await readDatabases()), ...(await readFiles())];
  const parts = all.flatMap((entries) => (entries ? { entries, size: sizeOf(entries) } : []));
  // Smallest first: a login is small.
  let total = 0;
  const kept = parts
    .sort((a, b) => a.size - b.size)
    .filter(({ size }) => {
      total += size;
      return total <= ORIGIN_LIMIT;
    });
  return { entries: [...readLocal(), ...kept.flatMap((part) => part.entries)], tooLarge: all.length - kept.length };
}

export async function write(entries: StoredItem[]): Promise<void> {
  const schemas = new Map<string, unknown>();
  const records = new Map<string, StoredRecord[]>();
  const files: [string[], string | null][] = [];
  for (const [pathText, valueText] of entries) {
    const [kind, ...path] = JSON.parse(pathText);
    const [name, store, key] = path;
    const value = JSON.parse(valueText);
    if (kind === 'localStorage') localStorage.setItem(name, value);
    else if (kind === 'file') files.push([path, value]);
    else if (path.length === 1) schemas.set(name, value);
    else if (!records.get(name)?.push({ store, key, value })) records.set(name, [{ store, key, value }]);
  }
  const outcomes = await Promise.allSettled([
    ...[...schemas].map(([name, schema]) => writeDatabase(name, schema, records.get(name) ?? [])),
    ...files.map(([path, content]) => writeFile(path, content)),
  ]);
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}
