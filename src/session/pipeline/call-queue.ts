import { AsyncLocalStorage } from 'node:async_hooks';
import { ToolFailure } from '../../common/failure.js';
import type { ToolResult } from '../../common/result.js';
import { type Deferred, deferred, ignore, withTimeout } from '../../common/waiting.js';

/** Where a call stands in line. */
export interface Place {
  /** Calls in one lane run in the order in which they were made. Without one, a call runs beside others. */
  lane?: string;
  /** Calls made after an edit wait for it, in every lane, so that they see what it wrote. */
  isEdit?: boolean;
  /** It waits for nothing. */
  skipsQueue?: boolean;
}

export interface Ticket {
  /** Resolves when the calls ahead have ended. */
  turn: Promise<unknown>;
  /** Runs a host's code in this turn. Calls that it makes go ahead of this one, or each would wait for the other. */
  hold<T>(work: () => Promise<T>): Promise<T>;
  leave(result: ToolResult): void;
}

interface Waiting extends Place {
  ahead: Waiting[];
  left: Deferred<void>;
  /** The host's code, which may run on after its call was interrupted or timed out. */
  work?: Promise<unknown>;
  cancel(reason: ToolFailure): void;
}

/** How long a tool that was told to stop may keep its turn, so that the next change does not overlap it. */
const STOPPING_MS = 5_000;

/** Keeps calls in order where order matters. */
export class CallQueue {
  readonly #calls = new Set<Waiting>();
  /** The calls from inside which the present code was called. */
  readonly #callers = new AsyncLocalStorage<Waiting[]>();

  /** `cancel` is called if a call ahead is declined or interrupted: this one was planned on that one's success. */
  join(place: Place, cancel: (reason: ToolFailure) => void): Ticket {
    const callers = this.#callers.getStore() ?? [];
    const left = deferred();
    const call: Waiting = { ...place, ahead: this.#aheadOf(place, callers), left, cancel };
    this.#calls.add(call);
    const remove = (): void => {
      this.#calls.delete(call);
      // While it is on, it slows every promise in the process.
      if (this.#calls.size === 0) this.#callers.disable();
      left.resolve();
    };
    return {
      turn: Promise.all(call.ahead.map((other) => other.left.promise)),
      hold: (work) => {
        if (place.lane === undefined) return work();
        const running = this.#callers.run([...callers, call], work);
        call.work = running.catch(ignore);
        return running;
      },
      leave: ({ status, stop }) => {
        for (const other of this.#calls) {
          if (stop && other.ahead.includes(call)) other.cancel(skipped(status === 'declined' ? status : 'interrupted'));
        }
        call.ahead = [];
        if (call.work) void withTimeout(Promise.race([call.work, left.promise]), STOPPING_MS, ignore).then(remove);
        else remove();
      },
    };
  }

  /** Stops waiting for tools to stop, so that no timer outlives the session. */
  close(): void {
    for (const call of this.#calls) call.left.resolve();
  }

  #aheadOf({ lane, skipsQueue }: Place, callers: Waiting[]): Waiting[] {
    if (skipsQueue) return [];
    const blocked = new Set(callers.filter((caller) => this.#calls.has(caller)));
    if (blocked.size > 0) {
      for (const call of this.#calls) if (call.ahead.some((other) => blocked.has(other))) blocked.add(call);
    }
    const matters = (call: Waiting): boolean => call.isEdit === true || (lane !== undefined && call.lane === lane);
    return [...this.#calls].filter((call) => matters(call) && !blocked.has(call));
  }
}

function skipped(status: 'declined' | 'interrupted'): ToolFailure {
  const message = `This call did not run, because one before it was ${status}. Wait for the user's next message.`;
  return new ToolFailure('skipped', message, { status });
}
