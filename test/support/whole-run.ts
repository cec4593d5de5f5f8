import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A worker is ended before its browser can tidy up, so the run has a temporary folder of its own. */
export async function setup() {
  // The name is short, because Chromium's socket lies below it and a socket's path is limited.
  const root = await mkdtemp(join(tmpdir(), 'tw'));
  // Some tests work in it as another user.
  await chmod(root, 0o1777);
  process.env.TMPDIR = root;
  return () => rm(root, { recursive: true, force: true, maxRetries: 10 });
}
