import { createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { addDataFolder, defaultDataDir } from '../common/data-folders.js';
import { errorCode, messageOf } from '../common/failure.js';
import { Mutex } from '../common/mutex.js';
import type { StorageAdapter } from './adapter.js';
import { updateFile } from './draft.js';
import { damaged, parseVersioned, StorageError } from './errors.js';
import { isHeld, retryWhileHeld } from './held-files.js';

const VERSION = 1;

const FULL = 'the disk is full. Free some space';
const FORBIDDEN = 'permission was denied. Make the folder readable and writable, or give fileStorage another';
const HELD =
  'another program, such as a virus scanner, holds a file, or permission was denied. Exclude the folder from scans, or give fileStorage another';
const NOT_A_FOLDER = 'its path leads through a file. Give fileStorage a folder';
const EXPLANATIONS: Record<string, string> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EROFS: 'the file system is read-only. Give fileStorage a writable folder',
  EACCES: FORBIDDEN,
  EPERM: FORBIDDEN,
  ENOTDIR: NOT_A_FOLDER,
  EEXIST: NOT_A_FOLDER,
};

/**
 * A store of one file per key, readable by its owner alone, in the user's data folder unless `dir` is given.
 * Any number of processes can share it, and a process killed while it writes leaves the old value.
 *
 * A key's file is `<start of the key>-<hash>.json`, and holds `{ "version": 1, "value": "<text>" }`, with `null` for a
 * deleted value. The folder has mode 0700, and its files 0600.
 */
export function fileStorage(dir: string = defaultDataDir()): StorageAdapter {
  if (typeof dir !== 'string' || dir === '') throw new TypeError('fileStorage takes the path of a folder.');
  const root = resolve(dir);
  addDataFolder(root);
  const mutex = new Mutex();

  async function explained<T>(verb: string, work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      const reason = isHeld(error) ? HELD : (EXPLANATIONS[errorCode(error) ?? ''] ?? messageOf(error));
      throw new StorageError(`Cannot ${verb} the store in ${root}: ${reason}.`, { cause: error });
    }
  }

  async function write(key: string, change: Parameters<StorageAdapter['update']>[1]): Promise<void> {
    const path = join(root, fileName(key));
    await mkdir(root, { recursive: true, mode: 0o700 });
    await updateFile(path, async () => {
      const current = await read(path);
      const next = change(current);
      // A deletion is written too: only a rename is safe against a writer whose lock was broken.
      return next === current ? undefined : `${JSON.stringify({ version: VERSION, value: next ?? null })}\n`;
    });
  }

  return {
    folder: root,
    get: (key) => explained('read', read(join(root, fileName(key)))),
    update(key, change): Promise<void> {
      // Updates of one process take turns here, rather than by backing off from each other's drafts.
      return mutex.run(() => explained('write to', write(key, change)));
    },
  };
}

/** Recognisable, and distinct for every key on file systems that ignore case. */
function fileName(key: string): string {
  const hash = createHash('sha256').update(key, 'utf16le').digest('hex').slice(0, 16);
  return `${key.replace(/[^a-zA-Z0-9]+/g, '-').slice(0, 48)}-${hash}.json`;
}

async function read(path: string): Promise<string | undefined> {
  let text: string;
  try {
    text = await retryWhileHeld(() => readFile(path, 'utf8'));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
  const { value } = parseVersioned(text, VERSION, `The stored file ${path}`);
  if (value !== null && typeof value !== 'string') throw damaged(`The stored file ${path}`, 'its value is not text');
  return value ?? undefined;
}
