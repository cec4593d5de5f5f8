import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { git, gitList } from '../common/git.js';

const SUBMODULE_ENTRY = /^160000 \w+ \d\t(.*)$/s;

/**
 * The submodules of a worktree that hold work which exists nowhere else, each with a last slash. A worktree has its own
 * clone of each submodule, which goes when the worktree does, and a merge carries only the id of a commit.
 */
export async function submodulesWithWork(folder: string): Promise<string[]> {
  const entries = await gitList(folder, ['ls-files', '-z', '--stage']);
  const found: string[] = [];
  for (const [, path] of entries.map((entry) => SUBMODULE_ENTRY.exec(entry) ?? [])) {
    if (path !== undefined && (await holdsWork(join(folder, path)))) found.push(`${path}/`);
  }
  return found;
}

async function holdsWork(submodule: string): Promise<boolean> {
  // One that was never initialised is an empty folder, and git does not see what is written there.
  if (!existsSync(join(submodule, '.git'))) return (await readdir(submodule).catch(() => [])).length > 0;
  const uncommitted = await git(submodule, ['status', '--porcelain', '--untracked-files=all']);
  const unpushed = await git(submodule, ['rev-list', '--max-count=1', '--all', '--not', '--remotes', '--tags']);
  return uncommitted !== '' || unpushed !== '' || (await submodulesWithWork(submodule)).length > 0;
}
