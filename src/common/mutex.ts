import { ignore } from './waiting.js';

/** Runs work one piece at a time, in order. A piece that fails does not stop those after it. */
export class Mutex {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(work: () => Promise<T>): Promise<T> {
    const outcome = this.#last.then(work);
    this.#last = outcome.catch(ignore);
    return outcome;
  }
}

/** A mutex for each key, kept only while it is in use. */
export class KeyedMutex {
  readonly #last = new Map<string, Promise<unknown>>();

  run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const outcome = (this.#last.get(key) ?? Promise.resolve()).then(work);
    const last: Promise<unknown> = outcome
      .catch(ignore)
      .then(() => this.#last.get(key) === last && this.#last.delete(key));
    this.#last.set(key, last);
    return outcome;
  }
}
