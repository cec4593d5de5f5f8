import { ToolFailure } from './failure.js';

/** Ends a call from outside its own logic, as a deadline or a crash does. The result then says how far the call got. */
export class CallHalted extends ToolFailure {}

/** How far one call has got with its work. */
export class CallProgress {
  #state: 'not started' | 'partly done' | 'last input sent' | 'done' = 'not started';
  #summary = '';
  #afterNextInput: string | undefined;

  get hasStarted(): boolean {
    return this.#state !== 'not started';
  }

  /** Whether nothing is left to send, though the page may not have answered yet. */
  get isComplete(): boolean {
    return this.#state === 'last input sent' || this.#state === 'done';
  }

  /** Our own words on what has been done. */
  get summary(): string {
    return this.#summary;
  }

  /** Something may have changed from here on. `summary` says what, for work of several parts. */
  start(summary = this.#summary): void {
    this.#state = 'partly done';
    this.#summary = summary;
  }

  /** The next input is the action's last, and `summary` is true once the page has taken it. */
  completeWithNextInput(summary: string): void {
    this.#afterNextInput = summary;
  }

  finish(summary: string): void {
    if (this.#state !== 'done') this.#summary = summary;
    this.#state = 'done';
  }

  /** Follows one input from its sending to the page's answer. */
  async track<T>(input: Promise<T>): Promise<T> {
    const summary = this.#afterNextInput;
    this.#afterNextInput = undefined;
    this.start(summary);
    if (summary === undefined) return input;
    this.#state = 'last input sent';
    const result = await input;
    this.#state = 'done';
    return result;
  }

  /** What a result says when the call was halted. */
  describe(): string {
    switch (this.#state) {
      case 'not started':
        return 'The work had not started, so nothing was done.';
      case 'partly done':
        return this.#summary || 'The work may be partly done: check before you repeat it.';
      case 'last input sent':
        return 'The input was sent, and may have taken effect: check before you repeat it.';
      case 'done':
        return `${this.#summary} That much is done, so do not repeat it.`;
    }
  }
}
