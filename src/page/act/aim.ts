import { clip, oneLine } from '../../common/text.js';
import { formatControl } from '../../snapshot/lines.js';
import type { ComposedTree } from '../composed-tree.js';
import { surfaceOf } from '../editors/detect.js';
import { labelsOf } from '../labels.js';
import type { Aim, AimOptions, Point } from '../protocol.js';
import { describe, isControl, isDisabled } from '../read/index.js';
import type { Refs } from '../refs.js';
import { imageOf, liftBox, middleOf, pointsOn, rectsOf } from './geometry.js';
import {
  gapBetweenBars,
  holds,
  isInView,
  scrollersAround,
  scrollsAlong,
  scrollToPoint,
  staysCovered,
  viewOf,
} from './scrolling.js';

/** Where in the viewport an element is tried. `gap` is the room between fixed bars. */
type Placement = 'as-is' | 'center' | 'end' | 'start' | 'gap';

const SCROLLED: Placement[] = ['center', 'end', 'start', 'gap'];
const PLACEMENTS: Record<AimOptions['scroll'], Placement[]> = {
  always: SCROLLED,
  'if-needed': ['as-is', ...SCROLLED],
  never: ['as-is'],
};
/** How many levels above an input its widget, with what is drawn over it, may begin. */
const WIDGET_DEPTH = 3;
/** Where the pointer may rest, as fractions of the viewport. */
const RESTING_SPOTS = [0.97, 0.5, 0.1].flatMap((y) => [0.97, 0.5, 0.03].map((x) => ({ x, y })));
const DIALOG = 'dialog,[role=dialog],[role=alertdialog]';
const MODAL = ':modal,[aria-modal=true]';

/** Finds a point at which input reaches an element, and nothing else. */
export class PointFinder {
  readonly #tree: ComposedTree;
  readonly #refs: Refs;

  constructor(tree: ComposedTree, refs: Refs) {
    this.#tree = tree;
    this.#refs = refs;
  }

