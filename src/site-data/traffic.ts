import type { BrowserContext } from 'playwright-core';
import { Emitter } from '../common/emitter.js';
import { getOrInsert } from '../common/get-or-insert.js';

type Traffic = Emitter<
  Record<'request' | 'response', { url: string; type: string }> & {
    /** From now on, a page at this URL may store what a mock or a false clock gave it. */
    falsified: { url: string; waitUntil?(lastSave: Promise<unknown>): void };
  }
>;

const emitters = new WeakMap<BrowserContext, Traffic>();

/** The requests of a context's tabs, which the tabs announce here. Playwright's own events would keep an object for each. */
export function trafficOf(context: BrowserContext): Traffic {
  return getOrInsert(emitters, context, () => new Emitter());
}
