import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { BrowserSession } from 'tabwarden';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { routerFor } from '../../src/browser/proxy/upstream.js';
import { sharedBrowser } from '../support/browser.js';
import { serve } from '../support/server.js';
import { httpProxy, listen } from './servers.js';
import { guarded } from './session.js';

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

function routerWith(env: Record<string, string>, args: string[] = []) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return routerFor(undefined, args);
}

test.each<[Record<string, string>, string[], string]>([
  [{ http_proxy: 'a:1', https_proxy: 'http://b:2' }, [], 'http://a:1 http://b:2'],
  [{ HTTPS_PROXY: 'b:2' }, [], 'direct http://b:2'],
  [{ http_proxy: '', HTTP_PROXY: 'a:1', all_proxy: 'socks5h://c' }, [], 'http://a:1 socks5://c:1080'],
  [{ ALL_PROXY: 'socks4://c' }, [], 'socks4://c:1080 socks4://c:1080'],
  [{ all_proxy: 'a:1' }, ['--proxy-server=direct://'], 'direct direct'],
  [{ all_proxy: 'a:1' }, ['--no-proxy-server'], 'direct direct'],
  [{ all_proxy: 'a:1' }, ['--proxy-server=socks5://b'], 'socks5://b:1080 socks5://b:1080'],
  [{}, ['--proxy-server="http=a:1;https=b:2"'], 'http://a:1 http://b:2'],
  [{}, ['--proxy-server=https=direct://;socks=c:3'], 'socks4://c:3 direct'],
])('%j with %j sends http and https through: %s', (env, args, expected) => {
  const { plain, secure } = routerWith(env, args)({ host: 'site.test', port: 80 });
  const names = [plain, secure].map((proxy) => (proxy ? `${proxy.protocol}://${proxy.host}:${proxy.port}` : 'direct'));
  expect(names.join(' ')).toBe(expected);
});

const HOSTS = ['inside.test', 'a.inside.test', 'notinside.test', '10.1.2.3', '192.168.0.9', '[fd00::1]'];
test.each<[Record<string, string>, string[], string[]]>([
  [{}, [], []],
  [{ no_proxy: '.inside.test, 10.0.0.0/8,odd{entry' }, [], ['inside.test', 'a.inside.test', '10.1.2.3']],
  [{ no_proxy: '', NO_PROXY: '192.168.*,fd00::1' }, [], ['192.168.0.9', '[fd00::1]']],
  [{ no_proxy: 'INSIDE.test:80,notinside.test:81,fd00::/8' }, [], ['inside.test', 'a.inside.test', '[fd00::1]']],
  [{ no_proxy: '*' }, [], HOSTS],
  [{}, ['--proxy-server=a:1', '--proxy-bypass-list=inside.test;10.*'], ['inside.test', '10.1.2.3']],
  [{}, ['--proxy-server=a:1', '--proxy-bypass-list=*inside.test'], HOSTS.slice(0, 3)],
])('%j with %j reaches loopback and %j directly', (env, args, direct) => {
  const route = routerWith({ all_proxy: 'a:1', ...env }, args);
  const hosts = [...HOSTS, 'localhost', '[::1]'].filter((host) => !route({ host, port: 80 }).plain);
  expect(hosts).toEqual([...direct, 'localhost', '[::1]']);
});

test.each<[Record<string, string>, string[], string]>([
  [{ HTTPS_PROXY: 'ftp://ann:hunter22@localhost' }, [], 'HTTPS_PROXY must be'],
  [{}, ['--proxy-server=a:1,b:2'], '--proxy-server must be'],
  [{}, ['--proxy-server=gopher=a:1'], '--proxy-server must be'],
  [{}, ['--proxy-auto-detect'], '--proxy-auto-detect is not supported'],
])('%j with %j is an error at launch', async (env, args, message) => {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const error = await BrowserSession.launch({ browser: { args }, dataStorage: 'ephemeral' }).catch(String);
  expect(error).toContain(message);
  expect(error).not.toContain('hunter22');
});

test("http and https each go through the environment's proxy for that scheme", async () => {
  const [plain, secure, site] = [
    await httpProxy('ann:p@ss'),
    await httpProxy('ann:p@ss'),
    await serve({ '/': 'Hello' }),
  ];
  vi.stubEnv('http_proxy', plain.server.replace('//', '//ann:p%40ss@'));
  vi.stubEnv('https_proxy', secure.server.replace('//', '//ann:p%40ss@'));
  const { open, call } = await guarded();
  expect((await open(`http://site.test:${site.port}/`)).text).toContain('Hello');
  await call('open_browser_page', { url: `https://site.test:${site.port}/` });
  expect(plain.seen.filter((line) => !line.includes('favicon'))).toEqual([`GET http://site.test:${site.port}/`]);
  expect(new Set(secure.seen)).toEqual(new Set([`CONNECT site.test:${site.port}`]));
});

test("Chromium's check for a captive portal does not leave the machine", async () => {
  const upstream = await httpProxy('ann:p@ss');
  vi.stubEnv('all_proxy', upstream.server.replace('//', '//ann:p%40ss@'));
  const { call } = await guarded();
  const { text } = await call('open_browser_page', { url: 'http://connectivitycheck.gstatic.com/generate_204' });
  expect(text).toContain('check for a captive portal is turned off');
  expect(upstream.seen).toEqual([]);
});

test.each([
  ['socks4', '127.0.0.1 '],
  ['socks4a', '0.0.0.1 shop.localhost'],
])('a %s proxy carries pages', async (protocol, asked) => {
  const [site, seen] = [await serve({ '/': 'Hello' }), new Set<string>()];
  const { port } = await listen(
    createServer(async (client) => {
      const [request]: Buffer[] = await once(client, 'data');
      seen.add(`${request.subarray(4, 8).join('.')} ${request.subarray(9, -1)}`);
      client.write(Buffer.from([0, 90, 0, 0, 0, 0, 0, 0]));
      client.pipe(connect(request.readUInt16BE(2), '127.0.0.1').on('error', () => {})).pipe(client);
    }),
  );
  const proxy = { server: `${protocol}://127.0.0.1:${port}` };
  const { open } = await guarded({}, { browser: { instance: await sharedBrowser(), proxy } });
  expect((await open(`http://shop.localhost:${site.port}/`)).text).toContain('Hello');
  expect([...seen]).toEqual([asked]);
});
