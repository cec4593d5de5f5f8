import type { CDPSession } from 'playwright-core';
import { ignore } from '../../common/waiting.js';
import promptsSource from '../../page/prompts/index.js?bundle';
import { type IsolatedWorld, SECRET } from '../frames/isolated-world.js';
import type { Tab } from '../tab/tab.js';

/** Keeps the browser's own dialogs from opening while the agent has a tab, and reports each one that was asked for. */
export class DeclinedPrompts {
  readonly #tab: Tab;
  #session: CDPSession | undefined;
  #isDeclining = false;
  #script: Promise<{ identifier: string } | undefined> | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
    tab.on('control', () => this.#setDeclining(tab.isAgentInControl));
    tab.onEachPage(({ events, disposables }) => {
      events.on('world', (world) => this.#follow(world));
      events.on('linked', (session) => {
        this.#session = session;
        this.#setDeclining(tab.isAgentInControl);
      });
      disposables.add(() => {
        this.#setDeclining(false);
        this.#session = this.#script = undefined;
      });
    });
  }

  async #follow(world: IsolatedWorld): Promise<void> {
    for (;;) {
      const texts = await world.call('nextDeclined').catch(ignore);
      if (!texts) return;
      for (const text of texts) this.#tab.report({ kind: 'message', text });
    }
  }

  /** Nothing is awaited, since a page with a dialog does not answer. Its messages keep their order. */
  #setDeclining(isDeclining: boolean): void {
    const session = this.#session;
    if (!session || isDeclining === this.#isDeclining) return;
    this.#isDeclining = isDeclining;
    this.#script
      ?.then((script) => script && session.send('Page.removeScriptToEvaluateOnNewDocument', script))
      .catch(ignore);
    const source = `${promptsSource}.setDeclining(${SECRET}, ${isDeclining})`;
    this.#script = session
      .send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true })
      .catch(ignore);
  }
}
