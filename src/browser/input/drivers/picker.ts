import type { Field } from '../../../page/protocol.js';
import { aimAt } from '../aim.js';
import type { FieldEntry } from '../field-entry.js';
import { pressKey } from '../keyboard.js';
import type { Driver } from './driver.js';

/** The browser's own input for a date, a time, a colour or a range. */
export const pickerDriver: Driver = {
  async set(entry, field) {
    const { operation, target, locator } = entry;
    const wanted = await parsedValue(entry, field);
    await aimAt(operation, target, 'type');
    const setValue = (value: string): Promise<void> => {
      entry.record({ type: 'fill', locator, text: entry.recorded(value) });
      return operation.input(() => target.world.call('setValue', target.handle, value));
    };
    const lastStep = await operation.call(target.world, 'lastStepTo', target.handle, wanted);
    if (lastStep) await setValue(lastStep.from);
    entry.beforeLastInput();
    await (lastStep ? pressKey(operation, lastStep.key) : setValue(wanted));
    return entry.expecting((value) => value === wanted || Number(value) === Number(wanted));
  },
};

/** The value as the input would store it. Throws if the browser would throw it away. */
export async function parsedValue(entry: FieldEntry, { expects }: Field): Promise<string> {
  const value = await entry.operation.call(entry.target.world, 'parseValue', entry.target.handle, entry.text);
  if (value === undefined) throw entry.rejected('cannot take that value, and was left as it was', `expects ${expects}`);
  return value;
}
