import type { Operation } from '../tab/operation.js';
import { aimAt } from './aim.js';
import { wheelAt } from './mouse.js';
import { placeOf, record } from './record.js';
import type { Target } from './targets.js';

/** Some pages cap how far one turn of the wheel goes, so reaching the end can take several. */
const MAX_TURNS = 30;
const MAX_TURN_PIXELS = 20_000;

/** Scrolls the target as the key would, wherever the focus is. Returns false if the key itself is to be pressed. */
export async function scrollByKey(operation: Operation, target: Target, key: string): Promise<boolean> {
  const { world, handle } = target;
  const scroll = await operation.input(() => world.call('scrollByKey', handle, key));
  if (scroll.by === 'key') return false;
  if (scroll.by === 'scrolled') {
    record(operation, { type: 'scroll', locator: target.traced?.locator, by: scroll.delta });
    return true;
  }

  const point = await aimAt(operation, target, 'reach');
  const deltaY = Math.max(Math.min(scroll.delta.y, MAX_TURN_PIXELS), -MAX_TURN_PIXELS);
  let before = await operation.call(world, 'scrollSignature', handle);
  for (let turn = 0; turn < (scroll.toEnd ? MAX_TURNS : 1); turn++) {
    await wheelAt(operation, point, { deltaX: scroll.delta.x, deltaY }, placeOf(target));
    const after = await operation.call(world, 'scrollSignature', handle);
    if (after === before) break;
    before = after;
  }
  return true;
}
