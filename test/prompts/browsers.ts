import type { SessionOptions } from 'tabwarden';
import { afterAll, beforeAll, describe } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find-browser.js';
import { switchesWith } from '../../src/browser/launch/switches.js';

/**
 * Runs a suite in the shared browser and, if that is a headless shell, in the whole one too.
 * A shell has no PDF viewer and no dialogs of its own, so the two take different paths.
 */
export function inEachBrowser(suite: (options: SessionOptions) => void) {
  describe('in the shared browser', () => suite({}));
  describe.runIf(process.env.TESTS_SHARED_BROWSER)('in the whole browser', () => {
    const options: SessionOptions = {};
    beforeAll(async () => {
      const { chromium } = await import('playwright-core');
      const executablePath = await findBrowser(undefined);
      options.browser = { instance: await chromium.launch({ executablePath, args: switchesWith() }) };
    });
    afterAll(() => options.browser?.instance?.close());
    suite(options);
  });
}
