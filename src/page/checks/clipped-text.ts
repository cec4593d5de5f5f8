import {
  areAlike,
  type Clip,
  hasFixedLength,
  isInside,
  isOutOfFlow,
  type LayoutBox,
  lineage,
  someInside,
  type TextRun,
} from './boxes.js';
import { isReadable } from './effects.js';
import type { Fault } from './faults.js';
import type { Layout } from './layout.js';
import { isControlBox } from './overlays.js';
import { areaOf, heightOf, intersection, type Rect, shareInside, widthOf } from './rects.js';

type Side = keyof Rect;

const SIDES: readonly Side[] = ['right', 'bottom', 'left', 'top'];
/** A box smaller than this hides its text on purpose: from all but screen readers, or while it is collapsed. */
const MIN_SIDE = 5;
/** In a row of lower items, a menu is cut off; in a row of taller ones, the next slide peeks in. */
const MIN_SLIDE_HEIGHT = 60;
const EXPANDS = /\b(?:more|expand|show all|continue|full)\b|ещё|далее|развернуть/i;

/** Text of which a part is shown and a part is cut off, with no sign of that and no way to scroll to it. */
export function findClippedText(layout: Layout): Fault[] {
  return layout.texts.flatMap((run) => {
    const { reachable } = run.box.contentClip;
    if (!run.node || run.lines.every((line) => SIDES.every((side) => excess(line, reachable, side) < 2))) return [];
    const isPartlyShown = run.lines.some((line) => {
      const shown = intersection(line, reachable);
      return widthOf(shown) > 2 && heightOf(shown) > 1;
    });
    return isPartlyShown && isReadable(run) ? (firstCut(run) ?? []) : [];
  });
}

/** How far `rect` passes one edge. */
function excess(rect: Rect, edges: Rect, side: Side): number {
  return side === 'right' || side === 'bottom' ? rect[side] - edges[side] : edges[side] - rect[side];
}

function isSideways(side: Side): boolean {
  return side === 'left' || side === 'right';
}

function firstCut(run: TextRun): Fault | undefined {
  const { box, fontSize, lines } = run;
  // Where spaces are kept, one may hang past the end of each line.
  const slack = { x: fontSize * (box.style.whiteSpaceCollapse === 'collapse' ? 0.4 : 0.7), y: fontSize * 0.2 };
  const scrolled = { x: false, y: false };
  for (let clip: Clip | undefined = box.contentClip; clip; clip = clip.outer) {
    const { edges } = clip;
    for (const side of SIDES) {
      const axis = isSideways(side) ? 'x' : 'y';
      const hidden = scrolled[axis] ? 0 : Math.max(...lines.map((line) => excess(line, edges, side)));
      if (hidden < Math.max(slack[axis], 2)) continue;
      if (isIntended(run, clip, side)) return undefined;
      const { element, order } = box;
      const numbers = { hidden: Math.round(hidden) };
      const other = clip.box === box ? undefined : clip.box?.element;
      const detail = clip.box ? side : `${side} edge of the page`;
      return { kind: 'clipped', element, other, order, severity: hidden, numbers, detail, cause: causeOf(clip, side) };
    }
    scrolled.x ||= clip.scrolls.x;
    scrolled.y ||= clip.scrolls.y;
  }
  return undefined;
}

function isIntended({ box, fontSize }: TextRun, clip: Clip, side: Side): boolean {
  const clipper = clip.box;
  const path = lineage(box).filter((each) => !clipper || isInside(each, clipper));
  const inner = path.filter((each) => each !== clipper);
  if (path.some((each) => isTruncated(each, side))) return true;
  // A drawer or a sheet that is slid aside, and letters so large that they are a picture.
  if (!clipper) return inner.some(isSlidAside) || fontSize >= 100;
  if (Math.min(widthOf(clipper.rect), heightOf(clipper.rect)) < MIN_SIDE || fontSize >= 100) return true;
  if (isScrolledByScript(clipper, inner, side)) return true;
  return isSideways(side) ? isCarousel(clipper, inner) : isExpandable(clipper);
}

function isTruncated({ style }: LayoutBox, side: Side): boolean {
  return style.webkitLineClamp !== 'none' || (isSideways(side) && style.textOverflow !== 'clip');
}

