import {
  areAlike,
  branchOf,
  type Clip,
  isFlexOrGridItem,
  isOutOfFlow,
  isVisible,
  type LayoutBox,
  lineage,
} from './boxes.js';
import { hasUncertainShape, isDecorative } from './effects.js';
import type { Fault } from './faults.js';
import type { Layout } from './layout.js';
import { isControlBox } from './overlays.js';
import { heightOf, widthOf } from './rects.js';

const MIN_SIDE = 6;
/** A wrapper that is this wide hides what passes the edge of the screen, as the viewport would. */
const PAGE_SHARE = 0.85;
/** Items of a row that are each this wide may be the slides of a carousel. */
const SLIDE_SHARE = 0.25;

/** Controls whose middle lies past a side of the screen, where no scrolling reaches. */
export function findOffScreenControls({ boxes, viewport }: Layout): Fault[] {
  if (window !== top) return [];
  const viewportWidth = widthOf(viewport.rect);
  const isOutside = ({ rect }: LayoutBox): boolean => rect.left >= viewportWidth - 1 || rect.right <= 1;
  return boxes.flatMap((control): Fault | [] => {
    const { rect, element, order } = control;
    const middle = (rect.left + rect.right) / 2;
    if ((middle >= 0 && middle <= viewportWidth) || Math.min(widthOf(rect), heightOf(rect)) < MIN_SIDE) return [];
    const clip = cuttingClip(control.clip, middle);
    if (!clip || (clip.box && widthOf(clip.box.rect) < viewportWidth * PAGE_SHARE) || !isMeantToShow(control))
      return [];

    const holders = clip.box ? branchOf(control, clip.box) : lineage(control);
    // A skip link waits before the start of the line, and a shut drawer is placed or moved off the screen as a whole.
    const isParked = middle < 0 !== viewport.isRightToLeft && isOutside(control);
    const isDrawer = holders.some((box) => isMoved(box) || (box !== control && isOutOfFlow(box) && isOutside(box)));
    const isSlide = clip.box && holders.some((box) => widthOf(box.rect) >= viewportWidth * SLIDE_SHARE && isInRow(box));
    if (isParked || isDrawer || isSlide) return [];
    const pushed = holders.findLast(({ rect }) => rect.right > viewportWidth + 1 || rect.left < -1) ?? control;
    const numbers = { x: Math.round(rect.left), viewportWidth };
    return { kind: 'offscreen', element, order, severity: Math.abs(middle), numbers, cause: causeOf(pushed) };
  });
}

/** The innermost clip that cuts this point off, unless it or one inside it scrolls sideways. */
function cuttingClip(innermost: Clip, x: number): Clip | undefined {
  for (let clip: Clip | undefined = innermost; clip && !clip.scrolls.x; clip = clip.outer) {
    if (x < clip.edges.left || x > clip.edges.right) return clip;
  }
  return undefined;
}

function isMeantToShow(box: LayoutBox): boolean {
  const { top, bottom } = box.clip.reachable;
  const isLevel = box.rect.bottom > top && box.rect.top < bottom;
  return isVisible(box) && isLevel && isControlBox(box) && !isDecorative(box) && !hasUncertainShape(box);
}

function isMoved({ transform, style }: LayoutBox): boolean {
  return (transform !== 'none' && new DOMMatrix(transform).m41 !== 0) || !/^(?:none|0px)/.test(style.translate);
}

function isInRow(box: LayoutBox): boolean {
  const isBeside = (other: LayoutBox): boolean =>
    other !== box && areAlike(other, box) && other.rect.top === box.rect.top;
  return !isControlBox(box) && (box.parent?.children.some(isBeside) ?? false);
}

function causeOf(box: LayoutBox): Fault['cause'] {
  const { element, parent } = box;
  if (isOutOfFlow(box)) return { element, property: 'position' };
  if (Number.parseFloat(box.style.marginLeft) > widthOf(box.rect)) return { element, property: 'margin-left' };
  const isItem = parent && isFlexOrGridItem(box) && widthOf(box.rect) <= widthOf(parent.rect);
  return isItem ? { element: parent.element, property: 'display' } : { element, property: 'width' };
}
