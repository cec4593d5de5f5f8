import assert from 'node:assert/strict';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { PolicyEngine } from '../../dist/policy.js';
import { spread, table } from '../support/format.mjs';
import { executablePath, QUIET_ARGS } from '../support/machine.mjs';
import { median, repeat, timed } from '../support/measure.mjs';

const RESOURCES = 100;
const ROUNDS = 15;

export const title = 'The filtering proxy';
export const method = `A page with ${RESOURCES} uncached scripts of 10 KB is loaded in two contexts of one browser, by turns:
one direct, one through the proxy with the filter on and 100 patterns. The server is on loopback, where the relay's share
is largest, and answers at once or after 10 ms. The cost is the median of the ${ROUNDS} paired ratios.`;

// In a thread of its own, so that it does not compete with the proxy for the event loop.
const SERVER = `
  const script = 'globalThis.loaded = (globalThis.loaded ?? 0) + 1; //'.padEnd(10_000, 'x');
  const server = require('node:http').createServer((request, response) => {
    const [, delay, name] = request.url.split('/');
    const page = () => Array.from({ length: ${RESOURCES} }, (_, n) => '<script defer src="' + n + '.js"></script>').join('');
    response.setHeader('cache-control', 'no-store').setHeader('content-type', name ? 'text/javascript' : 'text/html');
    const answer = () => response.end(name ? script : page());
    Number(delay) > 0 ? setTimeout(answer, Number(delay)) : answer();
  });
  server.listen(0, '127.0.0.1', () => require('node:worker_threads').parentPort.postMessage(server.address().port));`;

/** The proxy imports a module that also holds code for pages, which it never runs. */
const WITHOUT_PAGE_CODE = {
  name: 'without-page-code',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\?bundle$/ }, ({ path }) => ({ path, namespace: 'page' }));
    onLoad({ filter: /./, namespace: 'page' }, () => ({ contents: "export default ''" }));
  },
};

/** The proxy is not exported, and through a session its cost could not be told apart from the rest. */
async function importProxy() {
  const outfile = new URL('../../node_modules/.cache/filtering-proxy.mjs', import.meta.url);
  await build({
    entryPoints: [fileURLToPath(new URL('../../src/browser/proxy/filtering-proxy.ts', import.meta.url))],
    outfile: fileURLToPath(outfile),
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    plugins: [WITHOUT_PAGE_CODE],
  });
  return import(outfile);
}

async function load(page, url) {
  const { ms } = await timed(() => page.goto(url));
  assert.equal(await page.evaluate('loaded'), RESOURCES);
  return ms;
}

export async function run() {
  const { FilteringProxy } = await importProxy();
  const deniedDomains = Array.from({ length: 100 }, (_, n) => `*.site-${n}.test`);
  const policy = new PolicyEngine({ network: { filter: true, deniedDomains } });
  const proxy = await FilteringProxy.start({ decide: (url) => policy.decideHost(url) });
  const server = new Worker(SERVER, { eval: true });
  const [port] = await once(server, 'message');
  const browser = await chromium.launch({ executablePath, args: QUIET_ARGS });
  try {
    const pages = { direct: await browser.newPage(), proxied: await browser.newPage({ proxy: proxy.proxy }) };
    const rows = [];
    for (const delay of [0, 10]) {
      const rounds = await repeat(ROUNDS + 1, async (round) => {
        const times = {};
        for (const way of round % 2 ? ['direct', 'proxied'] : ['proxied', 'direct']) {
          times[way] = await load(pages[way], `http://127.0.0.1:${port}/${delay}/`);
        }
        return times;
      });
      const warm = rounds.slice(1);
      const cost = (median(warm.map(({ direct, proxied }) => proxied / direct)) - 1) * 100;
      const times = ['direct', 'proxied'].map((way) => spread(warm.map((round) => round[way])));
      rows.push([`${delay} ms`, ...times, `${cost.toFixed(1)}%`]);
    }
    return table(['server delay', 'direct, ms', 'through the proxy, ms', 'cost'], rows);
  } finally {
    await Promise.all([browser.close(), proxy.close(), server.terminate()]);
  }
}
