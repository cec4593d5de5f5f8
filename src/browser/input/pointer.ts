import { ToolFailure } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import { ContextDestroyed } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import { aimAt, nextFrame, scrollAndAim, TooSmallToHit, undoingScrollOnFailure } from './aim.js';
import { type ClickOptions, hoverAt, sendClick } from './mouse.js';
import { record, unrecord } from './record.js';
import type { Target } from './targets.js';

const PRESS_ATTEMPTS = 3;

export async function hover(operation: Operation, target: Target): Promise<void> {
  const point = await aimAt(operation, target, 'reach');
  await hoverAt(operation, point, point.place);
}

/** Clicks, and makes sure that the target got the click. Returns any remark. */
export async function click(
  operation: Operation,
  target: Target,
  options: ClickOptions = {},
): Promise<string | undefined> {
  try {
    await undoingScrollOnFailure(operation, [target], () => clickUntilLanded(operation, target, options));
    return undefined;
  } catch (error) {
    const { button = 'left', clickCount = 1, modifiers = [] } = options;
    if (!(error instanceof TooSmallToHit) || button !== 'left' || clickCount > 1 || modifiers.length > 0) throw error;
    record(operation, { type: 'activate', locator: target.traced?.locator });
    await operation.input(() => target.world.call('activate', target.handle));
    return `${target.label} is too small for a pointer, so it was activated as by a screen reader`;
  }
}

async function clickUntilLanded(operation: Operation, target: Target, options: ClickOptions): Promise<void> {
  const { world, handle } = target;
  for (let attempt = 1; attempt <= PRESS_ATTEMPTS; attempt++) {
    // In a frame the aim is not final until the frames around it agree.
    const point = await scrollAndAim(operation, target, { purpose: 'press', guards: !world.owner });
    if (world.owner) await operation.call(world, 'guardPress', handle);
    try {
      await sendClick(operation, point, point.place, options);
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
    if (verdict === 'slipped') {
      const message = `The page moved or redrew ${target.label} between the press and the release, so it got no click.`;
      throw new ToolFailure('covered', `${message} If what follows is not its effect, click it again.`);
    }
    // The page may have stopped the events before the guard saw them, and then a second click would be one too many.
    if (verdict === 'unseen' && !world.owner) {
      if (await operation.call(world, 'hasUserActivation')) return;
      unrecord(operation);
      const advice = 'A prompt of the browser may be covering the page. Reload it.';
      throw new ToolFailure('covered', `The click on ${target.label} did not reach the page. ${advice}`);
    }
    unrecord(operation);
    if (verdict === 'replaced') throw new ContextDestroyed('element');
    await nextFrame(operation, world);
  }
  const message = `${target.label} keeps moving or being covered, so it was not clicked. Read the page, and try again.`;
  throw new ToolFailure('covered', message);
}
