import { type Rect, shareInside } from './rects.js';

/** What is fainter than this is hidden, not pale. */
export const MIN_OPACITY = 0.05;

/** An element as it is laid out and painted. */
export interface LayoutBox {
  element: Element;
  tag: string;
  style: CSSStyleDeclaration;
  parent: LayoutBox | undefined;
  children: LayoutBox[];
  rect: Rect;
  /** Its place in the walk, and that of its last descendant. */
  order: number;
  lastOrder: number;
  display: string;
  position: string;
  transform: string;
  backgroundColor: string;
  backgroundImage: string;
  /** With that of its ancestors. */
  opacity: number;
  /** Whether it has a background, or draws content that is not text. */
  paints: boolean;
  /** Whether it or an ancestor is in an animation that does not end. */
  isMoving: boolean;
  /** What clips the box itself, and what clips its content. */
  clip: Clip;
  contentClip: Clip;
  /** The nearest box that is fixed or sticky, or whose content scrolls. Boxes in one plane move together. */
  plane: LayoutBox | undefined;
  contentPlane: LayoutBox | undefined;
  /** Where the box and its content come in the painting order: see paint-order.ts. */
  layer: number[];
  /** The layer of the stacking context that its positioned descendants are ordered in. */
  context: number[];
}

/** An element, or the viewport, that cuts off or scrolls what passes its edges. */
export interface Clip {
  /** Absent for the viewport. */
  box: LayoutBox | undefined;
  outer: Clip | undefined;
  /** The edges that no scrolling gets past. */
  edges: Rect;
  scrolls: { x: boolean; y: boolean };
  /** What scrolling can bring into view, and what is in view now, given the outer clips too. */
  reachable: Rect;
  shown: Rect;
}

/** A text node, or the value of a field. */
export interface TextRun {
  box: LayoutBox;
  /** Absent for a field. */
  node: Text | undefined;
  text: string;
  fontSize: number;
  /** For each line, the band that the letters fill. A line's own box is taller, and may be cut with no harm. */
  lines: Rect[];
}

/** The box, then each of its ancestors. */
export function lineage(box: LayoutBox): LayoutBox[] {
  const boxes: LayoutBox[] = [];
  for (let current: LayoutBox | undefined = box; current; current = current.parent) boxes.push(current);
  return boxes;
}

/** True for the box itself too. */
export function isInside(box: LayoutBox, ancestor: LayoutBox): boolean {
  return box.order >= ancestor.order && box.order <= ancestor.lastOrder;
}

/** The box and those of its ancestors that do not hold `other`. */
export function branchOf(box: LayoutBox, other: LayoutBox): LayoutBox[] {
  return lineage(box).filter((each) => !isInside(other, each));
}

export function isOutOfFlow({ position }: LayoutBox): boolean {
  return position === 'absolute' || position === 'fixed';
}

/** By its own styles. It may still be clipped or covered. */
export function isVisible({ opacity, style }: LayoutBox): boolean {
  return opacity >= MIN_OPACITY && style.visibility === 'visible';
}

export function isFlexOrGridItem({ parent }: LayoutBox): boolean {
  return /flex|grid/.test(parent?.display ?? '');
}

/** Whether two boxes are items of one list, by their tag and first class. */
export function areAlike(a: LayoutBox, b: LayoutBox): boolean {
  return a.tag === b.tag && a.element.classList[0] === b.element.classList[0];
}

export function haveSamePlace(a: LayoutBox, b: LayoutBox): boolean {
  return shareInside(a.rect, b.rect) > 0.9 && shareInside(b.rect, a.rect) > 0.9;
}

export function someInside(box: LayoutBox, test: (box: LayoutBox) => boolean): boolean {
  return box.children.some((child) => test(child) || someInside(child, test));
}

/** Whether a style sheet gives the property a length of its own. The computed style would give the size that resulted. */
export function hasFixedLength({ element }: LayoutBox, property: string): boolean {
  const value = element.computedStyleMap().get(property);
  if (!(value instanceof CSSUnitValue)) return value instanceof CSSMathValue;
  return value.unit === 'percent' ? value.value > 100 : value.value > 0;
}

/** Remembers an answer for as long as the check's boxes last. */
export function perBox<Value>(compute: (box: LayoutBox) => Value): (box: LayoutBox) => Value {
  const known = new WeakMap<LayoutBox, Value>();
  return (box) => {
    if (!known.has(box)) known.set(box, compute(box));
    return known.get(box) as Value;
  };
}
