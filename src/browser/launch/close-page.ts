import { setTimeout } from 'node:timers/promises';
import type { CDPSession, Page } from 'playwright-core';
import { ignore, withTimeout } from '../../common/waiting.js';

const AGAIN_MS = 100;
const ATTACH_MS = 500;
const CLOSE_MS = 3_000;

/** Resolves when the page has closed, or the browser has had its time to close it. It never rejects. */
export async function closePage(page: Page): Promise<void> {
  // Playwright asks only once, so we need a session, and a page that is already closing may never grant one.
  const attaching = page.context().newCDPSession(page);
  await withTimeout(attaching.catch(ignore), ATTACH_MS, ignore);
  const closed = page.close().catch(ignore);
  attaching.then(closeOwnTarget).catch(ignore);
  await withTimeout(closed, CLOSE_MS, ignore);
}

/** Asks until the target is gone: Chromium accepts, and then forgets, a close that meets a navigation (crbug.com/536385539). */
export async function closeTarget(session: CDPSession, targetId: string): Promise<void> {
  for (let waited = 0; waited < CLOSE_MS; waited += AGAIN_MS) {
    if (!(await session.send('Target.closeTarget', { targetId }).catch(ignore))) return;
    await setTimeout(AGAIN_MS, undefined, { ref: false });
  }
}

async function closeOwnTarget(session: CDPSession): Promise<void> {
  await closeTarget(session, (await session.send('Target.getTargetInfo')).targetInfo.targetId);
}
