import type { CDPSession, Page } from 'playwright-core';
import { ignore, withTimeout } from '../../common/waiting.js';
import { closeTarget } from '../../site-data/close-target.js';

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

async function closeOwnTarget(session: CDPSession): Promise<void> {
  await closeTarget(session, (await session.send('Target.getTargetInfo')).targetInfo.targetId);
}
