import { clip, oneLine } from '../../common/text.js';
import { quote } from '../../snapshot/escape.js';
import { formatControl } from '../../snapshot/lines.js';
import { runningAnimations } from '../animations.js';
import { nextFrame } from '../frames.js';
import { hash } from '../hash.js';
import type { PageState } from '../page-state.js';
import type { Settled } from '../protocol.js';
import { describe } from '../read/index.js';
import { TransientMessages } from '../transient-messages.js';
import { describeAnimation } from './animations.js';
import { decide, startupAllowance, TUNING } from './decide.js';
import {
  type Caller,
  type Ending,
  type Fact,
  type Happening,
  IDLE_SO_FAR,
  type Lesson,
  type Scene,
  type Work,
  type WorkDetails,
  type WorkKind,
} from './facts.js';
import { Ledger } from './ledger.js';
import { effectOf } from './mutations.js';
import { StartupProgress } from './startup.js';

const MAX_LISTED = 5;
const INPUTS = 'pointermove pointerdown mousedown pointerup mouseup click keydown keyup input change submit'.split(' ');
const OBSERVED = { subtree: true, childList: true, characterDataOldValue: true, attributeOldValue: true };

export interface WatchOptions {
  settleMs?: number;
  /** Wait for what the last results named as pending. */
  isPatient?: boolean;
  /** All that is known of the site, where this document does not have it yet. */
  lessons?: [string, Lesson][];
}

export interface WatchResult extends Settled {
  /** Whether the time ran out while there was still work to wait for. */
  isCutShort: boolean;
  /** Whether there was any. */
  hasWaited: boolean;
  /** For a load, how much longer the page may take, counted from when it last got any further. */
  allowanceMs?: number;
  /** Texts that an earlier action's work put on the page meanwhile. */
  late: string[];
  /** The requests meanwhile, as `POST <url>`, that the action did not cause. */
  unprompted: string[];
  /** For how long the page held typed text back. */
  debounceMs?: number;
  hasAnimated?: boolean;
}

/** Deferred and module scripts run after the parser has finished, and may be all that there is to the page. */
function isLoading(): boolean {
  if (document.readyState !== 'interactive') return document.readyState === 'loading';
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return timing?.domContentLoadedEventStart === 0;
}

function requestNamed(label: string): string | undefined {
  const [, method, url] = /^([A-Z]+) (.*)$/s.exec(label) ?? [];
  if (url && URL.canParse(url, document.baseURI)) return `${method} ${new URL(url, document.baseURI).href}`;
  return method && `a ${method} request`;
}

function nameOf({ kind, label, loop, delay = 0 }: Work): string {
  const request = requestNamed((loop.rounds > 0 && loop.asks) || label || '');
  if (request) return request;
  if (label || kind === 'stream' || kind === 'request') return label ?? 'a response';
  if (kind !== 'timer' && kind !== 'interval') return '';
  const timer = `a ${loop.rounds > 0 || kind === 'interval' ? 'repeating ' : ''}timer of ${Math.round(delay)} ms`;
  return loop.rounds > 0 && !loop.effect && delay < TUNING.pauseMs ? `${timer}, ${IDLE_SO_FAR}` : timer;
}

/** Gathers a document's facts, for as long as it lasts, and asks for a decision at each frame of a wait. */
export class Watcher {
  readonly #state: PageState;
  readonly #ledger = new Ledger();
  readonly #observer = new MutationObserver((records) => this.#onMutations(records));
  readonly #changedAt = new WeakMap<Node, number>();
  /** The animations and images that are recorded already. */
  readonly #known = new WeakSet<object>();
  #messages = new TransientMessages();
  #invalid = new Set<HTMLInputElement>();
  #late: string[] = [];
  #inlineCode = { scripts: -1, version: '' };
  readonly #startup = new StartupProgress();
  /** A document that was stuck loading before the action is not the action's work. */
  #wasLoading = false;
  #lastId = 0;
  #input: Event | undefined;
  #afterInput: { at: number; frame: Promise<void> } | undefined;
  #owner: ReturnType<Ledger['add']>;

