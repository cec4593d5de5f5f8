import { ToolFailure } from '../../common/failure.js';
import type { BrowserToolContext } from '../../tools/browser-tool.js';
import type { ToolContext, ToolHost, ToolSource } from '../../tools/tool.js';
import type { SessionServices } from '../services.js';

/** A call's ties to the host that made it. */
export interface Caller {
  signal: AbortSignal;
  /** The host's own signal, for work that outlives the call. */
  hostSignal: AbortSignal | undefined;
  progress(line: string): void;
}

export function toolContext(parts: SessionServices, tool: string, { signal, progress }: Caller): ToolContext {
  const { root } = parts.place();
  return {
    signal,
    progress,
    root,
    policy: parts.policy,
    resultChars: parts.limits.resultChars,
    async resolvePath(path): Promise<string> {
      // A call that began in a task's worktree must not end in the person's working copy.
      if (parts.place().root === root) return parts.guard.resolvePath(path);
      throw new ToolFailure('folder_changed', 'The folder to work in changed during the call. Call the tool again.');
    },
    confirm: (question) => parts.questions.always({ ...question, tool }, signal),
  };
}

export function browserContext(parts: SessionServices, tool: string, caller: Caller): BrowserToolContext & Caller {
  const { signal, hostSignal } = caller;
  const { tabs, secrets, previews, codeRuns, guard, questions, control } = parts;
  return {
    ...toolContext(parts, tool, caller),
    // This context is made before the call's turn, and a call ahead of it may start a task.
    get root(): string {
      return parts.place().root;
    },
    resolvePath: (path) => guard.resolvePath(path),
    hostSignal,
    tabs,
    secrets,
    previews,
    codeRuns,
    calledAt: performance.now(),
    decideAt: (url) => guard.decideAt(tool, url),
    requireAllowed: (url) => guard.requireAllowed(tool, url),
    requireAccess: (tab) => guard.requireAccess(tab),
    offer: (question, { id, url }) => isYes(questions.always({ ...question, tool, pageId: id, url }, signal)),
    control: () => control.agentHasIt(signal),
  };
}

export function toolHost(parts: SessionServices, source: ToolSource, closed: AbortSignal): ToolHost {
  const { workspace, policy, storage, locale, questions, reportError } = parts;
  return {
    workspace,
    policy,
    storage,
    locale,
    reportError,
    offer: (tools) => parts.provide(source, tools),
    confirm: (tool, question) => isYes(questions.always({ ...question, tool }, closed)),
    useTaskRoot(root): void {
      parts.taskRoot = root;
      parts.previews.closeRemoved();
    },
  };
}

async function isYes(asking: Promise<void>): Promise<boolean> {
  try {
    await asking;
    return true;
  } catch (error) {
    if (error instanceof ToolFailure && error.status === 'declined') return false;
    throw error;
  }
}
