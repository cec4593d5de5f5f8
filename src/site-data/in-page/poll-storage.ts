import { walkFiles } from './files.js';
import { entry, type StoredItem } from './stored-item.js';

const MAX_FILES = 500;

/** What can be learnt about an origin's data without holding up the page that is using it. */
export interface StoragePoll {
  origin: string;
  /** Absent if it is as this document last reported it. */
  local?: StoredItem[];
  /** Changes with the list of databases and with any file. Empty when there are neither. */
  stamp: string;
}

export function readLocal(): StoredItem[] {
  // By index, since a key such as "length" or "getItem" is hidden from enumeration.
  const keys = Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at) ?? '');
  return keys.map((key) => entry(['localStorage', key], localStorage.getItem(key)));
}

/** Runs in an isolated world, whose globals the page cannot see. */
export async function pollStorage(always: boolean): Promise<StoragePoll> {
  const marks: unknown[] = await indexedDB.databases();
  for await (const { path, file } of walkFiles()) {
    if (marks.push([path, file?.size, file?.lastModified]) > MAX_FILES) break;
  }
  const local = readLocal();
  const text = local.join();
  const same = !always && Reflect.get(globalThis, 'reported') === text;
  Reflect.set(globalThis, 'reported', text);
  return { origin, local: same ? undefined : local, stamp: marks.length > 0 ? JSON.stringify(marks) : '' };
}
