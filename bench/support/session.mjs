import { BrowserSession, memoryStorage, PolicyEngine } from '../../dist/index.js';
import { executablePath, QUIET_ARGS, VIEWPORT } from './machine.mjs';

/** A session that asks nothing and returns whole pages. It has time to wait for the largest of them to be laid out. */
export function launchSession(options = {}) {
  return BrowserSession.launch({
    policy: new PolicyEngine({ allowEverything: true }),
    storage: memoryStorage(),
    browser: { executablePath, args: QUIET_ARGS, viewport: VIEWPORT },
    limits: { resultChars: Number.POSITIVE_INFINITY, actionTimeoutMs: 120_000 },
    ...options,
  });
}
