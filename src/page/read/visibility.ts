import type { StyleInfo } from './style-info.js';

/**
 * What stands between a person and something that has a box.
 *
 * - `on-hover`: it is hidden until the pointer comes near. Its controls are read, and marked.
 * - `transparent`: it cannot be seen, but a press may still reach it. Likewise.
 * - `clipped`: it lies in a box of no size, as in a closed accordion, and is not read. What is positioned against
 *   something outside a box that is `clipped-in-flow` escapes it.
 */
export type Visibility = '' | 'on-hover' | 'transparent' | 'clipped' | 'clipped-in-flow';

/** Authors park text for screen readers much further out than any layout reaches. */
const FAR_OUT = -900;

/** The visibility over an element, given the one over its parent. */
export function visibilityOf(element: Element, info: StyleInfo, outer: Visibility): Visibility {
  const { position } = info;
  const escapes = position === 'fixed' || (position === 'absolute' && outer === 'clipped-in-flow');
  if (isClipped(outer) && !escapes) return position === 'static' ? outer : 'clipped';
  if (info.clips && isCollapsed(element)) return position === 'static' ? 'clipped-in-flow' : 'clipped';
  // A dropdown keeps its real field unseen, under what it draws.
  if (outer === 'transparent' && info.tag === 'input' && info.role === 'combobox' && isInSeenWidget(element)) return '';
  if (outer === 'on-hover' || outer === 'transparent') return outer;
  return info.transparent && !isRestyledField(element) && !isAboutToShow(element, info) ? 'transparent' : '';
}

/** Whether a person can see the element, or can at least get a press through to it. */
export function isWithinReach(element: Element, info: StyleInfo, visibility: Visibility): boolean {
  if (visibility === 'on-hover') return true;
  if (!info.visible || isClipped(visibility)) return false;
  if (visibility === '') return true;
  return getComputedStyle(element).pointerEvents !== 'none' && element.getAttribute('aria-hidden') !== 'true';
}

export function hasNoArea(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width === 0 || height === 0;
}

function isClipped(visibility: Visibility): boolean {
  return visibility === 'clipped' || visibility === 'clipped-in-flow';
}

/**
 * Whether the element is put where no scrolling reaches: text for screen readers, or a drawer that is shut.
 * It `isPinned` inside a fixed box, with nothing between them that scrolls.
 */
export function isOutOfSight(element: Element, info: StyleInfo, isPinned: boolean): boolean {
  if (info.position !== 'absolute' && info.position !== 'fixed') return false;
  if (!(element instanceof HTMLElement) || element.matches('input,select,textarea')) return false;
  const box = element.getBoundingClientRect();
  if (Math.min(element.offsetLeft + box.width, element.offsetTop + box.height) < FAR_OUT) return true;
  if (box.width <= 1 || box.height <= 1) return info.clips && !holdsDrawnField(element);
  if (info.position === 'fixed' || isPinned) return isOutsideViewport(box);
  return element.offsetParent === document.body && box.right + scrollX <= 0 && document.dir !== 'rtl';
}

/** A wrapper that hides a native field whose box, switch or thumb the page draws beside it. */
function holdsDrawnField(wrapper: Element): boolean {
  const field = wrapper.childNodes.length === 1 && wrapper.firstElementChild;
  if (!(field instanceof HTMLInputElement) || wrapper.ariaHidden === 'true') return false;
  if (field.type !== 'range' && field.type !== 'checkbox' && field.type !== 'radio') return false;
  const drawn = field.type === 'range' ? wrapper.parentElement : wrapper.closest('label');
  return drawn !== null && !hasNoArea(drawn);
}

export function isCollapsed(element: Element): boolean {
  // The overflow of the root and the body belongs to the viewport. A field of no size is operated through its label.
  if (element.matches('html,body,input')) return false;
  return element.clientHeight === 0 || element.clientWidth === 0;
}

/** A native field laid invisibly over its drawn stand-in. One that is kept from screen readers only holds a value. */
function isRestyledField(element: Element): boolean {
  return element.matches('input,select,textarea') && element.getAttribute('aria-hidden') !== 'true';
}

function isInSeenWidget(field: Element): boolean {
  return field.parentElement?.parentElement?.checkVisibility({ opacityProperty: true }) ?? false;
}

/** Content that is fading in, or that waits to until it is scrolled to. */
function isAboutToShow(element: Element, info: StyleInfo): boolean {
  if (element.getAnimations().some(({ playState }) => playState === 'running')) return true;
  if (info.position === 'absolute' || info.position === 'fixed') return false;
  const { transitionDuration, transform, translate } = getComputedStyle(element);
  const animates = transitionDuration !== '0s' || transform !== 'none' || translate !== 'none';
  return animates && isOutsideViewport(element.getBoundingClientRect());
}

function isOutsideViewport({ left, top, right, bottom }: DOMRect): boolean {
  return right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight;
}
