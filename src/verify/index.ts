import type { Tab } from '../browser/tab/tab.js';
import { FlowRecorder } from './flows/flow-recorder.js';
import type { History, VerifyParts } from './types.js';
import type { Verifier } from './verifier.js';

/** Follows what the agent does and what is saved. The rest of verifying is loaded on first need. */
export class Verifying {
  readonly #parts: VerifyParts;
  readonly #history: History = { recorder: new FlowRecorder(), lastSaveAt: 0, watchedSince: Date.now() };
  #verifier: Promise<Verifier> | undefined;
  #isClosed = false;

  constructor(parts: VerifyParts) {
    this.#parts = parts;
    const { manager } = parts.previews;
    manager.on('change', () => this.#onSave());
    manager.sessionEvents.on('saved', () => this.#onSave());
  }

  get verifier(): Promise<Verifier> {
    this.#verifier ??= import('./verifier.js').then(({ Verifier }) => new Verifier(this.#parts, this.#history));
    return this.#verifier;
  }

  follow(tab: Tab): void {
    this.#history.recorder.follow(tab);
    let toldOfSaveAt = 0;
    tab.attach({
      beforeCall: async (): Promise<void> => {
        const { lastSaveAt } = this.#history;
        if (toldOfSaveAt === lastSaveAt || !this.#parts.previews.serves(tab.url)) return;
        toldOfSaveAt = lastSaveAt;
        if (!(await (await this.#verifier)?.afterSave.isUnderWay())) return;
        tab.report({ kind: 'preview', text: 'other pages are still being checked after the save' });
      },
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#verifier)?.close();
  }

  async #onSave(): Promise<void> {
    this.#history.lastSaveAt = Date.now();
    if (this.#parts.options.afterSave === false || this.#history.recorder.apps.size === 0) return;
    const { afterSave } = await this.verifier;
    if (!this.#isClosed) afterSave.start();
  }
}
