import type { Box, Point } from '../../page/protocol.js';

/** What two boxes share. A side is negative where they share nothing. */
export function overlap(a: Box, b: Box): Box {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  return {
    x,
    y,
    width: Math.min(a.x + a.width, b.x + b.width) - x,
    height: Math.min(a.y + a.height, b.y + b.height) - y,
  };
}

export function union(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

export function areaOf({ width, height }: Box): number {
  return Math.max(width, 0) * Math.max(height, 0);
}

/** A box that was measured from `origin`, measured from where `origin` is. */
export function shifted(box: Box, origin: Point): Box {
  return { ...box, x: box.x + origin.x, y: box.y + origin.y };
}

export function relativeTo(box: Box, origin: Point): Box {
  return shifted(box, { x: -origin.x, y: -origin.y });
}

export function sizeOf({ width, height }: Pick<Box, 'width' | 'height'>): string {
  return `${Math.round(width)}×${Math.round(height)}`;
}