  aim(element: Element, { purpose, scroll }: AimOptions): Aim {
    if (purpose === 'press' && isDisabled(element)) return { problem: 'disabled' };
    // The page itself is always in view.
    if (element === document.documentElement)
      return { point: { x: innerWidth / 2, y: innerHeight / 2 }, scrolled: false };
    // A checkbox or file input that is styled away is operated through its label.
    const surfaces = [element, ...labelsOf(element)].filter((surface) => rectsOf(surface).length > 0);
    if (purpose === 'press' && this.#isForScreenReaders(element, surfaces)) return { problem: 'tiny' };
    if (surfaces.length === 0) return { problem: 'hidden', hoverAt: this.#revealingPoint(element) };

    let cover: Element | undefined;
    let nested: Point | undefined;
    for (const placement of PLACEMENTS[scroll]) {
      const scrolled = placement !== 'as-is';
      const covers: Element[] = [];
      for (const surface of surfaces) {
        this.#place(imageOf(surface) ?? surface, placement);
        nested = undefined;
        for (const point of pointsOn(surface)) {
          const hit = this.#tree.elementAt(point);
          const reach = hit ? this.reach(element, hit) : 'none';
          if (reach === 'direct' || (reach === 'nested' && purpose !== 'press')) return { point, scrolled };
          if (purpose === 'type' && hit && this.#isOwnWidget(element, hit)) return { point, scrolled };
          if (reach === 'nested') nested ??= point;
          else if (hit) covers.push(hit);
        }
        // A wrapper that is filled by one control can only mean that control.
        if (nested && covers.length === 0 && scrolled) return { point: nested, scrolled };
      }
      const isHopeless = !scrolled && !nested && this.#isCoveredForGood(element, covers);
      // What lies beside a thin shape is its background, and no cover.
      if (scrolled || isHopeless) cover ??= covers.find((hit) => !this.#tree.contains(hit, element)) ?? covers[0];
      if (isHopeless) break;
    }
    const isClipped = this.#isClipped(element);
    if (!cover || isClipped)
      return { problem: isClipped ? 'clipped' : 'offscreen', hoverAt: this.#revealingPoint(element) };
    // It lets the pointer through to its own row, and may stop doing so once that row is hovered.
    const isLetThrough = getComputedStyle(element).pointerEvents === 'none' && this.#tree.contains(cover, element);
    if (isLetThrough) return { problem: 'disabled', hoverAt: middleOf(element) };
    return this.#covered(cover);
  }

  /** The point at `offset` from the element's top left corner. Only a drop may lie outside its box, and inside nothing may cover it. */
  aimAtOffset(element: Element, offset: Point, { purpose, scroll }: AimOptions): Aim {
    if (rectsOf(element).length === 0) return { problem: 'hidden', hoverAt: this.#revealingPoint(element) };
    const locate = (): Point => {
      const { x, y } = element.getBoundingClientRect();
      return { x: x + offset.x, y: y + offset.y };
    };
    const scrollers = scrollersAround(element, this.#tree);
    if (scroll === 'always') this.#place(element, 'center');
    if (element !== document.documentElement && !holds(element.getBoundingClientRect(), locate())) {
      if (purpose !== 'drop') return { problem: 'outside' };
      const origin = this.aim(element, { purpose, scroll });
      return 'point' in origin ? { point: locate(), scrolled: true } : origin;
    }
    const coverOfPoint = (): Element | undefined => {
      const hit = this.#tree.elementAt(locate());
      const isBackground = hit && element instanceof SVGElement && this.#tree.contains(hit, element);
      return hit && !isBackground && this.reach(element, hit) === 'none' ? hit : undefined;
    };
    const first = coverOfPoint();
    const scrolled = !isInView(locate(), scrollers) || (!!first && !staysCovered(element, first, this.#tree));
    if (scrolled) scrollToPoint(locate, scrollers);
    if (!isInView(locate(), scrollers)) return { problem: 'offscreen' };
    const cover = coverOfPoint();
    if (!cover) return { point: locate(), scrolled };
    return this.#isClipped(element) ? { problem: 'clipped' } : this.#covered(cover);
  }

  /** Names what is at a point: the nearest control or element with a ref around it, or else the element itself. */
  describeHit(hit: Element): string {
    const isKnown = (box: Element): boolean => isControl(box) || this.#refs.refOf(box) !== undefined;
    const known = [...this.#tree.lineage(hit)].find(isKnown);
    if (known && isControl(known)) return this.#label(known);
    const own = hit.matches('html,body') ? 'the background of the page' : this.#label(hit);
    return known && known !== hit && known !== document.documentElement ? `${own} in ${this.#label(known)}` : own;
  }

  /** Whether input at `hit` goes to the element, to another control inside it, or elsewhere. */
  reach(element: Element, hit: Element): 'direct' | 'nested' | 'none' {
    const labels = labelsOf(element);
    let nested = false;
    for (const current of this.#tree.lineage(hit)) {
      if (current === element || labels.includes(current)) return nested ? 'nested' : 'direct';
      nested ||= isControl(current) && !isSameWidget(current, element);
    }
    // The input of a dropdown lies under what is drawn for it, which takes the click on its behalf.
    if (!nested && element.matches('input[role=combobox]') && this.#isOwnWidget(element, hit)) return 'direct';
    // One that only shows the choice may let the click through to the box around it.
    if (element.matches('input[readonly]') && hit.contains(element) && this.#isOwnWidget(element, hit)) return 'direct';
    if (isDrawnFor(element, hit)) return 'direct';
    // Text slotted into a component's inner button is hit-tested as the component.
    const root = element.getRootNode();
    return root instanceof ShadowRoot && root.host === hit && element.querySelector('slot') ? 'direct' : 'none';
  }

  /** Turns a point in a child frame into one in this document. */
  lift(frame: Element, point: Point, mustHit: boolean): Aim {
    const lifted = liftBox(frame, { ...point, width: 0, height: 0 });
    const hit = this.#tree.elementAt(lifted);
    if (!hit) return { problem: 'offscreen' };
    if (hit !== frame && mustHit) return this.#covered(hit);
    return { point: { x: lifted.x, y: lifted.y }, scrolled: false };
  }

  #covered(cover: Element): Aim {
    return { problem: 'covered', by: this.#describeCover(cover), leaveTo: this.#restingPoint(cover) };
  }

  /**
   * Where the pointer sets nothing off, if it may be what keeps the cover there, as with a tooltip. It stays inside the
   * window, since some pages answer its leaving with a dialog.
   */
  #restingPoint(cover: Element): Point | undefined {
    const hovered = [...document.querySelectorAll(':hover')].at(-1);
    const { width, height } = cover.getBoundingClientRect();
    const isBackdrop = width * height > (innerWidth * innerHeight) / 2;
    if (!hovered || isBackdrop || cover.closest(MODAL)) return undefined;
    const isQuiet = (point: Point): boolean => {
      const hit = this.#tree.elementAt(point);
      if (!hit || hit.matches('html,body')) return hit !== null;
      const isNear = hit === hovered || hit.contains(cover) || cover.contains(hit);
      return !isNear && ![...this.#tree.lineage(hit)].some(isControl);
    };
    const points = RESTING_SPOTS.map(({ x, y }) => ({ x: innerWidth * x, y: innerHeight * y }));
    return points.find(isQuiet) ?? points[0];
  }

  /** A control of one pixel, with nothing drawn for it and nothing modal over it. A field of that size takes keys instead. */
  #isForScreenReaders(element: Element, surfaces: Element[]): boolean {
    const isTiny = ({ width, height }: DOMRect): boolean => width <= 1 && height <= 1;
    if (surfaces.length === 0 || !surfaces.flatMap(rectsOf).every(isTiny)) return false;
    if (!isControl(element) || element.matches(':read-write,select,[inert] *,[inert],[aria-hidden=true]')) return false;
    const modal = [...document.querySelectorAll(MODAL)].findLast((box) => box.checkVisibility());
    if (modal && !this.#tree.contains(modal, element)) return false;
    const holder = [...this.#tree.lineage(element)].find(
      (box) => !rectsOf(box).every(isTiny) && !box.matches('html,body'),
    );
    return !holder || 'point' in this.aim(holder, { purpose: 'reach', scroll: 'if-needed' });
  }

  /** Whether a box that a person cannot scroll cuts the element off. */
  #isClipped(element: Element): boolean {
    const boxes = [...this.#tree.lineage(element)];
    const fixedAt = boxes.findIndex((box) => getComputedStyle(box).position === 'fixed');
    return boxes
      .slice(1, fixedAt < 0 ? undefined : fixedAt + 1)
      .some((box) => clips(box, middleOf(element)) && !scrollsAlong(box, 'x') && !scrollsAlong(box, 'y'));
  }

  #describeCover(hit: Element): string {
    const lineage = [...this.#tree.lineage(hit)];
    const isDialog = (element: Element): boolean => element.matches(DIALOG);
    // A backdrop has no name, so the dialog that it belongs to is named instead.
    const modals = getComputedStyle(hit).position === 'fixed' ? `${MODAL},${DIALOG}` : MODAL;
    const modal = [...document.querySelectorAll(modals)].findLast((box) => box.checkVisibility());
    return this.#label(lineage.find(isDialog) ?? lineage.find(isControl) ?? modal ?? hit);
  }

  #label(element: Element): string {
    const { role, name } = describe(element, this.#tree);
    const text = name || oneLine(element instanceof HTMLElement ? element.innerText : element.textContent);
    const label = text || element.id || element.getAttribute('class') || '';
    return formatControl(role, clip(label, 200), this.#refs.refOf(element));
  }

  #place(surface: Element, placement: Placement): void {
    if (placement === 'as-is') return;
    if (placement !== 'gap') {
      surface.scrollIntoView({ block: placement, inline: 'center', behavior: 'instant' });
      return;
    }
    const x = Math.min(Math.max(middleOf(surface).x, 0), innerWidth - 1);
    const gap = gapBetweenBars(surface, x, this.#tree);
    scrollToPoint(() => middleOf(surface), scrollersAround(surface, this.#tree), gap);
  }

  /** Scrolling in vain would be seen by the page, even if it were undone. */
  #isCoveredForGood(element: Element, covers: Element[]): boolean {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const scrollers = scrollersAround(element, this.#tree);
    const isWhollyInView = isInView({ x: left, y: top }, scrollers) && isInView({ x: right, y: bottom }, scrollers);
    // A box that clips without a scroll bar may still be scrolled by `scrollIntoView`.
    const isClipped = [...this.#tree.lineage(element)].slice(1).some((box) => clips(box, middleOf(element)));
    if (!isWhollyInView || isClipped || covers.length === 0) return false;
    return [...new Set(covers)].every((cover) => staysCovered(element, cover, this.#tree));
  }

  #isOwnWidget(field: Element, hit: Element): boolean {
    const widget = [...this.#tree.lineage(field)].slice(1, WIDGET_DEPTH + 1).find((box) => box.contains(hit));
    if (!widget || widget === document.body || widget === document.documentElement) return false;
    // A backdrop can be as near in the tree, but it is far taller than any field.
    return hit.getBoundingClientRect().height < field.getBoundingClientRect().height + innerHeight / 4;
  }

  /** A control that shows on hover appears when the pointer is over the nearest part of the page that is drawn. */
  #revealingPoint(element: Element): Point | undefined {
    for (const ancestor of [...this.#tree.lineage(element)].slice(1)) {
      if (ancestor === document.body || ancestor === document.documentElement) break;
      if (rectsOf(ancestor).length === 0) continue;
      ancestor.scrollIntoView({ block: 'nearest', behavior: 'instant' });
      const [point] = pointsOn(ancestor);
      if (point) return point;
    }
    return undefined;
  }
}

function clips(box: Element, point: Point): boolean {
  return !box.matches('html,body') && getComputedStyle(box).overflow !== 'visible' && !holds(viewOf(box), point);
}

/** The browser's own file button, or a select, is often laid transparent over what is drawn in its place. */
function isDrawnFor(element: Element, hit: Element): boolean {
  const isNative = hit.matches(isControl(element) ? 'input[type=file]' : 'input,select');
  const widget = hit.parentElement;
  return isNative && !!widget?.contains(element) && widget !== document.body && getComputedStyle(hit).opacity === '0';
}

/** An editor's box holds its input, and a dropdown may have its role both on a box and on the input in that. */
function isSameWidget(control: Element, element: Element): boolean {
  return control.role === 'combobox' ? control.contains(element) : surfaceOf(control) === element;
}
