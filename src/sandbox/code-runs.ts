import type { Tab } from '../browser/tab/tab.js';
import { ToolFailure } from '../common/failure.js';
import { ignore } from '../common/waiting.js';
import type { Guards } from './guards.js';
import type { Outcome } from './outcome.js';
import type { Run } from './run.js';
import type { Sandbox } from './sandbox.js';
import { type CodeCall, isPause, tabGuards } from './tab-guards.js';

const KEPT_MS = 10 * 60_000;
const MAX_KEPT = 32;

/** Code that was started on a tab, and whose outcome the model has not yet read. */
export interface CodeRun {
  /** Its `deferredResultId`. */
  id: string;
  tab: Tab;
  run: Run;
  guards: Guards;
  outcome?: Outcome;
  endedAt?: number;
}

/** A session's code, from its start until its outcome is collected. The sandbox is loaded on first use. */
export class CodeRuns {
  readonly #runs = new Map<string, CodeRun>();
  #sandbox: Promise<Sandbox> | undefined;
  #started = 0;

  async start(context: CodeCall, tab: Tab, code: string): Promise<CodeRun> {
    this.#sandbox ??= import('./index.js').then(({ Sandbox }) => new Sandbox());
    const ended = new AbortController();
    const guards = tabGuards(context, tab, AbortSignal.any([context.signal, ended.signal]));
    const request = { page: tab.page, code, guards, graceMs: tab.environment.limits.settleMs };
    const run = await (await this.#sandbox).start(request, context.signal);
    const started: CodeRun = { id: `run${++this.#started}`, tab, run, guards };
    this.#dropExpired();
    this.#runs.set(started.id, started);
    const stopFollowing = follow(context, tab, run);
    void run.outcome.then((outcome) => {
      Object.assign(started, { outcome, endedAt: Date.now() });
      stopFollowing();
      ended.abort();
    });
    return started;
  }

  find(id: string, tab: Tab): CodeRun {
    this.#dropExpired();
    const found = this.#runs.get(id.trim());
    if (found?.tab === tab) return found;
    const message = found
      ? `That deferredResultId belongs to page ${found.tab.id}. Pass that pageId.`
      : 'That deferredResultId is unknown: its result was already returned, it has expired, or it never existed. Read the page to see how things stand.';
    throw new ToolFailure('unknown_deferred_result', message);
  }

  forget({ id }: CodeRun): void {
    this.#runs.delete(id);
  }

  async close(): Promise<void> {
    this.#runs.clear();
    await (await this.#sandbox?.catch(ignore))?.close();
  }

  #dropExpired(): void {
    const ended = [...this.#runs.values()].filter(({ endedAt }) => endedAt !== undefined);
    for (const [place, each] of ended.reverse().entries()) {
      if (place >= MAX_KEPT || Date.now() - (each.endedAt ?? 0) > KEPT_MS) this.forget(each);
    }
  }
}

export function interruption(): ToolFailure {
  const message = "The code was stopped, and may be partly done. Wait for the user's next message.";
  return new ToolFailure('interrupted', message, { status: 'interrupted' });
}

/** Stops or holds the code when the tab, the policy or the host says so. Returns a function that stops following. */
function follow(context: CodeCall, tab: Tab, run: Run): () => void {
  const requireAllowed = (): void => {
    try {
      context.requireAllowed(tab.url);
      context.requireAccess(tab);
    } catch (denial) {
      run.stop(denial as ToolFailure);
    }
  };
  // The call's own signal is done with once the call has returned, and the code may run on.
  const { hostSignal } = context;
  const interrupt = (): void => run.stop(interruption());
  hostSignal?.addEventListener('abort', interrupt);
  const subscriptions = [
    (): void => hostSignal?.removeEventListener('abort', interrupt),
    context.policy.onChange(requireAllowed),
    tab.delegateModals((kind) => run.handles(kind)),
    tab.on('halt', (reason) => {
      if (!isPause(reason)) run.stop(reason);
      else if (reason.code === 'taken_over') tab.trackInput(run.yieldToPerson());
    }),
  ];
  // The rules may have changed while the sandbox was loading.
  requireAllowed();
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}
