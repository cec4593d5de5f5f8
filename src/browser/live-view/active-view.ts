import type { FileChooser } from 'playwright-core';
import { ignore, withTimeout } from '../../common/waiting.js';
import type { Tab } from '../tab/tab.js';
import type { LiveViewPrompts } from './prompts.js';

/** A page that is stuck, or between documents, must not hold the person's input back for long. */
const LISTEN_MS = 2000;

/** Of a tab's views, the one in which the person last pressed something. Lists and file choosers open there alone. */
export class ActiveView {
  #prompts: LiveViewPrompts | undefined;

  constructor(tab: Tab) {
    tab.on('control', () => tab.isAgentInControl && this.leave(this.#prompts));
  }

  /** Listening takes file choosers from a visible window, so it starts only once a view is used. */
  async enter(prompts: LiveViewPrompts): Promise<void> {
    if (prompts === this.#prompts) return;
    this.leave(this.#prompts);
    this.#prompts = prompts;
    prompts.page.on('filechooser', this.#onChooser);
    // Input takes another way to the page, and could get there before the page knows that we listen.
    await withTimeout(prompts.page.evaluate('0').catch(ignore), LISTEN_MS, ignore);
  }

  leave(prompts: LiveViewPrompts | undefined): void {
    if (!prompts || prompts !== this.#prompts) return;
    this.#prompts = undefined;
    prompts.page.off('filechooser', this.#onChooser);
    prompts.closeField();
  }

  readonly #onChooser = (chooser: FileChooser): void => {
    this.#prompts?.showChooser(chooser).catch(ignore);
  };
}
