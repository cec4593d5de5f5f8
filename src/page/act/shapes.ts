import type { Point } from '../protocol.js';

const SHAPES = 'path,line,polyline,polygon,circle,ellipse,rect';
const MAX_SHAPES = 6;
/** Shares of an outline's length, from the middle outwards. An odd count keeps them from all falling between dashes. */
const SHARES = Array.from({ length: 37 }, (_, index) => 0.5 + (index % 2 ? index + 1 : -index) / 76);

/** Points along the outline of an SVG shape, or of the shapes in a group. Most of a line's bounding box is empty. */
export function pointsAlongShapes(element: Element): Point[] {
  if (!(element instanceof SVGElement)) return [];
  const shapes = [element, ...element.querySelectorAll(SHAPES)].filter(
    (shape): shape is SVGGeometryElement => shape instanceof SVGGeometryElement && shape.checkVisibility(),
  );
  return shapes.slice(0, MAX_SHAPES).flatMap((shape) => {
    const toViewport = shape.getScreenCTM();
    const length = shape.getTotalLength();
    if (!toViewport || length === 0) return [];
    return SHARES.map((share) => {
      const { x, y } = shape.getPointAtLength(length * share).matrixTransform(toViewport);
      return { x, y };
    });
  });
}
