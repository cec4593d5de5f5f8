import type { Point } from '../protocol.js';
import { isControl } from '../read/index.js';
import { scrollingBoxOf, scrollsAlong, viewOf } from './scrolling.js';

/** As in the browser, a page leaves a little of the last one in view. */
const PAGE_SHARE = 0.875;
const LINE_PIXELS = 40;
const ALL_THE_WAY = 10_000_000;
/** How many descendants are searched for the part of a grid that scrolls. */
const MAX_SEARCHED = 3000;

/** `scrolled`: it is done. `wheel`: only the wheel may move this box. `key`: the element has its own use for the key. */
export type KeyScroll =
  { by: 'scrolled'; delta: Point } | { by: 'key' } | { by: 'wheel'; delta: Point; toEnd: boolean };

/** Scrolls a box as the key would if the box had the focus. Left and right go by a page, since no other key does. */
export function scrollByKey(element: Element, key: string, isScrollable: boolean): KeyScroll {
  const delta = distanceOf(key, viewOf(element));
  if (!delta || (isControl(element) && element.matches(':focus-within'))) return { by: 'key' };
  const axis = delta.x === 0 ? 'y' : 'x';
  const toEnd = Math.abs(delta.y) === ALL_THE_WAY;
  const scroller = scrollerOf(element, axis);
  if (scroller) scrollingBoxOf(scroller).scrollBy({ left: delta.x, top: delta.y, behavior: 'instant' });
  else if (toEnd && scrollsAlong(element, 'x')) element.scrollBy({ left: delta.y, behavior: 'instant' });
  else return isScrollable ? { by: 'wheel', delta, toEnd } : { by: 'key' };
  return { by: 'scrolled', delta };
}

/** Changes whenever a box that the page scrolls itself has moved. */
export function scrollSignature(element: Element): string {
  const parts = [...element.querySelectorAll('*')].slice(0, 20).map((part) => part.getBoundingClientRect().y);
  return `${parts} ${element.textContent.length} ${element.textContent.slice(-200)}`;
}

function distanceOf(key: string, { width, height }: DOMRect): Point | undefined {
  const sign = /Up$|Left$|^Home$/.test(key) ? -1 : 1;
  if (key === 'ArrowLeft' || key === 'ArrowRight') return { x: sign * width * PAGE_SHARE, y: 0 };
  if (key === 'ArrowUp' || key === 'ArrowDown') return { x: 0, y: sign * LINE_PIXELS };
  if (key === 'PageUp' || key === 'PageDown') return { x: 0, y: sign * height * PAGE_SHARE };
  return key === 'Home' || key === 'End' ? { x: 0, y: sign * ALL_THE_WAY } : undefined;
}

/** A grid often scrolls down in one box, and sideways in another inside it. */
function scrollerOf(element: Element, axis: 'x' | 'y'): Element | undefined {
  if (scrollsAlong(element, axis)) return element;
  const isView = element.matches('[role=grid],[role=treegrid]') || scrollsAlong(element, axis === 'x' ? 'y' : 'x');
  if (!isView || element === document.documentElement) return undefined;
  const parts = [...element.querySelectorAll('*')].slice(0, MAX_SEARCHED);
  return parts.find((part) => part.clientWidth > element.clientWidth / 3 && scrollsAlong(part, axis));
}
