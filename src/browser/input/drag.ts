import { invalidCall, ToolFailure } from '../../common/failure.js';
import type { Point } from '../../page/protocol.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import { aimAt, movePointer, nextFrame, toPageViewport, undoingScrollOnFailure } from './aim.js';
import { type Hit, hitAt } from './hit-test.js';
import { type Modifier, withKeysDown } from './keyboard.js';
import { cancelDrag, dragEndAt } from './mouse.js';
import { requireOpen } from './protected-fields.js';
import type { Target } from './targets.js';

const GLIDE_STEPS = 8;
/** Libraries take a press for a drag only once the pointer has moved a few pixels. */
const START_PIXELS = 10;
const SETTLE_MS = 400;
/** A map or a slider keeps moving if it is let go at speed, which it measures over about this many frames. */
const REST_FRAMES = 6;
const MAX_CORRECTIONS = 3;
const MAX_PATH_POINTS = 500;

/** One end of a drag: an element, a point measured from an element's top left corner, or a point of the viewport. */
export type DragEnd = { target: Target; point?: Point } | { target?: undefined; point: Point };

/** Drags from one end to the other, and returns what was at each before the drag. */
export async function drag(operation: Operation, from: DragEnd, to: DragEnd): Promise<{ from: Hit; to: Hit }> {
  const targets = [from.target, to.target].filter((target) => target !== undefined);
  const hits = await undoingScrollOnFailure(operation, targets, async () => {
    for (const { world, handle } of targets) requireOpen(operation, await operation.call(world, 'field', handle, true));
    // A point of the viewport means what is there now, so it is judged before anything scrolls.
    const startInView = from.target ? undefined : await dragEndAt(operation, from.point);
    const end = await markEnd(operation, to, startInView !== undefined);
    const start = from.target ? await aimAt(operation, from.target, 'press', from.point) : from.point;
    return { from: await dragEndAt(operation, start), to: end };
  });
  const { world } = hits.from.target;
  await whilePressed(operation, hits.from, async (pointer) => {
    await pointer.glide(towards(pointer.position, hits.to.point, START_PIXELS), 2);
    if (to.target) await followDropPoint(operation, pointer, to.target);
    else await pointer.glide(to.point, GLIDE_STEPS);
    if (to.point) await pointer.comeToRest();
    await operation.call(world, 'settle', SETTLE_MS);
    if (to.point) return nextFrame(operation, world, REST_FRAMES);
    // A list drops an item before its target until the pointer is past the middle.
    await pointer.glide(pointer.ahead(2), 2);
    await operation.call(world, 'settle', SETTLE_MS);
  });
  return hits;
}

/** Presses at the first point of the viewport, passes through the others, and lets go at the last. */
export async function dragAlong(
  operation: Operation,
  path: readonly Point[],
  modifiers: readonly Modifier[] = [],
): Promise<{ from: Hit; to: Hit }> {
  const [first, ...rest] = path;
  const last = rest.at(-1);
  if (!first || !last || path.length > MAX_PATH_POINTS) {
    throw invalidCall(`A drag needs from 2 to ${MAX_PATH_POINTS} points.`);
  }
  const hits = { from: await dragEndAt(operation, first), to: await dragEndAt(operation, last) };
  for (const point of rest.slice(0, -1)) await hitAt(operation, point);
  await withKeysDown(operation, modifiers, () =>
    whilePressed(operation, hits.from, async (pointer) => {
      for (const point of rest) await pointer.glide(point, Math.ceil(GLIDE_STEPS / rest.length));
      await pointer.comeToRest();
      await operation.call(hits.from.target.world, 'settle', SETTLE_MS);
      await nextFrame(operation, hits.from.target.world, REST_FRAMES);
    }),
  );
  return hits;
}

