import { constants, copyFile, lstat, mkdir, mkdtemp, readdir, rm, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ToolFailure } from '../common/failure.js';
import { git, gitList } from '../common/git.js';
import { isRunning } from '../common/is-running.js';
import { ignore } from '../common/waiting.js';

/** Installed dependencies are borrowed from the working copy. */
const DEPENDENCIES = new Set(['node_modules', '.venv', 'venv', 'vendor']);
/** Ignored folders that hold an app's local data, as Flask's and Rails's do. */
const DATA_FOLDERS = new Set(['instance', 'storage', 'data', 'db', 'database']);
const MAX_COPIED_BYTES = 200 * 2 ** 20;

export async function resolveCommit(root: string, ref: string): Promise<string> {
  return git(root, ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`]).catch((cause: unknown) => {
    if (!(cause instanceof ToolFailure) || cause.code !== 'git_failed') throw cause;
    const message = `Git knows no commit named ${JSON.stringify(ref)} here. Give a branch, a tag or a commit as base.`;
    throw new ToolFailure('unknown_base', message, { content: cause.content });
  });
}

/**
 * Runs `work` on the workspace as that commit has it, in a folder under `parent`. The files are written through an index
 * of their own, so Git has no record of them to clean up, even after a crash.
 */
export async function withCheckout<T>(
  root: string,
  commit: string,
  parent: string,
  work: (root: string) => Promise<T>,
): Promise<T> {
  await removeAbandoned(parent);
  const scratch = await mkdtemp(join(parent, `base-${process.pid}-`));
  try {
    const [top = '', prefix = ''] = (await git(root, ['rev-parse', '--show-toplevel', '--show-prefix'])).split('\n');
    const [copy, index] = [join(scratch, basename(top)), join(scratch, 'index')];
    await mkdir(join(copy, prefix), { recursive: true });
    await git(top, ['read-tree', commit], { index });
    await git(top, ['checkout-index', '--all', `--prefix=${copy}/`], { index });
    const ignored = await gitList(top, [
      'ls-files',
      '-z',
      '--others',
      '--ignored',
      '--exclude-standard',
      '--directory',
    ]);
    for (const path of ignored) await borrow(join(top, path), join(copy, path));
    return await work(join(copy, prefix));
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** An app needs what Git ignores: packages, settings and its database. Files are copied, so the originals stay as they are. */
async function borrow(from: string, to: string): Promise<void> {
  const [name, stats] = [basename(from), await lstat(from.replace(/[/\\]$/, ''))];
  if (stats.isFile()) {
    if (stats.size > MAX_COPIED_BYTES) return;
    await mkdir(dirname(to), { recursive: true });
    await copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE).catch(ignore);
  } else if (DEPENDENCIES.has(name)) {
    await mkdir(to, { recursive: true });
    // A bundler's cache is left out, since two servers would overwrite each other's.
    const entries = (await readdir(from)).filter((entry) => !/^\.(?:vite|cache|astro|tmp)/.test(entry));
    for (const entry of entries) await symlink(join(from, entry), join(to, entry), 'junction').catch(ignore);
  } else if (stats.isDirectory() && DATA_FOLDERS.has(name)) {
    for (const entry of await readdir(from)) await borrow(join(from, entry), join(to, entry));
  }
}

async function removeAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const pid = Number(/^base-(\d+)-/.exec(name)?.[1]);
    if (pid && !isRunning(pid)) await rm(join(parent, name), { recursive: true, force: true });
  }
}
