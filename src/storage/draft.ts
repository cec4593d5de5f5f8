import { randomBytes } from 'node:crypto';
import { type FileHandle, open, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../common/failure.js';
import { isRunning } from '../common/is-running.js';
import { retryWhileHeld } from './held-files.js';

/** How long another writer's draft may stand before that writer is taken to be stuck. */
const STUCK_MS = 3_000;

/**
 * Updates a file's content, atomically among processes. `produce` reads the file and returns its next content, or
 * `undefined` to leave it.
 *
 * A writer's draft is also its lock: it creates the draft, and goes on only if it then sees no other. Breaking a lock
 * means deleting that draft, after which its owner's rename fails and it starts again. So a wrong guess that a writer is
 * dead loses nothing, which is not so with a separate lock file; and no signal handler is needed to clean up.
 */
export async function updateFile(path: string, produce: () => Promise<string | undefined>): Promise<void> {
  const firstSeen = new Map<string, number>();
  for (let attempt = 0; ; attempt++) {
    const draft = `${path}.${process.pid}.${randomBytes(6).toString('hex')}.draft`;
    const handle = await open(draft, 'wx', 0o600);
    try {
      if (await isOnlyDraft(path, draft, firstSeen)) {
        const content = await produce();
        if (content === undefined || (await commit(handle, content, draft, path))) return;
      }
    } finally {
      await handle.close();
      await retryWhileHeld(() => rm(draft, { force: true }));
    }
    await sleep(Math.random() * Math.min(2 ** attempt, 50) + 1);
  }
}

async function isOnlyDraft(path: string, own: string, firstSeen: Map<string, number>): Promise<boolean> {
  const prefix = `${basename(path)}.`;
  let alone = true;
  for (const name of await readdir(dirname(path))) {
    if (!name.startsWith(prefix) || !name.endsWith('.draft') || name === basename(own)) continue;
    const since = firstSeen.get(name) ?? performance.now();
    firstSeen.set(name, since);
    const abandoned = !isRunning(Number.parseInt(name.slice(prefix.length), 10));
    if (!abandoned && performance.now() - since <= STUCK_MS) alone = false;
    else await retryWhileHeld(() => rm(join(dirname(path), name), { force: true }));
  }
  return alone;
}

/** False when another writer took the draft away. */
async function commit(handle: FileHandle, content: string, draft: string, path: string): Promise<boolean> {
  await handle.writeFile(content);
  await handle.datasync();
  await handle.close();
  try {
    await retryWhileHeld(() => rename(draft, path));
    return true;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw error;
  }
}
