import { setTimeout } from 'node:timers/promises';
import type { CDPSession } from 'playwright-core';
import { ignore } from '../common/waiting.js';

const RETRY_MS = 100;
const MAX_WAIT_MS = 3_000;

/** Asks until the target is gone: Chromium accepts, and then forgets, a close that meets a navigation (crbug.com/536385539). */
export async function closeTarget(session: CDPSession, targetId: string): Promise<void> {
  for (let waited = 0; waited < MAX_WAIT_MS; waited += RETRY_MS) {
    if (!(await session.send('Target.closeTarget', { targetId }).catch(ignore))) return;
    await setTimeout(RETRY_MS, undefined, { ref: false });
  }
}
