import { existsSync } from 'node:fs';
import { mkdir, readdir, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { denial, invalidCall, ToolFailure } from '../common/failure.js';
import { type BuilderIdentity, git } from '../common/git.js';
import { localized } from '../common/locales/index.js';
import { Mutex } from '../common/mutex.js';
import { ignore } from '../common/waiting.js';
import type { Question, ToolHost } from '../tools/tool.js';
import type { ChangeLog } from './change-log.js';
import { assertNothingOverwritten, assertNothingUnderWay, mergedCommit } from './merge.js';
import { type Checkpoint, type Repository, Task, type Worktree, type WorktreeDiff } from './task.js';

/** Puts a question to the person, and throws unless they approve. */
type Ask = (question: Question) => Promise<void>;

/** What a merge brought into the person's branch. */
export interface Merge extends WorktreeDiff {
  /** Where their branch now stands. */
  commit: string;
  /** What stays in the worktree alone, as in a {@link Checkpoint}. */
  leftOut: string[];
}

const DEFAULT_IDENTITY: BuilderIdentity = { name: 'Tabwarden Builder', email: 'builder@tabwarden.invalid' };
const FOLDER = join('.tabwarden', 'worktrees');
/** Safe as a folder's name and as a branch's. */
const TASK_ID = /^(?!.*(\.\.|\.$|\.lock$))[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u;

/** A git worktree per task. Where `taskId` is optional, the current task is meant. Methods throw a `ToolFailure`. */
export class Worktrees {
  readonly #host: () => ToolHost;
  readonly #log: ChangeLog;
  readonly #identity: BuilderIdentity;
  /** Git locks the index, so the host's calls and the agent's take turns. */
  readonly #mutex = new Mutex();
  #current: Worktree | undefined;

  /** @internal */
  constructor(host: () => ToolHost, log: ChangeLog, identity: BuilderIdentity = DEFAULT_IDENTITY) {
    this.#host = host;
    this.#log = log;
    this.#identity = identity;
  }

  /** The worktree in which `builder` mode works. */
  get current(): Worktree | undefined {
    return this.#current;
  }

  /** Every task's worktree, those of earlier sessions too. */
  async list(): Promise<Worktree[]> {
    const names = await readdir(join(this.#host().workspace.root, FOLDER)).catch(() => []);
    const tasks = await Promise.all(names.filter((name) => TASK_ID.test(name)).map((name) => this.#task(name)));
    const present = await Promise.all(tasks.map((task) => task.exists()));
    return tasks.filter((_, index) => present[index]).map(({ worktree }) => worktree);
  }

  /** Starts a task from the last commit, or resumes it, and makes it the current one. */
  create(taskId: string): Promise<Worktree & { resumed: boolean }> {
    return this.#mutex.run(async () => {
      const task = await this.#task(taskId);
      const { worktree } = task;
      await this.#makeFolder();
      const resumed = (await task.exists()) || (await task.checkOut());
      await mkdir(worktree.root, { recursive: true });
      this.#use(worktree);
      return { ...worktree, resumed };
    });
  }

  /** What the task has done, committed or not, that the person's branch does not have. */
  async diff(taskId?: string): Promise<WorktreeDiff> {
    const { files, diff } = await this.unmerged(taskId);
    return { files, diff };
  }

  /** @internal */
  unmerged(taskId?: string): Promise<WorktreeDiff & { leftOut: string[] }> {
    return this.#mutex.run(async () => (await this.#existing(taskId)).unmerged());
  }

  /** Commits the task's changes to its own branch. */
  checkpoint(message: string, taskId?: string): Promise<Checkpoint> {
    return this.#mutex.run(async () => (await this.#existing(taskId)).checkpoint(message));
  }

  /** Shows the person the diff, and on approval merges exactly that into their branch. The worktree stays. */
  merge(taskId?: string): Promise<Merge> {
    return this.mergeAsking(this.#asker('merge_worktree'), taskId);
  }

  /** Deletes the task's worktree and branch. Asks first if that would lose work. */
  discard(taskId?: string): Promise<void> {
    return this.discardAsking(this.#asker('discard_worktree'), taskId);
  }

  /** @internal */
  async mergeAsking(ask: Ask, taskId?: string): Promise<Merge> {
    const task = await this.#existing(taskId);
    const { top, identity } = task.repository;
    const { taskId: id, branch, root } = task.worktree;
    await assertNothingUnderWay(top);
    const { commit: tip, leftOut } = await this.checkpoint(`Work on ${id}`, id);
    const position = (): Promise<string> => git(top, ['rev-parse', 'HEAD', '--abbrev-ref', 'HEAD']);
    const before = await position();
    const [head = '', target = ''] = before.split('\n');
    const commit = await mergedCommit(top, { head, tip, message: `Merge ${branch}`, identity });
    const { files, diff } = await task.diffBetween(head, commit);
    if (files.length === 0) return { commit: head, files, diff, leftOut };
    await assertNothingOverwritten(top, files);

    await ask({
      title: localized('Merge Changes?'),
      message: localized('The task "{0}" changes files in {1}: {2}.', id, target, files.length),
      detail: diff,
    });

    return this.#mutex.run(async () => {
      await assertNothingUnderWay(top);
      if ((await position()) !== before) {
        const message = 'The branch moved while the person decided, so nothing was changed. Merge again.';
        throw new ToolFailure('branch_moved', message);
      }
      await assertNothingOverwritten(top, files);
      const args = ['merge', '--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore', commit];
      await this.#log.watch(this.#host().workspace.root, () => git(top, args, { identity }));
      this.#log.clear(root);
      return { commit, files, diff, leftOut };
    });
  }

  /** @internal */
  async discardAsking(ask: Ask, taskId?: string): Promise<void> {
    const task = await this.#existing(taskId);
    const { taskId: id, branch, root } = task.worktree;
    // A worktree in the middle of a conflict has no diff, and must still be possible to discard.
    const work = await this.#mutex.run(() => task.unmerged()).catch(ignore);
    if (!work || work.files.length + work.leftOut.length > 0) {
      await ask({
        title: localized('Discard Changes?'),
        message: localized('The task "{0}" has changes that were not merged. They will be lost.', id),
        detail: work && [work.diff, ...work.leftOut.map((path) => `Not in the diff: ${path}\n`)].join(''),
      });
    }
    await this.#mutex.run(async () => {
      await git(task.repository.top, ['worktree', 'remove', '--force', task.folder]);
      if (this.#current?.taskId === id) this.#use(undefined);
      this.#log.clear(root);
      await git(task.repository.top, ['update-ref', '-d', `refs/heads/${branch}`]);
    });
  }

  #use(worktree: Worktree | undefined): void {
    this.#current = worktree;
    this.#host().useTaskRoot(worktree?.root);
  }

  #asker(tool: string): Ask {
    return async (question) => {
      if (await this.#host().confirm(tool, question)) return;
      throw new ToolFailure('declined', 'The person did not agree, so nothing was changed.', { status: 'declined' });
    };
  }

  /** The folder ignores itself, so none of the person's files needs a line about it. */
  async #makeFolder(): Promise<void> {
    const { root } = this.#host().workspace;
    for (const path of [join(root, '.tabwarden'), join(root, FOLDER)]) {
      await mkdir(path, { recursive: true });
      if ((await realpath(path)) !== path) {
        const message = `${path} is a link, and worktrees must stay in the workspace. Ask the person to remove it.`;
        throw new ToolFailure('linked_folder', message);
      }
    }
    const rules = join(root, FOLDER, '.gitignore');
    if (!existsSync(rules)) await writeFile(rules, '*\n', { flag: 'wx' });
  }

  async #existing(taskId = this.#current?.taskId): Promise<Task> {
    const task = taskId === undefined ? undefined : await this.#task(taskId);
    if (task && (await task.exists())) return task;
    throw new ToolFailure('no_worktree', 'The task has no worktree. Call create_worktree first.');
  }

  async #task(taskId: string): Promise<Task> {
    if (!TASK_ID.test(taskId)) {
      throw invalidCall(
        '"taskId" must be up to 64 letters, digits, dashes, underscores and dots, such as "new-header".',
      );
    }
    const repository = await this.#repository();
    const folder = join(this.#host().workspace.root, FOLDER, taskId);
    return new Task(repository, folder, taskId, await branchOf(repository.top, taskId));
  }

  async #repository(): Promise<Repository> {
    const { workspace, policy } = this.#host();
    if (!workspace.trusted) {
      const message = 'Git can run what a repository configures, so an untrusted workspace has no worktrees.';
      throw denial('untrusted_workspace', message);
    }
    const found = await git(workspace.root, ['rev-parse', '--show-toplevel', '--show-prefix', 'HEAD']).catch(
      (cause) => {
        if (cause.code !== 'git_failed') throw cause;
        const message = 'A worktree needs a git repository with at least one commit. Ask the person to make one.';
        throw new ToolFailure('no_repository', message, { cause, content: cause.content });
      },
    );
    const [top = '', prefix = ''] = found.split('\n');
    return { top, prefix, identity: this.#identity, isProtected: (path) => policy.isProtectedFile(path) };
  }
}

/** Git cannot have `tabwarden/x` beside a branch named `tabwarden`. A task keeps the name that it was given. */
async function branchOf(top: string, taskId: string): Promise<string> {
  const [usual, other] = [`tabwarden/${taskId}`, `tabwarden-task/${taskId}`];
  const branches = (
    await git(top, ['branch', '--list', '--format=%(refname:lstrip=2)', 'tabwarden', usual, other])
  ).split('\n');
  return !branches.includes(usual) && (branches.includes('tabwarden') || branches.includes(other)) ? other : usual;
}
