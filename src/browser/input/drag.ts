import { setTimeout } from 'node:timers/promises';
import { invalidCall, ToolFailure } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import type { Point } from '../../page/protocol.js';
import { type IsolatedWorld, undefinedIfGone } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import type { RecordedInput, RecordedPlace } from '../tab/recorded-input.js';
import {
  type AimedPoint,
  aimAt,
  movePointer,
  nextFrame,
  saveScroll,
  toPageViewport,
  undoingScrollOnFailure,
} from './aim.js';
import type { ReadBack } from './field-entry.js';
import { type Hit, hitAt } from './hit-test.js';
import { type Modifier, withKeysDown } from './keyboard.js';
import { cancelDrag, dragEndAt } from './mouse.js';
import { requireOpen } from './protected-fields.js';
import { placeOf, record, unrecord } from './record.js';
import type { Target } from './targets.js';
import { sendTouch } from './touch.js';

const GLIDE_STEPS = 8;
/** Libraries take a press for a drag only once the pointer has moved a few pixels. */
const START_PIXELS = 24;
/** Longer than libraries ask a finger to rest, and shorter than opens the context menu. */
const TOUCH_HOLD_MS = 320;
const SETTLE_MS = 400;
/** A map or a slider keeps moving if it is let go at speed, which it measures over about this many frames. */
const REST_FRAMES = 6;
const MAX_CORRECTIONS = 3;
const MAX_PATH_POINTS = 500;

/** One end of a drag: an element, a point measured from an element's top left corner, or a point of the viewport. */
export type DragEnd = { target: Target; point?: Point } | { target?: undefined; point: Point };

/** What was at each end before the drag, and the check that something took it. */
export interface Drag {
  from: Hit;
  to: Hit;
  readBack: ReadBack;
}

export async function drag(operation: Operation, from: DragEnd, to: DragEnd): Promise<Drag> {
  const targets = [from.target, to.target].filter((target) => target !== undefined);
  const hits = await undoingScrollOnFailure(operation, targets, async () => {
    for (const { world, handle } of targets) requireOpen(operation, await operation.call(world, 'field', handle, true));
    // A point of the viewport means what is there now, so it is judged before anything scrolls.
    const startInView = from.target ? undefined : await dragEndAt(operation, from.point);
    const end = await markEnd(operation, to, startInView !== undefined);
    const start = from.target
      ? await aimAtStart(operation, from.target, from.point, to.target)
      : { ...from.point, place: { point: from.point } };
    return { from: await dragEndAt(operation, { x: start.x, y: start.y }), to: end, start: start.place };
  });
  const { world, handle } = from.point ? hits.from.target : (from.target ?? hits.from.target);
  const worlds = [...new Set([world, hits.to.target.world])];
  const [isNative] = await Promise.all(
    worlds.map((each) => operation.call(each, 'watchDrag', each === world ? handle : undefined)),
  );
  const names = await operation.call(world, 'namesOfDragged', handle);
  const isTouch = hits.from.isTouch && !isNative;
  const heading = (to.target && (await headingOf(operation, to.target))) || hits.to.point;
  const input = { type: 'drag', from: hits.start, to: recordedPlace(to), isTouch, names } as const;

  await whilePressed(operation, hits.from, isTouch, input, async (pointer) => {
    // A finger that moves at once scrolls or swipes. To carry something, it rests first.
    if (isTouch && !to.point) await operation.step(() => setTimeout(TOUCH_HOLD_MS));
    await pointer.glide(towards(pointer.position, heading, START_PIXELS), 3);
    if (to.target) await followDropPoint(operation, pointer, to.target);
    else await pointer.glide(to.point, GLIDE_STEPS);
    if (to.point) await pointer.comeToRest();
    await operation.call(world, 'settle', SETTLE_MS);
    if (to.point) return nextFrame(operation, world, REST_FRAMES);
    // A list drops an item before its target until the pointer is past the middle.
    await pointer.glide(pointer.ahead(4), 2);
    await operation.call(world, 'settle', SETTLE_MS);
  });
  return { ...hits, readBack: () => checkTaken(operation, worlds, from, to) };
}

async function checkTaken(
  operation: Operation,
  worlds: IsolatedWorld[],
  from: DragEnd,
  to: DragEnd,
): Promise<string | undefined> {
  const isFreehand = to.point !== undefined;
  // A drag that loaded another document was taken.
  const outcomes = await Promise.all(
    worlds.map((world) => operation.call(world, 'endDrag', isFreehand).catch(undefinedIfGone)),
  );
  if (outcomes.some((outcome) => !outcome || outcome === 'moved' || outcome === 'dropped')) return undefined;
  if (outcomes.includes('changed'))
    return isFreehand || from.point ? undefined : `${from.target?.label} itself did not move`;
  if (outcomes.includes('canvas'))
    return 'the drag was on a canvas, so its effect was not checked; a screenshot shows it';
  if (outcomes.includes('selected')) return 'nothing moved; the drag only selected text';
  unrecord(operation);
  const advice =
    'Drag by its handle, drop on another part of the target, or use the keys or menu that the page offers.';
  throw new ToolFailure('drag_not_taken', `Nothing took the drag: nothing on the page moved or changed. ${advice}`);
}

