import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find-browser.js';
import { CLI } from '../cli/command.js';
import { printedAddress } from '../share/support.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';

const MODERN = { pin: '2026-07-28' };
const headers = { authorization: 'Bearer dummy-token' };

async function httpServer(...flags: string[]) {
  const args = [CLI, 'mcp', '--http', '--port', '0', '--allow-everything', '--data-dir', await folder(), ...flags];
  const server = execa(process.execPath, args, { env: { TABWARDEN_MCP_TOKEN: 'dummy-token' }, reject: false });
  onTestFinished(async () => {
    server.kill();
    await server;
  });
  let printed = '';
  server.stderr.on('data', (chunk) => {
    printed += chunk;
  });
  await expect.poll(() => printed, { timeout: 40_000 }).toContain('Bearer');
  const url = /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(printed)?.[0] ?? '';

  return async function connect(mode: unknown, path = '') {
    const client = new Client({ name: 'agent', version: '1' }, { versionNegotiation: { mode } });
    let connections = new AbortController();
    const dropping = (to: string | URL, init?: RequestInit) => fetch(to, { ...init, signal: connections.signal });
    await client.connect(
      new StreamableHTTPClientTransport(new URL(url + path), { requestInit: { headers }, fetch: dropping }),
    );
    onTestFinished(() => client.close());
    const call = async (name: string, args = {}) =>
      (await client.callTool({ name, arguments: args })).content[0].text as string;
    return {
      call,
      open: async (address: string, more = {}) => {
        const text = await call('open_browser_page', { url: address, ...more });
        return { text, pageId: /pageId: ([\w-]+)/.exec(text)?.[1] ?? '' };
      },
      /** Cuts its connections with no word to the server. */
      drop() {
        connections.abort();
        connections = new AbortController();
      },
    };
  };
}

const loginSite = () =>
  serve({
    '/login': (_request, response) =>
      response.writeHead(200, { 'set-cookie': 'sid=ann', 'content-type': 'text/html' }).end('In'),
    '*': (request, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(`Sent [${request.headers.cookie ?? ''}]`),
  });

describe.each([
  ['2025-11-25', 'legacy'],
  ['2026-07-28', MODERN],
])('protocol %s', (_version, mode) => {
  const sessionOf = (pageId: string) => (mode === MODERN && pageId.includes('-') ? { session: pageId } : {});

  test("a client's login is in its other tabs, and in no other client's", async () => {
    const [connect, site] = await Promise.all([httpServer(), loginSite()]);
    const ann = await connect(mode, '/ann');
    const { pageId } = await ann.open(`${site.url}/login`);
    expect((await ann.open(`${site.url}/a`, { forceNew: true, ...sessionOf(pageId) })).text).toContain(
      'Sent [sid=ann]',
    );
    // A login would have been saved, and so passed on, by the time that its last tab has closed.
    await ann.call('close_page', { pageId });
    expect((await (await connect(mode, '/bob')).open(`${site.url}/b`)).text).toContain('Sent []');
  });

  test('a client that drops stops its steps, and its next result has what it missed', async () => {
    let clicks = 0;
    const connect = await httpServer();
    const client = await connect(mode);
    const site = await serve({
      '/': `<button onclick="this.after(' Added'); fetch('/add').then(() => sent.append('.'))">Add</button><p id=sent>`,
      '/add': (_request, response) => {
        if (++clicks === 3) client.drop();
        setTimeout(() => response.end(), 500);
      },
    });
    const { pageId } = await client.open(site.url);
    const steps = Array(10).fill({ tool: 'click_element', args: { selector: 'button' } });
    client.call('run_steps', { pageId, steps }).catch(() => {});
    await expect.poll(() => clicks, { timeout: 40_000 }).toBeGreaterThanOrEqual(3);
    let told = '';
    await expect.poll(async () => (told += await client.call('read_page', { pageId }))).toContain('Added Added Added');
    expect(told).toMatch(/run_steps call did not reach you.*Steps 1 to 2 were done/s);
    expect(clicks).toBe(3);
  });
});

test('with --storage global, clients share their logins', async () => {
  const [connect, site] = await Promise.all([httpServer('--storage', 'global'), loginSite()]);
  await (await connect('legacy')).open(`${site.url}/login`);
  const bob = await connect('legacy');
  const { pageId } = await bob.open(`${site.url}/b`);
  await expect
    .poll(() => bob.call('navigate_page', { pageId, url: `/${performance.now()}` }))
    .toContain('Sent [sid=ann]');
});

test.each(['', '/agent'])('two stateless clients of one name, at /mcp%s, do not meet', async (path) => {
  const [connect, site] = await Promise.all([httpServer(), loginSite()]);
  const [ann, bob] = [await connect(MODERN, path), await connect(MODERN, path)];
  const { pageId } = await ann.open(`${site.url}/anns`);
  expect(await bob.call('list_browser_pages')).not.toContain('/anns');
  expect(await bob.call('read_page', { pageId: 'p1' })).toContain('No session has that pageId');
  expect(await ann.call('list_browser_pages', { session: pageId })).toContain('/anns');
});

test('abandoned sessions make room, and one with a page is the last to go', async () => {
  const [connect, site] = await Promise.all([httpServer(), loginSite()]);
  const first = await connect('legacy');
  const { pageId } = await first.open(site.url);
  for (let count = 0; count < 34; count++) (await connect('legacy')).drop();
  expect((await (await connect('legacy')).open(site.url)).text).toContain('Sent []');
  expect(await first.call('read_page', { pageId, full: true })).toContain('Sent []');
}, 120_000);

test("on a borrowed browser, one client's tab is not taken for the person's by another", async () => {
  const switches = ['--headless', '--no-sandbox', '--remote-debugging-port=0', `--user-data-dir=${await folder()}`];
  const browser = execa(await findBrowser(), [...switches, 'about:blank'], { reject: false });
  onTestFinished(async () => {
    browser.kill();
    await browser;
  });
  const [connect, site] = await Promise.all([httpServer('--cdp', await printedAddress(browser.stderr)), loginSite()]);
  const [ann, bob] = [await connect('legacy'), await connect('legacy')];
  const before = await bob.call('list_browser_pages');
  await ann.open(`${site.url}/login`);
  expect(await bob.call('list_browser_pages')).toBe(before);
}, 120_000);
