import type { Clip, LayoutBox } from './boxes.js';
import { EVERYWHERE, intersection, type Rect, widthOf } from './rects.js';

const SCROLLS = /auto|scroll/;
const HIDES = /hidden|clip/;

/** The viewport as the page's content meets it, and as fixed boxes do. */
export interface Viewport {
  rect: Rect;
  page: Clip;
  fixed: Clip;
  /** The root or the body, whose `overflow` is the viewport's and not its own. */
  overflowOwner: Element;
  scrollsSideways: boolean;
  isRightToLeft: boolean;
}

export function measureViewport(): Viewport {
  const { documentElement: root } = document;
  const body = document.body ?? root;
  const { clientWidth, clientHeight } = document.scrollingElement ?? root;
  const rect = { left: 0, top: 0, right: clientWidth, bottom: clientHeight };
  const overflowOwner = getComputedStyle(root).overflow === 'visible' ? body : root;
  const scrollsSideways = !HIDES.test(getComputedStyle(overflowOwner).overflowX);
  const isRightToLeft = getComputedStyle(body).direction === 'rtl';
  // The bottom stays open even if it is hidden, since that is how a page locks its scrolling under a modal.
  const edges = {
    left: scrollsSideways && isRightToLeft ? -Infinity : -scrollX,
    right: scrollsSideways && !isRightToLeft ? Infinity : clientWidth - scrollX,
    top: -scrollY,
    bottom: Infinity,
  };
  const clipAt = (edges: Rect, scrolls: Clip['scrolls']): Clip => {
    return { box: undefined, outer: undefined, edges, scrolls, reachable: edges, shown: rect };
  };
  const page = clipAt(edges, { x: scrollsSideways, y: true });
  return { rect, page, fixed: clipAt(rect, { x: false, y: false }), overflowOwner, scrollsSideways, isRightToLeft };
}

/** The clip that a box whose `overflow` is not `visible` puts on its content. */
export function clipOf(box: LayoutBox, overflow: string): Clip {
  const { element, rect, clip: outer } = box;
  const [x = '', y = x] = overflow.split(' ');
  const { clientLeft, clientTop, clientWidth, clientHeight, offsetWidth } = element as HTMLElement;
  const scale = offsetWidth ? widthOf(rect) / offsetWidth : 1;
  const [left, top] = [rect.left + clientLeft * scale, rect.top + clientTop * scale];
  const inner = { left, top, right: left + clientWidth * scale, bottom: top + clientHeight * scale };
  const scrolls = {
    x: SCROLLS.test(x) && clientWidth > 1 && element.scrollWidth > clientWidth,
    y: SCROLLS.test(y) && clientHeight > 1 && element.scrollHeight > clientHeight,
  };
  const bounds = open(inner, x === 'visible', y === 'visible');
  const edges = open(bounds, scrolls.x, scrolls.y);
  // Scrolling brings content into the box, which is of use only if the box itself can be seen.
  const within = intersection(bounds, outer.reachable);
  const isSeen = within.right > within.left && within.bottom > within.top;
  const reachable = isSeen ? open(within, scrolls.x, scrolls.y) : within;
  return { box, outer, edges, scrolls, reachable, shown: intersection(bounds, outer.shown) };
}

function open(rect: Rect, sideways: boolean, vertically: boolean): Rect {
  const { left, right } = sideways ? EVERYWHERE : rect;
  const { top, bottom } = vertically ? EVERYWHERE : rect;
  return { left, top, right, bottom };
}
