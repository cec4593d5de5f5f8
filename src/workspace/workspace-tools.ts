import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { slashed } from '../common/confine.js';
import type { BuilderIdentity } from '../common/git.js';
import { orUndefined } from '../common/or-undefined.js';
import type { Mode } from '../policy/index.js';
import { exactly, validate } from '../policy/validation.js';
import type { ToolHost, ToolSource } from '../tools/tool.js';
import { ChangeLog, type Review } from './change-log.js';
import { checkCodePage } from './encoding.js';
import { submitPlanTool } from './plan.js';
import { readFileTool } from './read-file.js';
import { searchFilesTool } from './search-files.js';
import { Terminal, type TerminalOptions } from './terminal.js';
import { worktreeTools } from './worktree-tools.js';
import { Worktrees } from './worktrees.js';
import { writeFileTools } from './write-files.js';

/** The options of {@link workspaceTools}. */
export interface WorkspaceToolsOptions {
  /** `false` leaves out `run_in_terminal`. */
  terminal?: TerminalOptions | false;
  /** The author and committer of the builder's commits. */
  builder?: BuilderIdentity;
  /** The mode that an approved plan switches to: `agent` by default. */
  modeAfterPlan?: Exclude<Mode, 'plan'>;
  /** The single-byte code page of files that are not Unicode, such as `koi8-r`. Guessed by default. */
  codePage?: string;
}

/** The tools of the edit loop, and the host's view of what they do. Its methods work once the session is launched. */
export interface WorkspaceTools extends ToolSource {
  readonly worktrees: Worktrees;
  /** Everything that the agent has changed, by file tools, commands and merges, as diffs. */
  review(): Promise<Review>;
  /** Starts the review afresh, once the person has seen it. No file changes. */
  clearReview(): void;
  /** Adds to the review what `work` changes under `root`, for a host's own tool that writes files. */
  track<T>(root: string, work: () => Promise<T>): Promise<T>;
  /** Whether the file, or what it links to, is closed to the agent: for a lock icon in a file explorer. */
  isProtected(path: string): boolean;
}

const terminalSchema = exactly({
  shell: z.string().optional(),
  env: z.record(z.string(), z.string().optional()).optional(),
  passEnv: z.array(z.string()).optional(),
  timeoutMs: z.int().min(1).optional(),
});
const schema = exactly({
  terminal: z
    .preprocess((terminal) => (terminal === false ? undefined : terminal), terminalSchema.optional())
    .optional(),
  builder: exactly({ name: z.string().min(1), email: z.string() }).optional(),
  modeAfterPlan: z.enum(['agent', 'builder', 'learn', 'ask']).optional(),
  codePage: z.string().optional(),
});

/** File, search, terminal, worktree and plan tools for one session. Pass the result in the `tools` option. */
export function workspaceTools(options: WorkspaceToolsOptions = {}): WorkspaceTools {
  validate(schema, options, 'workspaceTools options');
  const codePage = options.codePage === undefined ? undefined : checkCodePage(options.codePage);
  let attached: ToolHost | undefined;
  const host = (): ToolHost => {
    if (attached) return attached;
    throw new Error('These workspace tools have no session. Pass them in the tools option of BrowserSession.launch.');
  };
  const log = new ChangeLog((path) => host().policy.isProtectedFile(path), codePage);
  const terminal = options.terminal === false ? undefined : new Terminal(log, options.terminal);
  const worktrees = new Worktrees(host, log, options.builder);

  return {
    worktrees,
    attach(session): void {
      if (attached) throw new Error('These workspace tools serve another session. Call workspaceTools() for each.');
      attached = session;
      const files = [readFileTool(codePage), searchFilesTool(codePage), ...writeFileTools(log, codePage)];
      // Even an allowed `npm test` or a checkout runs what the project says.
      const running = session.workspace.trusted ? [terminal?.tool() ?? [], worktreeTools(worktrees)].flat() : [];
      session.offer([...files, ...running, submitPlanTool(options.modeAfterPlan)]);
    },
    close: () => terminal?.close(),
    review: () => log.review(),
    clearReview: () => log.clear(),
    track: (root, work) => log.watch(root, work),
    isProtected(path): boolean {
      const { workspace, policy } = host();
      const file = resolve(workspace.root, path);
      const target = orUndefined(() => realpathSync(file)) ?? file;
      return [file, target].some((name) => policy.isProtectedFile(slashed(workspace.root, name)));
    },
  };
}
