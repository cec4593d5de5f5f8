import { withLineFeeds } from '../value-forms.js';
import type { Driver } from './driver.js';

/** Longer text is pasted into a terminal, as a person would paste it. */
const MAX_KEYS = 500;

/** A terminal, or anything else that takes keys and has no value to read back. A line break is Enter. */
export const keysDriver: Driver = {
  async set(entry, field, mode) {
    const text = withLineFeeds(entry.text);
    const isLong = text.length > MAX_KEYS;
    if (isLong && field.kind !== 'terminal')
      throw entry.rejected(`takes only keys, and at most ${MAX_KEYS} in one call`);
    if (mode !== 'append') {
      await entry.focus();
      entry.record({ type: 'focus', locator: entry.locator });
    }
    await (isLong ? entry.paste(text) : entry.typeKeyByKey(text));
    const remark = `${entry.target.label} is no text field, so the text went as keys and was not read back`;
    return async () => (field.kind === 'terminal' ? undefined : remark);
  },
};
