import dns from 'node:dns/promises';
import type { SessionOptions } from 'tabwarden';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { serve } from '../support/server.js';
import { guarded } from './session.js';

/** Every server is on loopback. One is marked as public, as Chromium's own tests do it. */
async function internetAndLocal(browser: SessionOptions['browser'] = {}) {
  const local = await serve({
    '/app': 'App',
    '*': (_request, response) => response.setHeader('access-control-allow-origin', '*').end('private'),
  });
  local.server.on('upgrade', (request, socket) => {
    local.requests.push(request.url ?? '');
    socket.destroy();
  });
  const internet = await serve({
    '/bounce': (_request, response) => response.writeHead(302, { location: `${local.url}/redirected` }).end(),
    '*': `<button onclick="fetch('${local.url}/clicked')">Probe</button><a href="${local.url}/app">Back to the app</a>`,
  });
  const args = [`--ip-address-space-overrides=127.0.0.1:${internet.port}=public`];
  const session = await guarded({}, { browser: { instance: await sharedBrowser(), args, ...browser } });
  return {
    ...session,
    local,
    internet,
    reached: () => local.requests.filter((path) => !/^\/(app|favicon)/.test(path)).sort(),
  };
}

/** Each route asks for a path of its own name, and settles when it has succeeded or failed. */
const probes = (port: number) => `(() => {
  const at = (path, host = 'localhost') => 'http://' + host + ':${port}/' + path;
  const loaded = (element) => new Promise((resolve) => { element.onload = element.onerror = resolve; document.body.append(element); });
  const make = (tag, properties) => loaded(Object.assign(document.createElement(tag), properties));
  const quiet = { mode: 'no-cors', referrerPolicy: 'no-referrer' };
  const answered = (target) => new Promise((resolve) => { target.onmessage = target.onerror = resolve; });
  const inWorker = 'fetch("' + at('worker') + '", ' + JSON.stringify(quiet) + ').catch(() => {}).then(() => postMessage(0))';
  return Promise.allSettled([
    fetch(at('fetch')),
    fetch(at('number', '127.1')),
    fetch(at('quiet'), quiet),
    fetch(at('name', 'nas.test'), quiet),
    make('img', { src: at('image') }),
    make('iframe', { src: at('frame'), referrerPolicy: 'no-referrer' }),
    make('iframe', { sandbox: '', srcdoc: '<img referrerpolicy=no-referrer src="' + at('sandboxed') + '">' }),
    answered(new WebSocket('ws://localhost:${port}/socket')),
    answered(new Worker(URL.createObjectURL(new Blob([inWorker])))),
  ]).then(() => 0);
})()`;
const ROUTES = ['/fetch', '/frame', '/image', '/name', '/number', '/quiet', '/sandboxed', '/socket', '/worker'];

function resolveNamesToLoopback() {
  const lookup = vi.spyOn(dns, 'lookup').mockResolvedValue([{ address: '127.0.0.1', family: 4 }] as never);
  vi.stubEnv('no_proxy', '*');
  onTestFinished(() => {
    lookup.mockRestore();
    vi.unstubAllEnvs();
  });
}

test('a public page reaches nothing local, is told why, and may still send its tab there', async () => {
  resolveNamesToLoopback();
  const { open, local, internet, reached } = await internetAndLocal();
  const { page, on } = await open(internet.url);
  expect((await on('click_element', { selector: 'button' })).text).toMatch(/clicked.*Local Network Access/);
  await page.evaluate(probes(local.port));
  expect(await page.evaluate(`fetch('/bounce').then(() => 'reached', () => 'stopped')`)).toBe('stopped');
  expect(await page.evaluate(`fetch('/own').then(({ status }) => status)`)).toBe(200);
  expect(reached()).toEqual([]);

  expect((await on('click_element', { selector: 'a' })).text).toContain('App');
  await page.evaluate(probes(local.port));
  expect(reached()).toEqual(ROUTES);
});

test('a local page goes on reaching its servers while a public one is open', async () => {
  const { open, local, internet, reached } = await internetAndLocal();
  await open(internet.url);
  const { page } = await open(`${local.url}/app`);
  await page.evaluate(
    `fetch('http://localhost:${local.port}/quiet', { mode: 'no-cors', referrerPolicy: 'no-referrer' })`,
  );
  expect(reached()).toEqual(['/quiet']);
});

test('the host can grant local network access', async () => {
  const { open, internet, reached } = await internetAndLocal({ permissions: ['local-network-access'] });
  await (await open(internet.url)).on('click_element', { selector: 'button' });
  expect(reached()).toEqual(['/clicked']);
});
