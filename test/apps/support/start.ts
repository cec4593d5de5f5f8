import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BrowserSession, memoryStorage } from 'tabwarden';
import { sharedBrowser } from '../../support/browser.js';
import { type App, SESSION_OPTIONS, startApp } from './app.js';
import { Driver } from './driver.js';

/** Transcripts and figures of the last run. */
export const RESULTS = process.env.TABWARDEN_APPS_RESULTS ?? join(import.meta.dirname, '../results');

export function saveResult(path: string, text: string) {
  mkdirSync(dirname(join(RESULTS, path)), { recursive: true });
  writeFileSync(join(RESULTS, path), text);
}

/** Starts an app and a session that is signed in to it. The app's folder is the workspace, for uploads and downloads. */
export async function startSignedIn(app: App) {
  const running = await startApp(app);
  const session = await BrowserSession.launch({
    ...SESSION_OPTIONS,
    storage: memoryStorage(),
    workspace: { root: running.folder },
    browser: { instance: await sharedBrowser() },
    // The app and the browser share the machine. The settle limit stays at its default, because it is measured.
    limits: { actionTimeoutMs: 20_000, resultChars: Number.POSITIVE_INFINITY },
  });
  const newTab = () => new Driver(session, running.url);
  const stop = () => session.close().finally(running.stop);
  try {
    const page = newTab();
    await app.signIn?.(page);
    if (page.pageId) await page.call('close_page');
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: running.url, backend: running.backend, session, newTab, stop };
}

export type SignedIn = Awaited<ReturnType<typeof startSignedIn>>;
