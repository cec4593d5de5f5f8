import { ToolFailure } from '../common/failure.js';
import type { BrowserContext } from '../tools/browser-tool.js';
import type { ToolContext, ToolHost, ToolSource } from '../tools/tool.js';
import type { Parts } from './parts.js';

/** A call's ties to the host that made it. */
export interface Caller {
  signal: AbortSignal;
  /** The host's own signal, for work that outlives the call. */
  hostSignal: AbortSignal | undefined;
  progress(line: string): void;
}

export function toolContext(parts: Parts, tool: string, { signal, progress }: Caller): ToolContext {
  return {
    signal,
    progress,
    root: parts.place().root,
    policy: parts.policy,
    resultChars: parts.limits.resultChars,
    resolvePath: (path) => parts.guard.resolvePath(path),
    confirm: (question) => parts.questions.always({ ...question, tool }, signal),
  };
}

export function browserContext(parts: Parts, tool: string, caller: Caller): BrowserContext & Caller {
  const { signal, hostSignal } = caller;
  const { tabs, secrets, previews, codeRuns, guard, questions, control } = parts;
  return {
    ...toolContext(parts, tool, caller),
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

export function toolHost(parts: Parts, source: ToolSource, closed: AbortSignal): ToolHost {
  const { workspace, policy, storage, locale, questions } = parts;
  return {
    workspace,
    policy,
    storage,
    locale,
    offer: (tools) => parts.provide(source, tools),
    confirm: (tool, question) => isYes(questions.always({ ...question, tool }, closed)),
    useTaskRoot(root): void {
      parts.taskRoot = root;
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
