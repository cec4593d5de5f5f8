import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { ToolFailure } from '../common/failure.js';
import { type BuilderIdentity, git, gitList } from '../common/git.js';
import type { FileChange } from './file-change.js';

const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted' };
/** What git keeps in its folder while an operation waits for the person. */
const UNDER_WAY = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};

/** The files that differ between two trees, relative to the top of the repository. */
export async function changedFiles(top: string, from: string, to: string): Promise<FileChange[]> {
  const fields = await gitList(top, ['diff-tree', '-r', '-z', '--name-status', from, to]);
  return fields.flatMap((path, index) =>
    index % 2 === 1 ? { path, status: STATUSES[fields[index - 1] ?? ''] ?? 'modified' } : [],
  );
}

/** The commit that merging `tip` into `head` gives. It is made in the object store: no file or branch changes. */
export async function mergedCommit(
  top: string,
  { head, tip, message, identity }: { head: string; tip: string; message: string; identity: BuilderIdentity },
): Promise<string> {
  const base = await git(top, ['merge-base', head, tip]);
  if (base === head) return tip;
  if (base === tip) return head;
  const [major = 0, minor = 0] = (await git(top, ['version'])).match(/\d+/g)?.map(Number) ?? [];
  if (major === 2 && minor < 38) {
    throw new ToolFailure('old_git', 'The branch has moved on, and merging then needs Git 2.38 or later. Update Git.');
  }
  const args = ['merge-tree', '--write-tree', '--name-only', '-z', head, tip];
  // A tree's id; and after a conflict, the files, an empty field and git's messages.
  const [merged = '', messages] = (await git(top, args, { mayDiffer: true })).split('\0\0');
  const [tree = '', ...conflicts] = merged.split('\0').filter(Boolean);
  if (conflicts.length > 0 || messages?.includes('CONFLICT')) {
    const advice = `In the worktree, run "git merge ${head.slice(0, 12)}", resolve them, commit, and merge again.`;
    throw new ToolFailure('merge_conflict', `These files conflict, so nothing was changed. ${advice}`, {
      content: conflicts.join('\n') || messages?.replaceAll('\0', ' '),
    });
  }
  return git(top, ['commit-tree', tree, '-p', head, '-p', tip], { input: `${message}\n`, identity });
}

/** During a rebase the person's HEAD is not their branch, and a merge into it would become part of the rebase. */
export async function assertNothingUnderWay(top: string): Promise<void> {
  const gitFolder = await git(top, ['rev-parse', '--absolute-git-dir']);
  const operation = Object.entries(UNDER_WAY).find(([mark]) => existsSync(join(gitFolder, mark)))?.[1];
  if (!operation) return;
  const problem = `The person is in the middle of a ${operation}, so nothing was changed.`;
  throw new ToolFailure('repository_busy', `${problem} Ask them to finish it, and merge again.`);
}

/** Throws if writing `files` into the working copy would lose something that git does not hold. */
export async function assertNothingOverwritten(top: string, files: FileChange[]): Promise<void> {
  const status = await gitList(top, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
  const dirty = new Set(status.map((line) => line.slice(3)));
  const deleted = new Set(files.filter((file) => file.status === 'deleted').map(({ path }) => path));
  const atRisk = new Set<string>();
  for (const file of files) {
    if (dirty.has(file.path)) atRisk.add(file.path);
    else if (file.status === 'added') {
      const obstacle = fileInTheWay(top, file.path);
      if (obstacle !== undefined && !deleted.has(obstacle)) atRisk.add(obstacle);
      for (const path of dirty) if (path.startsWith(`${file.path}/`)) atRisk.add(path);
    }
  }
  if (atRisk.size === 0) return;
  const problem = "The merge would overwrite the person's uncommitted work in these files, so nothing was changed.";
  throw new ToolFailure('uncommitted_changes', `${problem} Ask them to commit it or put it aside, and merge again.`, {
    content: [...atRisk].join('\n'),
  });
}

/** A file at the path or in place of one of its folders. `git status` does not list an ignored one. */
function fileInTheWay(top: string, path: string): string | undefined {
  const steps = path.split('/').map((_, index, names) => names.slice(0, index + 1).join('/'));
  return steps.find((step) => lstatSync(join(top, step), { throwIfNoEntry: false })?.isDirectory() === false);
}
