import type { Operation } from '../tab/operation.js';
import { settle } from '../tab/settle.js';
import { aimAt } from './aim.js';
import { pressKey } from './keyboard.js';
import { click } from './pointer.js';
import type { Target } from './targets.js';

const MAX_PRESSES = 300;

/** Opens a dropdown that the page draws itself, and clicks the option, as a person would. */
export async function chooseFromDropdown(
  operation: Operation,
  dropdown: Target,
  text: string,
): Promise<{ chosen: string } | { choices: string[] }> {
  const { world, handle, label } = dropdown;
  const close = async (): Promise<void> => {
    await settle(operation, { keepWatching: true });
    if (await operation.call(world, 'isExpanded', handle).catch(() => false)) await pressKey(operation, 'Escape');
  };
  if (!(await operation.call(world, 'isExpanded', handle))) await click(operation, dropdown);
  await settle(operation, { keepWatching: true });
  const found = await operation.call(world, 'findOption', handle, text);
  if ('option' in found && !found.isChosen) {
    await click(operation, { world, handle: found.option, label: `the option of ${label}` });
  }
  // One that takes several choices stays open, over the fields that come next.
  await close();
  return 'option' in found ? { chosen: found.label } : found;
}

/** Moves a slider that the page draws itself by its arrow keys, until it reaches the value, passes it or stops. */
export async function slideTo(operation: Operation, slider: Target, wanted: number): Promise<void> {
  const { world, handle } = slider;
  const position = async (): Promise<number> => Number((await operation.call(world, 'field', handle)).value);
  await aimAt(operation, slider, 'type');
  if (!(await operation.input(() => world.call('focus', handle)))) return;
  let now = await position();
  const direction = Math.sign(wanted - now);
  for (let press = 0; press < MAX_PRESSES && (wanted - now) * direction > 0; press++) {
    const before = now;
    await pressKey(operation, direction > 0 ? 'ArrowUp' : 'ArrowDown');
    now = await position();
    if (now !== before) continue;
    await settle(operation, { keepWatching: true });
    now = await position();
    if (now === before) return;
  }
}
