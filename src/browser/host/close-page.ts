import { setTimeout } from 'node:timers/promises';
import type { CDPSession, Page } from 'playwright-core';
import { ignore, within } from '../../common/waiting.js';

const AGAIN_MS = 100;
const MOST_ASKS = 30;

/** Resolves when the page has closed, or the browser has had its time to close it. It never rejects. */
export async function closePage(page: Page): Promise<void> {
  const closed = page.close().catch(ignore);
  await within(closed, AGAIN_MS, ignore);
  // Playwright asks only once, however often it is called.
  if (!page.isClosed()) insist(page).catch(ignore);
  await within(closed, AGAIN_MS * MOST_ASKS, ignore);
}

/** Asks until the target is gone: Chromium accepts, and then forgets, a close that meets a navigation (crbug.com/536385539). */
export async function closeTarget(session: CDPSession, targetId: string): Promise<void> {
  const ask = (): Promise<unknown> => session.send('Target.closeTarget', { targetId }).catch(ignore);
  for (let asks = 0; asks < MOST_ASKS && (await ask()); asks++) await setTimeout(AGAIN_MS, undefined, { ref: false });
}

async function insist(page: Page): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await closeTarget(session, (await session.send('Target.getTargetInfo')).targetInfo.targetId);
}
