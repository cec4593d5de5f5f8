import { cp, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileStorage, memoryStorage, type StorageAdapter } from 'tabwarden';
import { describe, expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { READ_RICH_DATA, richData, storeRichData } from './rich-data.js';
import { as, loginSite, NOBODY } from './site.js';
import { contentsOf, launch, logInAndClose, type Options } from './support.js';

describe('scopes', () => {
  test('global is one store for all projects, and workspace one for each', async () => {
    const [{ url }, one, other, storage] = [await loginSite(), await folder(), await folder(), memoryStorage()];
    const found = async (options: Options) => (await launch({ storage, ...options })).found(url);
    await logInAndClose({ storage, workspace: { root: one } }, url, 'everywhere');
    await logInAndClose({ storage, workspace: { root: one, remote: true } }, url, 'here');

    expect(await found({ dataStorage: 'global', workspace: { root: other, remote: true } })).toEqual(as('everywhere'));
    expect(await found({ dataStorage: 'workspace', workspace: { root: one } })).toEqual(as('here'));
    expect(await found({ dataStorage: 'workspace', workspace: { root: other } })).toEqual(NOBODY);
    expect(await found({ dataStorage: 'global', workspace: { root: one, trusted: false } })).toEqual(NOBODY);
  });

  test('ephemeral data belongs to a tab and its popups, and is never stored', async () => {
    const [{ url }, dir] = [await loginSite(), await folder()];
    const { session, open, found } = await launch({ storage: fileStorage(dir), dataStorage: 'ephemeral' });
    const page = await open(url);
    await page.evaluate(`logIn('ann')`);
    const [popup] = await Promise.all([page.waitForEvent('popup'), page.evaluate('void window.open("/popup")')]);
    await page.close();
    await popup.waitForLoadState();

    expect(await popup.evaluate('state()')).toEqual(as('ann'));
    expect(await found(url)).toEqual(NOBODY);
    await session.clearStorage();
    expect(await popup.evaluate('state()')).toEqual(NOBODY);
    await popup.close();
    await expect.poll(() => popup.context().isClosed()).toBe(true);
    await session.close();
    expect(await readdir(dir)).toEqual([]);
  });
});

describe('what is kept', () => {
  test('data written just before its tab leaves, closes or shows a dialog', async () => {
    const sites = [
      await loginSite('a.localhost'),
      await loginSite('b.localhost'),
      await loginSite('c.localhost'),
    ] as const;
    const storage = memoryStorage();
    const first = await launch({ storage });
    const page = await first.open(sites[0].url);
    await page.evaluate(`logIn('ann')`);
    await page.goto(sites[1].url);
    await page.evaluate(`logIn('ann')`);
    await page.close();
    const stuck = await first.open(sites[2].url);
    await Promise.all([stuck.waitForEvent('dialog'), stuck.evaluate(`logIn('ann').then(() => setTimeout(alert))`)]);
    await first.session.close();

    const second = await launch({ storage });
    for (const { url } of sites) expect(await second.found(url)).toEqual(as('ann'));
    expect([...first.errors, ...second.errors]).toEqual([]);
  });

  test("data written just before the browser's last tab closes, which a clear then removes", async () => {
    const [{ url }, storage] = [await loginSite(), memoryStorage()];
    const first = await launch({ storage });
    const page = await first.open(url);
    await page.evaluate(`logIn('ann')`);
    await page.close();
    await first.session.close();
    const second = await launch({ storage });
    const again = await second.open(url);

    expect(await again.evaluate('found')).toEqual(as('ann'));
    await again.close();
    await second.session.clearStorage();
    expect(second.session.pages()).toEqual([]);
    expect(await second.found(url)).toEqual(NOBODY);
    expect([...first.errors, ...second.errors]).toEqual([]);
  });

  test('the data of a frame from another origin, and of an origin reached by a redirect', async () => {
    const inner = await loginSite();
    const outer = await serve({
      '/': `<iframe src="${inner.url}"></iframe>`,
      '/go': (_request, response) => response.writeHead(302, { location: inner.url }).end(),
    });
    const storage = memoryStorage();
    const first = await launch({ storage });
    await (await first.open(outer.url)).frames()[1]?.evaluate(`logIn('ann')`);
    await first.session.close();

    const expected = { local: 'ann', database: 'ann', file: 'ann' };
    expect(await (await launch({ storage })).found(`${outer.url}/go`)).toMatchObject(expected);
    expect(await (await (await launch({ storage })).open(outer.url)).frames()[1]?.evaluate('found')).toMatchObject(
      expected,
    );
  });

  test('every attribute of a cookie', async () => {
    const cookies = [
      'plain=1',
      'lasting=2; Max-Age=86400; SameSite=Strict',
      'wide=3; Domain=shop.localhost; Path=/cart',
      '__Host-id=4; Secure; HttpOnly; Path=/; SameSite=None',
      'chip=5; Secure; Path=/; SameSite=None; Partitioned',
    ];
    const { port } = await serve({ '/': (_request, response) => response.setHeader('set-cookie', cookies).end('ok') });
    const jar = async ({ open }: Awaited<ReturnType<typeof launch>>, path: string) => {
      const all = await (await open(`http://www.shop.localhost:${port}${path}`)).context().cookies();
      return all
        .map((one) => ({ ...one, expires: Math.ceil(one.expires) }))
        .sort((a, b) => a.value.localeCompare(b.value));
    };
    const storage = memoryStorage();
    const first = await launch({ storage });
    const before = await jar(first, '/');
    await first.session.close();

    expect(before).toHaveLength(cookies.length);
    expect(await jar(await launch({ storage }), '/other')).toEqual(before);
  });

  test('whatever IndexedDB can hold, with its schema; odd keys and folders', async () => {
    const [{ url }, storage] = [await loginSite(), memoryStorage()];
    const first = await launch({ storage });
    await (await first.open(url)).evaluate(storeRichData(450));
    await first.session.close();

    const page = await (await launch({ storage })).open(url);
    expect(await page.evaluate(READ_RICH_DATA)).toEqual(richData(450));
  });

  test('a login beside a file that is too large, which is reported', async () => {
    const [{ url }, storage] = [await loginSite(), memoryStorage()];
    const first = await launch({ storage });
    await (await first.open(url)).evaluate(`logIn('ann').then(async () => {
      const file = await (await navigator.storage.getDirectory()).getFileHandle('video', { create: true });
      const stream = await file.createWritable();
      await stream.truncate(9e6);
      await stream.close();
    })`);
    await first.session.close();

    expect(first.errors.map(({ message }) => message)).toEqual([expect.stringContaining('too large to keep')]);
    expect(await (await launch({ storage })).found(url)).toEqual(as('ann'));
  });

  test('saving and restoring make no request and no tab, even under a service worker', async () => {
    const site = await serve({
      '/': `<script>localStorage.visits = Number(localStorage.visits ?? 0) + 1; indexedDB.open('one')</script>`,
      '/worker.js': (_request, response) =>
        response.setHeader('content-type', 'text/javascript').end(`onfetch = (event) => event.respondWith(fetch('/'))`),
    });
    const storage = memoryStorage();
    const first = await launch({ storage });
    const page = await first.open(site.url);
    await page.evaluate(
      `navigator.serviceWorker.register('/worker.js').then(() => navigator.serviceWorker.ready).then(() => 0)`,
    );
    await first.session.close();
    // Only the whole browser has tabs, and can keep a page out of them.
    const second = await launch({ storage, browser: {} });
    const again = await second.open(site.url);

    expect(await again.evaluate('localStorage.visits')).toBe('2');
    expect(again.context().pages()).toEqual([again]);
    expect(site.requests.filter((path) => path !== '/favicon.ico')).toEqual(['/', '/worker.js', '/']);
  });

  test('a store of format 1, in both scopes, with its grants and modules', async () => {
    const dir = await folder();
    await cp(join(import.meta.dirname, 'fixtures/store-v1'), dir, { recursive: true });
    const args = [`--host-resolver-rules=MAP sample.localhost:80 127.0.0.1:${(await loginSite()).port}`];
    // The one root that every machine has, since a workspace's keys come from its path.
    const options = {
      storage: fileStorage(dir),
      workspace: { root: '/' },
      browser: { instance: await sharedBrowser(), args },
    };
    const { session, open, errors } = await launch(options);
    const page = await open('http://sample.localhost');

    expect(await page.evaluate('found')).toEqual(as('ann'));
    expect(await page.evaluate(READ_RICH_DATA)).toEqual(richData(1));
    expect(await page.context().cookies()).toContainEqual(
      expect.objectContaining({
        name: 'chip',
        sameSite: 'None',
        secure: true,
        partitionKey: 'http://sample.localhost',
      }),
    );
    expect(await session.permissions.list()).toMatchObject([
      { scope: 'workspace', tool: 'navigate_page' },
      { scope: 'global', tool: 'open_browser_page', domain: '*.example.com' },
    ]);
    expect(session.modules.list()).toEqual(['design']);
    expect(await (await launch({ ...options, dataStorage: 'workspace' })).found('http://sample.localhost')).toEqual(
      as('bob'),
    );
    expect(errors).toEqual([]);
  });
});

describe('sessions that share a store', () => {
  test('a change is saved with no close and no request, and merges key by key', async () => {
    const [{ url }, dir] = [await loginSite(), await folder()];
    const [one, other] = [await launch({ storage: fileStorage(dir) }), await launch({ storage: fileStorage(dir) })];
    const pages = [await one.open(url), await other.open(url)] as const;
    await pages[0].evaluate(`localStorage.a = 'first-local'; inStore((store) => store.put('first-record', 'a'))`);
    await pages[1].evaluate(`localStorage.b = 'other-local'; document.cookie = 'b=other-cookie'`);
    for (const value of ['first-local', 'first-record', 'other-local', 'other-cookie']) {
      await expect.poll(() => contentsOf(dir)).toContain(value);
    }
    await pages[0].evaluate(`inStore((store) => store.put('later-record', 'a'))`);

    await expect.poll(() => contentsOf(dir)).toContain('later-record');
    await expect.poll(() => pages[0].evaluate('document.cookie')).toBe('b=other-cookie');
    const third = await (await launch({ storage: fileStorage(dir) })).open(url);
    expect(await third.evaluate('({ ...localStorage })')).toEqual({ a: 'first-local', b: 'other-local' });
  });

  test("a logout stays a logout, through another session's renewals and saves", async () => {
    const [{ url }, storage] = [await loginSite(), memoryStorage()];
    await logInAndClose({ storage }, url);
    const [leaving, staying] = [await launch({ storage }), await launch({ storage })];
    const [page, stale] = [await leaving.open(url), await staying.open(url)];
    const renewing = (await stale.context().cookies()).map((cookie) => ({
      ...cookie,
      expires: Date.now() / 1000 + 999,
    }));
    await stale.context().addCookies(renewing);
    await page.evaluate('found.then(logOut)');
    await leaving.session.close();
    await stale.evaluate(`localStorage.theme = 'dark'; inStore((store) => store.put(1, 'other'))`);
    await staying.session.close();

    expect(await (await launch({ storage })).found(url)).toEqual(NOBODY);
  });

  test('a clear empties the open pages and the store, reaches other sessions, and spares what comes after', async () => {
    const [site, unvisited, later] = [
      await loginSite('a.localhost'),
      await loginSite('b.localhost'),
      await loginSite('c.localhost'),
    ];
    const dir = await folder();
    const storage = fileStorage(dir);
    await logInAndClose({ storage }, unvisited.url, 'old-name');
    const [clearing, other] = [await launch({ storage }), await launch({ storage })];
    const [own, others] = [await clearing.open(site.url), await other.open(site.url)];
    await own.evaluate(`sessionStorage.tab = 1; logIn('old-name')`);
    await others.evaluate(`logIn('old-name')`);
    await clearing.session.clearStorage();
    await (await other.open(later.url)).evaluate(`logIn('bob')`);

    expect(await own.evaluate('state()')).toEqual(NOBODY);
    expect(await own.evaluate('sessionStorage.length')).toBe(0);
    expect(await clearing.found(unvisited.url)).toEqual(NOBODY);
    await Promise.all([clearing.session.close(), other.session.close()]);
    expect(await contentsOf(dir)).not.toContain('old-name');
    const next = await launch({ storage });
    expect([await next.found(site.url), await next.found(later.url)]).toEqual([NOBODY, as('bob')]);
  });

  test.each([
    ['had the site open', true],
    ['first asks the site just afterwards', false],
  ])('a clear lasts though another session %s, and the site renews its cookie', async (_name, wasOpen) => {
    const [site, elsewhere] = [await loginSite('a.site.localhost'), await loginSite('b.site.localhost')];
    const dir = await folder();
    const storage = fileStorage(dir);
    await logInAndClose({ storage }, site.url, 'old-name');
    let hearsOfClear: Promise<unknown> = Promise.resolve();
    const delayed: StorageAdapter = {
      get: (key) => hearsOfClear.then(() => storage.get(key)),
      update: (key, change) => hearsOfClear.then(() => storage.update(key, change)),
    };
    const [clearing, other] = [await launch({ storage }), await launch({ storage: delayed })];
    const page = await other.open(wasOpen ? site.url : elsewhere.url);
    await page.evaluate(`found.then(() => localStorage.mark = 'saved-since')`);
    await expect.poll(() => contentsOf(dir)).toContain('saved-since');
    const renew = `fetch('${site.url}/renew', { mode: 'no-cors', credentials: 'include' }).then(() => 0)`;
    hearsOfClear = clearing.session.clearStorage().then(() => page.evaluate(renew));
    await hearsOfClear;
    expect(site.requests).toContain('/renew');

    await expect.poll(() => page.evaluate('localStorage.length')).toBe(0);
    await other.session.close();
    expect(await contentsOf(dir)).not.toContain('old-name');
  });
});
