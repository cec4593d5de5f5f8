import type { HotMessage } from './hot-messages.js';

const MAX_ERRORS = 3;

/**
 * Where a dev server's builds stand, by its messages to one page. Their errors are held until the next call on the
 * page, since an edit of several files passes through broken states that no longer matter once it is complete.
 */
export class Builds {
  /** When the server last reacted to a change. The end of a build does not count, since it may have begun before the save. */
  begunAt = 0;
  isBuilding = false;
  #hasFailed = false;
  #logged: { text: string; at: number }[] = [];
  /** Sent to the page. The log may be late with it or, as SvelteKit's does, leave it out. */
  #sent = '';

  /** True if the message makes the page's own errors so far obsolete. */
  hear(message: HotMessage): boolean {
    const { kind } = message;
    if (kind === 'greeting') return false;
    if (kind !== 'built' && kind !== 'build-failed') this.begunAt = Date.now();
    if (kind !== 'update' && kind !== 'reload') this.isBuilding = kind === 'building';
    if (kind === 'reload' || (kind === 'built' && this.#hasFailed)) {
      this.#hasFailed = false;
      this.#forget(() => true);
      return true;
    }
    if (kind === 'error' || kind === 'build-failed') {
      this.#hasFailed = true;
      this.#sent = message.text;
    } else if (kind === 'update' && message.files.length > 0) {
      this.#hasFailed = false;
      this.#forget((error) => message.files.some((file) => file !== '' && error.includes(file)));
    }
    return false;
  }

  /** Whether an error in the log may now be a build's. */
  get isUnsettled(): boolean {
    return this.isBuilding || this.#hasFailed;
  }

  hold(error: string): void {
    this.#logged = [...this.#logged.filter(({ text }) => text !== error), { text: error, at: Date.now() }].slice(
      -MAX_ERRORS,
    );
  }

  forgetBefore(time: number): void {
    this.#logged = this.#logged.filter(({ at }) => at >= time);
  }

  takeErrors(): string[] {
    const errors = this.#logged.length > 0 ? this.#logged.map(({ text }) => text) : [this.#sent].filter(Boolean);
    this.#forget(() => true);
    return errors;
  }

  #forget(isObsolete: (error: string) => boolean): void {
    this.#logged = this.#logged.filter(({ text }) => !isObsolete(text));
    if (isObsolete(this.#sent)) this.#sent = '';
  }
}
