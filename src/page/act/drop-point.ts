import type { ComposedTree } from '../composed-tree.js';
import type { Point } from '../protocol.js';
import { isInView, isPinned, scrollersAround, scrollingBoxOf, scrollToPoint } from './scrolling.js';

/**
 * Where a drag is to end. A sortable list moves its items out of the way during the drag, so the place is fixed in the
 * scrolling content beforehand, and does not follow the element.
 */
export class DropPoint {
  readonly #scrollers: Element[];
  /** The scrollers that move the point one for one. Beyond a pinned box, that box's own position counts. */
  readonly #inner: Element[];
  readonly #pinned: Element | undefined;
  readonly #offset: Point;

  constructor(element: Element, point: Point, tree: ComposedTree) {
    const pinned = [...tree.lineage(element)].find(isPinned);
    this.#pinned = pinned;
    this.#scrollers = scrollersAround(element, tree);
    this.#inner = this.#scrollers.filter((scroller) => !pinned || tree.contains(pinned, scroller));
    const origin = this.#origin();
    this.#offset = { x: point.x - origin.x, y: point.y - origin.y };
  }

  /** Its place in the viewport now. It is first scrolled to the middle if it is out of view, or with `center`. */
  locate(center: boolean): { point: Point; scrolled: boolean } {
    const scrolled = center || !isInView(this.position(), this.#scrollers);
    if (scrolled) scrollToPoint(() => this.position(), this.#scrollers);
    return { point: this.position(), scrolled };
  }

  /** Scrolls so that both this point and the start of the drag are in view, if they fit. Returns whether it did. */
  showWith(locateStart: () => Point): boolean {
    const isShown = (point: Point): boolean => isInView(point, this.#scrollers);
    if (isShown(this.position())) return false;
    const between = (): Point => {
      const [start, end] = [locateStart(), this.position()];
      return { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
    };
    const saved = this.#scrollers.map(scrollingBoxOf).map((box) => ({ box, left: box.scrollLeft, top: box.scrollTop }));
    scrollToPoint(between, this.#scrollers);
    if (isShown(this.position()) && isShown(locateStart())) return true;
    for (const { box, ...position } of saved) box.scrollTo({ ...position, behavior: 'instant' });
    return false;
  }

  position(): Point {
    const origin = this.#origin();
    return { x: origin.x + this.#offset.x, y: origin.y + this.#offset.y };
  }

  #origin(): Point {
    let { x, y } = this.#pinned?.getBoundingClientRect() ?? { x: 0, y: 0 };
    for (const { scrollLeft, scrollTop } of this.#inner.map(scrollingBoxOf)) {
      x -= scrollLeft;
      y -= scrollTop;
    }
    return { x, y };
  }
}
