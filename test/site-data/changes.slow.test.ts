import { expect, test } from 'vitest';
import { as, loginSite } from '../share/site.js';
import { launch } from '../share/support.js';
import { serve } from '../support/server.js';
import { fill, inItems, meteredStorage, put } from './support.js';

test('a save writes what changed: nothing after a visit, a little after a login, and deletions too', async () => {
  const [{ url }, { storage, meter, holds }] = [await loginSite(), meteredStorage()];
  const visit = async (script: string) => {
    const { session, open, errors } = await launch({ storage });
    const page = await open(url);
    meter.written = 0;
    const value = await page.evaluate(`found.then(() => ${script})`);
    await session.close();
    expect(errors).toEqual([]);
    return value;
  };
  await visit(`Promise.all([${fill('mail', 600)}, localStorage.cache = 'y'.repeat(20000)])`);

  expect(await visit(inItems('mail', 'count()'))).toBe(600);
  expect(meter.written).toBe(0);
  await visit(put('token', `store.put('dummy-token', 1)`));
  expect([holds('dummy-token'), meter.written < 25_000]).toEqual([true, true]);
  // The database comes back with the same schema, and no write to its store.
  await visit(`result(indexedDB.deleteDatabase('mail')).then(() => ${put('mail', '')})`);
  expect([holds('record-'), holds('dummy-token')]).toEqual([false, true]);
  await visit(`result(indexedDB.deleteDatabase('token'))`);
  expect(holds('dummy-token')).toBe(false);
});

test('a page that upgrades its database over and over raises no alarm, and the last version is kept', async () => {
  const [{ url }, { storage, holds }] = [await loginSite(), meteredStorage()];
  const first = await launch({ storage });
  const page = await first.open(url);
  await page.evaluate(fill('mail', 200));
  await page.evaluate(`void (globalThis.upgrading = (async () => {
    for (let version = 2; ; version++) {
      const request = indexedDB.open('mail', version);
      request.onupgradeneeded = () => request.transaction.objectStore('items').put(version, 'version');
      (await result(request)).close();
      if (globalThis.isDone) return version;
    }
  })())`);
  // Each of these is saved in a round that also meets the upgrades.
  for (const name of ['ann', 'bob', 'eve']) {
    await page.evaluate(`logIn('${name}')`);
    await expect.poll(() => holds(`["object","name","${name}"]`)).toBe(true);
  }
  const version = await page.evaluate('globalThis.isDone = true; upgrading');
  expect((await first.session.listBrowserPages({})).text).not.toContain('Logins');
  await first.session.close();

  const again = await (await launch({ storage })).open(url);
  expect(await again.evaluate('found')).toEqual(as('eve'));
  expect(await again.evaluate(inItems('mail', `get('version')`))).toBe(version);
  expect(first.errors).toEqual([]);
});

test("a worker's write to a file in place is kept, though the file's size and time stay the same", async () => {
  const worker = `onmessage = async ({ data }) => {
    const file = await (await navigator.storage.getDirectory()).getFileHandle('db', { create: true });
    (self.handle ??= await file.createSyncAccessHandle()).write(new TextEncoder().encode(data), { at: 0 });
    postMessage(0);
  }`;
  const { url } = await serve({
    '/': `<script>const worker = new Worker('/worker.js');
      const write = (text) => new Promise((resolve) => { worker.onmessage = () => resolve(); worker.postMessage(text); })</script>`,
    '/worker.js': (_request, response) => response.setHeader('content-type', 'text/javascript').end(worker),
  });
  const { storage, holds } = meteredStorage();
  const { session, open } = await launch({ storage });
  const page = await open(url);
  await page.evaluate(`write('before')`);
  await expect.poll(() => holds(btoa('before'))).toBe(true);
  await page.evaluate(`write('after!')`);
  await session.close();
  expect(holds(btoa('after!'))).toBe(true);
});

test('a frame from another site has storage of its own under each site, which a clear empties', async () => {
  const widget = await serve({ '/': '<script>localStorage.loads = Number(localStorage.loads ?? 0) + 1</script>' });
  const { port } = await serve({ '/': `<iframe src="http://widget.localhost:${widget.port}/"></iframe>` });
  const { session, open } = await launch();
  const loadsUnder = async (host: string) => {
    const page = await open(`http://${host}:${port}/`);
    const loads = await page.frames()[1]?.evaluate('localStorage.loads');
    await page.goto('about:blank');
    return loads;
  };
  const hosts = ['www.shop.localhost', 'www.shop.localhost', '127.0.0.1'];
  const loads = [];
  for (const host of hosts) loads.push(await loadsUnder(host));
  expect(loads).toEqual(['1', '2', '1']);
  await session.clearStorage();
  expect([await loadsUnder('www.shop.localhost'), await loadsUnder('127.0.0.1')]).toEqual(['1', '1']);
});
