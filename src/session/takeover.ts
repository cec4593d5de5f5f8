import type { Tabs } from '../browser/tab/tabs.js';
import type { ToolFailure } from '../common/failure.js';
import { CallHalted } from '../common/progress.js';
import { type Deferred, deferred, ignore, untilAborted, withTimeout } from '../common/waiting.js';

/** How long to wait for input that is already on its way to a page. One that is stuck never confirms it. */
const LAST_INPUT_MS = 2000;

function takenOver(): ToolFailure {
  return new CallHalted(
    'taken_over',
    'The user took over the browser during this call. Read the page before you go on.',
  );
}

/** Who has the browser: the agent, or the person who has taken over. */
export class Takeover {
  readonly #tabs: Tabs;
  #handedBack: Deferred<void> | undefined;
  #isNoticeDue = false;
  readonly #personsInput = new Set<Promise<void>>();

  constructor(tabs: Tabs) {
    this.#tabs = tabs;
    tabs.on('added', (tab) => this.isTakenOver && tab.yieldToPerson(takenOver()));
  }

  get isTakenOver(): boolean {
    return this.#handedBack !== undefined;
  }

  async takeOver(): Promise<void> {
    this.#handedBack ??= deferred();
    await Promise.all(
      this.#tabs.all().map((tab) => withTimeout(tab.yieldToPerson(takenOver()), LAST_INPUT_MS, ignore)),
    );
  }

  handBack(): void {
    if (!this.#handedBack) return;
    for (const tab of this.#tabs.all()) tab.returnToAgent();
    this.#isNoticeDue = true;
    this.#handedBack.resolve();
    this.#handedBack = undefined;
  }

  async waitForAgentControl(signal: AbortSignal): Promise<void> {
    do {
      if (this.#handedBack) await untilAborted(this.#handedBack.promise, signal);
      // Each gets its own time, since a slow page takes them one by one.
      for (const input of this.#personsInput) {
        const isStuck = await withTimeout(untilAborted(input, signal), LAST_INPUT_MS, () => true);
        if (isStuck) this.#personsInput.clear();
      }
    } while (this.#handedBack);
  }

  /** What the person typed before handing back goes in ahead of the agent's next call. */
  trackPersonsInput(input: Promise<void>): void {
    if (!this.isTakenOver) return;
    const arrived: Promise<void> = input.catch(ignore).then(() => void this.#personsInput.delete(arrived));
    this.#personsInput.add(arrived);
  }

  /** Once after each hand-back. */
  takeNotice(): string | undefined {
    const isDue = this.#isNoticeDue;
    this.#isNoticeDue = false;
    return isDue ? 'The user took control of the browser and has handed it back; pages may have changed.' : undefined;
  }
}
