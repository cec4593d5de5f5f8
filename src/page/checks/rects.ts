import type { Point } from '../protocol.js';

/** In the viewport's coordinates. A side may be infinite. */
export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const EVERYWHERE: Rect = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

export const widthOf = ({ left, right }: Rect): number => right - left;
export const heightOf = ({ top, bottom }: Rect): number => bottom - top;
export const areaOf = (rect: Rect): number => Math.max(widthOf(rect), 0) * Math.max(heightOf(rect), 0);

/** A plain copy, since each read of a `DOMRect` is a call into the browser. */
export function plain({ left, top, right, bottom }: Rect): Rect {
  return { left, top, right, bottom };
}

export function intersection(a: Rect, b: Rect): Rect {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

export function contains({ left, top, right, bottom }: Rect, { x, y }: Point): boolean {
  return x >= left && x < right && y >= top && y < bottom;
}

export function centerOf({ left, top, right, bottom }: Rect): Point {
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

/** How much of `part` lies in `whole`, from 0 to 1. */
export function shareInside(part: Rect, whole: Rect): number {
  return areaOf(intersection(part, whole)) / (areaOf(part) || 1);
}

const BAND_HEIGHT = 100;
/** Something taller, such as the spacer of a virtual list, is a candidate everywhere. */
const MAX_BANDS = 200;

/** Finds what lies at a point without looking at the whole page. */
export class RectIndex<Item extends { rect: Rect }> {
  readonly #bands = new Map<number, Item[]>();
  readonly #tall: Item[] = [];

  constructor(items: Iterable<Item>) {
    for (const item of items) {
      const [first, last] = [bandOf(item.rect.top), bandOf(item.rect.bottom)];
      if (last - first > MAX_BANDS) this.#tall.push(item);
      else for (let band = first; band <= last; band++) this.#add(band, item);
    }
  }

  at(point: Point): Item[] {
    const band = this.#bands.get(bandOf(point.y)) ?? [];
    return (this.#tall.length > 0 ? [...band, ...this.#tall] : band).filter(({ rect }) => contains(rect, point));
  }

  #add(band: number, item: Item): void {
    const items = this.#bands.get(band);
    if (items) items.push(item);
    else this.#bands.set(band, [item]);
  }
}

function bandOf(y: number): number {
  return Math.floor(y / BAND_HEIGHT);
}
