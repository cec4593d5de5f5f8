import type { Point, PressVerdict } from '../protocol.js';

const MOUSE_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick'];
/** A listener for these has the browser go over the whole page again, so they are left out where there is no touch. */
const TOUCH_EVENTS = ['touchstart', 'touchend'];
const MAX_PRESS_MS = 10_000;
/** These do their work on `click`, where other controls may act on the press alone. */
const NEEDS_CLICK =
  'a[href],button:not([aria-haspopup],[aria-expanded],[role]),input:is([type=submit],[type=button],[type=checkbox],[type=radio])';

/**
 * The page can shift between aiming and pressing. This judges the press as it arrives, and swallows all of it if it
 * would land on something else.
 */
export class PressGuard {
  readonly #stop = new AbortController();
  readonly #element: Element;
  #verdict: PressVerdict = 'unseen';
  #hasLeftField = false;
  #wasReleasedElsewhere = false;

  constructor(element: Element, verdictAt: (point: Point) => PressVerdict) {
    this.#element = element;
    // It expires by itself, so that an abandoned call never eats the person's clicks.
    const signal = AbortSignal.any([this.#stop.signal, AbortSignal.timeout(MAX_PRESS_MS)]);
    const options = { capture: true, passive: false, signal };
    const judge = (event: Event): void => {
      if (!event.isTrusted) return;
      const { clientX: x, clientY: y } = event as MouseEvent;
      if (this.#verdict === 'unseen') this.#verdict = verdictAt({ x, y });
      else if (event.type === 'mouseup')
        this.#wasReleasedElsewhere = !element.isConnected || verdictAt({ x, y }) === 'missed';
      if (this.#verdict === 'landed') return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    for (const type of [...MOUSE_EVENTS, ...(navigator.maxTouchPoints > 0 ? TOUCH_EVENTS : [])])
      addEventListener(type, judge, options);
    const onFocusOut = ({ target }: Event): void => {
      this.#hasLeftField ||= target instanceof Element && target.matches('input:read-write,textarea,select');
    };
    addEventListener('focusout', onFocusOut, options);
  }

  end(): PressVerdict {
    this.#stop.abort();
    // A field that is checked on leaving it shows its message, or redraws the form, between the press and the release.
    const hasSlipped = this.#hasLeftField && this.#wasReleasedElsewhere && this.#element.matches(NEEDS_CLICK);
    return this.#verdict === 'landed' && hasSlipped ? 'slipped' : this.#verdict;
  }
}
