import { bare } from '../value-forms.js';
import type { Driver } from './driver.js';

/** One part of a date or a time. It starts afresh with the first key, and select-all would take in the other parts. */
export const segmentDriver: Driver = {
  async set(entry, _field, mode) {
    const text = entry.text.trim();
    if (text === '') throw entry.rejected('is one part of a date or a time. Press Backspace in it to clear it');
    if (mode !== 'append') {
      await entry.focus();
      entry.record({ type: 'focus', locator: entry.locator });
    }
    await entry.typeKeyByKey(text);
    // At the focus the keys may run on into the next parts, and the result shows them all.
    return entry.expecting((value) => mode === 'append' || unpadded(value) === unpadded(text), text);
  },
};

function unpadded(written: string): string {
  return bare(written).replace(/^0+(?=.)/, '');
}