function recordedPlace({ target, point }: DragEnd): RecordedPlace {
  return target ? placeOf(target, point) : { point };
}

/** Brings both ends into view if they fit, since a library may not follow a list that scrolls under the pointer. */
async function aimAtStart(
  operation: Operation,
  from: Target,
  offset: Point | undefined,
  to?: Target,
): Promise<AimedPoint> {
  const start = await aimAt(operation, from, 'press', offset);
  const hasScrolled =
    to?.world === from.world && (await operation.call(from.world, 'showDropPointWith', from.handle, start.inFrame));
  return hasScrolled ? aimAt(operation, from, 'press', offset) : start;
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
    whilePressed(operation, hits.from, false, { type: 'stroke', path, modifiers }, async (pointer) => {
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
  const restoreScroll = keepScroll ? saveScroll(operation, [to.target]) : undefined;
  const point = await aimAt(operation, to.target, 'drop', to.point);
  const hit = await dragEndAt(operation, point);
  await operation.call(world, 'markDropPoint', handle, point.inFrame);
  await restoreScroll?.();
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

/** Where the marked place is now, in view or not. */
async function headingOf(operation: Operation, { world }: Target): Promise<Point | undefined> {
  return world.owner ? undefined : operation.call(world, 'dropPosition');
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
  isTouch: boolean,
  input: RecordedInput,
  move: (pointer: Pointer) => Promise<void>,
): Promise<void> {
  const device = isTouch ? await finger(operation) : mouse(operation);
  const pointer = new Pointer(operation, start.target.world, start.point, device);
  try {
    await device.press(start.point);
    await move(pointer);
    // The page may have scrolled or changed under the pointer since the end was judged.
    await dragEndAt(operation, pointer.position);
  } catch (error) {
    await device.cancel();
    throw error;
  }
  operation.progress.completeWithNextInput('The drag was made.');
  record(operation, input);
  await device.release();
}

interface Device {
  press(point: Point): Promise<unknown>;
  move(point: Point): Promise<unknown>;
  release(): Promise<unknown>;
  cancel(): Promise<unknown>;
}

function mouse(operation: Operation): Device {
  const { page } = operation.tab;
  return {
    press: (point) => movePointer(operation, point).then(() => operation.input(() => page.mouse.down())),
    move: (point) => movePointer(operation, point),
    release: () => operation.input(() => page.mouse.up()),
    cancel: () => cancelDrag(operation),
  };
}

async function finger(operation: Operation): Promise<Device> {
  const { session } = await operation.link();
  return {
    press: (point) => operation.input(() => sendTouch(session, 'touchStart', point)),
    move: (point) => operation.prepare(() => sendTouch(session, 'touchMove', point)),
    release: () => operation.input(() => sendTouch(session, 'touchEnd')),
    cancel: async () => void sendTouch(session, 'touchCancel').catch(ignore),
  };
}

/** Moves in steps, a frame apart: libraries that sort by pointer need to see the drag start, and pass over its target. */
class Pointer {
  position: Point;
  #previous: Point;
  readonly #operation: Operation;
  readonly #world: IsolatedWorld;
  readonly #device: Device;

  constructor(operation: Operation, world: IsolatedWorld, position: Point, device: Device) {
    this.#device = device;
    this.#operation = operation;
    this.#world = world;
    this.position = position;
    this.#previous = position;
  }

  async glide(goal: Point, steps: number): Promise<void> {
    const origin = this.position;
    for (let step = 1; step <= steps; step++) {
      this.position = towards(origin, goal, (distance(origin, goal) * step) / steps);
      await this.#device.move(this.position);
      await nextFrame(this.#operation, this.#world);
    }
    if (distance(origin, goal) >= 1) this.#previous = origin;
  }

  /** A canvas that smooths its strokes draws two moves behind the pointer, and would stop short of the end. */
  comeToRest(): Promise<void> {
    return this.glide(this.position, 2);
  }

  /** The point `pixels` further on in the direction in which it last moved. */
  ahead(pixels: number): Point {
    const { x, y } = this.position;
    const share = pixels / (distance(this.#previous, this.position) || 1);
    return { x: x + (x - this.#previous.x) * share, y: y + (y - this.#previous.y) * share };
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
