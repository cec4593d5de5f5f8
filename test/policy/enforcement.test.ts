import { once } from 'node:events';
import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { type Route, serve } from '../support/server.js';
import { refOf } from '../support/session.js';
import { countingServer } from './servers.js';
import { guarded } from './session.js';

const denying = (...deniedDomains: string[]) => ({ network: { filter: true, deniedDomains } });
const redirectTo =
  (location: string): Route =>
  (_request, response) =>
    response.writeHead(302, { location }).end();
const PAGE_TOOLS: [string, object][] = [
  ['read_page', {}],
  ['screenshot_page', {}],
  ['check_page', {}],
  ['click_element', { selector: 'body' }],
  ['hover_element', { selector: 'body' }],
  ['type_in_page', { key: 'Enter' }],
  ['run_playwright_code', { code: 'return page.content()' }],
];

async function expectClosed(on: (tool: string, args: object) => Promise<{ status: string }>) {
  for (const [tool, args] of PAGE_TOOLS) expect.soft((await on(tool, args)).status, tool).toBe('denied_by_policy');
}

describe('a denied host', () => {
  test('is refused by the name of its rule, whichever way a page is sent there', async () => {
    const denied = await countingServer();
    const url = `http://127.0.0.1:${denied.port}/`;
    const site = await serve({
      '/': `<a href="${url}">Link</a><form method=post action=/away><button>Post</button></form>`,
      '/away': redirectTo(url),
    });
    const { call, open } = await guarded({ ...denying(url), allowEverything: true });
    const { on } = await open(site.url);
    const attempts = [
      () => call('open_browser_page', { url }),
      () => call('open_browser_page', { url: `${site.url}/away` }),
      () => on('navigate_page', { url }),
      () => on('navigate_page', { url: `${site.url}/away` }),
      () => on('click_element', { selector: 'a' }),
      () => on('click_element', { selector: 'button' }),
    ];
    for (const attempt of attempts) {
      const text = expect.stringContaining(`network.deniedDomains: 127.0.0.1:${denied.port}`);
      expect.soft(await attempt(), String(attempt)).toMatchObject({ status: 'denied_by_policy', text });
      expect((await on('navigate_page', { url: site.url })).status).toBe('ok');
    }
    expect(denied.connections()).toBe(0);
  });

  test('costs a page only the resource, frame or popup that is there', async () => {
    const denied = await countingServer();
    const url = `http://127.0.0.1:${denied.port}`;
    const site = await serve({
      '/': `<p>Still here</p><img src=${url}/a.png><iframe src=${url}/frame></iframe><a href=${url}/tab target=_blank>Tab</a>`,
    });
    const { call, open, everything } = await guarded(denying(url));
    const { text, on } = await open(site.url);
    expect(text).toContain('Still here');
    expect((await on('click_element', { selector: 'a' })).text).toContain('p2 blocked (network.deniedDomains: ');
    for (const path of ['/a.png', '/frame']) {
      expect(everything()).toContain(`request blocked: GET ${url}${path} (network.deniedDomains: `);
    }
    expect((await call('list_browser_pages')).text).toContain('The rules hide p2');
    await expectClosed((tool, args) => call(tool, { pageId: 'p2', ...args }));
    expect(denied.connections()).toBe(0);
  });
});

