import { clip } from '../common/text.js';
import { quote } from '../snapshot/escape.js';
import { formatControl } from '../snapshot/lines.js';
import { nextFrame } from './frames.js';
import type { WorkStatus } from './hooks-client.js';
import type { PageState } from './page-state.js';
import type { Settled } from './protocol.js';
import { describe } from './read/index.js';
import { StartupProgress } from './startup.js';
import { TransientMessages } from './transient-messages.js';

/** Animations of these alone change nothing that a snapshot holds. */
const PAINT_ONLY = /color$|shadow$|^(?:background|border|outline|fill|stroke|filter|text-?decoration)/i;
const KEYFRAME_FIELDS = new Set(['offset', 'computedOffset', 'easing', 'composite']);
/** A transition leads somewhere. A longer keyframe animation is an ornament, or the life of a toast. */
const MAX_MS = { transition: 2000, animation: 1100 };
/** A page that changes on every frame is not about to stop. */
const MAX_CHURN_MS = 1000;
const MAX_OBJECTIONS = 5;

export interface WatchResult extends Settled {
  /** Whether the time ran out while there was still work to wait for. */
  isCutShort: boolean;
  /** Set for a load. `idleMs` counts from when the page last got any further, and `bareMs` is how long it showed nothing. */
  startup?: { isShown: boolean; hasRested: boolean; idleMs: number; bareMs: number };
}

/** A request as the page gave it, with its URL made whole. */
function describeRequest(request: string): string {
  const [, method, url = ''] = /^(\S*) (.*)$/s.exec(request) ?? [];
  if (!url) return `a ${method} request`;
  return `${method} ${URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI).href : url}`;
}

/** Deferred and module scripts run after the parser has finished, and may be all that there is to the page. */
function isLoading(): boolean {
  if (document.readyState !== 'interactive') return document.readyState === 'loading';
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return timing?.domContentLoadedEventStart === 0;
}

/** Follows one action in one document until its effects are over. */
export class ActionWatcher {
  readonly #state: PageState;
  readonly #messages = new TransientMessages();
  readonly #observer = new MutationObserver((records) => this.#onMutations(records));
  readonly #objected = new Set<HTMLInputElement>();
  readonly #stop = new AbortController();
  readonly #roots: (Document | ShadowRoot)[];
  readonly #earlier: Set<Animation>;
  /** Set for a load. */
  readonly #startup: StartupProgress | undefined;
  /** A document that was stuck loading before the action is not the action's work. */
  readonly #wasLoading: boolean;
  #dirty = false;

  /** For a load, it joins the watch that the hooks began with the document. */
  constructor(state: PageState, phase: 'action' | 'load') {
    this.#state = state;
    this.#roots = [document, ...state.shadowRoots];
    const isLoad = phase === 'load';
    this.#earlier = new Set(isLoad ? [] : this.#animations());
    this.#wasLoading = !isLoad && isLoading();
    const noteActivity = (): void => {
      this.#dirty = true;
    };
    if (isLoad) {
      this.#startup = new StartupProgress(state.tree, noteActivity);
      return;
    }
    state.bridge.channel.send('action');
    const options = { capture: true, passive: true, signal: this.#stop.signal };
    for (const root of this.#roots) {
      this.#observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
      root.addEventListener('scroll', noteActivity, options);
      root.addEventListener('invalid', ({ target }) => this.#objected.add(target as HTMLInputElement), options);
    }
  }

  async settle(ms: number): Promise<WatchResult> {
    const startup = this.#startup;
    const end = performance.now() + ms;
    let lastWork = performance.now();
    let wasBusy = false;
    for (;;) {
      this.#dirty = false;
      const frameStart = performance.now();
      await nextFrame();
      const isStarting = startup?.onFrame(performance.now() - frameStart) ?? false;
      // An app's shell is all message: "Loading…".
      if (startup) this.#messages.note(document.body);
      this.#messages.sample();
      const work = this.#state.bridge.work();
      const loading = isLoading();
      const busy = isStarting || this.#awaits(work) || (loading && !this.#wasLoading) || this.#animating();
      if (busy) lastWork = performance.now();
      // Work that has just ended gets one more frame, in which to draw its outcome.
      const drawing = wasBusy || (this.#dirty && performance.now() - lastWork < MAX_CHURN_MS);
      wasBusy = busy;
      const isTooSoon = !!startup && Math.min(performance.now() - lastWork, startup.idleMs) < startup.quietMs;
      if ((busy || drawing || isTooSoon) && performance.now() < end && !this.#stop.signal.aborted) continue;
      return {
        pending: [...(loading ? ['the document'] : []), ...new Set(work.requests.map(describeRequest))],
        appeared: startup ? [] : this.#messages.vanished(),
        objections: this.#objections(),
        isCutShort: busy,
        startup: startup && {
          isShown: startup.stage() === 'shown',
          hasRested: !isTooSoon,
          idleMs: Math.min(startup.idleMs, work.idleMs),
          bareMs: startup.bareMs,
        },
      };
    }
  }

  end(): void {
    this.#observer.disconnect();
    this.#startup?.end();
    this.#stop.abort();
    this.#state.bridge.channel.send('rest');
  }

  /** A page that says it is busy, or that has nothing to show yet, is given longer. */
  #awaits({ awaited }: WorkStatus): boolean {
    if (awaited.usual > 0 || (awaited.busy > 0 && this.#messages.saysBusy)) return true;
    const stage = awaited.splash > 0 ? this.#startup?.stage() : undefined;
    return stage === 'splash' || (stage === 'blank' && awaited.busy > 0);
  }

  #onMutations(records: MutationRecord[]): void {
    if (this.#state.bridge.inBackground()) return;
    this.#dirty = true;
    this.#messages.noteChanges(records);
  }

  /** The browser shows these in a bubble of its own, which is no part of the page. */
  #objections(): string[] {
    const { tree, refs, sensitive } = this.#state;
    const fields = [...this.#objected].filter((field) => field.isConnected && field.validationMessage);
    return fields.slice(0, MAX_OBJECTIONS).map((field) => {
      const { role, name } = describe(field, tree);
      const control = formatControl(role, clip(name, 100), refs.refOf(field));
      // The message can quote the value, or its length.
      return sensitive.has(field) && field.value ? control : `${control}: ${quote(field.validationMessage)}`;
    });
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
        endTime <= MAX_MS[animation instanceof CSSTransition ? 'transition' : 'animation'] &&
        properties.some((property) => !KEYFRAME_FIELDS.has(property) && !PAINT_ONLY.test(property))
      );
    });
  }
}
