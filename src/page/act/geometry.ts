import type { Box, Point } from '../protocol.js';
import { holds, viewOf } from './scrolling.js';
import { pointsAlongShapes } from './shapes.js';

/** Where in a box to try, as fractions of its size: the middle first. */
const SPOTS = [0.5, 0.15, 0.85, 0.03].flatMap((y) => [0.5, 0.15, 0.85, 0.03].map((x) => ({ x, y })));

/** A box in a child frame, in the coordinates of the document that holds the frame. */
export function liftBox(frame: Element, { x, y, width, height }: Box): Box {
  const matrix = frameMatrix(frame);
  const { p1, p2, p3, p4 } = DOMQuad.fromRect({ x, y, width, height });
  const bounds = new DOMQuad(...[p1, p2, p3, p4].map((corner) => matrix.transformPoint(corner))).getBounds();
  return { x: bounds.x, y: bounds.y, width: bounds.width, height: bounds.height };
}

/** Takes a point of a frame's own viewport to the viewport around it. Perspective is left out. */
export function frameMatrix(frame: Element): DOMMatrix {
  const { offsetWidth: width = 0, offsetHeight: height = 0, clientLeft, clientTop } = frame as HTMLElement;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const { a, b, c, d } = turnOf(frame);
  const outer = frame.getBoundingClientRect();
  // The box on the screen gives the scale, which takes in zoom too, and its middle is the frame's middle.
  const scaleX = outer.width / (Math.abs(a) * width + Math.abs(c) * height || 1);
  const scaleY = outer.height / (Math.abs(b) * width + Math.abs(d) * height || 1);
  return new DOMMatrix([scaleX, 0, 0, scaleY, outer.x + outer.width / 2, outer.y + outer.height / 2])
    .multiply(new DOMMatrix([a, b, c, d, 0, 0]))
    .translate(
      clientLeft + Number.parseFloat(paddingLeft) - width / 2,
      clientTop + Number.parseFloat(paddingTop) - height / 2,
    );
}

/** How the element and all around it are rotated, mirrored and skewed. */
function turnOf(element: Element): DOMMatrix {
  const { transform, rotate, scale } = getComputedStyle(element);
  const functions = [
    /^\S+deg$/.test(rotate) && `rotate(${rotate})`,
    scale !== 'none' && `scale(${scale.split(' ').slice(0, 2)})`,
    transform !== 'none' && transform,
  ];
  const parent = element.assignedSlot ?? element.parentElement ?? (element.getRootNode() as ShadowRoot).host;
  const own = new DOMMatrix(functions.filter(Boolean).join(' '));
  return parent ? turnOf(parent).multiply(own) : own;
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
  const ofContent = [...range.getClientRects()].filter(hasArea);
  // An icon that is a floated `::before` has no box that a script can ask for, and is somewhere in the parent's.
  const hasIcon = (): boolean =>
    ['::before', '::after'].some((part) => getComputedStyle(element, part).content !== 'none');
  const parent = ofContent.length === 0 && element.checkVisibility() && hasIcon() && element.parentElement;
  return parent ? rectsOf(parent) : ofContent;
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

/** React Aria takes a press at the exact middle of what can be dragged for a screen reader's, and starts a drag by keyboard. */
export function avoidsMiddle(element: Element): boolean {
  return element.closest('[draggable=true]') !== null;
}

function pointsInBoxes(element: Element): Point[] {
  const shift = avoidsMiddle(element) ? 2 : 0;
  return rectsOf(element)
    .slice(0, 4)
    .flatMap((rect) => {
      const left = Math.max(rect.left, 0);
      const top = Math.max(rect.top, 0);
      const width = Math.min(rect.right, innerWidth) - left;
      const height = Math.min(rect.bottom, innerHeight) - top;
      return width > 0 && height > 0
        ? SPOTS.map(({ x, y }) => ({ x: left + width * x + shift, y: top + height * y }))
        : [];
    });
}
