import { relative } from 'node:path';
import { outcomeOf } from '../../browser/downloads.js';
import { hasFilledProtectedField } from '../../browser/filled-fields.js';
import { focused } from '../../browser/keyboard.js';
import { Operation } from '../../browser/operation.js';
import { isProtected } from '../../browser/protected-fields.js';
import { beginWatch } from '../../browser/settle.js';
import { DialogOpened, type Tab } from '../../browser/tab.js';
import { locatorFor } from '../../browser/targets.js';
import { Gone } from '../../browser/world.js';
import { denial, ToolFailure } from '../../common/failure.js';
import { Turns } from '../../common/turns.js';
import { ignore } from '../../common/waiting.js';
import type { Guards } from '../../sandbox/index.js';
import type { BrowserContext } from '../browser-tool.js';

/** A frame that goes away during a check spoils it. A page that does so this often is given up on. */
const MOST_ATTEMPTS = 3;

export interface TabGuards extends Guards {
  /** Whether the code has done anything that the page may still be reacting to. */
  hasActed(): boolean;
}

/** The sandbox's questions, answered by the same checks that the other tools use. They end with `signal`. */
export function tabGuards(context: BrowserContext, tab: Tab, signal: AbortSignal): TabGuards {
  const { environment } = tab;
  const turns = new Turns();
  let watching: Promise<void> | undefined;

  /** Unlike a tool's call, the code outlasts a dialog and a takeover, so a check waits for them and starts again. */
  async function patiently<T>(work: (operation: Operation) => Promise<T>): Promise<T> {
    for (let attempts = 1; ; ) {
      await context.control();
      if (tab.dialog) await tab.page.waitForEvent('dialogclosed', { timeout: 0, signal });
      const operation = new Operation(tab, signal, context.calledAt);
      try {
        return await work(operation);
      } catch (error) {
        if (!isPause(operation.signal.reason) && !(error instanceof Gone && attempts++ < MOST_ATTEMPTS)) throw error;
      } finally {
        operation.end();
      }
    }
  }

  /** One at a time: pointing out an element to the page's engine takes several steps. */
  function check<T>(work: (operation: Operation) => Promise<T>): Promise<T> {
    return turns.take(() => patiently(work));
  }

  return {
    allows: (url) => environment.decideHost(url).effect !== 'deny',
    resolvePath: async (path, use) => {
      const real = await context.resolvePath(path);
      if (use === 'write') requireWritable(context, real);
      return real;
    },
    outcomeOf,
    locatorFor: (ref) => check((operation) => locatorFor(operation, ref)),
    isProtected: (element) => check((operation) => isProtected(operation, element)),
    focusIsProtected: async () => (await check(focused)).field.protected && environment.protectsFields(),
    hasFilledProtectedField: () => check(hasFilledProtectedField),
    agentsTurn: context.control,
    redact: (text) => environment.redactor.text(text),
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

function requireWritable({ policy, root }: BrowserContext, path: string): void {
  const { effect, reason } = policy.decide({ tool: 'create_file', path: relative(root, path) });
  if (effect === 'allow') return;
  throw denial('denied', `Code cannot write files here. ${reason}`);
}
