import { z } from 'zod';
import { localized } from '../common/locales/index.js';
import { count } from '../common/text.js';
import { defineTool, type ToolDefinition, type ToolOutput } from '../tools/tool.js';
import type { Worktrees } from './worktrees.js';

export function worktreeTools(worktrees: Worktrees): ToolDefinition[] {
  // Each git command has its own deadline.
  const common = { modes: ['builder'], managesWorktree: true, timeoutMs: Number.POSITIVE_INFINITY } as const;
  return [
    defineTool({
      name: 'create_worktree',
      description:
        "Start or resume a task in a git worktree of its own. Do this first: files, commands and the preview then work there, and the person's working copy stays as it is.",
      input: z.object({ taskId: z.string().describe('A short name, such as new-header') }),
      effect: 'edit',
      ...common,
      label: ({ taskId }) => localized('Start the task {0}', taskId),
      async run({ taskId }) {
        const data = await worktrees.create(taskId);
        const state = data.resumed
          ? `Resumed the task on the branch ${data.branch}.`
          : `Started the branch ${data.branch} from the last commit, without the person's uncommitted changes.`;
        return { text: `${state} Relative paths now lead into its worktree.`, data };
      },
    }),
    defineTool({
      name: 'diff_worktree',
      description: "Show the task's changes that are not merged yet, committed or not.",
      input: z.object({}),
      effect: 'read',
      ...common,
      label: () => localized("Show the task's changes"),
      async run() {
        const { leftOut, ...data } = await worktrees.unmerged();
        const { text, content } = withLeftOut(`${count(data.files.length, 'file')} changed.`, leftOut);
        return { text, content: [content, data.diff].filter(Boolean).join('\n') || undefined, data };
      },
    }),
    defineTool({
      name: 'checkpoint_worktree',
      description: "Commit the task's changes to its own branch.",
      input: z.object({ message: z.string().regex(/\S/, 'must not be blank').describe('The commit message') }),
      effect: 'edit',
      ...common,
      label: () => localized('Save a checkpoint'),
      async run({ message }) {
        const data = await worktrees.checkpoint(message);
        const state = `${data.created ? 'Committed as' : 'Nothing new since'} ${data.commit.slice(0, 12)}.`;
        return { ...withLeftOut(state, data.leftOut), data };
      },
    }),
    defineTool({
      name: 'merge_worktree',
      description: "Show the person the task's diff and, if they agree, merge it into their branch.",
      input: z.object({}),
      effect: 'edit',
      ...common,
      label: () => localized('Merge the task'),
      async run(_, context) {
        const data = await worktrees.mergeAsking(context.confirm);
        const merged = `Merged ${count(data.files.length, 'file')}. The worktree stays until discard_worktree.`;
        return { ...withLeftOut(data.files.length > 0 ? merged : 'There is nothing to merge.', data.leftOut), data };
      },
    }),
    defineTool({
      name: 'discard_worktree',
      description: "Delete the task's worktree and branch. The person is asked if it has changes that are not merged.",
      input: z.object({}),
      effect: 'edit',
      ...common,
      label: () => localized('Discard the task'),
      async run(_, context) {
        await worktrees.discardAsking(context.confirm);
        return 'The worktree and its branch are gone.';
      },
    }),
  ];
}

function withLeftOut(text: string, paths: string[]): ToolOutput<never> {
  if (paths.length === 0) return { text };
  return {
    text: `${text} These protected files, nested repositories and submodules hold work that was left out.`,
    content: paths.join('\n'),
  };
}
