import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ToolFailure } from '../common/failure.js';
import { type BuilderIdentity, git, gitList } from '../common/git.js';
import { ignore } from '../common/waiting.js';
import type { FileChange } from './file-change.js';
import { changedFiles } from './merge.js';
import { submodulesWithWork } from './submodules.js';

/** A task's worktree. */
export interface Worktree {
  taskId: string;
  branch: string;
  /** The task's copy of the workspace folder. */
  root: string;
}

/** What a task changes. Paths are relative to the top of the repository. */
export interface WorktreeDiff {
  files: Pick<FileChange, 'path' | 'status'>[];
  /** A unified diff of them all, but for the content of protected files. */
  diff: string;
}

/** What a checkpoint did. */
export interface Checkpoint {
  commit: string;
  /** False when there was nothing new to commit. */
  created: boolean;
  /** What is never committed: protected files that changed, folders that are repositories of their own, and submodules with work in them. */
  leftOut: string[];
}

export interface Repository {
  top: string;
  /** The workspace's place in the repository: empty, or a path with a last slash. */
  prefix: string;
  identity: BuilderIdentity;
  isProtected(path: string): boolean;
}

/** The git operations inside one task's worktree. */
export class Task {
  readonly repository: Repository;
  readonly folder: string;
  readonly worktree: Worktree;

  constructor(repository: Repository, folder: string, taskId: string, branch: string) {
    this.repository = repository;
    this.folder = folder;
    this.worktree = { taskId, branch, root: join(folder, repository.prefix.slice(0, -1)) };
  }

  /** In a folder that is not a worktree, git would find the person's repository above it and work there. */
  async exists(): Promise<boolean> {
    return (await git(this.folder, ['rev-parse', '--show-prefix']).catch(ignore)) === '';
  }

  /** Checks out the worktree, from the last commit or from the task's branch. Returns whether the branch was there. */
  async checkOut(): Promise<boolean> {
    const { folder, repository, worktree } = this;
    const run = (...args: string[]): Promise<string> => git(repository.top, args);
    if ((await run('branch', '--list', worktree.branch)) === '') {
      await run('worktree', 'add', '-b', worktree.branch, folder, 'HEAD');
      return false;
    }
    // Git still has a record of a worktree whose .git file, or whole folder, was deleted by hand.
    if (existsSync(folder)) await run('worktree', 'repair').catch(ignore);
    else await run('worktree', 'remove', folder).catch(ignore);
    if (!(await this.exists())) await run('worktree', 'add', folder, worktree.branch);
    return true;
  }

  async checkpoint(message: string): Promise<Checkpoint> {
    const leftOut = await this.#stage();
    const status = await gitList(this.folder, ['status', '--porcelain', '-z', '--untracked-files=no']);
    const created = status.some((line) => /^\w/.test(line));
    const { identity } = this.repository;
    if (created)
      await git(this.folder, ['commit', '--quiet', '--cleanup=whitespace', '--file=-'], { input: message, identity });
    return { commit: await git(this.folder, ['rev-parse', 'HEAD']), created, leftOut };
  }

  /** What the task has done, committed or not, that the person's branch does not have. */
  async unmerged(): Promise<WorktreeDiff & { leftOut: string[] }> {
    const leftOut = await this.#stage();
    const head = await git(this.repository.top, ['rev-parse', 'HEAD']);
    const base = await git(this.folder, ['merge-base', head, 'HEAD']);
    return { ...(await this.diffBetween(base, await git(this.folder, ['write-tree']))), leftOut };
  }

  async diffBetween(from: string, to: string): Promise<WorktreeDiff> {
    const { top } = this.repository;
    const files = await changedFiles(top, from, to);
    const hidden = files.filter(({ path }) => this.#isProtected(path)).map(({ path }) => path);
    const exclusions = hidden.map((path) => `:(exclude,literal)${path}`);
    const patch = await git(top, ['diff-tree', '-r', '-p', '--no-ext-diff', from, to, '--', '.', ...exclusions]);
    const notes = hidden.map((path) => `Protected file ${path} differs\n`);
    return { files, diff: notes.join('') + (patch && `${patch}\n`) };
  }

  /** Stages every change but protected files, nested repositories and submodules with work, which it returns. */
  async #stage(): Promise<string[]> {
    const conflicts = await gitList(this.folder, ['diff-files', '-z', '--name-only', '--diff-filter=U']);
    if (conflicts.length > 0) {
      const message = 'These files in the worktree are in conflict. Resolve them, and "git add" them.';
      throw new ToolFailure('merge_conflict', message, { content: [...new Set(conflicts)].join('\n') });
    }
    const listed = await gitList(this.folder, ['ls-files', '-z', '--modified', '--others', '--exclude-standard']);
    const submodules = await submodulesWithWork(this.folder);
    const isLeftOut = (path: string): boolean => path.endsWith('/') || this.#isProtected(path);
    const changed = listed.filter((path) => !submodules.includes(`${path}/`));
    const input = changed.flatMap((path) => (isLeftOut(path) ? [] : `${path}\0`)).join('');
    await git(this.folder, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input });
    return [...changed.filter(isLeftOut), ...submodules];
  }

  #isProtected(path: string): boolean {
    const { prefix, isProtected } = this.repository;
    return isProtected(path.startsWith(prefix) ? path.slice(prefix.length) : path);
  }
}