/** Judges where the drag will end, and has the page remember the place. `keepScroll` puts the page back afterwards. */
async function markEnd(operation: Operation, to: DragEnd, keepScroll: boolean): Promise<Hit> {
  if (!to.target) return dragEndAt(operation, to.point);
  const { world, handle } = to.target;
  const places = [to.target, ...world.lineage().flatMap(({ owner }) => owner ?? [])];
  const saved = await Promise.all(places.map((place) => operation.call(place.world, 'scrollPositions', place.handle)));
  const point = await aimAt(operation, to.target, 'reach', to.point);
  const hit = await dragEndAt(operation, point);
  await operation.call(world, 'markDropPoint', handle, point.inFrame);
  if (keepScroll) {
    await Promise.all(places.map((place, index) => operation.call(place.world, 'restoreScroll', saved[index] ?? [])));
  }
  return hit;
}

/** Moves to the marked place. A list scrolls by itself while the pointer is near its edge, so it is checked again. */
async function followDropPoint(operation: Operation, pointer: Pointer, to: Target): Promise<void> {
  for (let attempt = 0; attempt <= MAX_CORRECTIONS; attempt++) {
    let goal = await locateDropPoint(operation, to, false);
    if (attempt > 0 && distance(goal, pointer.position) < 2) return;
    if (attempt > 0) goal = await locateDropPoint(operation, to, true);
    await pointer.glide(goal, GLIDE_STEPS);
    await operation.call(to.world, 'settle', SETTLE_MS);
  }
  throw new ToolFailure('covered', `${to.label} keeps scrolling away, so the drag was cancelled. Try a nearer target.`);
}

async function locateDropPoint(operation: Operation, to: Target, center: boolean): Promise<Point> {
  const own = await operation.call(to.world, 'dropPoint', center);
  const aim = own && (await toPageViewport(operation, to.world, own.point, false));
  if (aim && 'point' in aim) return aim.point;
  // Its frame is out of view.
  await operation.call(to.world, 'aim', to.handle, { purpose: 'reach', scroll: 'always' });
  await nextFrame(operation, to.world, 2);
  const moved = await operation.call(to.world, 'dropPoint', false);
  const again = moved && (await toPageViewport(operation, to.world, moved.point, false));
  if (again && 'point' in again) return again.point;
  throw new ToolFailure('not_visible', `No scrolling brings ${to.label} on screen, so the drag was cancelled.`);
}

async function whilePressed(
  operation: Operation,
  start: Hit,
  move: (pointer: Pointer) => Promise<void>,
): Promise<void> {
  const { mouse } = operation.tab.page;
  const pointer = new Pointer(operation, start.target.world, start.point);
  await movePointer(operation, start.point);
  try {
    await operation.input(() => mouse.down());
    await move(pointer);
    // The page may have scrolled or changed under the pointer since the end was judged.
    await dragEndAt(operation, pointer.position);
  } catch (error) {
    await cancelDrag(operation);
    throw error;
  }
  operation.progress.completeWithNextInput('The drag was made.');
  await operation.input(() => mouse.up());
}

/** Moves in steps, a frame apart: libraries that sort by pointer need to see the drag start, and pass over its target. */
class Pointer {
  position: Point;
  #previous: Point;
  readonly #operation: Operation;
  readonly #world: IsolatedWorld;

  constructor(operation: Operation, world: IsolatedWorld, position: Point) {
    this.#operation = operation;
    this.#world = world;
    this.position = position;
    this.#previous = position;
  }

  async glide(goal: Point, steps: number): Promise<void> {
    const origin = this.position;
    for (let step = 1; step <= steps; step++) {
      this.position = towards(origin, goal, (distance(origin, goal) * step) / steps);
      await movePointer(this.#operation, this.position);
      await nextFrame(this.#operation, this.#world);
    }
    this.#previous = origin;
  }

  /** A canvas that smooths its strokes draws two moves behind the pointer, and would stop short of the end. */
  comeToRest(): Promise<void> {
    return this.glide(this.position, 2);
  }

  /** The point `pixels` further on in the direction of the last glide. */
  ahead(pixels: number): Point {
    const { x, y } = this.position;
    return towards(this.position, { x: 2 * x - this.#previous.x, y: 2 * y - this.#previous.y }, pixels);
  }
}

function distance(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

/** The point `pixels` along the way from `from` to `to`, and no further than `to`. */
function towards(from: Point, to: Point, pixels: number): Point {
  const share = pixels / distance(from, to);
  return share < 1 ? { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share } : to;
}
