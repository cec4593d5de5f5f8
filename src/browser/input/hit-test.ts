import { denial, invalidCall } from '../../common/failure.js';
import type { Field, Point } from '../../page/protocol.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import type { RecordedPlace } from '../tab/recorded-input.js';
import { aimAt, undoingScrollOnFailure } from './aim.js';
import { placeOf } from './record.js';
import type { Target } from './targets.js';

export type { Point };

/** What input at a point would reach. */
export interface Hit {
  /** In the page's viewport. */
  point: Point;
  target: Target;
  field: Field;
  isDisabled: boolean;
  /** Whether the page is on a touch screen. */
  isTouch: boolean;
  /** Such as `button "Save" [e4]`. It is text from the page, and belongs inside the fence. */
  description: string;
}

/** Looks through frames for what is at a point of the viewport. Refuses a point outside it, or in a blocked frame. */
export function hitAt(operation: Operation, { x, y }: Point): Promise<Hit> {
  const point = { x, y };
  const search = async (world: IsolatedWorld, local: Point, frame?: Hit): Promise<Hit> => {
    const found = await operation.call(world, 'elementAt', local);
    if ('viewport' in found) {
      // The border of a frame belongs to the page around it.
      if (frame) return frame;
      const { width, height } = found.viewport;
      throw invalidCall(
        `The point ${formatPoint(point)} is outside the viewport, which is ${width} by ${height} CSS pixels. Scroll first, or give a ref to measure from.`,
      );
    }
    const { handle, description, isDisabled, isTouch, inner } = found;
    const field = await operation.call(world, 'field', handle, true);
    if (!operation.tab.environment.mayShow(field.frameUrl)) {
      throw denial('blocked_frame', 'That point is in a frame that the domain rules block, so nothing was done.');
    }
    const hit = {
      point,
      target: { world, handle, label: formatPoint(point) },
      field,
      isDisabled,
      isTouch,
      description,
    };
    if (field.kind !== 'frame') return hit;
    const { worlds } = await operation.link();
    return search(await operation.step(() => worlds.child(world, handle)), inner, hit);
  };
  return operation.inMain((main) => search(main, point));
}

/** Runs `work` at a point of the viewport or, with a target, at that offset from its top left corner. */
export function atPoint<T>(
  operation: Operation,
  point: Point,
  target: Target | undefined,
  work: (inViewport: Point, place: RecordedPlace) => Promise<T>,
): Promise<T> {
  if (!target) return work(point, { point });
  return undoingScrollOnFailure(operation, [target], async () =>
    work(await aimAt(operation, target, 'reach', point), placeOf(target, point)),
  );
}

export function formatPoint({ x, y }: Point): string {
  return `(${Math.round(x)}, ${Math.round(y)})`;
}
