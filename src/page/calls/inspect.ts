import { nextFrame } from '../frames.js';
import { EngineMethodGroup, type PageState } from '../page-state.js';
import type { Handle } from '../protocol.js';

const KEPT_SCRIPTS = 20;
/** A frame that is never shown is never reported. */
const REPORT_MS = 500;

type Timing = Pick<PerformanceEntry, 'startTime' | 'duration'>;

/** A script that held the main thread, as the Long Animation Frames API reports it. */
export interface LongScript {
  /** By the page's `performance.now()`. */
  startTime: number;
  duration: number;
  /** What called it, such as `BUTTON.onclick`. */
  invoker: string;
  sourceURL: string;
  sourceFunctionName: string;
  sourceCharPosition: number;
}

/** An element's border box in its frame's viewport, in CSS pixels. */
export interface ElementBox {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface StyleFacts {
  /** The computed value of each property and of each of its longhands; empty for one that is not set. */
  computed: Record<string, string>;
  /** The longhands of each name. There are none for a name that is no CSS property. */
  longhands: Record<string, string[]>;
  /** The properties that an animation or a transition is changing. */
  animated: string[];
}

/** Answers questions about one element's box and styles, and about scripts that ran for long. */
export class InspectCalls extends EngineMethodGroup {
  readonly #observer = new PerformanceObserver((list) => this.#keep(list.getEntries()));
  #scripts: LongScript[] = [];
  /** The last long task of this document's own, until its frame has been reported. */
  #unreported: PerformanceEntry | undefined;

  constructor(state: PageState) {
    super(state);
    if (!PerformanceObserver.supportedEntryTypes.includes('long-animation-frame')) return;
    for (const type of ['longtask', 'long-animation-frame']) this.#observer.observe({ type, buffered: true });
  }

  /** The scripts that ended in the last `withinMs` and ran for at least `minMs`. */
  async longScripts(withinMs: number, minMs: number): Promise<LongScript[]> {
    const since = performance.now() - withinMs;
    const counts = (run: Timing | undefined): boolean => !!run && endOf(run) >= since && run.duration >= minMs;
    this.#keep(this.#observer.takeRecords());
    // A task is reported as it ends, but its scripts only once its frame is on the screen.
    for (const end = performance.now() + REPORT_MS; counts(this.#unreported) && performance.now() < end; )
      await nextFrame();
    return this.#scripts.filter(counts);
  }

  /** There is no box for an element that is not rendered. */
  outline(handle: Handle): { tag: string; id: string; classes: string; box?: ElementBox } {
    const element = this.state.element(handle);
    const { x, y, width, height } = element.getBoundingClientRect();
    return {
      tag: element.localName,
      id: element.getAttribute('id') ?? '',
      classes: element.getAttribute('class') ?? '',
      ...(element.getClientRects().length > 0 && { box: { x, y, width, height } }),
    };
  }

  /** `declared` are the names that its rules use, for which only the longhands are wanted. */
  styleFacts(handle: Handle, properties: string[], declared: string[]): StyleFacts {
    const element = this.state.element(handle);
    const style = getComputedStyle(element);
    const longhands = Object.fromEntries([...properties, ...declared].map((name) => [name, longhandsOf(name)]));
    const names = properties.flatMap((name) => [name, ...(longhands[name] ?? [])]);
    const keyframes = element.getAnimations().flatMap(({ effect }) => (effect as KeyframeEffect).getKeyframes());
    return {
      computed: Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)])),
      longhands,
      animated: keyframes.flatMap(Object.keys).map((name) => name.replace(/[A-Z]/g, '-$&').toLowerCase()),
    };
  }

  #keep(entries: PerformanceEntry[]): void {
    const task = entries.findLast(({ entryType, name }) => entryType === 'longtask' && name === 'self');
    const frames = entries.filter(({ entryType }) => entryType !== 'longtask');
    const waiting = task ?? this.#unreported;
    const isReported = waiting && frames.some((frame) => endOf(frame) > waiting.startTime + waiting.duration / 2);
    this.#unreported = isReported ? undefined : waiting;
    const scripts = frames.flatMap((frame) => (frame.toJSON().scripts ?? []) as PerformanceEntry[]);
    const long = scripts.map((script): LongScript => ({ ...script.toJSON(), window: undefined }));
    this.#scripts = [...this.#scripts, ...long.filter(({ duration }) => duration >= 50)].slice(-KEPT_SCRIPTS);
  }
}

function endOf({ startTime, duration }: Timing): number {
  return startTime + duration;
}

function longhandsOf(name: string): string[] {
  const { style } = document.createElementNS('http://www.w3.org/1999/xhtml', 'i');
  style.setProperty(name, 'initial');
  return [...style];
}
