import { areAlike, branchOf, isFlexOrGridItem, isInside, isOutOfFlow, type LayoutBox, type TextRun } from './boxes.js';
import { parseColor } from './colors.js';
import { isReadable } from './effects.js';
import type { Fault } from './faults.js';
import type { Layout } from './layout.js';
import { isIntendedOverlay, isOpaque } from './overlays.js';
import { backgroundLevel, compareLevels, textLevel } from './paint-order.js';
import { centerOf, contains, heightOf, intersection, type Rect, widthOf } from './rects.js';

/** Text that is fainter, or so many times larger, is a watermark. */
const MIN_ALPHA = 0.3;
const MAX_SIZE_RATIO = 4;
/** Of the height of the smaller letters. */
const MIN_DEPTH = 0.3;
/** A heap of text on one spot would otherwise cost its square. */
const MAX_NEIGHBORS = 200;

interface Line {
  run: TextRun;
  rect: Rect;
}

/** Letters that are drawn over other letters. */
export function findOverlappingText(layout: Layout): Fault[] {
  const lines = layout.texts
    .filter(({ node }) => node)
    .flatMap((run) => run.lines.map((line) => ({ run, rect: intersection(line, run.box.contentClip.reachable) })))
    .filter(({ rect }) => widthOf(rect) > 2 && heightOf(rect) > 2)
    .sort((a, b) => a.rect.top - b.rect.top);
  const faults = new Map<LayoutBox, Fault>();
  for (const [at, line] of lines.entries()) {
    for (let next = at + 1; next < at + MAX_NEIGHBORS; next++) {
      const neighbor = lines[next];
      if (!neighbor || neighbor.rect.top >= line.rect.bottom) break;
      if (neighbor.rect.left >= line.rect.right || neighbor.rect.right <= line.rect.left) continue;
      const isOver = compareLevels(textLevel(neighbor.run.box), textLevel(line.run.box)) >= 0;
      const [top, under] = isOver ? [neighbor, line] : [line, neighbor];
      const fault = faults.has(top.run.box) ? undefined : judge(layout, top, under);
      if (fault) faults.set(top.run.box, fault);
    }
  }
  return [...faults.values()];
}

function judge(layout: Layout, top: Line, under: Line): Fault | undefined {
  const [{ box }, { box: other }] = [top.run, under.run];
  const shared = intersection(top.rect, under.rect);
  const [smaller = 0, larger = 0] = [top.run.fontSize, under.run.fontSize].sort((a, b) => a - b);
  const isDeep = heightOf(shared) >= MIN_DEPTH * Math.min(heightOf(top.rect), heightOf(under.rect));
  if (!isDeep || widthOf(shared) < smaller * 0.6 || larger > smaller * MAX_SIZE_RATIO) return undefined;
  if (box.contentPlane !== other.contentPlane || isCopy(top, under)) return undefined;
  if (![top.run, under.run].every((run) => isReadable(run) && isStrong(run))) return undefined;
  if (isIntendedOverlay(layout, box, other) || isHidden(layout, top, under, shared)) return undefined;
  const numbers = { width: Math.round(widthOf(shared)), height: Math.round(heightOf(shared)) };
  const fault = { kind: 'overlap', element: box.element, order: box.order, severity: numbers.width, numbers } as const;
  if (box === other) return { ...fault, cause: { element: box.element, property: 'line-height' } };
  return { ...fault, other: other.element, cause: causeOf(box, other) ?? causeOf(other, box) };
}

/** The same words on nearly the same spot: an outline, a shadow, or a line that is reported with and without its ellipsis. */
function isCopy(top: Line, under: Line): boolean {
  const [a, b] = [centerOf(top.rect), centerOf(under.rect)];
  if (top.run === under.run) return Math.abs(a.y - b.y) < 1;
  return top.run.text === under.run.text && Math.abs(a.x - b.x) < 5 && Math.abs(a.y - b.y) < 5;
}

function isStrong({ box }: TextRun): boolean {
  return box.opacity * parseColor(box.style.webkitTextFillColor)[3] >= MIN_ALPHA;
}

/** Whether a filled box keeps the two apart for the eye. It does not excuse a neighbour in the flow that hides words. */
function isHidden({ index }: Layout, top: Line, under: Line, shared: Rect): boolean {
  const point = centerOf(shared);
  const [{ box }, { box: other }] = [top.run, under.run];
  const level = textLevel(other);
  const branch = branchOf(box, other);
  const covers = [...index.at(point), ...branch].filter(
    (each) =>
      each.plane === other.contentPlane && contains(each.rect, point) && isOpaque(each) && !isInside(other, each),
  );
  const otherBranch = branchOf(other, box);
  const [root, rival] = [branch.at(-1), otherBranch.at(-1)];
  // An item of a flex or grid box is painted whole, over the text of the items before it.
  const isItem = root && isFlexOrGridItem(root);
  const above = covers.filter(
    (each) => compareLevels(backgroundLevel(each), level) > 0 || (isItem && branch.includes(each)),
  );
  if (above.length === 0) return false;
  const isStack = root && rival && areAlike(root, rival);
  const isLifted = [...branch, ...otherBranch].some(isOutOfFlow);
  return (
    isStack || isLifted || above.some((each) => !branch.includes(each)) || widthOf(shared) < under.run.fontSize * 2
  );
}

/** What takes the box out of its place, or keeps it too small for its content. */
function causeOf(box: LayoutBox, other: LayoutBox): Fault['cause'] {
  for (const { element, style, position, transform } of branchOf(box, other)) {
    const margin = ['margin-top', 'margin-left', 'margin-bottom', 'margin-right'].find((name) =>
      style.getPropertyValue(name).startsWith('-'),
    );
    if (margin) return { element, property: margin };
    if (transform !== 'none') return { element, property: 'transform' };
    if (position === 'absolute' || (position === 'relative' && style.inset !== '0px'))
      return { element, property: 'position' };
    if (element.scrollHeight > element.clientHeight + 4) return { element, property: 'height' };
    if (element.scrollWidth > element.clientWidth + 4) return { element, property: 'width' };
  }
  return undefined;
}
