import { EVERYWHERE, intersection, type Rect } from '../checks/rects.js';
import type { ComposedTree } from '../composed-tree.js';
import { fillsViewport } from './cover.js';
import type { StyleInfo } from './style-info.js';

/** Less of a box than this is a rounding error, or a border. */
const SLIVER_PX = 2;
/** Nothing can be made out in a box that is drawn at less than this share of its size. */
const MIN_SCALE = 0.1;
const LENGTH = /-?[\d.]+(?:e[-+]?\d+)?(?:px|%)?/g;

/** The part of the viewport's plane in which content can be seen, or be scrolled into sight. */
export interface ClipRegion {
  edges: Rect;
  /** The box that hides what lies outside. */
  box?: Element;
  /** Whether content is known to cross the edges, so that each element has to be measured. */
  cuts: boolean;
}

export const UNCLIPPED: ClipRegion = { edges: EVERYWHERE, cuts: false };

/** No scrolling reaches what lies above the page or before its start. */
export function pageRegion(): ClipRegion {
  const isRightToLeft = getComputedStyle(document.body ?? document.documentElement).direction === 'rtl';
  const left = isRightToLeft ? -document.documentElement.scrollWidth : 0;
  return { edges: { ...EVERYWHERE, left: left - scrollX, top: -scrollY }, cuts: false };
}

/** The region for an element's content, given its parent's. There is none if all of the element is clipped away. */
export function regionOf(
  element: Element,
  info: StyleInfo,
  given: ClipRegion,
  tree: ComposedTree,
): ClipRegion | undefined {
  let outer = escapes(element, info, given) ? UNCLIPPED : given;
  // A field is often hidden under its drawn stand-in, and what is transparent may be waiting to slide in.
  if (info.tag === 'input' || info.tag === 'select' || info.transparent) return UNCLIPPED;
  if (info.scale < MIN_SCALE && !isMoving(element)) return undefined;
  // Elements that share a style are displaced alike, so most need no measuring.
  info.isDisplaced ??= !info.isInLine && !isInside(info.boxOf(element), outer.edges);
  if (outer.cuts || info.isDisplaced) {
    const extent = extentOf(element, info);
    const cuts = !isInside(extent, outer.edges);
    if (cuts && isMoving(element)) outer = UNCLIPPED;
    else if (cuts && hasArea(extent) && !hasArea(intersection(extent, outer.edges))) return undefined;
    else if (cuts !== outer.cuts) outer = { ...outer, cuts };
  }
  const isInFlow = info.position !== 'absolute' && info.position !== 'fixed';
  if (info.clips && isInFlow && isSliver(element) && !isMoving(element)) return undefined;
  if (info.shape) {
    const box = element.getBoundingClientRect();
    const shown = intersection(boundsOf(info.shape, box), box);
    if (hasArea(box) && !hasArea(shown) && !isMoving(element)) return undefined;
  }
  const hasContent = info.overflow !== 'visible' && (element.firstElementChild || info.shadowRoot);
  return hasContent ? regionOfBox(element, info, outer, tree) : outer;
}

export function overflows({ scrollWidth, clientWidth, scrollHeight, clientHeight }: Element): boolean {
  return scrollWidth > clientWidth + SLIVER_PX || scrollHeight > clientHeight + SLIVER_PX;
}

function regionOfBox(element: Element, info: StyleInfo, outer: ClipRegion, tree: ComposedTree): ClipRegion {
  if (info.tag === 'html' || info.tag === 'body') return info.mayScroll ? UNCLIPPED : outer;
  const box = element.getBoundingClientRect();
  const { scrollWidth, scrollHeight, parentElement } = element;
  // A script that listens for the wheel moves the content itself.
  if ([element, parentElement, parentElement?.parentElement].some((each) => isScrolledByScript(each, tree)))
    return UNCLIPPED;
  const [x = '', y = x] = info.overflow.split(' ');
  const { left, right } = x === 'visible' ? outer.edges : box;
  // A box as large as the viewport is how a page locks its scrolling under a dialog.
  const { top, bottom } = y === 'visible' ? outer.edges : fillsViewport(box) ? EVERYWHERE : box;
  const reachX = x === 'auto' || x === 'scroll' ? scrollWidth : 0;
  const reachY = info.mayScroll ? scrollHeight : 0;
  const edges = { left: left - reachX, right: right + reachX, top: top - reachY, bottom: bottom + reachY };
  if (reachX || reachY) return { edges, box: element, cuts: false };
  return { edges: intersection(edges, outer.edges), box: element, cuts: outer.cuts || overflows(element) };
}

