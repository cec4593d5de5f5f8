import { aptInstall, canUseApt } from './apt.mjs';
import { fail, runInstalled, say } from './shell.mjs';

export async function ensureBrowser() {
  let found = await lookForBrowser();
  // A browser that was asked for by name is not replaced by another.
  if (!found.path && process.env.TABWARDEN_BROWSER) fail(found.problem);
  if (!found.path) say('No Chrome, Chromium or Edge was found.');
  if (!found.path && canUseApt() && aptInstall(['chromium', 'fonts-liberation'])) found = await lookForBrowser();
  if (!found.path) {
    say("Downloading Playwright's Chromium.");
    runInstalled('playwright-core/cli.js', [
      'install',
      '--no-shell',
      ...(canUseApt() ? ['--with-deps'] : []),
      'chromium',
    ]);
    found = await lookForBrowser();
  }
  if (!found.path) fail(found.problem);
  say(`Browser: ${found.path}`);
}

/** Asks the SDK's own search, so that set-up and the SDK cannot disagree. */
async function lookForBrowser() {
  const { tsImport } = await import('tsx/esm/api');
  const { findBrowser } = await tsImport('../../src/browser/launch/find-browser.ts', import.meta.url);
  try {
    return { path: await findBrowser() };
  } catch (error) {
    return { problem: error.message };
  }
}
