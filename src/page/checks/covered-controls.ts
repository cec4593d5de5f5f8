import type { Point } from '../protocol.js';
import {
  branchOf,
  isFlexOrGridItem,
  isInside,
  isOutOfFlow,
  type LayoutBox,
  lineage,
  MIN_OPACITY,
  perBox,
} from './boxes.js';
import { hasUncertainShape, isDecorative } from './effects.js';
import type { Fault } from './faults.js';
import { FIELDS, type Layout, REPLACED } from './layout.js';
import { isControlBox, isIntendedOverlay, isMarkedAsPopup, isOpaque, isShown } from './overlays.js';
import { backgroundLevel, compareLevels, textLevel } from './paint-order.js';
import { centerOf, contains, heightOf, intersection, plain, type Rect, shareInside, widthOf } from './rects.js';

/** A control with less than this much of it covered can still be used. */
const MIN_SHARE = 0.5;
const MIN_SIDE = 6;

/** Controls whose middle another element takes the clicks for, wherever the page is scrolled. */
export function findCoveredControls(layout: Layout): Fault[] {
  const fixed = layout.boxes.filter((box) => box.position === 'fixed' && box.plane === box);
  return layout.boxes.filter(isControlBox).flatMap((control): Fault | [] => {
    const first = control.display === 'inline' ? control.element.getClientRects()[0] : undefined;
    const rect = intersection(first ? plain(first) : control.rect, control.clip.reachable);
    if (widthOf(rect) < MIN_SIDE || heightOf(rect) < MIN_SIDE) return [];
    const cover = coverOf(layout, control, rect) ?? fixed.find((box) => isAlwaysUnder(layout, box, control, rect));
    if (!cover || !isUsable(control)) return [];
    const { element, order } = control;
    const branch = branchOf(cover, control);
    const culprit = branch.findLast(isOutOfFlow) ?? cover;
    const percent = Math.round(shareInside(rect, cover.rect) * 100) || 100;
    const cause = { element: culprit.element, property: isOutOfFlow(culprit) ? 'position' : 'margin-top' };
    return { kind: 'covered', element, other: culprit.element, order, severity: percent, numbers: { percent }, cause };
  });
}

function coverOf(layout: Layout, control: LayoutBox, rect: Rect): LayoutBox | undefined {
  const point = centerOf(rect);
  const unrelated = layout.index.at(point).filter((box) => !isInside(control, box) && !isInside(box, control));
  const candidates = [...unrelated, ...lineage(control).slice(1).flatMap(pseudoCoversOf)];
  if (candidates.length === 0) return undefined;
  const level = hitLevel(control);
  const covers = candidates
    .filter((box) => compareLevels(hitLevel(box), level) > 0 && takesClicks(box, point))
    .filter(
      (box) => box.plane === control.plane || (isPinned(box) && isPinned(control)) || isLeftoverLayer(layout, box),
    )
    .filter((box) => shareInside(rect, box.rect) >= MIN_SHARE)
    .sort((a, b) => compareLevels(hitLevel(b), hitLevel(a)));
  const isIntended = (box: LayoutBox): boolean => isIntendedOverlay(layout, box, control) || standsFor(box, control);
  return covers.length === 0 || covers.some(isIntended) || isHit(layout, control, point) ? undefined : covers[0];
}

/** What is laid out in a line, or as a flex or grid item, is hit before the blocks of the same flow. */
function hitLevel(box: LayoutBox): number[] {
  const isAtomic = box.display.startsWith('inline') || REPLACED.has(box.tag) || isFlexOrGridItem(box);
  return isAtomic && box.layer === box.parent?.layer ? textLevel(box) : backgroundLevel(box);
}

function takesClicks(box: LayoutBox, point: Point): boolean {
  const { pointerEvents, visibility } = box.style;
  const isThere = contains(box.clip.reachable, point) && !hasUncertainShape(box);
  return isThere && pointerEvents !== 'none' && visibility === 'visible' && !box.element.closest('[inert]');
}

/** Where the control is in view, the browser has the last word. */
function isHit({ tree }: Layout, control: LayoutBox, point: Point): boolean {
  const hit = contains(control.clip.shown, point) && tree.elementAt(point);
  return Boolean(hit && tree.contains(control.element, hit));
}

function isUsable(control: LayoutBox): boolean {
  const isOff = control.element.matches(':disabled,[aria-disabled=true]') || control.style.pointerEvents === 'none';
  return isShown(control) && !isOff && !isDecorative(control) && !hasUncertainShape(control) && !isEditorProxy(control);
}

