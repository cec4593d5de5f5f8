import { setMaxListeners } from 'node:events';
import { Disposables } from '../../common/disposables.js';
import { ToolFailure } from '../../common/failure.js';
import { CallHalted, CallProgress } from '../../common/progress.js';
import { ignore, untilAborted, withTimeout } from '../../common/waiting.js';
import type { Engine } from '../../page/engine.js';
import {
  ContextDestroyed,
  type EngineCall,
  type EngineResult,
  type EngineResults,
  type IsolatedWorld,
} from '../frames/isolated-world.js';
import type { ActionTrace } from './action-trace.js';
import type { CdpLink } from './connection.js';
import type { Limits } from './environment.js';
import type { Tab } from './tab.js';

/** A page that keeps loading other documents is given up on after this many. */
const MAX_DOCUMENTS = 6;
const LATE = Symbol('late');

/** The page has not answered one step in time. */
export class PageUnresponsive extends CallHalted {
  constructor(ms: number) {
    const advice = 'Read the page in a moment, or bring it back with navigate_page type "reload".';
    super('timeout', `The page did not respond within ${Math.round(ms)} ms; a script may be stuck. ${advice}`);
  }
}

/** The server has not yet answered the link or the form that an action's last input set off. */
export class NavigationPending extends CallHalted {
  readonly request: string;

  constructor({ method, url }: { method: string; url: string }) {
    super('timeout', 'The server has not answered yet. Call read_page to wait for it.');
    this.request = `${method} ${url}`;
  }
}

/** Who the work is for. A tool's context has all that is needed. */
export interface OperationOptions {
  signal: AbortSignal;
  /** When the model made the call, by `performance.now()`. */
  calledAt?: number;
  callProgress?: CallProgress;
  /** For work that is not the agent's, such as showing a saved file. */
  despiteTakeover?: boolean;
}

/** One call's work on one tab. Each wait goes through it, so each has a deadline and ends on a dialog, a crash or an abort. */
export class Operation {
  readonly tab: Tab;
  readonly limits: Limits;
  readonly calledAt: number;
  readonly progress: CallProgress;
  readonly trace: ActionTrace = { targets: new Map(), inputs: [] };
  readonly startedAt = performance.now();
  readonly #options: OperationOptions;
  readonly #disposables = new Disposables();
  #signal: AbortSignal;

  constructor(tab: Tab, options: OperationOptions) {
    this.tab = tab;
    this.limits = tab.environment.limits;
    this.calledAt = options.calledAt ?? this.startedAt;
    this.progress = options.callProgress ?? new CallProgress();
    this.#options = options;
    this.#signal = this.#begin();
  }

  /** Aborts when the call does, or when the tab can no longer answer. */
  get signal(): AbortSignal {
    return this.#signal;
  }

  /** Goes on after what halted the operation has been dealt with: a dialog answered, or a crashed page replaced. */
  resume(): void {
    this.end();
    this.#signal = this.#begin();
  }

  readonly end = (): void => this.#disposables.dispose();

  #begin(): AbortSignal {
    const { tab } = this;
    const halt = new AbortController();
    const stop = (reason: ToolFailure): void => {
      if (!this.#options.despiteTakeover || reason.code !== 'taken_over') halt.abort(reason);
    };
    this.#disposables.add(tab.on('halt', stop));
    this.#disposables.add(tab.connection.backgroundRendering.hold());
    if (tab.blocker) stop(tab.blocker);
    const signal = AbortSignal.any([this.#options.signal, halt.signal]);
    // A step in each of a page's frames may wait on it at once.
    setMaxListeners(0, signal);
    return signal;
  }

  /** Starts `work` unless the operation is over, and waits for it. */
  async step<T>(work: () => Promise<T>, ms = this.limits.actionTimeoutMs): Promise<T> {
    this.signal.throwIfAborted();
    const started = untilAborted(work(), this.signal);
    const early = await withTimeout(started, ms, (): typeof LATE => LATE);
    if (early !== LATE) return early;
    // The browser holds a page's messages back while its next document is on the way.
    const { activity } = this.tab.connection;
    const wasNavigating = activity.navigation !== undefined;
    await this.waitForNavigation();
    // A document that this call has loaded has the rest of the navigation's time for its first scripts.
    const loadMs = activity.navigatingSince + this.limits.navigationTimeoutMs - performance.now();
    const moreMs = Math.max(wasNavigating ? ms : 0, activity.navigatingSince >= this.startedAt ? loadMs : 0);
    return withTimeout(started, moreMs, () => Promise.reject(new PageUnresponsive(ms + moreMs)));
  }

  /** A step that sends input, after which the call may have changed something. */
  input<T>(send: () => Promise<T>): Promise<T> {
    return this.prepare(() => this.progress.track(send()));
  }

  /** Input that only gets ready for the action, such as moving the pointer or the focus. */
  prepare<T>(send: () => Promise<T>): Promise<T> {
    return this.step(() => {
      const sent = send();
      this.tab.trackInput(sent);
      return sent;
    });
  }

  call<Method extends keyof Engine>(
    world: IsolatedWorld,
    method: Method,
    ...args: Parameters<Engine[Method]>
  ): Promise<EngineResult<Method>> {
    return this.step(() => world.call(method, ...args));
  }

  callAll<const Calls extends readonly EngineCall[]>(
    world: IsolatedWorld,
    ...calls: Calls
  ): Promise<EngineResults<Calls>> {
    return this.step(() => world.callAll(...calls));
  }

  link(): Promise<CdpLink> {
    return this.step(() => this.tab.connection.link());
  }

  /** Runs `work` on the top document, and again on the next one if the page navigates meanwhile. */
  async inMain<T>(work: (world: IsolatedWorld) => Promise<T>): Promise<T> {
    const { worlds } = await this.link();
    for (let attempt = 1; ; attempt++) {
      let world: IsolatedWorld | undefined;
      try {
        await this.waitForNavigation();
        world = await this.step(() => worlds.main());
        return await work(world);
      } catch (error) {
        if (!(error instanceof ContextDestroyed) || world?.isLost === false) throw error;
        if (attempt < MAX_DOCUMENTS) continue;
        throw new CallHalted('timeout', 'The page keeps reloading or redirecting. Go to another URL.');
      }
    }
  }

  /**
   * Waits for a navigation under way to bring its document, and stops one that takes too long. One that this call's
   * input began is left for the next call to wait for, since a server may take long to prepare a download.
   */
  async waitForNavigation(): Promise<void> {
    const { activity } = this.tab.connection;
    const { navigationTimeoutMs } = this.limits;
    const { navigatingSince } = activity;
    while (activity.navigation) {
      const end = Math.max(navigatingSince, this.startedAt, this.tab.environment.lastHeldAt()) + navigationTimeoutMs;
      if (performance.now() >= end) {
        if (this.progress.isComplete && this.trace.inputs.length > 0) throw new NavigationPending(activity.navigation);
        const content = activity.navigation.url;
        const { session } = await this.link();
        await withTimeout(session.send('Page.stopLoading').catch(ignore), 1000, ignore);
        activity.navigation = undefined;
        const message = `The server did not answer within ${navigationTimeoutMs} ms, so loading was stopped.`;
        const advice = 'It may still have received the request. Check that it is running.';
        throw new ToolFailure('timeout', `${message} ${advice}`, { content });
      }
      await untilAborted(activity.changed(end - performance.now()), this.signal);
    }
  }
}
