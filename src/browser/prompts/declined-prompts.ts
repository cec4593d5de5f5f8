import type { CDPSession } from 'playwright-core';
import { ignore } from '../../common/waiting.js';
import promptsSource from '../../page/prompts/index.js?bundle';
import { type IsolatedWorld, SECRET } from '../frames/isolated-world.js';
import type { NewEvent } from '../tab/event-log.js';

/** Keeps the browser's own dialogs from opening while the agent has a tab, and reports each one that was asked for. */
export class DeclinedPrompts {
  readonly #report: (event: NewEvent) => void;
  #session: CDPSession | undefined;
  #isOn = false;
  #script: Promise<{ identifier: string } | undefined> | undefined;

  constructor(report: (event: NewEvent) => void) {
    this.#report = report;
  }

  attach(session: CDPSession): void {
    this.#session = session;
    if (this.#isOn) this.#apply(session);
  }

  setDeclining(isOn: boolean): void {
    if (isOn === this.#isOn) return;
    this.#isOn = isOn;
    if (this.#session) this.#apply(this.#session);
  }

  async follow(world: IsolatedWorld): Promise<void> {
    for (;;) {
      const texts = await world.call('nextDeclined').catch(ignore);
      if (!texts) return;
      for (const text of texts) this.#report({ kind: 'message', text });
    }
  }

  /** Nothing is awaited, since a page with a dialog does not answer. Its messages keep their order. */
  #apply(session: CDPSession): void {
    const remove = (script: { identifier: string } | undefined): void => {
      if (script) session.send('Page.removeScriptToEvaluateOnNewDocument', script).catch(ignore);
    };
    const source = `${promptsSource}.setDeclining(${SECRET}, ${this.#isOn})`;
    this.#script?.then(remove);
    this.#script = session
      .send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true })
      .catch(ignore);
  }
}
