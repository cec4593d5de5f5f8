import { ignore } from '../../common/waiting.js';
import { decode, encode } from './codec.js';
import { entry, PART_LIMIT, type Part, type StoredItem, sizeOf } from './stored-item.js';

const BATCH = 200;

interface Schema {
  version: number;
  stores: {
    name: string;
    keyPath: string | string[] | null;
    autoIncrement: boolean;
    indexes: { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }[];
  }[];
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = (): void => resolve(request.result);
    request.onerror = (): void => reject(request.error);
  });
}

export async function readDatabases(): Promise<Part[]> {
  const parts: Part[] = [];
  for (const { name = '' } of await indexedDB.databases()) {
    const request = indexedDB.open(name);
    // It was deleted a moment ago, and opening it must not bring it back.
    request.onupgradeneeded = (): void => request.transaction?.abort();
    const database = await resultOf(request);
    database.onversionchange = (): void => database.close();
    try {
      parts.push(await readDatabase(database));
    } finally {
      database.close();
    }
  }
  return parts;
}

async function readDatabase(database: IDBDatabase): Promise<Part> {
  const stores = [...database.objectStoreNames].map((name) => schemaOf(database.transaction(name).objectStore(name)));
  const entries = [entry(['indexedDB', database.name], { version: database.version, stores })];
  let size = 0;
  for (const { name } of stores) {
    // In batches, so that a huge store is given up on early and the page's own writes are not held up.
    for (let rest: IDBKeyRange | null = null; ; ) {
      const store = database.transaction(name).objectStore(name);
      const [keys, values]: [IDBValidKey[], unknown[]] = await Promise.all([
        resultOf(store.getAllKeys(rest, BATCH)),
        resultOf(store.getAll(rest, BATCH)),
      ]);
      for (const [at, key] of keys.entries()) {
        const value = await encode(values[at]).catch(ignore);
        if (value === undefined) continue;
        const record: StoredItem = entry(['indexedDB', database.name, name, await encode(key)], value);
        entries.push(record);
        size += sizeOf([record]);
        if (size > PART_LIMIT) return undefined;
      }
      if (keys.length < BATCH) break;
      rest = IDBKeyRange.lowerBound(keys.at(-1), true);
    }
  }
  return entries;
}

function schemaOf(store: IDBObjectStore): Schema['stores'][number] {
  const indexes = [...store.indexNames].map((name) => {
    const { keyPath, unique, multiEntry } = store.index(name);
    return { name, keyPath, unique, multiEntry };
  });
  return { name: store.name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes };
}

export interface StoredRecord {
  store: string;
  key: unknown;
  value: unknown;
}

export async function writeDatabase(name: string, schema: unknown, records: StoredRecord[]): Promise<void> {
  const { version, stores } = schema as Schema;
  const decoded = await Promise.all(
    records.map(async ({ store, key, value }) => ({ store, key: await decode(key), value: await decode(value) })),
  );
  const request = indexedDB.open(name, version);
  // Everything goes into the upgrade's transaction, so the database appears whole or not at all.
  request.onupgradeneeded = (): void => {
    for (const { name, keyPath, autoIncrement, indexes } of stores) {
      const store = request.result.createObjectStore(name, { keyPath, autoIncrement });
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      for (const { key, value } of decoded.filter((record) => record.store === name)) {
        // Records merged from two browsers can clash in a unique index, which must not cost the rest.
        store.put(value, keyPath === null ? (key as IDBValidKey) : undefined).onerror = (event): void => {
          event.preventDefault();
          event.stopPropagation();
        };
      }
    }
  };
  (await resultOf(request)).close();
}
