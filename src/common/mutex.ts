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
