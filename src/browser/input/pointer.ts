import { ToolFailure } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import { ContextDestroyed } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import { aimAt, nextFrame, scrollAndAim, undoingScrollOnFailure } from './aim.js';
import { type ClickOptions, sendClick } from './mouse.js';
import type { Target } from './targets.js';

const PRESS_ATTEMPTS = 3;

export async function hover(operation: Operation, target: Target): Promise<void> {
  const { x, y } = await aimAt(operation, target, 'reach');
  await operation.input(() => operation.tab.page.mouse.move(x, y));
}

export function click(operation: Operation, target: Target, options: ClickOptions = {}): Promise<void> {
  return undoingScrollOnFailure(operation, [target], () => clickUntilLanded(operation, target, options));
}

async function clickUntilLanded(operation: Operation, target: Target, options: ClickOptions): Promise<void> {
  const { world, handle } = target;
  for (let attempt = 1; attempt <= PRESS_ATTEMPTS; attempt++) {
    // In a frame the aim is not final until the frames around it agree.
    const point = await scrollAndAim(operation, target, { purpose: 'press', guards: !world.owner });
    if (world.owner) await operation.call(world, 'guardPress', handle);
    try {
      await sendClick(operation, point, options);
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
    if (verdict === 'unseen' && !world.owner) {
      if (await operation.call(world, 'hasUserActivation')) return;
      const advice = 'A prompt of the browser may be covering the page. Reload it.';
      throw new ToolFailure('covered', `The click on ${target.label} did not reach the page. ${advice}`);
    }
    if (verdict === 'replaced') throw new ContextDestroyed('element');
    await nextFrame(operation, world);
  }
  const message = `${target.label} keeps moving or being covered, so it was not clicked. Read the page, and try again.`;
  throw new ToolFailure('covered', message);
}