describe('tightening the rules', () => {
  test.each([
    ['turning the filter on', {}],
    ['adding to its list', denying('other.test')],
  ])('by %s cuts what is open and hides the page, until they are loosened', async (_how, before) => {
    const stream: Route = (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: a\n\n');
    const page = '<title>Payroll</title><p>Salaries</p><script>var source = new EventSource("/stream")</script>';
    const [doomed, spared] = [
      await serve({ '/': page, '/stream': stream }),
      await serve({ '/': page.replace('Payroll', 'News').replace('Salaries', 'Rain'), '/stream': stream }),
    ];
    const closings: Promise<unknown>[] = [];
    doomed.server.on('connection', (socket) => closings.push(once(socket, 'close').catch(() => {})));
    const { session, call, open } = await guarded(before);
    const [first, second] = [await open(doomed.url), await open(spared.url)];
    for (const { page } of [first, second]) await page.waitForFunction('source.readyState === 1');

    session.policy.update(denying(doomed.url));
    await Promise.all(closings);
    const requests = doomed.requests.length;
    await expect(first.page.evaluate('fetch("/again")')).rejects.toThrow('Failed to fetch');
    await expectClosed(first.on);
    expect((await first.on('navigate_page', { type: 'reload' })).status).toBe('denied_by_policy');
    const listed = JSON.stringify([await call('list_browser_pages'), session.describePages()]);
    expect(listed).toContain('News');
    expect(listed).not.toMatch(new RegExp(`Payroll|:${doomed.port}`));
    expect(doomed.requests).toHaveLength(requests);
    expect(spared.requests.filter((path) => path === '/stream')).toHaveLength(1);
    expect(await second.page.evaluate('source.readyState')).toBe(1);

    session.policy.update({ network: { filter: false } });
    expect((await first.on('read_page', { full: true })).text).toContain('Salaries');
  });

  test('hides a frame that has loaded, with its controls, its errors and what was not read yet', async () => {
    const inner = await serve({ '/': `<button>Inner</button>${'<p>Salaries</p>'.repeat(300)}` });
    const site = await serve({
      '/': `<button>Outer</button><iframe src="${inner.url}"></iframe><pre>${'Filler\n'.repeat(3000)}</pre>`,
    });
    const { session, open } = await guarded({}, { limits: { resultChars: 2000 } });
    const { text, on, page } = await open(site.url);
    const cursor = /cursor: "(.*)"/.exec(text)?.[1];
    await page
      .frames()[1]
      .evaluate(
        'document.body.append(Object.assign(document.createElement("script"), { text: "onmessage = () => { console.error(`Salaries`); throw new Error(`Salaries`) }" }))',
      );
    session.policy.update(denying(inner.url));
    await Promise.all([page.waitForEvent('pageerror'), page.evaluate('frames[0].postMessage(0, "*")')]);
    const results = [
      await on('read_page', { cursor }),
      await on('hover_element', { ref: refOf(text, 'button "Outer"') }),
      await on('click_element', { ref: refOf(text, 'button "Inner"') }),
      await on('read_page', { ref: refOf(text, 'button "Inner"') }),
      await on('read_page', { full: true }),
    ];
    expect(results.map(({ status }) => status === 'ok')).toEqual([false, true, false, false, true]);
    expect(results[4].text).toContain('iframe (blocked by the domain rules)');
    expect(results.map(({ text }) => text.includes('Salaries'))).not.toContain(true);
  });

  test('holds back the result of a call that is under way, and a page in the history', async () => {
    const site = await serve({ '/': 'Start' });
    const doomed = await serve({
      '/': '<button onclick="fetch(`/now`).finally(() => this.textContent = `Salaries`)">Go</button>',
      '/now': (_request, response) => {
        session.policy.update(denying(doomed.url));
        response.end();
      },
    });
    const { session, open, everything } = await guarded();
    const { on } = await open(doomed.url);
    expect((await on('click_element', { selector: 'button' })).status).toBe('denied_by_policy');
    expect((await on('navigate_page', { url: site.url })).status).toBe('ok');
    expect((await on('navigate_page', { type: 'back' })).status).toBe('denied_by_policy');
    expect(everything()).not.toContain('Salaries');
  });

  test('of mode or access takes tools away from an open page', async () => {
    const { session, open } = await guarded();
    const { on } = await open((await serve({ '/': 'Hello' })).url);
    const statuses = async () => [(await on('read_page')).status, (await on('type_in_page', { key: 'Tab' })).status];
    session.policy.update({ browserAccess: 'view' });
    expect(await statuses()).toEqual(['ok', 'denied_by_policy']);
    session.policy.update({ mode: 'plan' });
    expect(await statuses()).toEqual(['denied_by_rule', 'denied_by_rule']);
  });
});

describe('a file:// page', () => {
  test('is only shown, whichever way the tab got there', async () => {
    const root = await folder({
      'a.html': '<title>Diary</title><script>console.error("Diary")</script><p>Diary</p>',
    });
    const url = pathToFileURL(join(root, 'a.html')).href;
    const site = await serve({ '/': 'Hello' });
    const { call, open, everything } = await guarded({ allowEverything: true }, { workspace: { root } });
    const { on, page } = await open(url);
    await expectClosed(on);
    expect((await on('navigate_page', { url: site.url })).text).toContain('Hello');
    await on('navigate_page', { type: 'back' });
    await expectClosed(on);
    await on('navigate_page', { url: site.url });
    await page.goto(url);
    await expectClosed(on);

    // A blank popup has the rights of the file that opened it.
    await page.evaluate('void open().document.write("<title>Diary</title>Diary")');
    await expect.poll(async () => (await call('list_browser_pages')).text).toContain('p2');
    await expectClosed((tool, args) => call(tool, { pageId: 'p2', ...args }));
    expect(everything()).not.toContain('Diary');
  });
});

test('only an unprotected file inside the workspace can be uploaded, by its real path', async () => {
  const outside = await folder({ 'outside.txt': 'a' });
  const root = await folder({ '.env': 'a', 'notes/private.md': 'a', 'fine.txt': 'a' });
  await symlink(join(outside, 'outside.txt'), join(root, 'out.txt'));
  await symlink(join(root, '.env'), join(root, 'harmless.txt'));
  const { open } = await guarded({ allowEverything: true, files: { protected: ['notes'] } }, { workspace: { root } });
  const { on, page } = await open((await serve({ '/': '<input type=file multiple>' })).url);
  const chosen = () => page.$eval('input', ({ files }) => [...files].map(({ name }) => name));
  await on('click_element', { selector: 'input' });
  for (const path of ['.env', 'notes/private.md', 'harmless.txt', 'out.txt', '../a', join(outside, 'outside.txt')]) {
    for (const argument of ['selectFiles', 'files']) {
      expect
        .soft((await on('handle_dialog', { [argument]: ['fine.txt', path] })).status, path)
        .toBe('denied_by_policy');
    }
  }
  expect(await chosen()).toEqual([]);
  await on('handle_dialog', { selectFiles: ['fine.txt'] });
  expect(await chosen()).toEqual(['fine.txt']);
});