function isScrolledByScript(box: Element | null | undefined, { hooks }: ComposedTree): boolean {
  return Boolean(box && box !== document.documentElement && hooks.knows(box, 'scroll') && !hooks.knows(box, 'root'));
}

/** A box clips only what is laid out against it, or against something in it. */
function escapes(element: Element, { position }: StyleInfo, { box }: ClipRegion): boolean {
  if (position !== 'absolute') return position === 'fixed';
  return box !== undefined && !box.contains((element as HTMLElement).offsetParent ?? null);
}

/** The element's box, with the content that spills out of it, as the slides do from a carousel's track. */
function extentOf(element: Element, { overflow }: StyleInfo): Rect {
  const box = element.getBoundingClientRect();
  if (overflow !== 'visible') return box;
  const width = Math.max(element.scrollWidth - element.clientWidth, 0);
  const height = Math.max(element.scrollHeight - element.clientHeight, 0);
  return { left: box.left, top: box.top, right: box.right + width, bottom: box.bottom + height };
}

function isInside(box: Rect, edges: Rect): boolean {
  const beyond = Math.max(
    edges.left - box.left,
    edges.top - box.top,
    box.right - edges.right,
    box.bottom - edges.bottom,
  );
  return beyond <= SLIVER_PX;
}

function hasArea({ left, top, right, bottom }: Rect): boolean {
  return right - left > SLIVER_PX && bottom - top > SLIVER_PX;
}

function isSliver(box: Element): boolean {
  return (
    Math.min(box.clientWidth, box.clientHeight) <= SLIVER_PX && box.textContent !== '' && !box.matches('html,body')
  );
}

function isMoving(element: Element): boolean {
  return element.getAnimations().some(({ playState }) => playState === 'running');
}

/** The bounds of a computed `clip` or `clip-path` on a box. A shape that we cannot work out hides nothing. */
function boundsOf(shape: string, box: DOMRect): Rect {
  const [, kind, text = ''] = /^(\w+)\(([^()]*)\)/.exec(shape) ?? [];
  const [sizes = '', position = '50% 50%'] = text.replace(/ round .*/, '').split(/ ?at /);
  const lengths = sizes.match(LENGTH) ?? [];
  const along = (size: number, length = '0'): number =>
    Number.parseFloat(length) * (length.endsWith('%') ? size / 100 : 1);
  const x = (length?: string): number => along(box.width, length);
  const y = (length?: string): number => along(box.height, length);
  const within = (left: number, top: number, right: number, bottom: number): Rect => ({
    left: box.left + left,
    top: box.top + top,
    right: box.left + right,
    bottom: box.top + bottom,
  });
  const [first, second = first, third = first, fourth = second] = lengths;
  if (first === undefined) return EVERYWHERE;
  if (kind === 'rect' && lengths.length === 4) return within(x(fourth), y(first), x(second), y(third));
  if (kind === 'inset') return within(x(fourth), y(first), box.width - x(second), box.height - y(third));
  if (kind === 'circle' || kind === 'ellipse') {
    const [middleX, middleY] = position.match(LENGTH) ?? [];
    return within(x(middleX) - x(first), y(middleY) - y(second), x(middleX) + x(first), y(middleY) + y(second));
  }
  if (kind !== 'polygon' && !(kind === 'path' && !/[AHV]/.test(text))) return EVERYWHERE;
  const xs = lengths.filter((_, at) => at % 2 === 0).map(x);
  const ys = lengths.filter((_, at) => at % 2 === 1).map(y);
  return within(Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
}
