import { LoopDetector, type Signature } from './loops.js';

/** A `slice` is a task that a scheduler such as React's has posted to itself. */
export type WorkKind = 'timer' | 'request' | 'body' | 'stream' | 'frame' | 'message' | 'slice' | 'local';

/** For how many milliseconds a piece of work is worth waiting for. */
export interface Patience {
  usual: number;
  /** While the page says that it is busy. The same as `usual` by default. */
  busy?: number;
  /** Whether an app that shows only its splash screen may be waiting for it, however long it takes. */
  splash?: boolean;
}

/** Something that the page is waiting for on the action's behalf. */
export interface Work {
  signature: Signature;
  watch: number;
  startedAt: number;
  /** After these moments it no longer holds the result back. Zero for work that never does. */
  until: number;
  busyUntil: number;
  holdsSplash: boolean;
  /** The method and URL of the request that it is, or whose answer it reads. */
  request?: string;
}

/** Work, or `undefined` for what was going on anyway. */
export type Cause = Work | undefined;

/** How far down a chain of promises a cause is followed. */
const MICROTASKS = 32;
const MAX_WATCH_MS = 60_000;
const MAX_SIGNATURES = 500;
const MAX_NAMED = 20;

const now = performance.now.bind(performance);
const later = queueMicrotask.bind(window);
const then = Function.prototype.call.bind(Promise.prototype.then);
const currentEvent = Reflect.getOwnPropertyDescriptor(window, 'event')?.get?.bind(window);

/**
 * Decides which timers and requests descend from the action. Work belongs to it unless something that was already
 * running started it, so a cause that cannot be traced costs time and never a wrong result.
 */
export class PendingWork {
  phase: 'load' | 'action' | 'rest' = 'load';
  readonly #open = new Set<Work>();
  /** The families of work that the page starts by itself. */
  readonly #routine = new Set<string>();
  #loops = new LoopDetector('load');
  #watch = 0;
  #since = now();
  #running: { cause: Cause } | undefined;

  begin(phase: 'action' | 'rest'): void {
    this.phase = phase;
    this.#watch++;
    this.#since = now();
    this.#open.clear();
    this.#loops = new LoopDetector('action');
  }

  /** Whether the code that runs now descends from something other than the action. */
  get inBackground(): boolean {
    return this.#running !== undefined && this.#running.cause?.watch !== this.#watch;
  }

  /** The request whose answer the code that runs now is handling. */
  get currentRequest(): string | undefined {
    return this.#running?.cause?.request;
  }

  /** Records new work, unless it was going on anyway. */
  start(kind: WorkKind, given: Signature | string, patience: Patience, request?: string): Cause {
    if (now() - this.#since > MAX_WATCH_MS) this.phase = 'rest';
    const signature = typeof given === 'string' ? { exact: given, family: given } : given;
    const event = currentEvent?.();
    const fromInput = event instanceof UIEvent && event.isTrusted;
    // Only requests are told apart by their numbers: a timer's number is its delay.
    const routine = kind === 'request' ? signature.family : signature.exact;
    if (this.phase === 'rest' || (!fromInput && this.#isBackground(signature, routine, event))) {
      if (this.#routine.size >= MAX_SIGNATURES) this.#routine.clear();
      if (this.phase !== 'load' && kind !== 'message' && kind !== 'slice') this.#routine.add(routine);
      // An app may poll behind its splash screen until its server is ready.
      if (this.phase !== 'load' || !patience.splash) return undefined;
      return this.#add(signature, { usual: 0, splash: true }, request);
    }
    if (fromInput) this.#loops.forget(signature);
    const repeats = this.#repeats(kind, signature);
    return this.#add(signature, repeats ? { usual: 0, splash: patience.splash } : patience, request);
  }

  finish(cause: Cause): void {
    if (cause) this.#open.delete(cause);
  }

  /** The work is done, and what runs next descends from it. */
  arrive(cause: Cause): void {
    this.finish(cause);
    this.enter(cause);
  }

  /** The page gets a derived promise, so that a rejection it ignores is still reported as unhandled. */
  follow(promise: unknown, cause: Cause): unknown {
    const fulfil = (value: unknown): unknown => {
      this.arrive(cause);
      return value;
    };
    const reject = (error: unknown): never => {
      this.arrive(cause);
      throw error;
    };
    return then(promise, fulfil, reject);
  }

  /** What runs from here to the end of this task's promise callbacks descends from `cause`. */
  enter(cause: Cause): void {
    if (this.phase === 'rest') return;
    // What the result no longer waits for cannot bring new work into the wait.
    const running = { cause: cause && cause.busyUntil > 0 ? cause : undefined };
    this.#running = running;
    let left = MICROTASKS;
    const countDown = (): void => {
      if (this.#running !== running) return;
      if (left-- > 0) later(countDown);
      else this.#running = undefined;
    };
    later(countDown);
  }

  /**
   * A line of four numbers, then a line for each open request. They are how much work holds the result back as usual,
   * on a busy page and behind a splash screen, and how many milliseconds ago the page last made progress.
   */
  status(): string {
    const time = now();
    let usual = 0;
    let busy = 0;
    let splash = 0;
    let requests = '';
    let named = 0;
    for (const work of this.#open) {
      if (work.until > time) usual++;
      if (work.busyUntil > time) busy++;
      if (work.busyUntil > time || work.holdsSplash) splash++;
      if (work.request && named++ < MAX_NAMED) requests += `\n${work.request}`;
    }
    return `${usual} ${busy} ${splash} ${time - this.#loops.progressAt}${requests}`;
  }

  #isBackground(signature: Signature, routine: string, event: unknown): boolean {
    // Nothing ran before a load, so what its loops start is part of it too, the first time.
    if (this.inBackground) return this.phase !== 'load' || this.#loops.hasSeen(signature);
    return this.#running === undefined && !this.#endsOwnAnimation(event) && this.#routine.has(routine);
  }

  #repeats(kind: WorkKind, signature: Signature): boolean {
    if (kind === 'request') return this.#loops.repeatsRequest(signature, this.#isOpen(signature.family));
    const repeats = this.#loops.repeats(signature, this.#running?.cause);
    // A body goes with its request, which has been judged already.
    return repeats && kind !== 'slice' && !(kind === 'body' && this.currentRequest);
  }

  #add(signature: Signature, { usual, busy = usual, splash }: Patience, request?: string): Work {
    const startedAt = now();
    const until = usual && startedAt + usual;
    const busyUntil = busy && startedAt + busy;
    const work = { signature, watch: this.#watch, startedAt, until, busyUntil, holdsSplash: splash ?? false, request };
    this.#open.add(work);
    return work;
  }

  #isOpen(family: string): boolean {
    for (const work of this.#open) if (work.signature.family === family) return true;
    return false;
  }

  /** An animation that is younger than the watch is taken to be the action's. */
  #endsOwnAnimation(event: unknown): boolean {
    if (!(event instanceof TransitionEvent || event instanceof AnimationEvent)) return false;
    return event.type.endsWith('end') && event.elapsedTime * 1000 <= now() - this.#since;
  }
}
