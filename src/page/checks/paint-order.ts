import { isFlexOrGridItem, type LayoutBox } from './boxes.js';

/*
 * A layer is a list of (z-index, order) pairs, one for each stacking context from the root inwards. Content in the
 * normal flow has the layer of the box that holds it, and is painted between the z-indexes -1 and 0.
 */
const IN_FLOW = -0.5;
const TOP_LAYER = Number.MAX_SAFE_INTEGER;

/** Sets a box's `layer` and `context`, which start as its parent's. */
export function placeInLayer(box: LayoutBox, isTranslucent: boolean): void {
  const { position, style, order } = box;
  const isPositioned = position !== 'static';
  const takesZIndex = isPositioned || isFlexOrGridItem(box);
  const zIndex = takesZIndex ? Number.parseInt(style.zIndex, 10) : Number.NaN;
  const hasEffect = isTranslucent || box.transform !== 'none';
  if (!isPositioned && !hasEffect && Number.isNaN(zIndex)) return;
  const isOnTop = isPositioned && isInTopLayer(box.element);
  box.layer = isOnTop ? [TOP_LAYER, order] : [...box.context, zIndex || 0, order];
  const isContext = isOnTop || hasEffect || !Number.isNaN(zIndex) || /fixed|sticky/.test(position);
  if (isContext || style.isolation === 'isolate') box.context = box.layer;
}

export function isInTopLayer(element: Element): boolean {
  return element.matches(':modal,:popover-open');
}

/** Where a box's own background is painted. */
export function backgroundLevel({ layer, order, parent }: LayoutBox): number[] {
  return layer === parent?.layer ? [...layer, IN_FLOW, order] : layer;
}

/** Text is painted over the backgrounds of all the blocks in its flow, later ones too. */
export function textLevel({ layer, order }: LayoutBox): number[] {
  return [...layer, IN_FLOW, Number.MAX_SAFE_INTEGER, order];
}

/** Positive if `a` is painted over `b`. */
export function compareLevels(a: readonly number[], b: readonly number[]): number {
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) if (a[at] !== b[at]) return (a[at] ?? 0) - (b[at] ?? 0);
  return a.length - b.length;
}
