import type { Browser } from 'playwright-core';
import { findBrowser } from '../../src/browser/host/find-browser.js';
import { switchesWith } from '../../src/browser/host/switches.js';

/** A spare renderer is started for each context, and a test's context seldom lives to use it. */
const ARGS = ['--site-per-process', '--disable-features=SpareRendererForSitePerProcess'];

let shared: Promise<Browser> | undefined;

/** One Chromium for all the sessions of a test file. Playwright's own switches stop its background requests. */
export function sharedBrowser() {
  shared ??= Promise.all([import('playwright-core'), findBrowser()]).then(([{ chromium }, executablePath]) =>
    chromium.launch({ executablePath, args: switchesWith(ARGS) }),
  );
  return shared;
}

export async function closeSharedBrowser() {
  const closing = shared;
  shared = undefined;
  await (await closing)?.close();
}
