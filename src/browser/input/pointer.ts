import { ToolFailure } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import type { Aim, AimOptions, Point } from '../../page/protocol.js';
import { ContextDestroyed, type IsolatedWorld } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import type { Target } from './targets.js';

/** How long a cover may take to fade, or a control to appear or be enabled, before the call fails. */
const OBSTACLE_MS = 500;
const PRESS_ATTEMPTS = 3;
const DRAG_STEPS = 8;

type Problem = Exclude<Aim, { point: Point }>;

/** A point on the screen where input reaches the target. Scrolls to it, and hovers to reveal it, as needed. */
export async function aimAt(operation: Operation, target: Target, purpose: AimOptions['purpose']): Promise<Point> {
  let end: number | undefined;
  let scroll: AimOptions['scroll'] = 'if-needed';
  for (let attempt = 1; ; attempt++) {
    const own: Aim = await operation.call(target.world, 'aim', target.handle, { purpose, scroll });
    const isInFrame = target.world.owner !== undefined;
    // A frame in another process learns of its new place on the screen only as both are drawn.
    if (isInFrame && 'point' in own && own.scrolled) await draw(operation, target.world, 2);
    const aim = 'point' in own ? await lift(operation, target.world, own.point, purpose !== 'drop') : own;
    if ('point' in aim) return aim.point;
    end ??= performance.now() + Math.min(OBSTACLE_MS, operation.limits.actionTimeoutMs);
    if (performance.now() >= end && attempt > 2) throw obstructed(target, aim);
    const hover = 'hoverAt' in aim && aim.hoverAt && (await lift(operation, target.world, aim.hoverAt, true));
    if (hover && 'point' in hover) await moveTo(operation, hover.point);
    if (isInFrame) scroll = 'always';
    await draw(operation, target.world);
  }
}

export async function hover(operation: Operation, target: Target): Promise<void> {
  const { x, y } = await aimAt(operation, target, 'reach');
  await operation.input(() => operation.tab.page.mouse.move(x, y));
}

export async function click(
  operation: Operation,
  target: Target,
  options: { button?: 'left' | 'right' | 'middle'; clickCount?: number } = {},
): Promise<void> {
  const { world, handle } = target;
  for (let attempt = 1; attempt <= PRESS_ATTEMPTS; attempt++) {
    const { x, y } = await aimAt(operation, target, 'press');
    await operation.call(world, 'guardPress', handle);
    try {
      await operation.input(() => operation.tab.page.mouse.click(x, y, options));
    } catch (error) {
      world.call('endPress').catch(ignore);
      throw error;
    }
    // A click that replaced the document has landed.
    const verdict = await operation.call(world, 'endPress').catch((error: unknown) => {
      if (error instanceof ContextDestroyed) return 'landed';
      throw error;
    });
    if (verdict === 'landed') return;
    // The page may have stopped the events before the guard saw them, and then a second click would be one too many.
    if (verdict === 'unseen' && !world.owner) return;
    if (verdict === 'replaced') throw new ContextDestroyed('element');
    await draw(operation, world);
  }
  const message = `${target.label} keeps moving or being covered, so it was not clicked. Read the page, and try again.`;
  throw new ToolFailure('covered', message);
}

/** Moves in steps, a frame apart: libraries that sort by pointer need to see the drag start, and pass over its target. */
export async function drag(operation: Operation, from: Target, to: Target): Promise<void> {
  const { mouse } = operation.tab.page;
  await aimAt(operation, to, 'reach');
  const start = await aimAt(operation, from, 'press');
  const inView = await operation.call(to.world, 'aim', to.handle, { purpose: 'reach', scroll: 'never' });
  // Aimed before the drag where possible, because a list makes way and the target moves off its place.
  const planned = 'point' in inView ? await lift(operation, to.world, inView.point, false) : inView;
  await moveTo(operation, start);
  await operation.input(() => mouse.down());
  try {
    let position = start;
    const glide = async (goal: Point, steps: number): Promise<void> => {
      const origin = position;
      for (let step = 1; step <= steps; step++) {
        position = between(origin, goal, step / steps);
        await moveTo(operation, position);
        await draw(operation, from.world);
      }
    };
    await glide(beyond(start, 'point' in planned ? planned.point : { ...start, y: start.y + 1 }, start, 10), 2);
    const end = 'point' in planned ? planned.point : await aimAt(operation, to, 'drop');
    await glide(end, DRAG_STEPS);
    // A list drops an item before its target until the pointer is past the middle.
    const settling = (): Promise<unknown> => operation.call(from.world, 'settle', 400);
    await settling();
    await glide(beyond(start, end, end, 2), 2);
    await settling();
  } catch (error) {
    // Let go of it, but not over whatever the pointer has reached.
    if (!operation.signal.aborted)
      await operation.input(() => operation.tab.page.keyboard.press('Escape')).catch(ignore);
    mouse.up().catch(ignore);
    throw error;
  }
  operation.progress.completeWithNextInput(`Dragged ${from.label} to ${to.label}.`);
  await operation.input(() => mouse.up());
}

function moveTo(operation: Operation, { x, y }: Point): Promise<void> {
  return operation.prepare(() => operation.tab.page.mouse.move(x, y));
}

async function draw(operation: Operation, world: IsolatedWorld, frames = 1): Promise<void> {
  for (let frame = 0; frame < frames; frame++) {
    await Promise.all(world.lineage().map((each) => operation.call(each, 'frame')));
  }
}

async function lift(operation: Operation, world: IsolatedWorld, point: Point, mustHit: boolean): Promise<Aim> {
  if (!world.owner) return { point, scrolled: false };
  const aim = await operation.call(world.owner.world, 'lift', world.owner.handle, point, mustHit);
  return 'point' in aim ? lift(operation, world.owner.world, aim.point, mustHit) : aim;
}

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** `distance` pixels on from `base`, in the direction that leads from `from` to `to`. */
function beyond(from: Point, to: Point, base: Point, distance: number): Point {
  const scale = distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: base.x + (to.x - from.x) * scale, y: base.y + (to.y - from.y) * scale };
}

function obstructed({ label }: Target, aim: Problem): ToolFailure {
  const nothing = 'so nothing was done.';
  switch (aim.problem) {
    case 'covered':
      return new ToolFailure('covered', `Something covers ${label}, ${nothing} Close or answer that first.`, {
        content: `covered by ${aim.by}`,
      });
    case 'disabled':
      return new ToolFailure('disabled', `The page has disabled ${label}, ${nothing} See what it needs first.`);
    case 'hidden':
      return new ToolFailure('not_visible', `The page hides ${label}, ${nothing} Open what holds it first.`);
    default:
      return new ToolFailure(
        'not_visible',
        `No scrolling brings ${label} on screen, ${nothing} Open what holds it first.`,
      );
  }
}
