import { ActionWatcher, type WatchResult } from '../action-watcher.js';
import { nextChange, nextFrame } from '../frames.js';
import { EngineMethodGroup } from '../page-state.js';

/** Waits for the document: for an action's effects, a frame or a change. */
export class WaitCalls extends EngineMethodGroup {
  #watch: ActionWatcher | undefined;

  /** An answer shows that the page is not stuck. */
  ping(): void {}

  begin(): void {
    this.#watch?.end();
    this.#watch = new ActionWatcher(this.state, 'action');
  }

  settle(ms: number): Promise<WatchResult> {
    this.#watch ??= new ActionWatcher(this.state, 'load');
    return this.#watch.settle(ms);
  }

  end(): void {
    this.#watch?.end();
    this.#watch = undefined;
    this.state.pressGuard?.end();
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
