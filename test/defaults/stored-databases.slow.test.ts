import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { fileStorage, memoryStorage } from 'tabwarden';
import { expect, test } from 'vitest';
import { launch } from '../share/support.js';
import { sharedBrowser } from '../support/browser.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';

const page = (storeOptions: object) => `<script>
  const result = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  async function inStore(use, name = 'items') {
    const opening = indexedDB.open('mail');
    opening.onupgradeneeded = () => opening.result.createObjectStore('items', ${JSON.stringify(storeOptions)});
    const database = await result(opening);
    const store = database.transaction(name, 'readwrite').objectStore(name);
    const committed = new Promise((resolve) => { store.transaction.oncomplete = resolve; });
    const value = await result(use(store));
    await committed;
    database.close();
    return value;
  }
</script>`;

test.each([
  ['its last record deleted', {}, 'delete(3)', [1, 2]],
  ['a key path', { keyPath: 'id' }, 'delete(3)', [1, 2]],
  ['a nested key path, emptied', { keyPath: 'meta.id' }, 'clear()', []],
  ['its last record kept', { keyPath: 'id' }, 'delete(1)', [2, 3]],
])('a store with %s uses no key again, after two restarts', async (_name, options, removal, keys) => {
  const { url } = await serve({ '/': page({ autoIncrement: true, ...options }) });
  const storage = memoryStorage();
  const inNewSession = async (script: string) => {
    const { session, open, errors } = await launch({ storage });
    const value = await (await open(url)).evaluate(script);
    await session.close();
    expect(errors).toEqual([]);
    return value;
  };
  await inNewSession(`inStore((store) => (store.add({}), store.add({}), store.add({}), store.${removal}))`);
  expect(await inNewSession('inStore((store) => store.getAllKeys())')).toEqual(keys);
  expect(await inNewSession('inStore((store) => store.add({}))')).toBe(4);
});

test('a large origin of format 2 opens whole, and again after it has been written to', async () => {
  const dir = await folder();
  await cp(join(import.meta.dirname, '../share/fixtures/store-v2'), dir, { recursive: true });
  const { port } = await serve({ '/': page({}) });
  const args = [`--host-resolver-rules=MAP sample.localhost:80 127.0.0.1:${port}`];
  const mails = Array.from({ length: 40 }, (_, at) => ({
    id: at + 1,
    sent: new Date((at + 1) * 1000),
    body: `mail ${at + 1} `.padEnd(1000, 'x'),
  }));
  for (const nextKey of [41, 42]) {
    const browser = { instance: await sharedBrowser(), args };
    const { session, open, errors } = await launch({ storage: fileStorage(dir), browser });
    const tab = await open('http://sample.localhost');
    expect(await tab.evaluate('[document.cookie, localStorage.user]')).toEqual(['sid=ann', 'ann']);
    expect(await tab.evaluate(`inStore((store) => store.index('bySent').getAll())`)).toEqual(mails);
    expect(await tab.evaluate(`inStore((store) => store.get('theme'), 'prefs')`)).toBe('dark');
    expect(await tab.evaluate('inStore((store) => store.add({}))')).toBe(nextKey);
    await tab.evaluate(`inStore((store) => store.delete(${nextKey}))`);
    await session.close();
    expect(errors).toEqual([]);
  }
});
