import { ignore, withTimeout } from '../../common/waiting.js';
import { databasePart } from '../paths.js';
import { decode, encode } from './codec.js';
import { DiffBuilder, fingerprintOf } from './diff.js';
import { type DatabaseOutline, isConflict, type ReadRequest, type ReadResult } from './reading.js';

/** Batches start small, since one record can be huge, and grow while the records are not. */
const FIRST_BATCH = 16;
const MAX_BATCH = 1_024;
const BATCH_SIZE = 2 ** 19;

interface Schema {
  version: number;
  stores: {
    name: string;
    keyPath: string | string[] | null;
    autoIncrement: boolean;
    indexes: { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }[];
  }[];
}

interface StoredRecord {
  store: string;
  key: unknown;
  value: unknown;
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = (): void => resolve(request.result);
    request.onerror = (): void => reject(request.error);
  });
}

function unlessLocked<T>(work: Promise<T>, waitMs: number): Promise<T> {
  return withTimeout(work, waitMs, () => {
    throw new DOMException('The page keeps the database locked.', 'TimeoutError');
  });
}

async function withDatabase<T>(name: string, waitMs: number, use: (database: IDBDatabase) => Promise<T>): Promise<T> {
  const request = indexedDB.open(name);
  // It was deleted a moment ago, and opening it must not bring it back.
  request.onupgradeneeded = (): void => request.transaction?.abort();
  const opening = resultOf(request);
  try {
    const database = await unlessLocked(opening, waitMs);
    database.onversionchange = (): void => database.close();
    return await use(database);
  } finally {
    opening.then((database) => database.close(), ignore);
  }
}

function storesOf(database: IDBDatabase): IDBObjectStore[] {
  const names = [...database.objectStoreNames];
  const transaction = names.length > 0 ? database.transaction(names) : undefined;
  return names.flatMap((name) => transaction?.objectStore(name) ?? []);
}

function schemaEntry(database: IDBDatabase, stores: IDBObjectStore[]): [path: string, value: string] {
  const schema: Schema = {
    version: database.version,
    stores: stores.map((store) => {
      const indexes = [...store.indexNames].map((name) => {
        const { keyPath, unique, multiEntry } = store.index(name);
        return { name, keyPath, unique, multiEntry };
      });
      return { name: store.name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes };
    }),
  };
  return [JSON.stringify(['indexedDB', database.name]), JSON.stringify(schema)];
}

/** Reads no records, so it is quick on a large database. */
export async function outlineDatabases(waitMs: number): Promise<DatabaseOutline[]> {
  const outline = async (database: IDBDatabase): Promise<DatabaseOutline> => {
    const stores = storesOf(database);
    const schema = fingerprintOf(...schemaEntry(database, stores));
    const checks = stores.map(async (store) => ({
      name: store.name,
      autoIncrement: store.autoIncrement,
      isEmpty: (await resultOf(store.getAllKeys(null, 1))).length === 0,
    }));
    return { name: database.name, schema, stores: await unlessLocked(Promise.all(checks), waitMs) };
  };
  const outlines = (await indexedDB.databases()).map(({ name = '' }) =>
    withDatabase(name, waitMs, outline).catch((error: unknown) => {
      if (isConflict(error)) return { name, stores: [] };
      throw error;
    }),
  );
  return Promise.all(outlines);
}

export function readDatabase(name: string, request: ReadRequest): Promise<ReadResult> {
  return withDatabase(name, request.waitMs, async (database) => {
    const schema = schemaEntry(database, storesOf(database));
    if (fingerprintOf(...schema) !== request.schema) return { outcome: 'busy' };
    const diff = new DiffBuilder(request.saved);
    diff.add(...schema);
    for (const [store, key] of request.nextKeys ?? []) {
      if (key > 1) diff.add(JSON.stringify(['indexedDB', name, store]), JSON.stringify(key));
    }
    let size = 0;
    for (const store of database.objectStoreNames) {
      if (!request.parts.includes(databasePart(name, store))) continue;
      for await (const [path, value] of recordsOf(database, store, request.waitMs)) {
        size += path.length + value.length;
        if (size > request.maxSize) return { outcome: 'tooLarge' };
        if (size > request.budget) return { outcome: 'overBudget' };
        diff.add(path, value);
      }
    }
    return { outcome: 'read', diff: diff.build() };
  });
}

