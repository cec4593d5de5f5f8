export type WorkKind = 'timer' | 'request' | 'frame' | 'message' | 'slice' | 'local';

/** Something that the page is waiting for on the action's behalf. */
export interface Work {
  kind: WorkKind;
  /** After this moment it no longer holds the result back. */
  until: number;
  watch: number;
  /** It holds the result back only while the page says that it is busy. */
  isSlow?: boolean;
}

/** Work, or `undefined` for what was going on anyway. */
export type Cause = Work | undefined;

/** How far down a chain of promises a cause is followed. */
const MICROTASKS = 32;
const MAX_WATCH_MS = 60_000;
const MAX_SIGNATURES = 500;
/** Work that keeps coming back is a loop, and is let go once it has come this often over this long. */
const LOOP = { load: { times: 2, ms: 250 }, action: { times: 3, ms: 1200 } };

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
  saysBusy = false;
  readonly #open = new Set<Work>();
  readonly #seen = new Map<string, { first: number; times: number }>();
  readonly #routine = new Set<string>();
  #watch = 0;
  #since = now();
  #running: { cause: Cause } | undefined;

  begin(phase: 'action' | 'rest'): void {
    this.phase = phase;
    this.#watch++;
    this.#since = now();
    this.#open.clear();
    this.#seen.clear();
  }

  /** Whether the code that runs now descends from something other than the action. */
  get inBackground(): boolean {
    return this.#running !== undefined && this.#running.cause?.watch !== this.#watch;
  }

  /** Records new work, which is worth waiting `patienceMs` for. `signature` is the same each time a loop comes round. */
  start(kind: WorkKind, signature: string, patienceMs: number): Cause {
    if (now() - this.#since > MAX_WATCH_MS) this.phase = 'rest';
    const event = currentEvent?.();
    const fromInput = event instanceof UIEvent && event.isTrusted;
    const traced = fromInput || this.#running !== undefined || this.#endsOwnAnimation(event);
    if (this.phase === 'rest' || (!fromInput && this.inBackground) || (!traced && this.#routine.has(signature))) {
      if (this.#routine.size >= MAX_SIGNATURES) this.#routine.clear();
      if (kind !== 'message' && kind !== 'slice') this.#routine.add(signature);
      return undefined;
    }
    const seen = (!fromInput && this.#seen.get(signature)) || { first: now(), times: 0 };
    this.#seen.set(signature, seen);
    const loop = LOOP[this.phase];
    const looping = kind !== 'slice' && ++seen.times >= loop.times && now() - seen.first >= loop.ms;
    const work = { kind, until: looping ? 0 : now() + patienceMs, watch: this.#watch };
    this.#open.add(work);
    return work;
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
    const running = { cause: cause && cause.until > 0 ? cause : undefined };
    this.#running = running;
    let left = MICROTASKS;
    const countDown = (): void => {
      if (this.#running !== running) return;
      if (left-- > 0) later(countDown);
      else this.#running = undefined;
    };
    later(countDown);
  }

  /** `awaited timers requests`: how much work holds the result back, and how much of each kind is open at all. */
  status(): string {
    let awaited = 0;
    let timers = 0;
    let requests = 0;
    for (const work of this.#open) {
      if (work.until > now() && (this.saysBusy || !work.isSlow)) awaited++;
      if (work.kind === 'timer') timers++;
      if (work.kind === 'request') requests++;
    }
    return `${awaited} ${timers} ${requests}`;
  }

  /** An animation that is younger than the watch is taken to be the action's. */
  #endsOwnAnimation(event: unknown): boolean {
    if (!(event instanceof TransitionEvent || event instanceof AnimationEvent)) return false;
    return event.type.endsWith('end') && event.elapsedTime * 1000 <= now() - this.#since;
  }
}
