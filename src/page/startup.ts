import type { ComposedTree } from './composed-tree.js';
import { coverAt } from './read/cover.js';
import { isControl } from './read/roles.js';
import { shownParts } from './read/shown-parts.js';
import { BUSY_MARK, BUSY_TEXT } from './transient-messages.js';

/** What a loading page shows: its interface or content, nothing at all, or only a sign that it is starting. */
export type Stage = 'shown' | 'blank' | 'splash';

/** A splash screen says less than this. */
const MAX_SPLASH_TEXT = 200;
const CONTENT = 'canvas,video,audio,iframe,embed,object';
const SPLASH_MARK = `${BUSY_MARK},${['splash', 'loader', 'loading'].map((word) => `[id*=${word} i],[class*=${word} i]`)}`;
/** Looking at the page costs a layout, so it is done only now and then. */
const LOOK_EVERY_MS = 200;
/** A frame that takes this long was held up by a script, which is the app starting. */
const BLOCKED_MS = 1000;
/** An app that took this long to show anything has pauses in its start that no hook sees, longer as it is slower. */
const SLOW_START = { ms: 1000, quietShare: 0.15, maxQuietMs: 600 };

/** Follows a page as it starts: what it shows so far, and when it last got any further. */
export class StartupProgress {
  readonly #tree: ComposedTree;
  readonly #scripts = new PerformanceObserver((list) => this.#onResources(list.getEntries()));
  readonly #building = new MutationObserver((records) => this.#onMutations(records));
  readonly #onGrowth: () => void;
  /** Unknown until the document has been parsed. */
  #stage: Stage | undefined;
  #lookedAt = Number.NEGATIVE_INFINITY;
  #progressAt = performance.now();
  /** For how long the page was blank or showed a splash screen. */
  bareMs = 0;

  /** `onGrowth` is called when the scripts of a page that came bare add elements to it. */
  constructor(tree: ComposedTree, onGrowth: () => void) {
    this.#tree = tree;
    this.#onGrowth = onGrowth;
    this.#scripts.observe({ type: 'resource' });
  }

  /** How long ago a script of the app last arrived or ran for long, or the splash screen went. */
  get idleMs(): number {
    return performance.now() - this.#progressAt;
  }

  /** How long the page must have been at rest before it counts as started. */
  get quietMs(): number {
    const { ms, quietShare, maxQuietMs } = SLOW_START;
    return this.bareMs > ms ? Math.min(this.bareMs * quietShare, maxQuietMs) : 0;
  }

  /** Returns whether the frame shows that the app is still starting. */
  onFrame(tookMs: number): boolean {
    if (tookMs > BLOCKED_MS) this.#progressAt = performance.now();
    if (this.#stage === 'shown' || document.readyState === 'loading') return tookMs > this.quietMs && this.quietMs > 0;
    if (performance.now() - this.#lookedAt > LOOK_EVERY_MS) this.stage();
    // Many apps start on the window's load event.
    const isStarting = document.readyState !== 'complete' || tookMs > LOOK_EVERY_MS;
    return isStarting && this.stage() !== 'shown';
  }

  stage(): Stage {
    const stage = stageOf(this.#tree);
    if (document.readyState === 'loading') return stage;
    this.#lookedAt = performance.now();
    const wasBare = this.#stage !== undefined && this.#stage !== 'shown';
    if (stage !== 'shown') this.#building.observe(document, { subtree: true, childList: true });
    else if (wasBare) this.#progressAt = this.#lookedAt;
    if (wasBare || stage !== 'shown') this.bareMs = this.#lookedAt;
    this.#stage = stage;
    return stage;
  }

  end(): void {
    this.#scripts.disconnect();
    this.#building.disconnect();
  }

  /** A page that is being built gains elements, where a clock only changes its text. */
  #onMutations(records: MutationRecord[]): void {
    if (records.some(({ addedNodes }) => [...addedNodes].some((node) => node instanceof Element))) this.#onGrowth();
  }

  /** The scripts of other sites go on arriving long after a page is of use: adverts, analytics. */
  #onResources(entries: PerformanceEntryList): void {
    const isOwn = (url: string): boolean => this.#stage !== 'shown' || url.startsWith(`${location.origin}/`);
    const scripts = (entries as PerformanceResourceTiming[]).filter(({ initiatorType }) => initiatorType === 'script');
    if (scripts.some(({ name }) => isOwn(name))) this.#progressAt = performance.now();
  }
}

function stageOf(tree: ComposedTree): Stage {
  if (!document.body) return 'blank';
  const cover = coverAt(tree);
  let text = '';
  let saysBusy = false;
  let hasPicture = false;
  for (const { element, text: own } of shownParts(cover ?? document.body, tree)) {
    text += own;
    if (text.length > MAX_SPLASH_TEXT || isControl(element) || element.matches(CONTENT)) return 'shown';
    saysBusy ||= BUSY_TEXT.test(own) || element.matches(SPLASH_MARK) || spins(element);
    hasPicture ||= element.matches('img,svg');
  }
  if (saysBusy || (!text && hasPicture)) return 'splash';
  return text ? 'shown' : 'blank';
}

function spins(element: Element): boolean {
  return element.getAnimations().some(({ effect }) => effect?.getTiming().iterations === Number.POSITIVE_INFINITY);
}
