import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { BrowserSession, fileStorage } from 'tabwarden';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { folder } from '../support/folder.js';
import { as, loginSite } from './site.js';
import { contentsOf, isRunning, launch, type Options } from './support.js';

afterEach(() => vi.unstubAllEnvs());

async function processOf(page: Page) {
  const cdp = await page.context().browser()?.newBrowserCDPSession();
  const processes = (await cdp?.send('SystemInfo.getProcessInfo'))?.processInfo;
  const pid = processes?.find(({ type }) => type === 'browser')?.id;
  if (!cdp || !pid) throw new Error('The page has no browser.');
  return { pid, commandLine: (await cdp.send('SystemInfo.getInfo')).commandLine };
}

async function failureOf(browser: Options['browser']) {
  const { session } = await launch({ browser });
  return session.call('open_browser_page', { url: (await loginSite()).url });
}

describe('starting', () => {
  test('a missing browser fails on first need, with the command that installs one', async () => {
    vi.stubEnv('TABWARDEN_BROWSER', join(await folder(), 'chrome'));
    expect(await failureOf({})).toMatchObject({
      code: 'browser_not_found',
      text: expect.stringMatching(/TABWARDEN_BROWSER is .*npx playwright-core@[\d.]+ install chromium/),
    });
  });

  test('a browser on PATH is found, and its complaint is passed on', async () => {
    const dir = await folder({ msedge: '#!/bin/sh\necho "libnss3.so is missing" >&2\nexit 127' });
    await chmod(join(dir, 'msedge'), 0o755);
    vi.stubEnv('TABWARDEN_BROWSER', '').stubEnv('PATH', dir);
    expect((await failureOf({})).text).toMatch(/msedge did not start: libnss3.so is missing/);
  });

  test.runIf(process.platform === 'linux')('a visible window with no display says so', async () => {
    vi.stubEnv('DISPLAY', undefined).stubEnv('WAYLAND_DISPLAY', undefined);
    expect((await failureOf({ headless: false })).text).toContain('needs a display');
  });

  test.each([
    [{ cdpEndpoint: 'localhost:9222' }, /cdpEndpoint/],
    [{ cdpEndpoint: 'http://127.0.0.1:1', wsEndpoint: 'ws://127.0.0.1:1' }, /only one of/],
    [{ instance: {} }, /Playwright Browser/],
    [{ headles: false }, /headles/],
  ])('%j is refused', async (browser, message) => {
    await expect(BrowserSession.launch({ browser } as Options)).rejects.toThrow(message);
  });
});

test("it takes the options, keeps Playwright's disabled features, and gives way to another if it freezes", async () => {
  const browser = { viewport: { width: 500, height: 400 }, deviceScaleFactor: 2, args: ['--disable-features=Mine'] };
  const { session, open } = await launch({ browser, dataStorage: 'ephemeral' });
  const { url } = await loginSite();
  const page = await open(url);
  const { pid, commandLine } = await processOf(page);
  const lists = [...commandLine.matchAll(/--disable-features=(\S+)/g)].map((match) => match[1]?.split(',') ?? []);

  expect(await page.evaluate('[innerWidth, innerHeight, devicePixelRatio]')).toEqual([500, 400, 2]);
  expect(lists.length).toBeGreaterThan(1);
  expect(lists.flat().filter((name) => !lists.at(-1)?.includes(name))).toEqual(['ThirdPartyStoragePartitioning']);
  expect(lists.at(-1)).toContain('Mine');
  process.kill(pid, 'SIGSTOP');
  expect((await session.openBrowserPage({ url, forceNew: true })).text).toContain('relaunched');
  expect(isRunning(pid)).toBe(false);
});

test('after the browser dies, the next page starts another, with the logins, and says so once', async () => {
  const [dir, { url }] = [await folder(), await loginSite()];
  const { session, open, errors } = await launch({ storage: fileStorage(dir), browser: {} });
  const page = await open(url);
  await page.evaluate(`found.then(() => logIn('ann'))`);
  await expect.poll(async () => (await contentsOf(dir)).match(/"(ann|YW5u)\\"/g)?.length).toBe(4);
  process.kill((await processOf(page)).pid, 'SIGKILL');
  await expect.poll(() => page.isClosed()).toBe(true);

  const again = await session.openBrowserPage({ url });
  expect(again.text).toMatch(/restart|relaunch|started again/i);
  expect(await session.page(again.pageId).evaluate('found')).toEqual(as('ann'));
  expect((await session.openBrowserPage({ url, forceNew: true })).text).not.toMatch(/restart|relaunch|started again/i);
  expect(errors).toEqual([]);
});
