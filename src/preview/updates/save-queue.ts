import { setTimeout as pause } from 'node:timers/promises';
import { deferred, ignore, untilAborted } from '../../common/waiting.js';
import { DELAYS, type Delay } from './server-readiness.js';

/** One attempt to show some saves. */
export interface Round<Item> {
  items: Item[];
  /** Aborts when the saves no longer concern the tab. */
  cancelled: AbortSignal;
  /** Aborts also when a later save comes. */
  superseded: AbortSignal;
  /** Says what the round now waits for. */
  onDelay(delay: Delay | undefined): void;
  /** Call it once the page has the saves, though it may still be at work. */
  markShown(): void;
}

/** Why a round left its saves unshown. */
export class NotShown extends Error {
  /** False where trying again would only ask the same question again. */
  readonly mayRetry: boolean;

  constructor(reason: string, mayRetry = true) {
    super(reason);
    this.mayRetry = mayRetry;
  }
}

/** Each call gives a server that was already late this long to have recovered. */
const LEAST_WAIT_MS = 1_500;
/** A file may be saved without end, so a call waits only this long for the saves that came after it. */
const LATER_SAVES_MS = 1_000;
const TICK_MS = 50;

/**
 * The saves that one tab does not show yet. A save leaves it only when a round has shown it, so whatever goes wrong,
 * a call can say what is missing.
 */
export class SaveQueue<Item> {
  readonly #show: (round: Round<Item>) => Promise<void>;
  #items: Item[] = [];
  #running: { items: Item[]; superseded: AbortController; ended: Promise<void> } | undefined;
  #cancel = new AbortController();
  #delay: (Delay & { since: number }) | undefined;
  #failure: NotShown | undefined;

  constructor(show: (round: Round<Item>) => Promise<void>) {
    this.#show = show;
  }

  get items(): readonly Item[] {
    return this.#items;
  }

  get failure(): NotShown | undefined {
    return this.#failure;
  }

  add(items: Item[]): void {
    if (items.length === 0) return;
    this.#items = [...this.#items, ...items];
    this.#running?.superseded.abort();
    // This save may fix what kept the server down, so the server's time limit starts again.
    if (this.#delay) this.#delay.since = Date.now();
    this.#start();
  }

  /** Forgets them all, for a tab that is about to load afresh or has left. */
  clear(): void {
    this.#cancel.abort();
    this.#cancel = new AbortController();
    this.#items = [];
    this.#failure = undefined;
  }

  /** Waits until the saves so far are shown. If they are not in time, it gives the reason. */
  async catchUp(signal: AbortSignal): Promise<string | undefined> {
    if (this.#failure?.mayRetry) this.#start();
    const due = new Set([...this.#items, ...(this.#running?.items ?? [])]);
    const calledAt = Date.now();
    let shownAt: number | undefined;
    while (this.#running) {
      const now = Date.now();
      const isDue = [...this.#items, ...this.#running.items].some((item) => due.has(item));
      if (!isDue) shownAt ??= now;
      if (shownAt !== undefined && now - shownAt > LATER_SAVES_MS) return undefined;
      const delay = this.#delay;
      if (isDue && delay && now > Math.max(delay.since + delay.ms, calledAt + LEAST_WAIT_MS)) return delay.reason;
      if (isDue && now - calledAt > DELAYS.building.ms * 2) return delay?.reason ?? 'the page is still loading';
      const tick = new AbortController();
      const woken = Promise.race([this.#running.ended, pause(TICK_MS, undefined, tick).catch(ignore)]);
      await untilAborted(woken, signal).finally(() => tick.abort());
    }
    return this.#failure?.message;
  }

  #start(): void {
    if (this.#running || this.#items.length === 0) return;
    const [items, cancelled, superseded, ended] = [this.#items, this.#cancel.signal, new AbortController(), deferred()];
    this.#running = { items, superseded, ended: ended.promise };
    this.#failure = undefined;
    const markShown = (): void => {
      const shown = new Set(items);
      this.#items = this.#items.filter((item) => !shown.has(item));
    };
    const onDelay = (delay: Delay | undefined): void => {
      if (delay?.reason !== this.#delay?.reason) this.#delay = delay && { ...delay, since: Date.now() };
    };
    const round = { items, cancelled, superseded: AbortSignal.any([cancelled, superseded.signal]), onDelay, markShown };
    void this.#show(round)
      .catch((error: unknown) => {
        if (round.superseded.aborted || !items.some((item) => this.#items.includes(item))) return;
        this.#failure = error instanceof NotShown ? error : new NotShown('the page could not be loaded again');
      })
      .finally(() => {
        this.#running = this.#delay = undefined;
        if (!this.#failure) this.#start();
        ended.resolve();
      });
  }
}
