import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../common/failure.js';

/** Short of the time after which other writers take this one to be stuck. */
const MAX_WAIT_MS = 2_800;
const MAX_PAUSE_MS = 100;

/** Windows refuses to replace, delete or read a file while a virus scanner, an indexer or a reader has it open. */
export function isHeld(error: unknown): boolean {
  return process.platform === 'win32' && ['EACCES', 'EBUSY', 'EPERM'].includes(errorCode(error) ?? '');
}

/** Repeats a file operation until the other program lets go, which it mostly does within a second. */
export async function retryWhileHeld<T>(operation: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + MAX_WAIT_MS;
  for (let pause = 5; ; pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
    try {
      return await operation();
    } catch (error) {
      if (!isHeld(error) || performance.now() > deadline) throw error;
      await sleep(pause);
    }
  }
}
