import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Page } from 'playwright-core';
import { denial } from '../../common/failure.js';
import { MAX_TIMER_MS } from '../../common/waiting.js';
import type { Call } from './call.js';

const MAX_VIEWPORT_SIDE = 8000;

/** Unlike Playwright's, this timer stops with the run. */
export function waitForTimeout({ scope, args: [ms] }: Call): Promise<void> {
  if (typeof ms !== 'number') throw new TypeError('waitForTimeout takes a number of milliseconds.');
  return sleep(Math.min(Math.max(ms || 0, 0), MAX_TIMER_MS), undefined, { signal: scope.signal });
}

/** Lasts for this run, and leaves the page's own default to the other tools. */
export function setDefaultTimeout({ scope, member, args: [ms] }: Call<Page>): void {
  scope.timeouts[member === 'setDefaultTimeout' ? 'action' : 'navigation'] = Number(ms);
}

/** The `ai` mode reads through every frame, and gives refs that are not the snapshot's. */
export function plainAriaSnapshot({ options, proceed }: Call<Page | Frame>): unknown {
  if (options.mode !== 'ai') return proceed();
  throw denial('not_permitted', "ariaSnapshot with mode 'ai' is not available. Use the read_page tool.");
}

/** A huge viewport takes its memory from the browser that all tabs share. */
export function setViewportSize({ args: [size], proceed }: Call<Page>): unknown {
  const { width, height } = Object(size);
  if (width > MAX_VIEWPORT_SIDE || height > MAX_VIEWPORT_SIDE) {
    throw new RangeError(`A viewport can be at most ${MAX_VIEWPORT_SIDE} pixels a side.`);
  }
  return proceed([{ width, height }]);
}
