import { areaOf, shareInside } from '../checks/rects.js';
import type { ComposedTree } from '../composed-tree.js';
import type { Box } from '../protocol.js';
import { hasOwnText } from '../read/child-elements.js';

/** A shadow, an outline or a focus ring is drawn this far outside its element. */
const HALO = 8;
const MAX_PARTS = 3;

/** The smallest element that holds a region of the viewport and, if that has no text of its own, the parts of it there. */
export function elementsIn(region: Box, tree: ComposedTree): Element[] {
  const holds = (element: Element): boolean => shareOf(region, grown(element.getBoundingClientRect())) >= 0.9;
  // What is on top tells a dialog from the page behind it.
  const top = tree.elementAt({ x: region.x + region.width / 2, y: region.y + region.height / 2 });
  const scope = (top && [...tree.lineage(top)].find(holds)) ?? document.body ?? document.documentElement;
  const shown = (root: Element): Element[] =>
    [...root.querySelectorAll('*')].filter(
      (each) => !(each as SVGElement).ownerSVGElement && each.checkVisibility({ visibilityProperty: true }),
    );
  const sizeOf = (element: Element): number => areaOf(element.getBoundingClientRect());
  const start = scope instanceof SVGElement ? (scope.closest('svg') ?? scope) : scope;
  const holder = shown(start)
    .filter(holds)
    .reduce((best, each) => (sizeOf(each) <= sizeOf(best) ? each : best), start);
  if (isLeaf(holder)) return [holder];
  const isPart = (each: Element): boolean => {
    const box = each.getBoundingClientRect();
    return isLeaf(each) && Math.max(shareOf(box, region), shareOf(region, box)) >= 0.2;
  };
  return [holder, ...shown(holder).filter(isPart).slice(0, MAX_PARTS)];
}

function isLeaf(element: Element): boolean {
  return hasOwnText(element) || element.matches('img,svg,canvas,video,iframe,input,select,textarea,button');
}

export function grown({ x, y, width, height }: Box): Box {
  return { x: x - HALO, y: y - HALO, width: width + 2 * HALO, height: height + 2 * HALO };
}

function shareOf(part: Box, whole: Box): number {
  return shareInside(DOMRect.fromRect(part), DOMRect.fromRect(whole));
}
