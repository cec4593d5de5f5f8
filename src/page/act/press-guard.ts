import type { PressVerdict } from '../protocol.js';

const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick'];
const MAX_PRESS_MS = 10_000;

/**
 * The page can shift between aiming and pressing. This judges the press as it arrives, and swallows all of it if it
 * would land on something else.
 */
export class PressGuard {
  readonly #stop = new AbortController();
  #verdict: PressVerdict = 'unseen';

  constructor(verdictOn: (event: MouseEvent) => PressVerdict) {
    // It expires by itself, so that an abandoned call never eats the person's clicks.
    const signal = AbortSignal.any([this.#stop.signal, AbortSignal.timeout(MAX_PRESS_MS)]);
    const judge = (event: Event): void => {
      if (!event.isTrusted) return;
      if (this.#verdict === 'unseen') this.#verdict = verdictOn(event as MouseEvent);
      if (this.#verdict === 'landed') return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    for (const type of PRESS_EVENTS) addEventListener(type, judge, { capture: true, signal });
  }

  end(): PressVerdict {
    this.#stop.abort();
    return this.#verdict;
  }
}
