import type { Box, Point } from '../protocol.js';
import { holds, viewOf } from './scrolling.js';
import { pointsAlongShapes } from './shapes.js';

/** Where in a box to try, as fractions of its size: the middle first. */
const SPOTS = [0.5, 0.15, 0.85, 0.03].flatMap((y) => [0.5, 0.15, 0.85, 0.03].map((x) => ({ x, y })));

/** A box in a child frame, in the coordinates of the document that holds the frame. */
export function liftBox(frame: Element, box: Box): Box {
  const outer = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = outer.width / ((frame as HTMLElement).offsetWidth || 1);
  return {
    x: outer.x + (frame.clientLeft + Number.parseFloat(paddingLeft) + box.x) * scale,
    y: outer.y + (frame.clientTop + Number.parseFloat(paddingTop) + box.y) * scale,
    width: box.width * scale,
    height: box.height * scale,
  };
}

export function rectsOf(element: Element): DOMRect[] {
  if (getComputedStyle(element).visibility !== 'visible') return [];
  if (element instanceof HTMLAreaElement) return rectsOfArea(element);
  // The box of a straight SVG line leaves its stroke out.
  const hasArea = ({ width, height }: DOMRect): boolean =>
    element instanceof SVGElement ? width + height > 0 : width > 0 && height > 0;
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length > 0) return own;
  // An element with no box of its own is where its content is.
  const range = new Range();
  range.selectNodeContents(element);
  return [...range.getClientRects()].filter(hasArea);
}

export function imageOf(area: Element): Element | undefined {
  const map = area.closest('map');
  return map ? [...document.images].find(({ useMap }) => useMap === `#${map.name || map.id}`) : undefined;
}

/** A part of an image map has no box, so its bounds come from its coordinates. */
function rectsOfArea(area: HTMLAreaElement): DOMRect[] {
  const image = imageOf(area)?.getBoundingClientRect();
  const coords = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  if (!image || coords.length < 3) return image ? [image] : [];
  const [x = 0, y = 0, radius = 0] = coords;
  const corners = coords.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : coords;
  const [xs = [], ys = []] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** Points in the viewport at which the element may be hit, the likeliest first. */
export function* pointsOn(element: Element): Generator<Point> {
  yield* pointsInBoxes(element);
  yield* pointsAlongShapes(element).filter((point) => holds(viewOf(document.documentElement), point));
}

/** A point of the element, wherever it is scrolled to. */
export function middleOf(element: Element): Point {
  const { x, y, width, height } = rectsOf(element)[0] ?? element.getBoundingClientRect();
  return pointsAlongShapes(element)[0] ?? { x: x + width / 2, y: y + height / 2 };
}

function pointsInBoxes(element: Element): Point[] {
  return rectsOf(element)
    .slice(0, 4)
    .flatMap((rect) => {
      const left = Math.max(rect.left, 0);
      const top = Math.max(rect.top, 0);
      const width = Math.min(rect.right, innerWidth) - left;
      const height = Math.min(rect.bottom, innerHeight) - top;
      return width > 0 && height > 0 ? SPOTS.map(({ x, y }) => ({ x: left + width * x, y: top + height * y })) : [];
    });
}
