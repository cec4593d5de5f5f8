import type { ComposedTree } from '../composed-tree.js';
import type { DragOutcome } from '../protocol.js';
import { valueOfField } from '../read/index.js';
import { textOf } from './text-selection.js';

const MAX_ELEMENTS = 10_000;
const MAX_WATCH_MS = 60_000;
/** Libraries tell screen readers of a drag whether or not it moved anything, and a tooltip follows the pointer. */
const ASIDES = '[aria-live],[role=tooltip]';

/** Compares a document before a drag and after it. A library's marks come and go, so only what stays is counted. */
export class DragWatch {
  readonly #tree: ComposedTree;
  readonly #dragged: Element | undefined;
  readonly #before: Map<Element, string>;
  readonly #words: string;
  readonly #ids = new Map<Element, number>();
  readonly #stop = new AbortController();
  #isDropped = false;
  #hasScrolled = false;
  #hasRequested = false;

  /** `dragged` is left out in the document where the drag only ends. */
  constructor(tree: ComposedTree, dragged: Element | undefined) {
    this.#tree = tree;
    this.#dragged = dragged;
    this.#before = this.#layout();
    this.#words = this.#text();
    const signal = AbortSignal.any([this.#stop.signal, AbortSignal.timeout(MAX_WATCH_MS)]);
    const listen = (type: string, listener: () => void): void =>
      addEventListener(type, listener, { capture: true, signal });
    // The browser sends this only to what has accepted the drag.
    listen('drop', () => (this.#isDropped = true));
    listen('scroll', () => (this.#hasScrolled = true));
    const requests = new PerformanceObserver((list) => {
      const entries = list.getEntries() as PerformanceResourceTiming[];
      this.#hasRequested ||= entries.some(({ initiatorType }) => /^(?:fetch|xmlhttprequest)$/.test(initiatorType));
    });
    requests.observe({ type: 'resource' });
    signal.addEventListener('abort', () => requests.disconnect());
  }

  /** With `isFreehand` the drag went to a point, and may have been meant to scroll or to select. */
  end(isFreehand: boolean): DragOutcome {
    this.#stop.abort();
    const after = this.#layout();
    const differs = (element: Element): boolean => this.#before.get(element) !== after.get(element);
    const dragged = this.#dragged;
    if (dragged && (!dragged.isConnected || [...this.#tree.lineage(dragged)].some(differs))) return 'moved';
    if (this.#isDropped) return 'dropped';
    const hasChanged =
      after.size !== this.#before.size || [...after.keys()].some(differs) || this.#text() !== this.#words;
    if (hasChanged || this.#hasRequested || (isFreehand && this.#hasScrolled)) return 'changed';
    if (dragged?.matches('canvas,:has(> canvas),:has(~ canvas),canvas ~ *')) return 'canvas';
    return isFreehand && String(getSelection()) !== '' ? 'selected' : 'nothing';
  }

  /** For each drawn element, its place in its parent, which scrolling does not change, and its value. */
  #layout(): Map<Element, string> {
    const elements = this.#tree.roots().flatMap((root) => [...root.querySelectorAll('*')]);
    const watched = [...(this.#dragged ? this.#tree.lineage(this.#dragged) : []), ...elements.slice(0, MAX_ELEMENTS)];
    const layout = new Map<Element, string>();
    for (const element of watched) {
      const { x, y, width, height } = element.getBoundingClientRect();
      const parent = this.#tree.parentOf(element);
      const { position, transform } = getComputedStyle(element);
      // A map moves a pane of no size.
      const isDrawn = width + height > 2 || transform !== 'none';
      if (!parent || !isDrawn || element.closest(ASIDES)) continue;
      const origin = parent.getBoundingClientRect();
      const scroll =
        parent === document.scrollingElement ? { x: 0, y: 0 } : { x: parent.scrollLeft, y: parent.scrollTop };
      const place = /fixed|sticky/.test(position) ? [] : [x - origin.x + scroll.x, y - origin.y + scroll.y];
      const pinned = position === 'fixed' ? [x, y] : [];
      const size = element === document.body ? [] : [width, height];
      layout.set(
        element,
        `${[...place, ...pinned, ...size].map(Math.round)} ${this.#idOf(parent)} ${valueOfField(element)}`,
      );
    }
    return layout;
  }

  #idOf(element: Element): number {
    const id = this.#ids.get(element) ?? this.#ids.size;
    this.#ids.set(element, id);
    return id;
  }

  #text(): string {
    const announced = Array.from(document.querySelectorAll(ASIDES), (region) => textOf(region).text.trim());
    const text = announced.reduce((rest, words) => rest.replace(words, ''), textOf(document.documentElement).text);
    return `${document.title} ${location.href} ${text.replace(/\s+/g, ' ').trim()}`;
  }
}
