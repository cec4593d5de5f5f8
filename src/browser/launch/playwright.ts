import { createRequire } from 'node:module';
import type { BrowserType } from 'playwright-core';

/** Loads Playwright, which is the largest part of a cold start, so only once a browser is wanted. */
export async function loadChromium(): Promise<BrowserType> {
  try {
    // `import` would first scan its whole bundle for the names of exports, and take two thirds longer.
    // It is awaited because webpack turns this call into an `import` when it writes an ES module.
    const playwright: typeof import('playwright-core') = await createRequire(import.meta.url)('playwright-core');
    return playwright.chromium;
  } catch {
    // A host's bundler sees only this form, and may have left no `import.meta.url`.
    return (await import('playwright-core')).chromium;
  }
}

/** A command of our own version of Playwright. Another would download to a folder where ours does not look. */
export function playwrightCommand(args: string): string {
  try {
    const { version } = createRequire(import.meta.url)('playwright-core/package.json') as { version: string };
    return `npx playwright-core@${version} ${args}`;
  } catch {
    // In a host's bundle. `npx` then takes the copy that the host has installed.
    return `npx playwright-core ${args}`;
  }
}