  constructor(state: PageState) {
    this.#state = state;
    const { channel } = state.hooks;
    channel.onFact((fact) => {
      this.#owner = this.#ledger.add(fact.type === 'began' ? { ...fact, stack: this.#versioned(fact.stack) } : fact);
    });
    channel.send('listening');
    if (document.readyState !== 'loading') this.#observe();
    else document.addEventListener('readystatechange', () => this.#observe(), { once: true });
    const changed = (): void => this.#note({ type: 'changed', effect: 'alters', by: this.#caller() });
    (globalThis as { navigation?: EventTarget }).navigation?.addEventListener('navigate', changed);
    new PerformanceObserver((list) => {
      for (const { initiatorType, name, startTime: at } of list.getEntries() as PerformanceResourceTiming[]) {
        if (initiatorType !== 'script') continue;
        // No hook sees `import()`, so the work that called it seems to have done nothing.
        channel.sendFact({ type: 'changed', effect: 'alters', by: 'unknown', isUnseen: true, at });
        this.#startup.noteScript(name);
      }
    }).observe({ type: 'resource' });
  }

  /** Starts to follow what the coming input causes. */
  begin({ lessons }: WatchOptions): { lateChange: Ledger['lateChange']; lessons: [string, Lesson][] } {
    const { lateChange } = this.#ledger;
    this.#adopt(lessons);
    const news = this.#takeLessons();
    this.#restart('action');
    this.#state.hooks.channel.send('action');
    return { lateChange, lessons: news };
  }

  /** With no action before it, it waits as for a load. */
  async settle(ms: number, { settleMs = ms, isPatient = false, lessons }: WatchOptions): Promise<WatchResult> {
    const ledger = this.#ledger;
    this.#adopt(lessons);
    if (!ledger.isWatching && !isPatient) this.#restart('load');
    const startedAt = performance.now();
    const deadline = startedAt + ms;
    // The frame after a click is often drawn before Node has asked for it.
    let { at: lastFrameAt, frame } = this.#afterInput ?? { at: startedAt, frame: nextFrame() };
    this.#afterInput = undefined;
    for (let workedAt = startedAt; ; frame = nextFrame()) {
      await frame;
      this.#sample(lastFrameAt);
      const scene = { ...this.#scene(), workedAt, lastFrameAt, deadline, isPatient };
      this.#note({ type: 'frame', scene });
      const { waitsFor, pending } = decide(ledger, scene);
      const { now, startup } = scene;
      // Work may end just after a frame, and leave something for a loop to draw in the next.
      const hasJustEnded = workedAt > startedAt && workedAt === lastFrameAt;
      lastFrameAt = now;
      if (waitsFor === 'work') workedAt = now;
      if ((waitsFor || hasJustEnded) && now < deadline) continue;
      ledger.name(pending);
      const names = [...new Set([isLoading() ? 'the document' : '', ...pending.map(nameOf)])].filter(Boolean);
      const { debounceMs, hasAnimated } = ledger.action;
      ledger.action.debounceMs = undefined;
      return {
        pending: names.length === 0 && pending.length > 0 ? ['the page is still at work'] : names,
        appeared: startup ? [] : this.#messages.vanished(),
        invalidFields: this.#invalidFields(),
        isCutShort: waitsFor === 'work' || (!!startup && !!waitsFor),
        hasWaited: workedAt > startedAt,
        allowanceMs: startup && startup.progressAt + startupAllowance(startup, settleMs) - now,
        late: this.#late.splice(0),
        unprompted: [...ledger.requests].flatMap(
          ([label, isUnprompted]) => (isUnprompted && requestNamed(label)) || [],
        ),
        debounceMs,
        hasAnimated,
      };
    }
  }

  /** Waits until each of the page's quick timers has had a turn. Returns whether there were any. */
  async awaitPolls(): Promise<boolean> {
    const { polls } = this.#ledger;
    if (polls.size === 0) return false;
    await scheduler.postTask(nextFrame, { delay: [...polls.values()].reduce((a, b) => Math.max(a, b)) });
    return true;
  }

  /** Returns what has been learned. */
  end(): [string, Lesson][] {
    if (this.#ledger.isWatching) this.#note({ type: 'rest' });
    this.#afterInput = undefined;
    return this.#takeLessons();
  }

  #restart(type: 'action' | 'load'): void {
    this.#observe();
    this.#messages = new TransientMessages();
    this.#invalid.clear();
    this.#late = [];
    this.#afterInput = undefined;
    this.#wasLoading = type === 'action' && isLoading();
    if (type === 'action') for (const animation of runningAnimations(this.#roots)) this.#known.add(animation);
    this.#note({ type });
  }

  get #roots(): (Document | ShadowRoot)[] {
    return [document, ...this.#state.shadowRoots];
  }

  #observe(): void {
    this.#note({ type: 'observing' });
    for (const root of this.#roots) {
      this.#observer.observe(root, OBSERVED);
      for (const type of [...INPUTS, 'scroll', 'invalid', 'toggle']) root.addEventListener(type, this.#onEvent, true);
    }
  }

  readonly #onEvent = (event: Event): void => {
    if (event.type === 'invalid') this.#invalid.add(event.target as HTMLInputElement);
    else if (!INPUTS.includes(event.type)) this.#note({ type: 'changed', effect: 'alters', by: 'unknown' });
    else if (event.isTrusted && !this.#input?.eventPhase) {
      this.#input = event;
      const isLast = this.#ledger.isWatching && (event.type === 'click' || event.type === 'keyup');
      this.#afterInput = isLast ? { at: performance.now(), frame: nextFrame() } : undefined;
    }
  };

  /** Asking the hooks is an event too, which hides from them the input that is being handled. */
  #caller(): Caller {
    const caller = this.#state.hooks.caller();
    return caller === 'unknown' && this.#input?.eventPhase ? 'input' : caller;
  }

  #note(happening: Happening): void {
    this.#state.hooks.channel.sendFact({ ...happening, at: performance.now() } as Fact);
  }

  #onMutations(records: MutationRecord[]): void {
    const { effect, isRepeat } = effectOf(records, this.#changedAt);
    if (effect === 'none') return;
    const by = this.#caller();
    this.#note({ type: 'changed', effect, isRepeat, by });
    if (!this.#ledger.isWatching || this.#ledger.action.isLoad) return;
    const added = records
      .slice(0, MAX_LISTED)
      .flatMap(({ type, target, addedNodes }) =>
        type === 'characterData' ? target : [...addedNodes].slice(0, MAX_LISTED),
      );
    if (this.#owner === 'earlier' && this.#late.length < MAX_LISTED) {
      this.#late.push(...added.map((node) => oneLine(node.textContent ?? '')).filter(Boolean));
    }
    if (this.#owner !== 'action') return;
    this.#messages.noteChanges(records);
    // An image that markup brings has no hook, and a script may be waiting for it.
    const images = added.flatMap((node) =>
      node instanceof HTMLImageElement ? node : node instanceof Element ? [...node.getElementsByTagName('img')] : [],
    );
    for (const image of [...images, ...records.slice(0, MAX_LISTED).map(({ target }) => target)]) {
      if (!(image instanceof HTMLImageElement) || image.complete || image.loading === 'lazy') continue;
      const url = image.src.startsWith('data:') ? '' : image.src;
      this.#follow(image, 'image', { label: `GET ${url}`, subject: url.replace(/[^/]*$/, '') }, ['load', 'error']);
    }
  }

  #follow(target: EventTarget, kind: WorkKind, details: WorkDetails, [done, failed]: [string, string]): void {
    const id = --this.#lastId;
    const ran = (ending: Ending) => (): void => this.#note({ type: 'ran', id, ending });
    this.#note({ type: 'began', id, kind, stack: '', by: 'unknown', ...details });
    target.addEventListener(done, ran('done'), { once: true, capture: true });
    target.addEventListener(failed, ran('failed'), { once: true, capture: true });
  }

  /** Records what has no event of its own. */
  #sample(lastFrameAt: number): void {
    for (const animation of runningAnimations(this.#roots)) {
      const details = !this.#known.has(animation) && describeAnimation(animation);
      this.#known.add(animation);
      if (details) this.#follow(animation, 'animation', details, ['finish', 'cancel']);
    }
    const { isLoad, changedAt } = this.#ledger.action;
    if (isLoad) this.#startup.sample(this.#state.tree, lastFrameAt, changedAt);
    // An app's shell is all message: "Loading…".
    if (isLoad) this.#messages.note(document.body);
    this.#messages.sample();
  }

  #scene(): Scene {
    const now = performance.now();
    const { isLoad, progressAt } = this.#ledger.action;
    const startup = isLoad ? this.#startup.state(progressAt) : undefined;
    // Many apps start on the window's load event.
    const isStarting = startup && startup.stage !== 'shown' && document.readyState !== 'complete';
    return {
      ...{ now, lastFrameAt: now, workedAt: now, deadline: now, startup, isFramed: window !== top },
      isLoading: isStarting || (isLoading() && !this.#wasLoading),
      isBusy: this.#messages.saysBusy,
      message: isLoad ? undefined : this.#messages.shown,
    };
  }

  #takeLessons(): [string, Lesson][] {
    const ledger = this.#ledger;
    ledger.learnHarmless(decide(ledger, { ...this.#scene(), isPatient: true }).pending, performance.now());
    const news = [...ledger.news];
    ledger.news.clear();
    return news;
  }

  #adopt(lessons: [string, Lesson][] | undefined): void {
    if (lessons) this.#ledger.lessons = new Map([...lessons, ...this.#ledger.news]);
  }

  /** Scripts in the document are known by their text, since its URL says neither that they are the same nor that they changed. */
  #versioned(stack: string): string {
    const url = performance.getEntriesByType('navigation')[0]?.name.replace(/#.*/s, '');
    if (!url || !stack.includes(`${url}:`)) return stack;
    const scripts = document.querySelectorAll('script');
    if (scripts.length !== this.#inlineCode.scripts) {
      this.#inlineCode = { scripts: scripts.length, version: hash([...scripts].map(({ text }) => text).join()) };
    }
    return stack.replaceAll(`${url}:`, `inline://${this.#inlineCode.version}:`);
  }

  /** The browser shows these in a bubble of its own, which is no part of the page. */
  #invalidFields(): string[] {
    const { tree, refs, sensitive } = this.#state;
    const fields = [...this.#invalid].filter((field) => field.isConnected && field.validationMessage);
    return fields.slice(0, MAX_LISTED).map((field) => {
      const { role, name } = describe(field, tree);
      const control = formatControl(role, clip(name, 100), refs.refOf(field));
      // The message can quote the value, or its length.
      return sensitive.has(field) && field.value ? control : `${control}: ${quote(field.validationMessage)}`;
    });
  }
}
