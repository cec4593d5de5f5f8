export type { Review } from './change-log.js';
export type { FileChange } from './file-change.js';
export type { BuilderIdentity } from './git.js';
export type { Checkpoint, Worktree, WorktreeDiff } from './task.js';
export type { TerminalOptions } from './terminal.js';
export { type WorkspaceTools, type WorkspaceToolsOptions, workspaceTools } from './workspace-tools.js';
export type { Merge, Worktrees } from './worktrees.js';
