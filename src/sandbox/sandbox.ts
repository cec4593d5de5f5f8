import { ToolFailure } from '../common/failure.js';
import { filledFieldDenial } from './guards.js';
import { Run, type RunRequest } from './run.js';
import { Thread } from './thread.js';

const MAX_RUNS = 8;
const IDLE_MS = 120_000;

/** Runs the model's code. Each run has a thread to itself, and one idle thread is kept warm for the next. */
export class Sandbox {
  readonly #runs = new Set<Run>();
  #idle: Thread | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #closed = false;

  /** Throws a `ToolFailure` if the code may not start. */
  async start(request: RunRequest, signal: AbortSignal): Promise<Run> {
    if (await request.guards.hasFilledProtectedField()) throw filledFieldDenial();
    signal.throwIfAborted();
    if (this.#closed) throw closedFailure();
    if (this.#runs.size >= MAX_RUNS) {
      throw new ToolFailure(
        'too_many_runs',
        `${MAX_RUNS} pieces of code are still running. Wait for one with its deferredResultId, or close its page.`,
      );
    }
    const thread = this.#idle?.alive ? this.#idle : new Thread();
    this.#idle = undefined;
    clearTimeout(this.#idleTimer);
    const run = new Run(request, thread, (reusable) => this.#giveBack(thread, reusable));
    this.#runs.add(run);
    void run.outcome.then(() => this.#runs.delete(run));
    return run;
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#idleTimer);
    for (const run of this.#runs) run.stop(closedFailure());
    await Promise.all([this.#idle?.end(), ...[...this.#runs].map((run) => run.outcome)]);
  }

  async #giveBack(thread: Thread, reusable: boolean): Promise<void> {
    if (!reusable || !(await thread.reset()) || this.#idle || this.#closed) return thread.end();
    this.#idle = thread;
    this.#idleTimer = setTimeout(() => void thread.end(), IDLE_MS).unref();
  }
}

function closedFailure(): ToolFailure {
  return new ToolFailure('session_closed', 'The session was closed.', { status: 'interrupted' });
}
