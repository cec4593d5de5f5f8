import { ToolFailure } from '../common/failure.js';
import type { CallProgress } from '../common/progress.js';
import type { BrowserToolContext } from '../tools/browser-tool.js';
import type { ToolContext, ToolEffect, ToolHost, ToolSource } from '../tools/tool.js';
import type { CallToPermit } from './approvals/question-texts.js';
import type { SessionServices } from './services.js';

/** A call's ties to the host that made it. */
export interface Caller {
  signal: AbortSignal;
  /** The host's own signal, for work that outlives the call. */
  hostSignal: AbortSignal | undefined;
  progress(line: string): void;
  callProgress: CallProgress;
  calledAt: number;
  steps: BrowserToolContext['steps'];
}

export function toolContext(services: SessionServices, tool: string, { signal, progress }: Caller): ToolContext {
  const { root } = services.workFolder();
  return {
    signal,
    progress,
    root,
    policy: services.policy,
    workspaceSecrets: services.workspaceSecrets,
    resultChars: services.limits.resultChars,
    async resolvePath(path): Promise<string> {
      // A call that began in a task's worktree must not end in the person's working copy.
      if (services.workFolder().root === root) return services.guard.resolvePath(path);
      throw new ToolFailure('folder_changed', 'The folder to work in changed during the call. Call the tool again.');
    },
    confirm: (question) => services.approvals.ask({ ...question, tool }, signal),
  };
}

export function browserContext(
  services: SessionServices,
  call: BrowserToolContext['call'],
  caller: Caller,
): BrowserToolContext {
  const { tool } = call;
  const { signal, hostSignal, callProgress, calledAt, steps } = caller;
  const { tabs, secrets, previews, codeRuns, guard, approvals, takeover } = services;
  const permit = async (subject: CallToPermit, effect?: ToolEffect): Promise<void> => {
    if (guard.enforce({ ...subject, effect }).effect !== 'ask') return;
    await approvals.askUnlessGranted(subject, signal);
    // The rules may have changed while the person was asked.
    guard.enforce({ ...subject, effect });
  };
  return {
    ...toolContext(services, tool, caller),
    // This context is made before the call's turn, and a call ahead of it may start a task.
    get root(): string {
      return services.workFolder().root;
    },
    resolvePath: (path) => guard.resolvePath(path),
    hostSignal,
    callProgress,
    tabs,
    secrets,
    previews,
    codeRuns,
    call,
    calledAt,
    steps,
    recorder: services.recorder,
    verifying: services.verifying,
    review: services.review,
    decideAt: (url) => guard.decide({ tool, url }),
    requireAllowed: (url) => guard.enforce({ tool, url }),
    requireAccess: (tab) => guard.requireAccess(tab),
    mayAct: (tab) => guard.decide({ tool: 'type_in_page', url: tab.url }).effect === 'allow',
    permitCommand: (command) => permit({ tool, command }, 'change'),
    permitOpening: (url) => permit({ tool: 'open_browser_page', url }),
    permitEdit: (path) => permit({ tool, path }, 'edit'),
    permitCode: (code, url) => permit({ tool: 'run_playwright_code', url, code }),
    offer: (question, { id, url }) => isApproved(approvals.ask({ ...question, tool, pageId: id, url }, signal)),
    control: () => takeover.waitForAgentControl(signal),
  };
}

export function toolHost(services: SessionServices, source: ToolSource): ToolHost {
  const { workspace, policy, storage, locale, approvals, reportError, closed } = services;
  return {
    workspace,
    policy,
    storage,
    locale,
    reportError,
    offer: (tools) => services.provide(source, tools),
    confirm: (tool, question) => isApproved(approvals.ask({ ...question, tool }, closed)),
    useTaskRoot(root): void {
      services.taskRoot = root;
      services.previews.closeRemoved();
    },
  };
}

async function isApproved(asking: Promise<void>): Promise<boolean> {
  try {
    await asking;
    return true;
  } catch (error) {
    if (error instanceof ToolFailure && error.status === 'declined') return false;
    throw error;
  }
}
