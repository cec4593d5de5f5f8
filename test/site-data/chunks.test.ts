import fc from 'fast-check';
import type { StorageAdapter } from 'tabwarden';
import { expect, test } from 'vitest';
import { digest } from '../../src/common/digest.js';
import { SiteStore } from '../../src/site-data/site-store.js';
import { meteredStorage } from './support.js';

// A browser cannot be made to stop or interleave at a chosen write, so these tests use the store itself.
const ORIGIN = 'https://mail.test';
const KEY = `site-data/global/${digest(ORIGIN)}`;

const storeOn = (storage: StorageAdapter) => new SiteStore(storage, 'global', '/');
const pathOf = (store: string, id: number) => JSON.stringify(['indexedDB', 'mail', store, id]);

function records(store: string, count: number, mark: string) {
  return new Map(
    Array.from({ length: count }, (_, id) => [pathOf(store, id), JSON.stringify(mark.padEnd(20_000, '.'))]),
  );
}

async function contents(storage: StorageAdapter, clearedAt = 0) {
  const entries = (await storeOn(storage).readOrigin(ORIGIN, clearedAt)).flatMap((text) => JSON.parse(text).entries);
  const byPath = new Map(entries.map(([path, value]) => [JSON.stringify(path), JSON.stringify(value)]));
  expect(byPath.size).toBe(entries.length);
  return byPath;
}

test('a large value of version 1 opens whole, and the first save moves it into chunks', async () => {
  const { storage, values } = meteredStorage();
  const stored = records('items', 50, 'old');
  const entries = [...stored].map((entry) => entry.map((text) => JSON.parse(text)));
  await storage.update(KEY, () => JSON.stringify({ version: 1, clearedAt: 0, origin: ORIGIN, entries }));
  expect(await contents(storage)).toEqual(stored);

  const login = new Map([['["localStorage","user"]', '"ann"']]);
  await storeOn(storage).saveOrigin(ORIGIN, login, 0);
  expect(await contents(storage)).toEqual(new Map([...stored, ...login]));
  expect(JSON.parse(values.get(KEY) ?? '')).toMatchObject({ version: 3, entries: [[['localStorage', 'user'], 'ann']] });
});

test('a writer that stops at any write leaves the old data or the new, and a clear then leaves nothing', async () => {
  const [before, after] = [records('items', 30, 'old'), records('items', 40, 'new')];
  for (let allowed = 0, isDone = false; !isDone; allowed++) {
    const { storage, values } = meteredStorage();
    await storeOn(storage).saveOrigin(ORIGIN, before, 0);
    let writes = 0;
    const dying: StorageAdapter = {
      get: storage.get,
      update: (key, change) => (writes++ < allowed ? storage.update(key, change) : Promise.reject(new Error('killed'))),
    };
    await storeOn(dying)
      .saveOrigin(ORIGIN, after, 0)
      .catch(() => false);
    isDone = writes <= allowed;
    expect(isDone ? [after] : [before, after]).toContainEqual(await contents(storage));
    await storeOn(storage).clear();
    expect([...values.keys()]).toEqual(['site-data/global']);
  }
});

test('two writers and a reader, in any order, lose nothing and see no half save', async () => {
  await fc.assert(
    fc.asyncProperty(fc.infiniteStream(fc.nat(6)), async (delays) => {
      const { storage } = meteredStorage();
      const turn = async () => {
        for (let left = delays.next().value; left > 0; left--) await new Promise(setImmediate);
      };
      const slow: StorageAdapter = {
        get: (key) => turn().then(() => storage.get(key)),
        update: (key, change) => turn().then(() => storage.update(key, change)),
      };
      await storeOn(storage).saveOrigin(ORIGIN, records('a', 20, 'old'), 0);
      const changes = [records('a', 20, 'new'), records('b', 20, 'other'), new Map([[pathOf('b', 99), '1']])];
      const saves = changes.map((each) => storeOn(slow).saveOrigin(ORIGIN, each, 0));
      const seen = await contents(slow);
      expect(new Set([...seen].flatMap(([path, value]) => (path.includes('"a"') ? value : []))).size).toBe(1);
      expect(await Promise.all(saves)).toEqual([true, true, true]);
      expect(await contents(storage)).toEqual(new Map(changes.flatMap((each) => [...each])));
    }),
    { seed: 3, numRuns: 15 },
  );
});

test('keys are reused, however often a large store changes', async () => {
  const { storage, meter } = meteredStorage();
  const store = storeOn(storage);
  await store.saveOrigin(ORIGIN, records('items', 30, 'old'), 0);
  for (let round = 0; round < 20; round++) await store.saveOrigin(ORIGIN, records('items', 1, `round ${round}`), 0);
  expect(meter.keys.size).toBeLessThan(8);
});

test('chunks that a clear by an older release could not delete are void, and go at the next visit', async () => {
  const { storage, values } = meteredStorage();
  await storeOn(storage).saveOrigin(ORIGIN, records('items', 30, 'old'), 0);
  await storage.update('site-data/global', () =>
    JSON.stringify({ version: 1, clearedAt: 5, cookies: [], origins: [ORIGIN] }),
  );
  expect((await contents(storage, 5)).size).toBe(0);
  expect([...values.keys()]).toEqual(['site-data/global']);
});

test('an altered chunk is reported and left alone', async () => {
  const { storage, holds } = meteredStorage();
  await storeOn(storage).saveOrigin(ORIGIN, records('items', 5, 'old'), 0);
  await storage.update(`${KEY}/0`, (text) => text?.replace('old', 'odd'));
  await expect(contents(storage)).rejects.toThrow(/damaged.*chunk 0 is missing or altered/);
  await expect(storeOn(storage).saveOrigin(ORIGIN, records('items', 1, 'new'), 0)).rejects.toThrow('damaged');
  expect(holds('odd')).toBe(true);
});
