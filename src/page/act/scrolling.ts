import type { ComposedTree } from '../composed-tree.js';
import type { Point } from '../protocol.js';

/** The height of the strips in which the viewport is searched for a gap between fixed bars. */
const GAP_STEP = 4;

/** Whether a person can scroll the element along this axis. The root element stands for the viewport. */
export function scrollsAlong(element: Element, axis: 'x' | 'y'): boolean {
  const box = scrollingBoxOf(element);
  const overflows = axis === 'x' ? box.scrollWidth > box.clientWidth : box.scrollHeight > box.clientHeight;
  if (!overflows) return false;
  const overflow = getComputedStyle(element)[axis === 'x' ? 'overflowX' : 'overflowY'];
  return element === document.documentElement || overflow === 'auto' || overflow === 'scroll';
}

/** The element that holds the scroll position. For the viewport that is the body in quirks mode. */
export function scrollingBoxOf(element: Element): Element {
  return element === document.documentElement ? (document.scrollingElement ?? element) : element;
}

/** The boxes whose scrolling moves the element, the innermost first. */
export function scrollersAround(element: Element, tree: ComposedTree): Element[] {
  const scrollers: Element[] = [];
  for (const box of tree.lineage(element)) {
    if (box !== element && (scrollsAlong(box, 'y') || scrollsAlong(box, 'x'))) scrollers.push(box);
    if (getComputedStyle(box).position === 'fixed') break;
  }
  return scrollers;
}

/** Whether the element stays where it is while what is around it scrolls. */
export function isPinned(element: Element): boolean {
  const { position } = getComputedStyle(element);
  return position === 'fixed' || position === 'sticky';
}

/** Whether the point is inside the viewport and each of these boxes. */
export function isInView(point: Point, scrollers: Element[]): boolean {
  return [document.documentElement, ...scrollers].every((scroller) => holds(viewOf(scroller), point));
}

export function holds({ left, top, right, bottom }: DOMRect, { x, y }: Point): boolean {
  return x >= left && x < right && y >= top && y < bottom;
}

/** Scrolls a point of the content to the height `goalY`, or to the middle. Unlike `scrollIntoView`, it suits large elements. */
export function scrollToPoint(locate: () => Point, scrollers: Element[], goalY?: number): void {
  for (const scroller of scrollers) {
    const view = viewOf(scroller);
    const { x, y } = locate();
    const isGoalInView = goalY !== undefined && goalY >= view.top && goalY < view.bottom;
    const isNearSide = Math.abs(x - view.x - view.width / 2) > view.width / 4;
    scrollingBoxOf(scroller).scrollBy({
      left: isNearSide ? x - view.x - view.width / 2 : 0,
      top: y - (isGoalInView ? goalY : view.y + view.height / 2),
      behavior: 'instant',
    });
  }
}

/** The middle of the tallest stretch above or below `x` that no fixed or sticky bar covers. */
export function gapBetweenBars(element: Element, x: number, tree: ComposedTree): number | undefined {
  const own = new Set(tree.lineage(element));
  const isFree = (hit: Element | null): boolean =>
    hit !== null && ![...tree.lineage(hit)].some((box) => !own.has(box) && isPinned(box));
  let best = { start: 0, height: 0 };
  for (let start = 0, y = 0; y < innerHeight; y += GAP_STEP) {
    if (!isFree(tree.elementAt({ x, y }))) start = y + GAP_STEP;
    else if (y - start > best.height) best = { start, height: y - start };
  }
  return best.height > 0 ? best.start + best.height / 2 : undefined;
}

/** Whether no scrolling can move the element out from under `cover`: the two move together, or it fills the screen. */
export function staysCovered(element: Element, cover: Element, tree: ComposedTree): boolean {
  const own = new Set(tree.lineage(element));
  const pinned = [...tree.lineage(cover)].find((box) => !own.has(box) && isPinned(box));
  if (!pinned) return scrollersAround(cover, tree)[0] === scrollersAround(element, tree)[0] && !own.has(cover);
  const { width, height } = cover.getBoundingClientRect();
  const { clientWidth, clientHeight } = scrollingBoxOf(document.documentElement);
  return getComputedStyle(pinned).position === 'fixed' && width >= clientWidth && height >= clientHeight;
}

export function viewOf(scroller: Element): DOMRect {
  return scroller === document.documentElement
    ? new DOMRect(0, 0, innerWidth, innerHeight)
    : scroller.getBoundingClientRect();
}
