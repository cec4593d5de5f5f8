import { settle } from '../../tab/settle.js';
import { aimAt } from '../aim.js';
import type { FieldEntry } from '../field-entry.js';
import { focused, pressKey } from '../keyboard.js';
import type { Driver } from './driver.js';

const MAX_PRESSES = 300;
const RISING_KEYS = ['ArrowUp', 'ArrowRight', 'ArrowLeft'] as const;
const FALLING_KEYS = ['ArrowDown', 'ArrowLeft', 'ArrowRight'] as const;
const OPPOSITE: Record<string, string> = {
  ArrowUp: 'ArrowDown',
  ArrowDown: 'ArrowUp',
  ArrowLeft: 'ArrowRight',
  ArrowRight: 'ArrowLeft',
};

/** A slider that the page draws itself. */
export const sliderDriver: Driver = {
  async set(entry) {
    const wanted = Number(entry.text.trim() || Number.NaN);
    if (Number.isNaN(wanted)) throw entry.rejected('takes a number');
    await slideTo(entry, wanted);
    return entry.expecting((value) => Number(value) === wanted);
  },
};

/** Moves it by its arrow keys, until it reaches the value, passes it or stops. */
async function slideTo(entry: FieldEntry, wanted: number): Promise<void> {
  const { operation, target: slider, locator } = entry;
  const { world, handle } = slider;
  const position = async (): Promise<number> => Number((await operation.call(world, 'field', handle)).value);
  await aimAt(operation, slider, 'type');
  if (!(await operation.prepare(() => world.call('focus', handle)))) return;
  entry.record({ type: 'focus', locator });
  let now = await position();
  const direction = Math.sign(wanted - now);
  const [vertical, across, acrossReversed] = direction > 0 ? RISING_KEYS : FALLING_KEYS;
  let key: string = vertical;
  for (let press = 0; press < MAX_PRESSES && (wanted - now) * direction > 0; press++) {
    const before = now;
    await pressKey(operation, key);
    const { value, focused: hasFocus } = await operation.call(world, 'field', handle);
    // At the other thumb of a range the two swap, and the key has moved that one.
    if (!hasFocus && (await focused(operation)).field.kind === 'slider')
      return pressKey(operation, OPPOSITE[key] ?? key);
    now = Number(value);
    if (now === before) {
      await settle(operation, { keepWatching: true });
      now = await position();
    }
    if ((now - before) * direction > 0) continue;
    // Some sliders take only the keys along their track, which may run from right to left.
    if (press === 0 && now === before) key = across;
    else if (key === across && now !== before) key = acrossReversed;
    else return;
  }
}
