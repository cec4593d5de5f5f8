import { stripVTControlCharacters } from 'node:util';
import type { Page } from 'playwright-core';
import { ToolFailure } from '../common/failure.js';
import type { Guards } from './guards.js';

const SHORTEST_WAIT_MS = 10;
const MAX_WAIT_MS = 60_000;
/** The last line of a call log whose action has not begun. */
const STILL_WAITING = /- (waiting for (?!scheduled|navigation|")|waiting \d+ms|element is not |retrying ).*\s*$/;

/**
 * Times Playwright's calls, whose own timeouts are turned off. Ours pause while a dialog or the person holds the page
 * up, and let a call be withdrawn.
 */
export class Deadlines {
  readonly #actions = new Set<AbortController>();
  #pauses = 0;
  #pausedSince = 0;
  #pausedMs = 0;

  constructor(
    private readonly ended: AbortSignal,
    private readonly guards: Guards,
  ) {}

  /** Returns a function that stops watching. */
  watch(page: Page): () => void {
    page.on('dialog', this.#pause).on('dialogclosed', this.#resume);
    return () => page.off('dialog', this.#pause).off('dialogclosed', this.#resume);
  }

  agentsTurn(): Promise<void> {
    this.#pause();
    return this.guards.agentsTurn().finally(this.#resume);
  }

  withdrawActions(): void {
    for (const action of this.#actions) action.abort('withdrawn');
  }

  /** Runs `work` with a signal that aborts after `ms` (never, for 0), or when the run ends. */
  async run(ms: number, isAction: boolean, work: (signal: AbortSignal) => unknown): Promise<unknown> {
    this.ended.throwIfAborted();
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const cancelTimer = ms > 0 ? this.#after(ms, abort) : undefined;
    this.ended.addEventListener('abort', abort);
    if (isAction) this.#actions.add(stop);
    let log: string;
    try {
      return await work(stop.signal);
    } catch (error) {
      if (!stop.signal.aborted || !(error instanceof Error) || error.name !== 'AbortError') throw error;
      log = callLog(error);
    } finally {
      cancelTimer?.();
      this.ended.removeEventListener('abort', abort);
      this.#actions.delete(stop);
    }
    if (stop.signal.reason !== 'withdrawn') {
      throw Object.assign(new Error(`call.wait: Timeout ${ms}ms exceeded.${log}`), { name: 'TimeoutError' });
    }
    if (!STILL_WAITING.test(log)) {
      throw new ToolFailure(
        'taken_over',
        'The user took over the browser during this action, so it may be partly done.',
      );
    }
    await this.agentsTurn();
    return this.run(ms, isAction, work);
  }

  #after(ms: number, expire: () => void): () => void {
    const deadline = this.#now() + ms;
    let timer: NodeJS.Timeout | undefined;
    const check = (): void => {
      const left = deadline - this.#now();
      if (left <= 0) expire();
      else timer = setTimeout(check, Math.min(Math.max(left, SHORTEST_WAIT_MS), MAX_WAIT_MS));
    };
    check();
    return () => clearTimeout(timer);
  }

  /** A clock that stands still during a pause. */
  #now(): number {
    return (this.#pauses > 0 ? this.#pausedSince : performance.now()) - this.#pausedMs;
  }

  readonly #pause = (): void => {
    if (this.#pauses++ === 0) this.#pausedSince = performance.now();
  };

  readonly #resume = (): void => {
    if (this.#pauses > 0 && --this.#pauses === 0) this.#pausedMs += performance.now() - this.#pausedSince;
  };
}

/** What Playwright was doing when the call was aborted. */
function callLog({ message }: Error): string {
  const log = /\nCall log:.*/s.exec(stripVTControlCharacters(message))?.[0] ?? '';
  return log.replace(/\n.*operation was aborted.*/, '');
}
