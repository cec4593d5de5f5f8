import { relative } from 'node:path';
import { ContextDestroyed } from '../browser/frames/isolated-world.js';
import { hasFilledProtectedField } from '../browser/input/filled-fields.js';
import { focused } from '../browser/input/keyboard.js';
import { isProtected } from '../browser/input/protected-fields.js';
import { locatorFor } from '../browser/input/targets.js';
import { DialogOpened } from '../browser/tab/modal.js';
import { Operation } from '../browser/tab/operation.js';
import { beginWatch } from '../browser/tab/settle.js';
import type { Tab } from '../browser/tab/tab.js';
import { denial, ToolFailure } from '../common/failure.js';
import { Mutex } from '../common/mutex.js';
import { ignore } from '../common/waiting.js';
import type { PolicyEngine } from '../policy/index.js';
import type { WorkspaceSecrets } from '../redaction/workspace-secrets.js';
import type { Guards } from './guards.js';

/** A frame that goes away during a check spoils it. A page that does so this often is given up on. */
const MAX_ATTEMPTS = 3;

/** What running code needs of the call that started it. */
export interface CodeCall {
  root: string;
  policy: PolicyEngine;
  workspaceSecrets: WorkspaceSecrets;
  signal: AbortSignal;
  /** The host's own signal, since the code may outlive the call. */
  hostSignal: AbortSignal | undefined;
  calledAt: number;
  resolvePath(path: string): Promise<string>;
  requireAllowed(url: string): void;
  requireAccess(tab: Tab): void;
  control(): Promise<void>;
}

/** The sandbox's questions, answered by the same checks that the other tools use. They end with `signal`. */
export function tabGuards(context: CodeCall, tab: Tab, signal: AbortSignal): Guards {
  const { environment } = tab;
  const mutex = new Mutex();
  let watching: Promise<void> | undefined;

  /** Unlike a tool's call, the code outlasts a dialog and a takeover, so a check waits for them and starts again. */
  async function withRetries<T>(work: (operation: Operation) => Promise<T>): Promise<T> {
    for (let attempts = 1; ; ) {
      await context.control();
      if (tab.dialog) await tab.page.waitForEvent('dialogclosed', { timeout: 0, signal });
      const operation = new Operation(tab, { signal, calledAt: context.calledAt });
      try {
        return await work(operation);
      } catch (error) {
        if (!isPause(operation.signal.reason) && !(error instanceof ContextDestroyed && attempts++ < MAX_ATTEMPTS))
          throw error;
      } finally {
        operation.end();
      }
    }
  }

  /** One at a time, since handing an element to our in-page script takes several steps. */
  function check<T>(work: (operation: Operation) => Promise<T>): Promise<T> {
    return mutex.run(() => withRetries(work));
  }

  return {
    allows: (url) => environment.decideHost(url).effect !== 'deny',
    resolvePath: async (path, use) => {
      const real = await context.resolvePath(path);
      if (use === 'write') requireWritable(context, real);
      else await context.workspaceSecrets.requireUploadable(real, path);
      return real;
    },
    mayShow: environment.mayShow,
    locatorFor: (ref) => check((operation) => locatorFor(operation, ref)),
    isProtected: (element) => check((operation) => isProtected(operation, element)),
    focusIsProtected: async () => (await check(focused)).field.protected && environment.protectsFields(),
    hasFilledProtectedField: () => check(hasFilledProtectedField),
    agentsTurn: context.control,
    redact: (text) => environment.redactor.forCode(text),
    beforeChange: () => {
      // The code may be about to rescue a page that is stuck, so it goes on without the watch.
      watching ??= check(beginWatch).catch(ignore);
      return watching;
    },
    hasActed: () => watching !== undefined,
  };
}

/** Whether a halt only holds the code up. Any other ends it. */
export function isPause(reason: unknown): boolean {
  return reason instanceof DialogOpened || (reason instanceof ToolFailure && reason.code === 'taken_over');
}

function requireWritable({ policy, root }: CodeCall, path: string): void {
  const { effect, reason } = policy.decide({ tool: 'run_playwright_code', effect: 'edit', path: relative(root, path) });
  if (effect === 'allow') return;
  throw denial('denied', `Code cannot write files here. ${reason}`);
}
