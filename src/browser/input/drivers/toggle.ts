import { click } from '../pointer.js';
import type { Driver } from './driver.js';

const TRUTHS = new Map([
  ...['true', 'yes', 'on', 'checked', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', 'unchecked', '0', ''].map((word) => [word, false] as const),
]);

/** A checkbox, a radio button or a switch. */
export const toggleDriver: Driver = {
  async set(entry, field) {
    const checked = TRUTHS.get(entry.text.trim().toLowerCase());
    if (checked === undefined) throw entry.rejected('takes "true" or "false"');
    const input = { type: 'check', locator: entry.locator, checked } as const;
    if (field.value === String(checked)) entry.record(input);
    else {
      entry.beforeLastInput();
      await click(entry.operation, entry.target, { recordAs: input });
    }
    return entry.expecting((value) => value === String(checked));
  },
};
