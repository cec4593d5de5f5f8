import { memoryStorage, type StorageAdapter } from 'tabwarden';

/** A store that counts the characters written to it, and shows what it holds. */
export function meteredStorage() {
  const inner = memoryStorage();
  const values = new Map<string, string>();
  const meter = { written: 0, keys: new Set<string>() };
  const storage: StorageAdapter = {
    get: (key) => inner.get(key),
    update: (key, change) =>
      inner.update(key, (current) => {
        const next = change(current);
        if (next !== current) meter.written += next?.length ?? 0;
        if (next === undefined) values.delete(key);
        else values.set(key, next);
        meter.keys.add(key);
        return next;
      }),
  };
  return {
    storage,
    meter,
    values,
    holds: (text: string) => [...values.values()].some((value) => value.includes(text)),
  };
}

/** Scripts for a page of the login site. */
export const put = (database: string, puts: string) => `(async () => {
  const request = indexedDB.open('${database}');
  request.onupgradeneeded = () => request.result.createObjectStore('items');
  const database = await result(request);
  const store = database.transaction('items', 'readwrite').objectStore('items');
  ${puts};
  await new Promise((resolve) => { store.transaction.oncomplete = resolve; });
  database.close();
})()`;

/** Records of about 1.1 KB each. */
export const fill = (database: string, records: number) =>
  put(
    database,
    `for (let id = 0; id < ${records}; id++) store.put({ id, body: ('record-' + id + ' ').padEnd(1100, 'x') }, id)`,
  );

export const inItems = (
  database: string,
  request: string,
) => `result(indexedDB.open('${database}')).then(async (database) => {
  const value = await result(database.transaction('items').objectStore('items').${request});
  database.close();
  return value;
})`;
