import { nextChange, nextFrame } from '../frames.js';
import type * as wire from '../protocol.js';
import { Calls } from '../scene.js';
import { Watch } from '../watch.js';

/** Waits for the document: for an action's effects, a frame or a change. */
export class Waiting extends Calls {
  #watch: Watch | undefined;

  /** An answer shows that the page is not stuck. */
  ping(): void {}

  begin(): void {
    this.#watch?.end();
    this.#watch = new Watch(this.scene, 'action');
  }

  settle(ms: number): Promise<wire.Settled> {
    this.#watch ??= new Watch(this.scene, 'load');
    return this.#watch.settle(ms);
  }

  end(): void {
    this.#watch?.end();
    this.#watch = undefined;
    this.scene.pressGuard?.end();
  }

  frame(): Promise<void> {
    return nextFrame();
  }

  /** Resolves soon after the DOM changes, and in any case before long, since not all that shows is a change to it. */
  async stir(): Promise<void> {
    await nextChange();
    await nextFrame();
  }
}
