import type { ComposedTree } from '../composed-tree.js';
import type { StyleInfo } from './style-info.js';
import { hasUndrawnColumns } from './virtual.js';

/** Rounding and line boxes make content overflow by a few pixels that nobody scrolls for. */
const SCROLL_SLACK = 4;
const MIN_WHEEL_BOX = 40;

export function scrolls(element: Element, { overflowY } = getComputedStyle(element)): boolean {
  return (overflowY === 'auto' || overflowY === 'scroll') && element.scrollHeight > element.clientHeight + SCROLL_SLACK;
}

/** Whether a box with scroll bars needs a ref. What overflows sideways is read whole, unless it is not all drawn. */
export function isScrollable(element: Element): boolean {
  const overflows =
    scrolls(element) || (element.scrollWidth > element.clientWidth + SCROLL_SLACK && hasUndrawnColumns(element));
  return overflows && !isScrollBar(element);
}

/** Whether the page's own script moves the content of a box that has no scroll bars. */
export function movesOnWheel(element: Element, info: StyleInfo, tree: ComposedTree): boolean {
  if (!info.clips || !tree.hooks.knows(element, 'scroll') || tree.hooks.knows(element, 'root')) return false;
  const { clientHeight, scrollHeight, firstElementChild } = element;
  const contentHeight = Math.max(scrollHeight, firstElementChild?.getBoundingClientRect().height ?? 0);
  return clientHeight >= MIN_WHEEL_BOX && contentHeight > clientHeight + SCROLL_SLACK;
}

/** A snapshot holds all of a page, so scrolling it is of use only where the page may answer with more. */
export function pageRespondsToScrolling(tree: ComposedTree): boolean {
  const listens = tree.hooks.knows(document.documentElement, 'scroll') || document.body?.hasAttribute('onscroll');
  const page = document.scrollingElement;
  return Boolean(listens && page && page.scrollHeight > innerHeight + SCROLL_SLACK);
}

/** A grid draws scroll bars of its own, as narrow boxes around an empty one. */
function isScrollBar(element: Element): boolean {
  return Math.min(element.clientWidth, element.clientHeight) < 20 && element.textContent.trim() === '';
}
