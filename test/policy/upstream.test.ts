import { describe, expect, test } from 'vitest';
import { hostMap } from '../../src/browser/proxy/browser-args.js';
import { sharedBrowser } from '../support/browser.js';
import { serve } from '../support/server.js';
import { httpProxy, socksProxy } from './servers.js';
import { guarded } from './session.js';

const login = { username: 'ann', password: 'p:ss word' };

async function behind(proxy: { server: string; bypass?: string; username?: string; password?: string }) {
  const network = { filter: true, deniedDomains: ['denied.localhost'] };
  return guarded({ network }, { browser: { instance: await sharedBrowser(), proxy } });
}

describe.each([
  ['an HTTP', httpProxy],
  ['a SOCKS', socksProxy],
])('behind %s proxy', (_kind, start) => {
  test('pages, posts and sockets go through it, and a denied or bypassed host does not', async () => {
    const { server, seen } = await start(`${login.username}:${login.password}`);
    const site = await serve({ '/': 'Hello', '/echo': (request, response) => request.pipe(response) });
    site.server.on('upgrade', (request, socket) => {
      site.requests.push(`upgrade ${request.url}`);
      socket.destroy();
    });
    const at = (host: string) => `http://${host}.localhost:${site.port}/`;
    const { open, call } = await behind({ server, ...login, bypass: 'direct.localhost' });
    const { text, page } = await open(at('shop'));
    expect(text).toContain('Hello');
    const echo = "fetch('/echo', { method: 'POST', body: 'a'.repeat(300000) }).then((answer) => answer.text())";
    expect(await page.evaluate(echo)).toHaveLength(300_000);
    await page.evaluate('void new WebSocket("/socket")');
    await expect.poll(() => site.requests).toContain('upgrade /socket');
    await expect(page.evaluate(`fetch('${at('denied')}', { mode: 'no-cors' })`)).rejects.toThrow('Failed to fetch');
    expect((await call('open_browser_page', { url: at('direct') })).text).toContain('Hello');
    expect(new Set(seen.map((line) => /\w+\.localhost/.exec(line)?.[0]))).toEqual(new Set(['shop.localhost']));
  });

  test('a refused login is named as the cause, and the proxy is not gone round', async () => {
    const { server } = await start('ann:another');
    const site = await serve({ '/': 'Hello' });
    const { call } = await behind({ server, ...login });
    const text = expect.stringContaining('valid username and password');
    expect(await call('open_browser_page', { url: site.url })).toMatchObject({ status: 'failed', text });
    expect(site.requests).toEqual([]);
  });
});

test('a proxy address that cannot be used is an error that does not repeat it', async () => {
  const error = await behind({ server: 'ftp://ann:hunter22@localhost' }).catch(String);
  expect(error).toContain('browser.proxy.server must be');
  expect(error).not.toContain('hunter22');
});

test("the filtering proxy follows a user's --host-resolver-rules", () => {
  const map = hostMap(['--host-resolver-rules=MAP *.a.test 127.0.0.1:8080, MAP * ~NOTFOUND, EXCLUDE b.test']);
  expect(['www.a.test', 'c.test', 'b.test'].map((host) => map({ host, port: 80 }))).toEqual([
    { host: '127.0.0.1', port: 8080 },
    'not-found',
    undefined,
  ]);
});
