import { expect, test } from 'vitest';
import { serve, slow } from '../support/server.js';
import { launch, open, refOf } from '../support/session.js';

const SITE = { '/': '<title>One</title><a href=/two>Next</a>', '/two': '<title>Two</title><button>Second</button>' };

test('url, back, forward and reload each return the whole page', async () => {
  const { call, server, page } = await open(SITE);
  expect((await call('navigate_page', { type: 'back' })).code).toBe('no_history');
  for (const [args, title, control] of [
    [{ url: `${server.url}/two` }, 'Two', 'button "Second"'],
    [{ type: 'back' }, 'One', 'link "Next"'],
    [{ type: 'forward' }, 'Two', 'button "Second"'],
    [{ type: 'reload' }, 'Two', 'button "Second"'],
  ] as const) {
    const { text } = await call('navigate_page', args);
    expect(text).toContain(`Title: ${title}`);
    expect(text).toContain(control);
    expect(await page.title()).toBe(title);
  }
  expect((await call('navigate_page', { type: 'forward' })).code).toBe('no_history');
});

test('a ref is never given to another element, even after a navigation', async () => {
  const { call, ref } = await open(SITE);
  const { text } = await call('click_element', { ref: ref('link "Next"') });
  expect(refOf(text, 'button "Second"')).not.toBe(ref('link "Next"'));
  expect((await call('click_element', { ref: ref('link "Next"') })).code).toBe('stale_ref');
});

test('a size sets the viewport', async () => {
  const { call, page } = await open('<style>@media (width > 500px) { b { display: none } }</style><b>Narrow</b>');
  expect((await call('navigate_page', { width: 400, height: 600 })).text).toContain('Narrow');
  expect(await page.evaluate('[innerWidth, innerHeight]')).toEqual([400, 600]);
});

test('a move within the document waits for the route to draw', async () => {
  const html = `<script>onhashchange = async () => document.body.append(await (await fetch('/data')).text())</script>Home`;
  const { call, server } = await open({ '/': html, '/data': slow(300, ' Routed') });
  expect((await call('navigate_page', { url: `${server.url}/#/orders` })).text).toContain('Routed');
});

test('a slow form post and the redirects after it end on the last page', async () => {
  const { call } = await open({
    '/': '<form method=post action=/post><button>Send</button></form>',
    '/post': (_request, response) => setTimeout(() => response.writeHead(303, { location: '/hop' }).end(), 400),
    '/hop': `<script>setTimeout(() => location.replace('/done'), 100)</script>Wait`,
    '/done': 'Thank you',
  });
  expect((await call('click_element', { selector: 'button' })).text).toMatch(/URL: .*\/done\nThank you/);
});

test('an answer with no content leaves the page as it is', async () => {
  const { call } = await open({
    '/': '<a href=/empty>Ping</a>',
    '/empty': (_request, response) => response.writeHead(204).end(),
  });
  expect((await call('click_element', { selector: 'a' })).text).toMatch(/<unchanged>$/);
});

test('an error status is shown beside the page', async () => {
  const { call, server } = await open(SITE);
  expect((await call('navigate_page', { url: `${server.url}/absent` })).text).toMatch(/HTTP 404\nNot found/);
});

test('a server that is down gives its true cause, leaves no tab, and back returns from it', async () => {
  const down = await serve({});
  await new Promise((resolve) => down.server.close(resolve));
  const { session, call } = await open(SITE);
  const failure = { code: 'navigation_failed', text: expect.stringContaining('ERR_CONNECTION_REFUSED') };
  expect(await session.call('open_browser_page', { url: down.url })).toMatchObject(failure);
  expect(session.pages()).toHaveLength(1);
  expect(await call('navigate_page', { url: down.url })).toMatchObject(failure);
  expect((await call('read_page')).text).toContain('did not load');
  expect((await call('navigate_page', { type: 'back' })).text).toContain('link "Next"');
});

