import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find-browser.js';
import { PROXY_BROWSER_ARGS } from '../../src/browser/proxy/browser-args.js';
import { serve } from '../support/server.js';
import { leakySite, SPECULATIVE_ROUTES, TCP_ROUTES, UDP_ROUTES } from './leak-routes.js';
import { countingServer, packetCounter } from './servers.js';
import { guarded } from './session.js';

/** A page that tries these routes, each to a server of its own. */
async function attempt(routes: Record<string, string>) {
  const targets = await Promise.all(
    Object.entries(routes).map(async ([name, script]) => {
      const server = name in UDP_ROUTES ? await packetCounter() : await countingServer();
      return { name, script, port: server.port, count: 'packets' in server ? server.packets : server.connections };
    }),
  );
  const site = await serve(leakySite(targets));
  const named = (isReached: boolean) =>
    targets.filter(({ count }) => count() > 0 === isReached).map(({ name }) => name);
  return { ...site, reached: () => named(true), missed: () => named(false) };
}

/** An ordinary browser with a profile, which can look up no name and so reaches only these servers. */
async function plainBrowser(args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']) {
  const context = await chromium.launchPersistentContext('', { executablePath: await findBrowser(), args });
  onTestFinished(() => context.close());
  return context.newPage();
}

test('a denied server sees no connection and no packet, by routes that do reach it without the filter', async () => {
  const closedRoutes = { ...UDP_ROUTES, ...SPECULATIVE_ROUTES };
  const denied = await attempt({ ...TCP_ROUTES, ...closedRoutes });
  const mocked = await attempt({ ...TCP_ROUTES, ...closedRoutes });
  const start = await serve({ '/': 'Start' });
  const allowedDomains = [denied.url, mocked.url, start.url];
  const { session, open } = await guarded({ network: { filter: true, allowedDomains } });
  const { pageId } = await open(denied.url);
  // The same again, with every request passing through a mock.
  const withMocks = { pageId: (await open(start.url)).pageId };
  await session.setConditions({ ...withMocks, mocks: [{ url: '**', delayMs: 1 }] });
  await session.navigatePage({ ...withMocks, url: mocked.url });

  // The controls start later, so once all of their routes have arrived, the page above has had its time.
  const unfiltered = await attempt(TCP_ROUTES);
  await (await guarded()).open(unfiltered.url);
  await expect.poll(unfiltered.missed, { timeout: 45_000 }).toEqual([]);
  // A session closes these routes even with the filter off, so their control is an ordinary browser.
  const unguarded = await attempt(closedRoutes);
  await (await plainBrowser()).goto(unguarded.url);
  await expect.poll(unguarded.missed, { timeout: 45_000 }).toEqual([]);

  expect(await session.page(pageId).evaluate('tried')).toBe(denied.missed().length + denied.reached().length);
  expect(await session.page(withMocks.pageId).evaluate('tried')).toBe(denied.missed().length);
  expect([...denied.reached(), ...mocked.reached()]).toEqual([]);
}, 180_000);

test('the browser can look up no name itself, so none leaks through DNS', async () => {
  const site = await serve({ '/': 'hello' });
  const page = await plainBrowser([...PROXY_BROWSER_ARGS]);
  expect((await page.goto(site.url))?.ok()).toBe(true);
  await expect(page.goto(`http://localhost:${site.port}/`)).rejects.toThrow('ERR_NAME_NOT_RESOLVED');
});
