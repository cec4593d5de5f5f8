/** For a rejection that has no one left to hear it. */
export function ignore(): undefined {
  return undefined;
}

/** Settles as `work` does, or rejects with the signal's reason. Abandoned work may fail later without harm. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Node fires a timer with a longer delay at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** A timer that fires this late was held up with the whole process, as when a laptop sleeps. */
const SUSPENDED_MS = 2000;

/**
 * Settles as `work` does, or after `ms` as `late` does: it may return a stand-in or throw. After a suspension the wait
 * starts again, since the work has not had its time.
 */
export async function withTimeout<T, Late>(work: Promise<T>, ms: number, late: () => Late): Promise<T | Late> {
  const delay = Math.min(Math.max(ms, 0), MAX_TIMER_MS);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const expiry = new Promise<void>((resolve) => {
    const start = (): void => {
      const due = performance.now() + delay;
      timer = setTimeout(() => (performance.now() - due > SUSPENDED_MS ? start() : resolve()), delay);
    };
    start();
  });
  try {
    return await Promise.race([work, expiry.then(late)]);
  } finally {
    clearTimeout(timer);
  }
}

export interface Deferred<T> {
  promise: Promise<T>;
  resolve(value: T): void;
  reject(reason: unknown): void;
}

/** `Promise.withResolvers`, which Node 20 lacks. */
export function deferred<T = void>(): Deferred<T> {
  let resolve: Deferred<T>['resolve'] = ignore;
  let reject: Deferred<T>['reject'] = ignore;
  const promise = new Promise<T>((onValue, onError) => {
    resolve = onValue;
    reject = onError;
  });
  return { promise, resolve, reject };
}
