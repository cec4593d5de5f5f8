import type { Browser, BrowserContext } from 'playwright-core';
import { findBrowser } from '../../src/browser/launch/find-browser.js';
import { switchesWith } from '../../src/browser/launch/switches.js';
import { isHiddenPage } from '../../src/site-data/hidden-page.js';

/** A spare renderer is started for each context, and a test's context seldom lives to use it. */
const ARGS = ['--site-per-process', '--disable-features=SpareRendererForSitePerProcess'];

let shared: Promise<Browser> | undefined;

/** One Chromium for all the sessions of a worker, with which it ends. Playwright's own switches stop its background requests. */
export function sharedBrowser() {
  shared ??= Promise.all([import('playwright-core'), findBrowser(process.env.TESTS_SHARED_BROWSER)]).then(
    ([{ chromium }, executablePath]) =>
      chromium.launch({ executablePath, args: switchesWith(ARGS, { executablePath }) }),
  );
  return shared;
}

/** Closes what a file has left open, so that the next one finds the browser as new. */
export async function emptySharedBrowser() {
  const browser = await shared;
  await Promise.all(browser?.contexts().map((context) => context.close()) ?? []);
}

/** Playwright may also list the page through which a closed tab's site data is saved, for as long as that takes. */
export function tabsOf(context: BrowserContext) {
  return context.pages().filter((page) => !isHiddenPage(page.url()));
}
