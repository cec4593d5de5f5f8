import { nextChange, nextFrame } from '../frames.js';
import { EngineMethodGroup } from '../page-state.js';
import { Watcher, type WatchOptions, type WatchResult } from '../waiting/watcher.js';

/** Waits for the document: for an action's effects, a frame or a change. */
export class WaitCalls extends EngineMethodGroup {
  readonly #watcher = new Watcher(this.state);

  /** An answer shows that the page is not stuck. */
  ping(): void {}

  begin(options: WatchOptions = {}): ReturnType<Watcher['begin']> {
    return this.#watcher.begin(options);
  }

  settle(ms: number, options: WatchOptions = {}): Promise<WatchResult> {
    return this.#watcher.settle(ms, options);
  }

  end(): ReturnType<Watcher['end']> {
    this.state.pressGuard?.end();
    return this.#watcher.end();
  }

  awaitPolls(): Promise<boolean> {
    return this.#watcher.awaitPolls();
  }

  /** By the page's own clock, so a shorter timer that the page has set comes first on any machine. */
  pause(ms: number): Promise<void> {
    return scheduler.postTask(nextFrame, { delay: ms });
  }

  frame(): Promise<void> {
    return nextFrame();
  }

  /** Resolves soon after the DOM changes, and in any case before long, since not all that shows is a change to it. */
  async waitForChange(): Promise<void> {
    await nextChange();
    await nextFrame();
  }
}
