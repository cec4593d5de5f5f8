import { hasFixedLength, isInside, isOutOfFlow, type LayoutBox } from './boxes.js';
import type { Fault } from './faults.js';
import { type Layout, REPLACED } from './layout.js';
import { heightOf, type Rect, widthOf } from './rects.js';

/** Rounding makes a page this much too wide. */
const TOLERANCE = 1;
const MAX_CULPRITS = 20;
/** The page may be this much wider than its widest box, by the margin or padding after it. */
const MAX_MARGIN = 24;

/** The elements that make the page scroll sideways. */
export function findOverflow(layout: Layout): Fault[] {
  const { viewport, boxes, texts } = layout;
  const { scrollWidth: pageWidth, clientWidth: viewportWidth } = document.scrollingElement ?? document.documentElement;
  if (window !== top || !viewport.scrollsSideways || pageWidth <= viewportWidth + TOLERANCE) return [];
  const reach = (rect: Rect): number =>
    viewport.isRightToLeft ? viewportWidth - rect.left - scrollX : rect.right + scrollX;
  // What reaches further than the page does is cut off by something that the walk does not model.
  const sticksOut = (rect: Rect): boolean =>
    heightOf(rect) > 0 && reach(rect) > viewportWidth + TOLERANCE && reach(rect) <= pageWidth + TOLERANCE;
  const isFree = (clip: LayoutBox['clip']): boolean =>
    clip === viewport.page ||
    (widthOf(clip.edges) === Infinity && !clip.scrolls.x && !!clip.outer && isFree(clip.outer));

  const wide = boxes.filter((box) => isFree(box.clip) && sticksOut(box.rect));
  const spills = texts.filter(({ box, lines }) => isFree(box.contentClip) && lines.some(sticksOut));
  const reaches = new Map<LayoutBox, number>();
  let outermost: LayoutBox | undefined;
  const note = (box: LayoutBox, right: number): void => void reaches.set(box, Math.max(reaches.get(box) ?? 0, right));
  for (const box of wide) {
    // One inside another counts only if it sticks out of that one too.
    if (outermost && isInside(box, outermost) && reach(box.rect) <= reach(outermost.rect) + TOLERANCE) continue;
    outermost = box;
    note(culpritOf(box, wide, viewportWidth), reach(box.rect));
  }
  for (const { box, lines } of spills) {
    if (!sticksOut(box.rect) && !wide.some((each) => isInside(box, each))) note(box, Math.max(...lines.map(reach)));
  }
  // A pseudo-element or a margin has no box of its own, but shows in the scrolling width of what holds it.
  const fallback = (): LayoutBox | undefined =>
    boxes.findLast(
      (box) => isFree(box.contentClip) && box.rect.left + scrollX + box.element.scrollWidth >= pageWidth - TOLERANCE,
    ) ?? boxes[0];
  const isExplained = reaches.size > 0 && Math.max(...reaches.values()) >= pageWidth - MAX_MARGIN;
  const holder = !isExplained && fallback();
  if (holder) note(holder, pageWidth);

  const worst = [...reaches].sort(([, a], [, b]) => b - a).slice(0, MAX_CULPRITS);
  return worst.map(([box, right]) => {
    const { element, order } = box;
    const numbers = {
      pageWidth,
      viewportWidth,
      reach: right >= pageWidth - MAX_MARGIN ? pageWidth : Math.round(right),
    };
    const cause = { element, property: propertyOf(box) };
    return { kind: 'overflow', element, order, severity: right - viewportWidth, numbers, cause };
  });
}

/** The box that sticks out may only be stretched by something in it, or pushed by the items before it. */
function culpritOf(box: LayoutBox, wide: LayoutBox[], viewportWidth: number): LayoutBox {
  const { parent } = box;
  const isBefore = (each: LayoutBox): boolean =>
    each.order < box.order && !isOutOfFlow(each) && each.rect.bottom > box.rect.top && each.rect.top < box.rect.bottom;
  const isPushed = parent && !isOutOfFlow(box) && widthOf(box.rect) <= viewportWidth && parent.children.some(isBefore);
  if (isPushed) return parent;
  if (isSized(box)) return box;
  const stretches = (each: LayoutBox): boolean =>
    isInside(each, box) && widthOf(each.rect) >= Math.min(widthOf(box.rect) * 0.7, viewportWidth) && isSized(each);
  return wide.find(stretches) ?? box;
}

function isSized(box: LayoutBox): boolean {
  return REPLACED.has(box.tag) || hasFixedLength(box, 'width') || hasFixedLength(box, 'min-width');
}

function propertyOf(box: LayoutBox): string {
  const sized = ['min-width', 'width'].find((property) => hasFixedLength(box, property));
  if (sized) return sized;
  if (isOutOfFlow(box)) return 'position';
  if (box.display.includes('grid')) return 'grid-template-columns';
  if (box.display.includes('flex')) return 'display';
  return box.style.getPropertyValue('text-wrap-mode') === 'nowrap' ? 'white-space' : 'width';
}
