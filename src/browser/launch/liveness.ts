import type { Browser } from 'playwright-core';
import { ToolFailure } from '../../common/failure.js';
import { ignore, withTimeout } from '../../common/waiting.js';

const USUAL_MS = 2_000;
const ANSWER_MS = 10_000;
const MAX_MS = 45_000;

/** The browser itself, not one of its pages, has stopped answering. */
export class BrowserFrozen extends ToolFailure {
  constructor() {
    super('browser_unavailable', 'The browser does not answer. Try again, and if this goes on, tell the user.');
  }
}

/** Waits for work in the browser, which Playwright would do for ever. A slow browser gets longer than a silent one. */
export async function whileAnswering<T>(browser: Browser, work: Promise<T>): Promise<T> {
  const giveUp = (): never => {
    throw new BrowserFrozen();
  };
  const ended = Promise.allSettled([work]);
  if (!(await withTimeout(ended, USUAL_MS, ignore))) {
    const answer = browser.newBrowserCDPSession().then((session) => session.detach());
    await withTimeout(Promise.race([ended, answer.catch(ignore)]), ANSWER_MS, giveUp);
  }
  return withTimeout(work, MAX_MS, giveUp);
}