/** An editor takes keys through an element that draws nothing, under the text that it draws itself. */
function isEditorProxy({ element, style, paints, children }: LayoutBox): boolean {
  const isBlank =
    !paints && children.length === 0 && style.borderWidth === '0px' && !element.hasAttribute('placeholder');
  return isBlank && element.matches('textarea,[role=textbox]');
}

/** Whether a click on the cover does what a click on the control would: a label, or another part of the same widget. */
function standsFor(cover: LayoutBox, control: LayoutBox): boolean {
  const { element } = control;
  const branch = branchOf(cover, control);
  const isTwin = (box: LayoutBox): boolean =>
    (box.element instanceof HTMLLabelElement && box.element.control === element) ||
    (box.element instanceof HTMLAnchorElement && box.element.href === (element as HTMLAnchorElement).href) ||
    (FIELDS.has(box.tag) && box.opacity < MIN_OPACITY);
  if (branch.some(isTwin)) return true;
  const shared = branch.at(-1)?.parent ?? cover;
  if (lineage(shared).some((box) => box.tag === 'label' || isControlBox(box))) return true;
  if (!FIELDS.has(control.tag)) return !isOpaque(cover) && cover.style.cursor === 'pointer' && !isControlBox(cover);
  // A widget draws its placeholder, its value or its tick over its own field; an editor hides its field under its text.
  const isSmallWidget = heightOf(shared.rect) < heightOf(control.rect) * 2 + 10 && !isOpaque(cover);
  const isDrawnOver = /checkbox|radio|range/.test((element as HTMLInputElement).type) && heightOf(cover.rect) < 50;
  return isSmallWidget || isDrawnOver || /^rgba\(.*, 0\)$/.test(control.style.color) || widthOf(control.rect) < 20;
}

/** A `::before` or `::after` that is stretched over its element, as boxes. */
const pseudoCoversOf = perBox((host): LayoutBox[] => {
  if (host.position === 'static') return [];
  return ['::before', '::after'].flatMap((name) => {
    const style = getComputedStyle(host.element, name);
    if (style.content === 'none' || style.position !== 'absolute' || style.display === 'none') return [];
    const area = Number.parseFloat(style.width) * Number.parseFloat(style.height);
    const isStretched = style.inset === '0px' && area >= widthOf(host.rect) * heightOf(host.rect) * 0.8;
    if (!isStretched || style.transform !== 'none' || style.scale !== 'none' || isMarkedAsPopup(host)) return [];
    const order = name === '::before' ? host.order + 0.5 : host.lastOrder + 0.5;
    const layer = [...host.context, Number.parseInt(style.zIndex, 10) || 0, order];
    return { ...host, style, layer, parent: host, children: [], plane: host.contentPlane, paints: false };
  });
});

/** A fixed layer over the whole viewport. If nothing is open on it, it was left behind. */
function isLeftoverLayer({ viewport }: Layout, box: LayoutBox): boolean {
  return box.position === 'fixed' && shareInside(viewport.rect, box.rect) > 0.95 && !isOpaque(box);
}

/** Whether no scrolling moves it. */
function isPinned({ plane }: LayoutBox): boolean {
  return plane?.position === 'fixed' && plane.plane === plane && !plane.contentClip.scrolls.y;
}

/** A header or a footer. It has controls and a background as a popup does, but it never goes away. */
function isBar({ viewport: { rect } }: Layout, box: LayoutBox): boolean {
  const isAtEdge = box.rect.top <= 0 || box.rect.bottom >= rect.bottom - 1;
  const isStrip = widthOf(box.rect) >= widthOf(rect) * 0.8 && heightOf(box.rect) < heightOf(rect) * 0.4;
  return isAtEdge && isStrip && !isMarkedAsPopup(box) && !box.children.some(isMarkedAsPopup);
}

/** Whether no scrolling gets the control out from under a fixed box, as when the page leaves no room for its header. */
function isAlwaysUnder(layout: Layout, fixed: LayoutBox, control: LayoutBox, rect: Rect): boolean {
  const { x, y } = centerOf(rect);
  if (control.plane || shareInside(rect, { ...fixed.rect, top: rect.top, bottom: rect.bottom }) < MIN_SHARE)
    return false;
  const { scrollHeight, clientHeight } = document.scrollingElement ?? document.documentElement;
  const lowest = Math.min(y + scrollY, clientHeight - 1);
  const highest = Math.max(y + scrollY - (scrollHeight - clientHeight), 0);
  if (![lowest, highest].every((each) => contains(fixed.rect, { x, y: each }))) return false;
  const isOver = compareLevels(backgroundLevel(fixed), hitLevel(control)) > 0 && takesClicks(fixed, { x, y: lowest });
  if (!isOver || isHit(layout, control, { x, y })) return false;
  return isBar(layout, fixed) || !isIntendedOverlay(layout, fixed, control);
}
