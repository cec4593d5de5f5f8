import { ToolFailure } from '../common/failure.js';
import type { ToolResult } from '../common/result.js';
import { deferred } from '../common/waiting.js';

/** Where a call stands in line. */
export interface Place {
  /** Calls in one lane run in the order in which they were made. Without one, a call runs beside others. */
  lane?: string;
  /** Calls made after an edit wait for it, in every lane, so that they see what it wrote. */
  isEdit?: boolean;
  /** It waits for nothing. */
  jumps?: boolean;
}

export interface Ticket {
  /** Resolves when the calls ahead have ended. */
  turn: Promise<unknown>;
  leave(result: ToolResult): void;
}

interface Waiting extends Place {
  ahead: Waiting[];
  left: Promise<void>;
  cancel(reason: ToolFailure): void;
}

/** Keeps calls in order where order matters. */
export class Queue {
  readonly #calls = new Set<Waiting>();

  /** `cancel` is called if a call ahead is declined or interrupted: this one was planned on that one's success. */
  join(place: Place, cancel: (reason: ToolFailure) => void): Ticket {
    const isAhead = ({ lane, isEdit }: Waiting): boolean =>
      isEdit === true || (lane !== undefined && lane === place.lane);
    const ahead = place.jumps ? [] : [...this.#calls].filter(isAhead);
    const left = deferred();
    const call: Waiting = { ...place, ahead, left: left.promise, cancel };
    this.#calls.add(call);
    return {
      turn: Promise.all(ahead.map((other) => other.left)),
      leave: ({ status, stop }) => {
        this.#calls.delete(call);
        for (const other of this.#calls) {
          if (stop && other.ahead.includes(call)) other.cancel(skipped(status === 'declined' ? status : 'interrupted'));
        }
        call.ahead = [];
        left.resolve();
      },
    };
  }
}

function skipped(status: 'declined' | 'interrupted'): ToolFailure {
  const message = `This call did not run, because one before it was ${status}. Wait for the user's next message.`;
  return new ToolFailure('skipped', message, { status });
}
