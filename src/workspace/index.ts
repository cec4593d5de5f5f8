export type { Review } from './change-log.js';
export { workspaceTools } from './workspace-tools.js';
export type { Worktrees } from './worktrees.js';
