import { hasOwnText } from './child-elements.js';

/** Finds out whether a scrolling box draws only the part of its content that is in view. */

interface Axis {
  start: 'top' | 'left';
  end: 'bottom' | 'right';
  size: 'height' | 'width';
  /** The word for each side, and the key that scrolls towards it. */
  sides: [before: Side, after: Side];
}
type Side = [where: string, key: string];
type Span = [start: number, end: number];

const DOWN: Axis = {
  start: 'top',
  end: 'bottom',
  size: 'height',
  sides: [
    ['above', 'PageUp'],
    ['below', 'PageDown'],
  ],
};
const ACROSS: Axis = {
  start: 'left',
  end: 'right',
  size: 'width',
  sides: [
    ['to the left', 'ArrowLeft'],
    ['to the right', 'ArrowRight'],
  ],
};
/** Among rows that are placed one by one, an empty stretch of this many pixels is a row that is not drawn. */
const MIN_GAP = 40;
/** A box with more children than this draws them all. */
const MAX_CHILDREN = 300;
const MAX_MEASURED = 1000;
/** The rows of a grid have the same columns, so a few of them tell. */
const ROWS_ACROSS = 3;
const PICTURES = 'img,svg,canvas,video,iframe,embed,object,input,textarea,select';

/** The line that says on which sides a scrolling box has more than it has drawn, if it has. */
export function moreSign(box: Element, ref: number): string | undefined {
  const sides = [...undrawnSides(box, DOWN), ...undrawnSides(box, ACROSS)];
  if (sides.length === 0) return undefined;
  const keys = sides.map(([, key]) => key).join(' or ');
  return `… more ${sides.map(([where]) => where).join(' and ')}: scroll e${ref} with ${keys}`;
}

export function hasUndrawnColumns(box: Element): boolean {
  return undrawnSides(box, ACROSS).length > 0;
}

function undrawnSides(box: Element, axis: Axis): Side[] {
  const isPage = box === document.documentElement;
  const view = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : box.getBoundingClientRect();
  const { scrollTop, scrollLeft, scrollHeight, scrollWidth } = (isPage && document.scrollingElement) || box;
  const length = axis === DOWN ? scrollHeight : scrollWidth;
  const start = view[axis.start] - (axis === DOWN ? scrollTop : scrollLeft);
  const isReversed = axis === DOWN ? scrollTop < 0 : box.matches(':dir(rtl)');
  const whole: Span = isReversed
    ? [start + view[axis.size] - length, start + view[axis.size]]
    : [start, start + length];
  // A box that moves on the wheel alone shifts its content, which its own scroll position does not tell.
  const content = !isPage && box.firstElementChild?.getBoundingClientRect();
  if (content && content[axis.size] > view[axis.size]) whole[0] = Math.min(whole[0], content[axis.start]);
  if (whole[1] - whole[0] < view[axis.size] + MIN_GAP) return [];

  const drawn = new DrawnSpans(axis, view[axis.size]);
  const holder = isPage ? document.body : box;
  if (!holder || isContent(holder) || !drawn.add(holder) || drawn.spans.length === 0) return [];
  // Ordinary content has margins and room to scroll past its end, but no empty stretch longer than the view.
  const minGap = drawn.arePlaced ? MIN_GAP : view[axis.size] * (isPage ? 2 : 1);
  const gaps: Span[] = [];
  let reached = whole[0];
  for (const [from, to] of [...drawn.spans.sort((a, b) => a[0] - b[0]), [whole[1], whole[1]] as Span]) {
    if (from - reached > minGap) gaps.push([reached, from]);
    reached = Math.max(reached, to);
  }
  const has = [
    gaps.some(([from, to]) => view[axis.start] - from > minGap && to <= view[axis.start] + MIN_GAP),
    gaps.some(([from, to]) => to - view[axis.end] > minGap && from >= view[axis.end] - MIN_GAP),
  ];
  return axis.sides.filter((_, side) => has[side]);
}

/** The stretches along one axis that hold something. */
class DrawnSpans {
  readonly spans: Span[] = [];
  #placed = 0;
  #left = MAX_MEASURED;
  readonly #axis: Axis;
  readonly #viewSize: number;

  constructor(axis: Axis, viewSize: number) {
    this.#axis = axis;
    this.#viewSize = viewSize;
  }

  /** Whether most of them are absolutely placed, as the rows and cells of a virtual view are. */
  get arePlaced(): boolean {
    return this.#placed > 1 && this.#placed > this.spans.length / 2;
  }

  /** Adds what is inside `parent`. Returns false when there is too much for a virtual view. */
  add(parent: Element): boolean {
    const { start, end, size } = this.#axis;
    let entered = 0;
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
      // What a slot draws is elsewhere in the tree.
      if (this.#left-- < 0 || child.localName === 'slot') return false;
      const box = child.getBoundingClientRect();
      const isWrapper = box[size] > this.#viewSize || this.#spills(child, box);
      if (isWrapper && box[size] <= this.#viewSize && isContent(child)) return false;
      if (isWrapper && child.firstElementChild && !isContent(child)) {
        if (this.#axis === ACROSS && box.height > 0 && ++entered > ROWS_ACROSS && child.role === 'row') continue;
        if (!this.add(child)) return false;
      } else if (box[size] > 0 && (box[size] <= this.#viewSize || isContent(child)) && !isSpacer(child)) {
        this.spans.push([box[start], box[end]]);
        if (getComputedStyle(child).position === 'absolute') this.#placed++;
      }
    }
    return true;
  }

  /** Whether its content reaches far out of its box, or it has no box. */
  #spills(element: Element, box: DOMRect): boolean {
    if (box[this.#axis.size] === 0)
      return element.checkVisibility() || getComputedStyle(element).display === 'contents';
    const length = this.#axis === DOWN ? element.scrollHeight : element.scrollWidth;
    return length > this.#viewSize + MIN_GAP && getComputedStyle(element).overflow === 'visible';
  }
}

function isContent(element: Element): boolean {
  if (element.shadowRoot || element.childElementCount > MAX_CHILDREN || element.matches(PICTURES)) return true;
  return hasOwnText(element);
}

function isSpacer(element: Element): boolean {
  return !element.firstChild && !element.role && !isContent(element);
}