/** Each batch has a transaction of its own, so that the page's writes are not held up. */
async function* recordsOf(database: IDBDatabase, name: string, waitMs: number): AsyncGenerator<[string, string]> {
  let rest: IDBKeyRange | null = null;
  for (let count = FIRST_BATCH; ; ) {
    const store = database.transaction(name).objectStore(name);
    const batch = Promise.all([resultOf(store.getAllKeys(rest, count)), resultOf(store.getAll(rest, count))]);
    const [keys, values]: [IDBValidKey[], unknown[]] = await unlessLocked(batch, waitMs);
    let size = 0;
    for (const [at, key] of keys.entries()) {
      const encoded = await encode(values[at]).catch(ignore);
      if (encoded === undefined) continue;
      const value = JSON.stringify(encoded);
      size += value.length;
      yield [JSON.stringify(['indexedDB', database.name, name, await encode(key)]), value];
    }
    if (keys.length < count) return;
    rest = IDBKeyRange.lowerBound(keys.at(-1), true);
    if (size < BATCH_SIZE) count = Math.min(count * 2, MAX_BATCH);
  }
}

/** Only a record moves a store's generator. If one has the key already, `add` fails and leaves it alone. */
function advanceKeyGenerator(store: IDBObjectStore | undefined, nextKey: number): void {
  if (!store?.autoIncrement) return;
  const key = nextKey - 1;
  const names = (store.keyPath as string | null)?.split('.');
  const adding = names
    ? store.add(names.reduceRight<unknown>((inner, name) => ({ [name]: inner }), key))
    : store.add(0, key);
  adding.onsuccess = (): void => void store.delete(key);
}

/** Fills a new database while its records are still arriving, since the browser's own work on them takes longest. */
export class DatabaseWriter {
  readonly #name: string;
  readonly #waiting: StoredRecord[] = [];
  readonly #nextKeys = new Map<string, number>();
  #written: Promise<void> | undefined;
  #isComplete = false;

  constructor(name: string) {
    this.#name = name;
  }

  /** Everything goes into the upgrade's transaction, so the database appears whole or not at all. */
  start(schema: unknown): void {
    const { version, stores } = schema as Schema;
    const request = indexedDB.open(this.#name, version);
    request.onupgradeneeded = (): void => {
      // Records merged from two browsers can clash in a unique index, which must not cost the rest.
      request.transaction?.addEventListener('error', (event) => {
        event.preventDefault();
        event.stopPropagation();
      });
      const created = stores.map(({ name, keyPath, autoIncrement, indexes }): [string, IDBObjectStore] => {
        const store = request.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        return [name, store];
      });
      this.#putWaiting(new Map(created));
    };
    this.#written = resultOf(request).then((database) => database.close());
    this.#written.catch(ignore);
  }

  async add(store: string, key: unknown, value: unknown): Promise<void> {
    if (key === undefined) return void this.#nextKeys.set(store, value as number);
    const record = { store, key: await decode(key), value: await decode(value) };
    this.#waiting.push(record);
  }

  async finish(): Promise<void> {
    this.#isComplete = true;
    await this.#written;
  }

  #putWaiting(stores: ReadonlyMap<string, IDBObjectStore>): void {
    for (const { store: name, key, value } of this.#waiting.splice(0)) {
      const store = stores.get(name);
      store?.put(value, store.keyPath === null ? (key as IDBValidKey) : undefined);
    }
    if (this.#isComplete) for (const [name, key] of this.#nextKeys) advanceKeyGenerator(stores.get(name), key);
    // A transaction commits when it has no request left. This one is answered after the puts, and keeps it open.
    const [any] = stores.values();
    if (any && !this.#isComplete) any.getKey(0).onsuccess = (): void => this.#putWaiting(stores);
  }
}
