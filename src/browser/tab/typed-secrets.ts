import { ignore } from '../../common/waiting.js';
import type { ProtectedValue } from '../../page/protocol.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { Tab } from './tab.js';

/** There is an entry for each keystroke. */
const MAX_WITHHELD = 2000;

/** Keeps what is typed into a tab's password and card fields out of results. */
export class TypedSecrets {
  readonly #tab: Tab;
  /** Typed while the tab was private. Redacting them would tell the agent of them, so that waits until it is shared. */
  #withheld: [...ProtectedValue, pageUrl: string][] = [];

  constructor(tab: Tab) {
    this.#tab = tab;
    tab.onEachPage(({ events }) => events.on('world', (world) => this.#follow(world)));
    tab.on('control', () => this.#redactIfVisible());
  }

  async #follow(world: IsolatedWorld): Promise<void> {
    for (;;) {
      const values = await world.call('nextProtectedValue').catch(ignore);
      if (!values) return;
      this.#withheld = this.#withheld.slice(-MAX_WITHHELD);
      for (const value of values) this.#withheld.push([...value, this.#tab.page.url()]);
      this.#redactIfVisible();
    }
  }

  #redactIfVisible(): void {
    if (!this.#tab.isVisible) return;
    const { protectsFields, redactor } = this.#tab.environment;
    for (const entry of this.#withheld.splice(0)) if (protectsFields()) redactor.track(...entry);
  }
}
