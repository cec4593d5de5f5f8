import type { Page } from 'playwright-core';
import type { Guards } from '../guards.js';

/** What lasts for one run, and is shared by its calls. */
export interface Scope {
  page: Page;
  guards: Guards;
  /** Aborted when the run ends. */
  signal: AbortSignal;
  /** What the code has set up, and the run's end must undo. */
  undo: Set<Registration>;
  timeouts: { action: number; navigation?: number };
  /** Calls one of the code's functions and does not wait. If it throws, the run fails. */
  notify(fn: unknown, args: unknown[]): void;
  /** Calls one of the code's functions for its answer. */
  invoke(fn: unknown, args: unknown[]): Promise<unknown>;
  /** Notes input that is on its way, which a person who takes over waits for. */
  sending<T>(input: T): T;
  /** Ends the run with an error that no call of the code's is there to receive. */
  fail(error: unknown): void;
  /** Whether a Playwright object belongs to a frame that is closed to the agent. */
  isClosedToAgent(subject: unknown): boolean;
}

/** Something that the code has set up. `key` says what, so that the code can take it down again itself. */
export class Registration {
  constructor(
    private readonly scope: Scope,
    readonly key: readonly unknown[],
    private readonly remove: () => unknown,
  ) {
    scope.undo.add(this);
    // The run may have ended while Playwright was setting it up.
    if (scope.signal.aborted) void this.dispose();
  }

  async dispose(): Promise<void> {
    if (!this.scope.undo.delete(this)) return;
    try {
      await this.remove();
    } catch {
      // The page is gone, and what was set up went with it.
    }
  }
}

/** The registrations whose keys start with `key`. An undefined part matches anything. */
export function registered(scope: Scope, ...key: unknown[]): Registration[] {
  return [...scope.undo].filter((entry) => key.every((part, at) => part === undefined || part === entry.key[at]));
}

/** For what the code has dealt with itself, so that there is nothing left to undo. */
export function forget(scope: Scope, ...key: unknown[]): void {
  for (const entry of registered(scope, ...key)) scope.undo.delete(entry);
}

export async function unregister(scope: Scope, ...key: unknown[]): Promise<void> {
  await Promise.all(registered(scope, ...key).map((entry) => entry.dispose()));
}

export type Options = Record<string, unknown>;

/** One call by the code, on its way to Playwright. */
export interface Call<Target = unknown> {
  scope: Scope;
  target: Target;
  member: string;
  /** The arguments that come before the options. */
  args: unknown[];
  /** Only the keys that are permitted; with `timeout` and `signal` for a method that waits. */
  options: Options;
  /** Makes the call itself, with these arguments and options in place of the code's where given. */
  proceed(args?: unknown[], options?: Options): unknown;
}

/** How a permitted method is called. */
export interface Method {
  /** How many arguments come before the options. */
  arity: number;
  /**
   * `sync` and `property` answer at once; `blocking` looks so to the code, but the host has work to do first;
   * `async` gives a promise; `timed` and `navigation` give one that has a timeout.
   */
  style: 'sync' | 'property' | 'blocking' | 'async' | 'timed' | 'navigation';
  /** It waits while the person is in control. */
  takesTurn?: boolean;
  /** It may change the page. */
  acts?: boolean;
  /** It could reveal a field's value, so it is refused while a protected field is filled. */
  readsFields?: boolean;
  /** How many of its first arguments go into a selector. */
  selectors?: number;
  /** Its first argument may be a locator or a request. */
  takesObject?: boolean;
  /** Permitted beside the common options. Those that name a file or a URL are checked by `run`. */
  options?: readonly string[];
  /** Takes the place of the plain call. */
  run?(call: Call<never>): unknown;
}