function isSlidAside({ transform, style, rect }: LayoutBox): boolean {
  const { e: x, f: y } = new DOMMatrix(transform);
  const isCentered = Math.abs(x + widthOf(rect) / 2) < 1;
  return style.translate !== 'none' || ((x !== 0 || y !== 0) && !isCentered);
}

/** Editors, grids, maps and tab strips hide their overflow, and move their content themselves. */
function isScrolledByScript(clipper: LayoutBox, inner: LayoutBox[], side: Side): boolean {
  const { element } = clipper;
  if (element.scrollLeft !== 0 || element.scrollTop !== 0) return true;
  if (
    inner.some((each) => isOutOfFlow(each) || isSlidAside(each) || each.style.transitionProperty.includes('transform'))
  )
    return true;
  const widget =
    '[role=tablist],[role=grid],[role=treegrid],[role=tree],[role=progressbar],[role=textbox],[aria-roledescription]';
  if ([clipper, ...inner].some((each) => each.element.matches(widget)) || element.closest(widget)) return true;
  const isScrollbar = (each: LayoutBox): boolean =>
    /scroll-?bar|\brail|__rail/i.test(`${each.element.classList} ${each.element.getAttribute('role')}`);
  const isPulledAside =
    isSideways(side) && inner.some((each) => Number.parseFloat(each.style.marginLeft) <= -widthOf(clipper.rect) / 2);
  return isPulledAside || (clipper.parent ?? clipper).children.some(isScrollbar) || clipper.children.some(isScrollbar);
}

/** A row of like items that runs on past the edge. */
function isCarousel(clipper: LayoutBox, inner: LayoutBox[]): boolean {
  if (clipper.tag === 'body') return false;
  if ([clipper, ...inner].some(({ element }) => /carousel|slide|swipe|marquee|ticker/i.test(element.classList.value)))
    return true;
  return inner.some((item) => {
    if (item.display === 'inline' || item.display === 'table-cell') return false;
    const isBeside = (each: LayoutBox): boolean =>
      each !== item && areAlike(each, item) && Math.abs(each.rect.top - item.rect.top) < heightOf(item.rect) / 2;
    if (!item.parent?.children.some(isBeside) || shareInside(item.rect, clipper.rect) > 0.99) return false;
    return (
      heightOf(item.rect) >= MIN_SLIDE_HEIGHT ||
      widthOf(item.rect) >= widthOf(clipper.rect) / 3 ||
      neighborsOf(clipper).some(isControlBox)
    );
  });
}

/** A preview of a longer text, which fades out or has a control that shows the rest. */
function isExpandable(clipper: LayoutBox): boolean {
  const expands = (each: LayoutBox): boolean =>
    each.element.getAttribute('aria-expanded') === 'false' ||
    (isControlBox(each) && EXPANDS.test(each.element.textContent));
  const fades = (each: LayoutBox): boolean => isOutOfFlow(each) && each.backgroundImage.includes('gradient');
  const isSign = (each: LayoutBox): boolean => expands(each) || fades(each);
  const isSmall = (each: LayoutBox): boolean =>
    areaOf(each.rect) < areaOf(clipper.rect) * 2 && each.lastOrder - each.order < 6;
  const neighbors = neighborsOf(clipper).filter((each) => !areAlike(each, clipper) && isSmall(each));
  const hosts = [clipper, clipper.parent ?? clipper];
  return (
    clipper.element.matches('[aria-expanded=false]') ||
    clipper.children.some((each) => isOutOfFlow(each) && isSign(each)) ||
    neighbors.some((each) => isSign(each) || someInside(each, isSign)) ||
    hosts.some(({ element }) => getComputedStyle(element, '::after').backgroundImage.includes('gradient'))
  );
}

function neighborsOf(box: LayoutBox): LayoutBox[] {
  const siblings = box.parent?.children ?? [];
  const at = siblings.indexOf(box);
  return [siblings[at - 1], siblings[at + 1]].filter((each) => each !== undefined);
}

function causeOf({ box }: Clip, side: Side): Fault['cause'] {
  const size = isSideways(side) ? 'width' : 'height';
  const property = box && [`max-${size}`, size].find((name) => hasFixedLength(box, name));
  return box && { element: box.element, property: property ?? (isSideways(side) ? 'overflow-x' : 'overflow-y') };
}
