import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { memoryStorage } from 'tabwarden';
import { describe, expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { type Route, serve } from '../support/server.js';
import { launch, open } from '../support/session.js';

const ask = (url: string, init = '{}') =>
  `fetch('${url}', ${init}).then(async (r) => r.status + ' ' + await r.text(), () => 'no answer')`;
const APP = `<button onclick="${ask('/api/items?page=1')}.then((text) => out.textContent = 'Got ' + text)">Load</button><p id=out></p>`;
const text = (type: string, body: string): Route => {
  return (_request, response) => response.writeHead(200, { 'content-type': type }).end(body);
};
const SITE = { '/': APP, '/api/items': text('text/plain', 'lamp') };
const EMPTY = [{ url: '/api/items', body: '[]' }];
const load = { selector: 'text=Load' };

describe('mocks', () => {
  test('answer, delay and fail requests, are marked everywhere, and end with reset', async () => {
    const { call, session, server } = await open(SITE);
    const records: unknown[] = [];
    session.on('activity', ({ record }) => records.push(...(record?.requests ?? [])));
    const loadWith = async (mock: object) => {
      expect((await call('set_conditions', { mocks: [{ url: '**/api/items', ...mock }] })).text).toContain(
        'matched nothing',
      );
      return (await call('click_element', load)).text;
    };
    expect(await loadWith({ status: 500, body: { error: 'down' } })).toMatch(
      /HTTP 500 \(mocked\).*Got 500 {"error":"down"}/s,
    );
    expect(await loadWith({ abort: true })).toMatch(/\(mocked\).*Got no answer/s);
    expect(await loadWith({ body: '[]' })).toMatch(/! conditions: mocked \S+ 200 \(×1\).*Got 200 \[\]/s);
    expect(server.requests.join()).not.toContain('/api');
    expect(await loadWith({ delayMs: 400 })).toContain('Got 200 lamp');
    const { requests } = (await call('read_network', { query: '/api' })).data;
    expect(requests.map(({ mock }) => mock)).toEqual(['mocked', 'mocked', 'mocked', 'delayed']);
    expect(requests[3].durationMs).toBeGreaterThan(390);
    expect(records).toMatchObject([{ mock: 'mocked' }, { mock: 'mocked' }, { mock: 'mocked' }, { mock: 'delayed' }]);

    await loadWith({ status: 404 });
    expect((await call('set_conditions', { reset: true })).text).toContain('earlier mocks have answered');
    expect((await call('click_element', load)).text).toContain('Got 200 lamp');
    expect((await call('navigate_page', { type: 'reload' })).text).not.toContain('conditions');
  });

  test('a write that is being delayed at a reset still does not reach the server', async () => {
    const { call, page, server } = await open(SITE);
    await call('set_conditions', { mocks: [{ url: '/api/items', method: 'post', status: 201, delayMs: 600_000 }] });
    const posting = page.evaluate(ask('/api/items', "{ method: 'POST' }"));
    await expect.poll(async () => (await call('read_page')).text).toContain('(×1)');
    expect(await page.evaluate(ask('/api/items'))).toBe('200 lamp');
    await call('set_conditions', { reset: true });
    expect(await posting).toBe('201 ');
    expect(server.requests.filter((url) => url === '/api/items')).toHaveLength(1);
  });

  test('they stand in for another server that does not answer preflights', async () => {
    const api = await serve({});
    const { call, page } = await open(SITE);
    await call('set_conditions', { mocks: [{ url: `${api.url}/items`, method: 'PUT', body: '{}' }] });
    expect(await page.evaluate(ask(`${api.url}/items`, "{ method: 'PUT', credentials: 'include' }"))).toBe('200 {}');
    expect(api.requests).toEqual([]);
  });

  test.each([
    [{ mocks: [...EMPTY, { url: '/api/{a', status: 500 }] }, 'do not pair up'],
    [{ mocks: [{ url: '^/api/.*$', status: 500 }] }, 'not a regular expression'],
    [{ mocks: [{ url: '/a', status: 99 }] }, 'from 200 to 599'],
    [{ mocks: [{ url: '/a', status: 500, abort: true }] }, 'neither status nor body'],
    [{ mocks: [{ url: '/a' }] }, 'give status'],
    [{ mocks: EMPTY, time: '2030-02-30T09:00:00Z' }, 'ISO time'],
    [{ offline: true, time: 'tomorrow' }, 'ISO time'],
    [{ offline: true, advanceMs: -1 }, 'whole number'],
  ])('%j is refused, and changes nothing', async (args, reason) => {
    const { call, page } = await open(SITE);
    expect(await call('set_conditions', args)).toMatchObject({
      status: 'invalid_call',
      text: expect.stringContaining(reason),
    });
    expect(await page.evaluate(ask('/api/items'))).toBe('200 lamp');
  });
});

describe('where conditions hold', () => {
  const probe = `${ask('/api/items')}.then((answer) => answer + ' in ' + YEAR)`;
  const atStart = `const YEAR = new Date().getFullYear(); const result = ${probe};`;
  const conditions = { mocks: EMPTY, time: '2041-06-01T00:00:00Z' };
  const site = {
    ...SITE,
    '/probe': `<script>${atStart} result.then((answer) => document.body.append(answer))</script><body>`,
    '/worker.js': text(
      'text/javascript',
      `const result = ${ask('/api/items')};
      setInterval(async () => Date.now() > 2e12 && postMessage(await result + ' in ' + new Date().getFullYear()), 50)`,
    ),
  };

  test('in workers, in frames and popups from their first line, and in no other tab', async () => {
    const { call, page, session, server } = await open({
      ...site,
      '/': `<a href="/probe" target=_blank>Tab</a><button onclick="window.open('/probe')">Window</button>`,
    });
    await call('set_conditions', conditions);
    const fromWorker = `new Promise((resolve) => { new Worker('/worker.js').onmessage = ({ data }) => resolve(data) })`;
    expect(await page.evaluate(fromWorker)).toBe('200 [] in 2041');
    for (const host of ['127.0.0.1', 'localhost']) {
      await page.evaluate(
        `document.body.insertAdjacentHTML('beforeend', '<iframe src="http://${host}:${server.port}/probe">')`,
      );
      await expect.poll(() => page.frameLocator('iframe >> nth=-1').locator('body').innerText()).toBe('200 [] in 2041');
    }
    for (const selector of ['a', 'button']) {
      const { events } = (await call('click_element', { selector })).data;
      const { pageId } = events.find(({ kind }) => kind === 'tab');
      await expect
        .poll(async () => (await session.readPage({ pageId, full: true })).text)
        .toMatch(/! conditions.*200 \[\] in 2041/s);
    }
    expect(server.requests).not.toContain('/api/items');

    const url = `${server.url}/probe`;
    for (const { pageId } of [
      await session.openUserPage(url),
      await session.openBrowserPage({ url, forceNew: true }),
    ]) {
      await expect.poll(() => session.page(pageId).innerText('body')).toBe(`200 lamp in ${new Date().getFullYear()}`);
    }
  });

  test.each(['classic', 'module'])('in a %s worker whose script is slow to come', async (type) => {
    const slow: Route = (request, response) => void setTimeout(() => site['/worker.js'](request, response), 300);
    const { call, page } = await open({ ...site, '/slow.js': slow });
    await call('set_conditions', conditions);
    await page.evaluate(
      `new Worker('/slow.js', { type: '${type}' }).onmessage = ({ data }) => (out.textContent = data); 0`,
    );
    await expect.poll(() => page.innerText('#out')).toBe('200 [] in 2041');
  });

  test('across a reload and a save, and past a service worker', async () => {
    const page = (title: string) =>
      `<h1>${title}</h1>${site['/probe']}<script>navigator.serviceWorker.register('/sw.js')</script>`;
    const root = await folder({
      'index.html': page('First'),
      'sw.js': 'onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request));',
    });
    const session = await launch({ workspace: { root } });
    const { pageId } = await session.openLocalPreview({ path: '.' });
    await session.page(pageId).waitForFunction('navigator.serviceWorker.controller');
    await session.setConditions({ pageId, ...conditions });
    expect(await session.page(pageId).evaluate(ask('/api/items'))).toBe('200 []');
    expect((await session.navigatePage({ pageId, type: 'reload' })).text).toContain('200 [] in 2041');
    await writeFile(join(root, 'index.html'), page('Second'));
    expect((await session.readPage({ pageId, full: true })).text).toMatch(/Second.*200 \[\] in 2041/s);
  });

  test("not on the person's tab, nor on another site unless the policy says so", async () => {
    const { url, port } = await serve(site);
    const session = await launch({ browser: { args: ['--host-resolver-rules=MAP shop.test 127.0.0.1'] } });
    const theirs = await session.openUserPage(url);
    await session.share(theirs.pageId);
    expect((await session.call('set_conditions', { ...theirs, offline: true })).status).toBe('denied_by_policy');

    const { pageId } = await session.openBrowserPage({ url, forceNew: true });
    await session.setConditions({ pageId, ...conditions });
    const away = await session.navigatePage({ pageId, url: `http://shop.test:${port}/probe` });
    expect(away.text).toContain(`200 lamp in ${new Date().getFullYear()}`);
    expect((await session.call('set_conditions', { pageId, offline: true })).status).toBe('denied_by_policy');
    session.policy.update({ conditions: 'all' });
    await session.setConditions({ pageId, ...conditions });
    expect((await session.navigatePage({ pageId, type: 'reload' })).text).toContain('200 [] in 2041');
  });
});

describe('a mock and the policy', () => {
  test('a denied host stays denied', async () => {
    const denied = await serve({ '*': 'secret' });
    const policy = { network: { deniedDomains: [`*:${denied.port}`] } };
    const { call, page } = await open(SITE, { policy });
    await call('set_conditions', { mocks: [{ url: '**', body: '[]' }] });
    expect(await page.evaluate(ask(`${denied.url}/a`))).toBe('no answer');
    expect(denied.requests).toEqual([]);
  });

  test('it runs no code that was not approved', async () => {
    const asked: (string | undefined)[] = [];
    const confirm = ({ code }: { code?: string }) => ({ allow: code === undefined || asked.push(code) < 0 });
    const { call, page } = await open(
      { '/': '<script src="/app.js"></script>Shop', '/app.js': text('text/javascript', '') },
      { confirm },
    );
    await call('set_conditions', { mocks: [{ url: '/app.js', body: 'window.ran = true' }] });
    await call('navigate_page', { type: 'reload' });
    expect(await page.evaluate('window.ran')).toBeUndefined();
    const bodies = [
      '<script>go()</script>',
      '<a href="https://bank.test">Go</a>',
      '{"html":"\\u003cimg src=x onerror=go()>"}',
    ];
    for (const body of bodies)
      expect((await call('set_conditions', { mocks: [{ url: '/', body }] })).status).toBe('declined');
    expect(asked).toEqual(bodies);
    await call('set_conditions', { mocks: [{ url: '/', body: '<h1 class="empty">No orders (yet)</h1>' }] });
    expect((await call('navigate_page', { type: 'reload' })).text).toContain('# No orders (yet)');
  });

  test('what a page keeps of it is not stored with the logins, and what it had before is', async () => {
    const storage = memoryStorage();
    const keep = (name: string) =>
      `${ask('/api/items')}.then((v) => { localStorage.${name} = v; document.cookie = '${name}=' + v + ';max-age=999' })`;
    const { call, page, session, server } = await open(SITE, { storage });
    await page.evaluate(keep('real'));
    await call('set_conditions', { mocks: EMPTY });
    await page.evaluate(keep('fake'));
    await call('set_conditions', { reset: true });
    await session.close();
    const next = await launch({ storage });
    const { pageId } = await next.openBrowserPage({ url: server.url });
    expect(await next.page(pageId).evaluate('[{ ...localStorage }, document.cookie]')).toEqual([
      { real: '200 lamp' },
      'real=200 lamp',
    ]);
  });
});

test('offline fails requests and tells the page, until it is lifted', async () => {
  const { call } = await open({
    ...SITE,
    '/': `${APP}<script>onoffline = ononline = (e) => out.textContent = e.type + ' ' + navigator.onLine</script>`,
  });
  expect((await call('set_conditions', { offline: true })).text).toMatch(/! conditions: offline.*offline false/s);
  expect((await call('click_element', load)).text).toMatch(/DISCONNECTED \(offline\).*Got no answer/s);
  expect((await call('set_conditions', { offline: false })).text).toContain('online true');
  await call('set_conditions', { offline: true });
  expect((await call('navigate_page', { type: 'reload' })).status).toBe('failed');
  expect((await call('set_conditions', { reset: true })).text).toContain('button "Load"');
  expect((await call('click_element', load)).text).toContain('Got 200 lamp');
});

test('advancing the clock fires the timers that a page had set before, and waiting stays right', async () => {
  const { call, page } = await open({
    '/api/items': (_request, response) => setTimeout(() => response.end('Signed out'), 300),
    '/': `<p id=out>Signed in</p><button onclick="setTimeout(() => this.after('Saved in ' + new Date().getFullYear()), 400)">Save</button>
      <script>
      setTimeout(async () => out.textContent = await (await fetch('/api/items')).text(), 3_600_000);
      window.ticks = 0; setInterval(() => ticks++, 600_000);
      window.warning = setTimeout(() => out.after('Cancelled too late'), 3_000_000);
      </script>`,
  });
  const first = await call('set_conditions', { time: '2041-12-31T12:00:00Z', advanceMs: 1_800_000 });
  expect(first.data).toMatchObject({
    kind: 'unchanged',
    conditions: { time: expect.stringContaining('2041-12-31T12:30') },
  });
  await page.evaluate('clearTimeout(warning)');
  const { text } = await call('set_conditions', { advanceMs: 1_800_000 });
  expect(text).toContain('Signed out');
  expect(text).not.toContain('too late');
  expect(
    await page.evaluate(
      `[ticks, new Intl.DateTimeFormat('en', { year: 'numeric' }).format(), new Date(0) instanceof Date]`,
    ),
  ).toEqual([2, '2041', true]);
  expect((await call('click_element', { selector: 'button' })).text).toContain('Saved in 2041');
  await call('set_conditions', { reset: true });
  expect(await page.evaluate('new Date().getFullYear()')).toBe(new Date().getFullYear());
});

describe('identity', () => {
  const site: Record<string, Route> = {
    '/login': ({ url = '' }, response) =>
      response.writeHead(303, { 'set-cookie': `user=${url.split('?')[1]}; Max-Age=999`, location: '/' }).end(),
    '/': ({ headers }, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(`Hello ${headers.cookie ?? 'stranger'} <a href="/" target=_blank>More</a>`),
  };

  test("each has site data of its own, which starts empty, is shared by its tabs, and isn't stored", async () => {
    const storage = memoryStorage();
    const { url } = await serve(site);
    const session = await launch({ storage });
    const greeting = async (path: string, identity?: string, of = session) =>
      /Hello (\S+)/.exec((await of.openBrowserPage({ url: url + path, identity })).text)?.[1];
    expect(await greeting('/login?owner')).toBe('user=owner');
    expect(await greeting('/', 'ann')).toBe('stranger');
    expect([await greeting('/login?ann', 'ann'), await greeting('/login?bob', 'bob')]).toEqual([
      'user=ann',
      'user=bob',
    ]);
    expect([await greeting('/?again', 'ann'), await greeting('/?again')]).toEqual(['user=ann', 'user=owner']);

    const pages = async () =>
      (await session.listBrowserPages()).data.pages.filter(({ identity }) => identity === 'bob');
    await session.clickElement({ pageId: (await pages())[0].pageId, selector: 'a' });
    expect(await pages()).toHaveLength(2);
    for (const { pageId } of await pages()) await session.closePage({ pageId });
    expect(await greeting('/', 'bob')).toBe('user=bob');

    await session.close();
    const next = await launch({ storage });
    expect([await greeting('/', 'ann', next), await greeting('/', undefined, next)]).toEqual([
      'stranger',
      'user=owner',
    ]);
  });

  test('a preview has a tab for each, and each follows saves', async () => {
    const root = await folder({ 'index.html': '<h1>First</h1>' });
    const session = await launch({ workspace: { root } });
    const ids: string[] = [];
    for (const identity of [undefined, 'ann', 'ann'])
      ids.push((await session.openLocalPreview({ path: '.', identity })).pageId);
    expect([ids[0] === ids[1], ids[1] === ids[2]]).toEqual([false, true]);
    await writeFile(join(root, 'index.html'), '<h1>Second</h1>');
    for (const pageId of ids.slice(0, 2)) expect((await session.readPage({ pageId })).text).toContain('Second');
  });
});
