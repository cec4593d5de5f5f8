import type { Browser } from 'playwright-core';
import { ToolFailure } from '../../common/failure.js';

/** The oldest Chromium that is supported. Older ones speak another form of the protocol for partitioned cookies. */
export const MIN_CHROMIUM_VERSION = 128;

/** A browser that gives no version is let through: some services hide theirs. */
export function requireSupportedVersion(browser: Browser): void {
  const version = browser.version();
  if (Number.parseInt(version, 10) < MIN_CHROMIUM_VERSION) {
    throw new ToolFailure(
      'browser_unavailable',
      `The browser is too old: it is Chromium ${version}, and version ${MIN_CHROMIUM_VERSION} or newer is needed. Update it, or use another.`,
    );
  }
}
