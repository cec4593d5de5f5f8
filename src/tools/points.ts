import { z } from 'zod';
import type { Point } from '../browser/input/hit-test.js';

/** No page is this large, and the browser rejects numbers far beyond it. */
const MAX_COORDINATE = 1e7;

export const coordinate = z
  .number()
  .refine((value) => Math.abs(value) <= MAX_COORDINATE, 'is outside the viewport')
  .optional();

export const point = {
  x: coordinate.describe("CSS px in the viewport, or from the target's top left"),
  y: coordinate,
};

export function pointOf(x: number | undefined, y: number | undefined): Point | undefined {
  return x === undefined || y === undefined ? undefined : { x, y };
}

/** Whether the arguments name a place: a target, a whole point, or both. */
export function isPlace(hasTarget: boolean, x: number | undefined, y: number | undefined): boolean {
  return (x === undefined) === (y === undefined) && (hasTarget || x !== undefined);
}

export const PLACE_NEEDED = 'give ref (from a snapshot) or selector, or both x and y';
