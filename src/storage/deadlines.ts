import { messageOf } from '../common/failure.js';
import { withTimeout } from '../common/waiting.js';
import type { StorageAdapter } from './adapter.js';
import { StorageError } from './errors.js';

const ANSWER_MS = 5_000;

/** Wraps a host's adapter so that every call ends in time, and fails with a {@link StorageError}. */
export function withDeadlines(adapter: StorageAdapter): StorageAdapter {
  let silentUntil = 0;

  async function ask<T>(method: string, call: (isLate: () => boolean) => Promise<T>): Promise<T> {
    const silence = (): StorageError =>
      new StorageError(
        `The storage adapter did not answer within ${ANSWER_MS / 1000} s. Check what it is waiting for.`,
      );
    // Asking again at once would only make each caller, close() among them, wait in turn.
    if (performance.now() < silentUntil) throw silence();
    let late = false;
    try {
      const answer = Promise.resolve(call(() => late)).finally(() => {
        silentUntil = 0;
      });
      return await withTimeout(answer, ANSWER_MS, () => {
        late = true;
        silentUntil = performance.now() + ANSWER_MS;
        throw silence();
      });
    } catch (error) {
      if (error instanceof StorageError) throw error;
      throw new StorageError(`The storage adapter's ${method}() failed: ${messageOf(error)}`, { cause: error });
    }
  }

  return {
    folder: adapter.folder,
    get: async (key) => (await ask('get', () => adapter.get(key))) ?? undefined,
    update: (key, change) =>
      ask('update', (isLate) =>
        // An update that was given up on must not land after newer ones.
        adapter.update(key, (current) => (isLate() ? current : change(current ?? undefined))),
      ),
  };
}
