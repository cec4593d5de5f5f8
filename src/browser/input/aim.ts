import { invalidCall, ToolFailure } from '../../common/failure.js';
import { CallHalted } from '../../common/progress.js';
import { ignore } from '../../common/waiting.js';
import type { Aim, AimOptions, Point } from '../../page/protocol.js';
import { type IsolatedWorld, undefinedIfGone } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import type { RecordedPlace } from '../tab/recorded-input.js';
import { placeOf, record } from './record.js';
import type { Target } from './targets.js';

/** How long a cover may take to fade, or a control to appear or be enabled, before the call fails. */
const OBSTACLE_MS = 500;
const REACTION_MS = 600;

type Problem = Exclude<Aim, { point: Point }>;

/** A point in the page's viewport, and the same point in the viewport of the target's own frame. */
export interface AimedPoint extends Point {
  inFrame: Point;
  /** Whether the page is on a touch screen. */
  isTouch: boolean;
  /** How an exported test gets there. */
  place: RecordedPlace;
}

/** The target is a control of one pixel, which no pointer can hit. */
export class TooSmallToHit extends ToolFailure {
  constructor(label: string) {
    super('not_visible', `${label} is too small to point at, so nothing was done.`);
  }
}

/**
 * A point on the screen where input reaches the target, or the one at `offset` from its top left corner. Scrolls to it,
 * and hovers to reveal it, as needed.
 */
export function aimAt(
  operation: Operation,
  target: Target,
  purpose: AimOptions['purpose'],
  offset?: Point,
): Promise<AimedPoint> {
  return undoingScrollOnFailure(operation, [target], () => scrollAndAim(operation, target, { purpose }, offset));
}

/** As `aimAt`, for a caller that itself undoes the scrolling. */
export async function scrollAndAim(
  operation: Operation,
  target: Target,
  options: Omit<AimOptions, 'scroll'>,
  offset?: Point,
): Promise<AimedPoint> {
  let end: number | undefined;
  let hasLeft = false;
  let scroll: AimOptions['scroll'] = 'if-needed';
  for (let attempt = 1; ; attempt++) {
    const own: Aim = await operation.call(target.world, 'aim', target.handle, { ...options, scroll }, offset);
    const isInFrame = target.world.owner !== undefined;
    // A frame in another process learns of its new place on the screen only as both are drawn.
    if (isInFrame && 'point' in own && own.scrolled) await nextFrame(operation, target.world, 2);
    const aim = 'point' in own ? await toPageViewport(operation, target.world, own.point, true) : own;
    if ('point' in aim && 'point' in own)
      return {
        ...aim.point,
        inFrame: own.point,
        isTouch: own.isTouch ?? false,
        place: own.isBeside ? { point: rounded(aim.point) } : placeOf(target, offset ?? own.offset, own.isCovered),
      };
    if ('problem' in aim && (aim.problem === 'outside' || aim.problem === 'tiny')) throw obstructed(target, aim);
    end ??= performance.now() + Math.min(OBSTACLE_MS, operation.limits.actionTimeoutMs);
    const leaveTo = 'leaveTo' in aim && !hasLeft && options.purpose !== 'drop' ? aim.leaveTo : undefined;
    if (leaveTo && attempt > 1) {
      hasLeft = true;
      end = undefined;
      await leave(operation, aim === own ? target.world : undefined, leaveTo);
      continue;
    }
    if ('problem' in aim && performance.now() >= end && attempt > 2) throw obstructed(target, aim);
    const hover = 'hoverAt' in aim && aim.hoverAt && (await toPageViewport(operation, target.world, aim.hoverAt, true));
    if (hover && 'point' in hover) await movePointer(operation, hover.point);
    if (isInFrame) scroll = 'always';
    await nextFrame(operation, target.world);
  }
}

/** Takes the pointer away from whatever it has opened. The point is of `world`, or else of the page. */
async function leave(operation: Operation, world: IsolatedWorld | undefined, point: Point): Promise<void> {
  const lifted = world && (await toPageViewport(operation, world, point, false));
  const rest = lifted && 'point' in lifted ? lifted.point : point;
  record(operation, { type: 'hover', at: { point: rounded(rest) } });
  await movePointer(operation, rest);
  if (world) await operation.prepare(() => world.call('leaveTooltipOwner'));
  await operation.inMain((main) => letPageReact(operation, world ?? main));
}

/** A short wait between two inputs. A whole one would run to its limit each time on a page that polls while it is edited. */
export async function letPageReact(operation: Operation, world: IsolatedWorld): Promise<void> {
  await operation.call(world, 'settle', REACTION_MS).catch(undefinedIfGone);
}

/** For work that scrolls to its targets, and that says "nothing was done" when it fails. */
export async function undoingScrollOnFailure<T>(
  operation: Operation,
  targets: Target[],
  work: () => Promise<T>,
): Promise<T> {
  const restoreScroll = saveScroll(operation, targets);
  try {
    return await work();
  } catch (error) {
    if (error instanceof ToolFailure && !(error instanceof CallHalted)) await restoreScroll();
    throw error;
  }
}

/** Returns what puts back all that aiming at the targets may scroll. */
export function saveScroll(operation: Operation, targets: Target[]): () => Promise<void> {
  const places = targets.flatMap((target) => [target, ...target.world.lineage().flatMap(({ owner }) => owner ?? [])]);
  // Calls to a frame keep their order, so there is no need to wait for the answers yet.
  const saved = places.map(({ world, handle }) => ({
    world,
    positions: world.call('scrollPositions', handle).catch(() => []),
  }));
  return async () => {
    for (const { world, positions } of saved) {
      await operation.step(async () => world.call('restoreScroll', await positions)).catch(ignore);
    }
  };
}

export function movePointer(operation: Operation, { x, y }: Point): Promise<void> {
  return operation.prepare(() => operation.tab.page.mouse.move(x, y));
}

export async function nextFrame(operation: Operation, world: IsolatedWorld, frames = 1): Promise<void> {
  for (let frame = 0; frame < frames; frame++) {
    await Promise.all(world.lineage().map((each) => operation.call(each, 'frame')));
  }
}

export async function toPageViewport(
  operation: Operation,
  world: IsolatedWorld,
  point: Point,
  mustHit: boolean,
): Promise<Aim> {
  if (!world.owner) return { point, scrolled: false };
  const aim = await operation.call(world.owner.world, 'lift', world.owner.handle, point, mustHit);
  return 'point' in aim ? toPageViewport(operation, world.owner.world, aim.point, mustHit) : aim;
}

function rounded({ x, y }: Point): Point {
  return { x: Math.round(x), y: Math.round(y) };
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
    case 'clipped':
      return new ToolFailure(
        'not_visible',
        `${label} is clipped out of sight, ${nothing} Bring it into view with the page's own controls, such as Next.`,
      );
    case 'tiny':
      return new TooSmallToHit(label);
    case 'outside':
      return invalidCall(
        `The point is outside the box of ${label}, ${nothing} Give one inside it, or leave the target out.`,
      );
    case 'offscreen':
      return new ToolFailure(
        'not_visible',
        `No scrolling brings ${label} on screen, ${nothing} Open what holds it first, or reach it with the arrow keys.`,
      );
  }
}
