import { randomBytes } from 'node:crypto';
import type { Stats } from 'node:fs';
import { access, constants, mkdir, open, rename, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ignore } from '../common/waiting.js';
import { retryWhileHeld } from './held-files.js';

/**
 * Writes `file` in one step, keeping its owner and permissions. A failure leaves all as it was.
 * write-file-atomic would not do: on a full disk it takes a short write for a whole one.
 */
export async function replaceFile(file: string, bytes: Buffer): Promise<void> {
  const folder = dirname(file);
  const firstNewFolder = await mkdir(folder, { recursive: true });
  const draft = join(folder, `.tabwarden-${randomBytes(6).toString('hex')}.tmp`);
  try {
    const old = await stat(file).catch(ignore);
    // A rename would replace even a read-only file.
    if (old) await access(file, constants.W_OK);
    await writeDraft(draft, bytes, old);
    // A rename would break the file's hard links. The draft has shown that there is room for the bytes.
    if (old && old.nlink > 1) await rm(draft).then(() => writeFile(file, bytes, { flush: true }));
    else await retryWhileHeld(() => rename(draft, file));
  } catch (error) {
    await rm(draft, { force: true }).catch(ignore);
    if (firstNewFolder) await removeEmptyFolders(folder, firstNewFolder).catch(ignore);
    throw error;
  }
}

async function writeDraft(draft: string, bytes: Buffer, like: Stats | undefined): Promise<void> {
  const handle = await open(draft, 'wx', like?.mode);
  try {
    await handle.writeFile(bytes);
    // Only root can give a file away, and some file systems have neither owners nor permissions.
    if (like) await handle.chown(like.uid, like.gid).catch(ignore);
    if (like) await handle.chmod(like.mode).catch(ignore);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

async function removeEmptyFolders(deepest: string, highest: string): Promise<void> {
  for (let folder = deepest; folder.length >= highest.length; folder = dirname(folder)) await rmdir(folder);
}
