import { expect, test } from 'vitest';
import { as, loginSite } from '../share/site.js';
import { launch } from '../share/support.js';
import { fill, inItems, meteredStorage, put } from './support.js';

const RECORDS = 18_000;
const PATIENT = { timeout: 90_000 };

test('beside 20 MB of IndexedDB, only what changes is read and written, and a new login is kept', async () => {
  const [large, other] = [await loginSite('large.localhost'), await loginSite('other.localhost')];
  const { storage, meter, holds } = meteredStorage();
  const first = await launch({ storage });
  await (await first.open(large.url)).evaluate(fill('mail', RECORDS));
  await (await first.open(other.url)).evaluate(`logIn('ann')`);
  await expect.poll(() => holds('"chunks":[{'), PATIENT).toBe(true);
  await first.session.close();

  const second = await launch({ storage });
  const progress: string[] = [];
  const opened = await second.session.call(
    'open_browser_page',
    { url: large.url },
    { onProgress: (line) => progress.push(line) },
  );
  expect(progress).toEqual([expect.stringMatching(/^Restoring 2\d MB/)]);
  expect(opened.text).toMatch(/waited for 2\d MB of its site's stored data/);
  const page = second.session.page(opened.pageId ?? '');
  expect(await page.evaluate(inItems('mail', 'count()'))).toBe(RECORDS);

  // To learn what is read, the large database is locked: a read of its records would wait for ever.
  meter.written = 0;
  await page.evaluate(`result(indexedDB.open('mail')).then((database) => {
    const store = database.transaction('items', 'readwrite').objectStore('items');
    const hold = () => { store.get(-1).onsuccess = hold; };
    hold();
  })`);
  for (const value of ['first-note', 'second-note']) {
    await page.evaluate(put('notes', `store.put('${value}', '${value}')`));
    await expect.poll(() => holds(value), PATIENT).toBe(true);
  }
  const tab = await second.open(other.url);
  expect(await tab.evaluate('found')).toEqual(as('ann'));
  await tab.evaluate(`logIn('bob')`);
  await second.session.close();
  expect(meter.written).toBeLessThan(50_000);

  const third = await launch({ storage });
  expect(await third.found(other.url)).toEqual(as('bob'));
  const again = await third.open(large.url);
  meter.written = 0;
  await again.evaluate(put('mail', `store.put('edited-record', 9000); store.delete(17)`));
  // This save reads the whole store, which on a busy machine takes longer than close() waits.
  await expect.poll(() => holds('edited-record') && !holds('record-17 '), PATIENT).toBe(true);
  await third.session.close();
  expect([holds('edited-record'), holds('record-17 '), holds('record-18 ')]).toEqual([true, false, true]);
  expect(meter.written).toBeLessThan(600_000);
  expect([...first.errors, ...second.errors, ...third.errors]).toEqual([]);
}, 240_000);

test('a database that outgrows the limit is dropped whole and reported, and the login beside it stays', async () => {
  const [{ url }, { storage, holds }] = [await loginSite(), meteredStorage()];
  const first = await launch({ storage });
  const page = await first.open(url);
  await page.evaluate(fill('cache', 100));
  await expect.poll(() => holds('record-99 '), PATIENT).toBe(true);
  await page.evaluate(put('cache', `for (let id = 100; id < 135; id++) store.put('x'.repeat(2 ** 20), id)`));
  await page.evaluate(`logIn('ann')`);
  await first.session.close();

  expect(first.errors.map(({ message }) => message)).toEqual([expect.stringContaining('too large to keep')]);
  expect(holds('record-99 ')).toBe(false);
  expect(await (await launch({ storage })).found(url)).toEqual(as('ann'));
}, 120_000);