test('opening an address twice gives one page, unless a new one is forced', async () => {
  const { url } = await serve({
    ...SITE,
    '/old': (_request, response) => response.writeHead(302, { location: '/two' }).end(),
  });
  const session = await launch();
  const opened = await Promise.all([1, 2].map(() => session.openBrowserPage({ url: `${url}/old` })));
  opened.push(
    await session.openBrowserPage({ url: `${url}/two` }),
    await session.openBrowserPage({ url, forceNew: true }),
  );
  expect(opened.map(({ pageId }) => pageId)).toEqual(['p1', 'p1', 'p1', 'p2']);

  const { text, data } = await session.listBrowserPages();
  expect(data.pages).toMatchObject([{ title: 'Two', url: `${url}/two` }, { title: 'One' }]);
  expect(session.describePages()).toBe(text);
  const page = session.page('p1');
  await session.closePage({ pageId: 'p1' });
  expect(page.isClosed()).toBe(true);
  expect((await session.listBrowserPages()).data.pages).toMatchObject([{ pageId: 'p2' }]);
});

test('the number of open pages is limited, popups included', async () => {
  const { session, server, call } = await open('<button onclick="window.open(\'/\')">Popup</button>', {
    limits: { openPages: 1 },
  });
  expect((await session.call('open_browser_page', { url: server.url, forceNew: true })).code).toBe('too_many_pages');
  expect((await call('click_element', { selector: 'button' })).text).toContain('too many pages');
  expect(session.pages()).toHaveLength(1);
});

test('on a long page, a link to a far part of it gives that part', async () => {
  const part = (n: number) => `<h2 id=s${n}>Section ${n}</h2><p>${'Some words. '.repeat(30)}`;
  const html = `<a href=#s30>Jump</a>${Array.from({ length: 50 }, (_, n) => part(n)).join('')}`;
  const { call, server, session, pageId } = await open(html, { limits: { resultChars: 3000 } });
  expect((await call('click_element', { selector: 'a' })).data).toMatchObject({
    snapshot: expect.stringMatching(/^(?:.*\n)?## Section 30\n/),
  });
  const { data } = await session.navigatePage({ pageId, url: `${server.url}/?again#s20` });
  expect(data.snapshot).toMatch(/^(?:.*\n)?## Section 20\n/);
  expect((await call('read_page', { cursor: data.cursor })).text).toContain('Section 28');
  expect((await call('read_page')).text).toContain('link "Jump"');
});

test('a syntax error is reported with its file and line', async () => {
  const { text } = await open({
    '/': '<script src=/bad.js></script>Page',
    '/bad.js': (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end('\nlet x = (1;'),
  });
  expect(text).toMatch(/uncaught SyntaxError.*\n!\s+at http.*\/bad\.js:2:11/);
});

test('a URL may be relative to the page, and is judged and asked about in full', async () => {
  const asked: string[] = [];
  const { call, server, page } = await open(
    { '*': 'Here' },
    {
      confirm: ({ url }) => ({ allow: asked.push(url) > 0 }),
      policy: { network: { filter: true, allowedDomains: ['127.0.0.1'] } },
    },
  );
  for (const url of ['/orders/7', './8?tab=2', '#top'])
    expect((await call('navigate_page', { url })).status).toBe('ok');
  const urls = ['/', '/orders/7', '/orders/8?tab=2', '/orders/8?tab=2#top'].map((path) => server.url + path);
  expect([asked, page.url()]).toEqual([urls, urls.at(-1)]);
  expect((await call('navigate_page', { url: `//localhost:${server.port}/` })).status).toBe('denied_by_policy');
});

test('describePages hides a tab at a data: address, as list_browser_pages does', async () => {
  const { session, page } = await open('<title>Shop</title>');
  await page.goto('data:text/html,<title>Payslip</title>');
  const { text } = await session.listBrowserPages();
  expect(text).not.toContain('Payslip');
  expect(session.describePages()).toBe(text);
});
