import { count, oneLine } from '../common/text.js';
import type { Bridge } from './bridge.js';
import { nextFrame } from './frames.js';
import type { Settled } from './protocol.js';

/** Animations of these alone change nothing that a snapshot holds. */
const PAINT_ONLY = /color$|shadow$|^(?:background|border|outline|fill|stroke|filter|text-?decoration)/i;
const KEYFRAME_FIELDS = new Set(['offset', 'computedOffset', 'easing', 'composite']);
const LONGEST_ANIMATION_MS = 1100;
/** A page that changes on every frame is not about to stop. */
const LONGEST_CHURN_MS = 1000;
const MOST_CANDIDATES = 40;
const LONGEST_MESSAGE = 300;
/** More lines than this make a panel, such as a calendar, and not a message. */
const MOST_MESSAGE_LINES = 4;

/** Follows one action in one document until its effects are over, and notes the messages that appear meanwhile. */
export class Watch {
  readonly #bridge: Bridge;
  readonly #observer = new MutationObserver((records) => this.#onMutations(records));
  readonly #candidates = new Set<Element>();
  /** Each line that appeared, and the element that last showed it. */
  readonly #appeared = new Map<string, HTMLElement>();
  readonly #stop = new AbortController();
  readonly #roots: (Document | ShadowRoot)[];
  readonly #earlier: Set<Animation>;
  /** A document that was stuck loading before the action is not the action's work. */
  readonly #wasLoading: boolean;
  #stirred = false;

  /** Without `phase` it joins the watch that began with the document. */
  constructor(bridge: Bridge, shadowRoots: ShadowRoot[], phase?: 'action') {
    this.#bridge = bridge;
    this.#roots = [document, ...shadowRoots];
    this.#earlier = new Set(phase ? this.#animations() : []);
    this.#wasLoading = phase !== undefined && document.readyState === 'loading';
    if (!phase) return;
    bridge.channel.send(phase);
    const stir = (): void => {
      this.#stirred = true;
    };
    for (const root of this.#roots) {
      this.#observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
      root.addEventListener('scroll', stir, { capture: true, passive: true, signal: this.#stop.signal });
    }
  }

  async settle(ms: number): Promise<Settled> {
    const end = performance.now() + ms;
    let lastWork = performance.now();
    let wasBusy = false;
    for (;;) {
      this.#stirred = false;
      await nextFrame();
      this.#sample();
      const { awaited, timers, requests } = this.#bridge.work();
      const loading = document.readyState === 'loading';
      const busy = awaited > 0 || (loading && !this.#wasLoading) || this.#animating();
      if (busy) lastWork = performance.now();
      // Work that has just ended gets one more frame, in which to draw its outcome.
      const drawing = wasBusy || (this.#stirred && performance.now() - lastWork < LONGEST_CHURN_MS);
      wasBusy = busy;
      if ((busy || drawing) && performance.now() < end && !this.#stop.signal.aborted) continue;
      const pending = [
        loading ? 'the document' : '',
        requests > 0 ? count(requests, 'request') : '',
        timers > 0 ? count(timers, 'timer') : '',
      ];
      return { pending: pending.filter(Boolean), appeared: this.#vanished() };
    }
  }

  end(): void {
    this.#observer.disconnect();
    this.#stop.abort();
    this.#bridge.channel.send('rest');
  }

  #onMutations(records: MutationRecord[]): void {
    if (this.#bridge.inBackground()) return;
    this.#stirred = true;
    for (const { type, target, addedNodes } of records.slice(0, MOST_CANDIDATES)) {
      for (const node of type === 'childList' ? addedNodes : [target]) {
        const element = node instanceof Element ? node : node.parentElement;
        if (element && this.#candidates.size < MOST_CANDIDATES) this.#candidates.add(element);
      }
    }
  }

  /** Once a frame, as a person would: what is never drawn is no message. */
  #sample(): void {
    for (const element of this.#candidates) {
      const fits = element instanceof HTMLElement && element.textContent.length <= LONGEST_MESSAGE;
      if (fits && element.isConnected && !element.checkVisibility({ opacityProperty: true })) continue;
      this.#candidates.delete(element);
      if (!fits || !element.isConnected || this.#appeared.size >= MOST_CANDIDATES) continue;
      const lines = linesOf(element);
      if (lines.length <= MOST_MESSAGE_LINES) for (const line of lines) this.#appeared.set(line, element);
    }
  }

  #vanished(): string[] {
    const isShown = (line: string, element: HTMLElement): boolean =>
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && linesOf(element).includes(line);
    return [...this.#appeared].flatMap(([line, element]) => (isShown(line, element) ? [] : line));
  }

  #animations(): Animation[] {
    return this.#roots.flatMap((root) => root.getAnimations());
  }

  #animating(): boolean {
    return this.#animations().some((animation) => {
      if (animation.playState !== 'running' || this.#earlier.has(animation)) return false;
      if (!(animation.effect instanceof KeyframeEffect)) return false;
      const { endTime } = animation.effect.getComputedTiming();
      const properties = animation.effect.getKeyframes().flatMap(Object.keys);
      return (
        typeof endTime === 'number' &&
        endTime <= LONGEST_ANIMATION_MS &&
        properties.some((property) => !KEYFRAME_FIELDS.has(property) && !PAINT_ONLY.test(property))
      );
    });
  }
}

function linesOf(element: HTMLElement): string[] {
  return element.innerText
    .split(/[\n\t]/)
    .map(oneLine)
    .filter(Boolean);
}
