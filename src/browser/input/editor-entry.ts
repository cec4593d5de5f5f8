import type { Field } from '../../page/protocol.js';
import { undefinedIfGone } from '../frames/isolated-world.js';
import { settle } from '../tab/settle.js';
import { copyBuffer } from './editor-text.js';
import type { FieldEntry, ReadBack } from './field-entry.js';
import { selectAll } from './keyboard.js';
import { pasteOrInsert, withLineFeeds } from './text-entry.js';
import { bare } from './value-forms.js';

/** Longer text is pasted into a terminal, as a person would paste it. */
const MAX_KEYS = 500;
/** This much of the end of a text is in view of the caret that follows it. */
const VISIBLE_TAIL = 20;

/** Replaces a code editor's buffer, or adds to it at the caret. */
export async function enterInEditor(live: FieldEntry, append: boolean): Promise<ReadBack> {
  const { operation } = live;
  const { world, handle } = live.target;
  const text = withLineFeeds(live.text);
  if (append) {
    if (text !== '') await pasteOrInsert(live, text);
    // Copying the buffer would lose the caret, so only what is drawn is checked.
    return live.expecting((drawn) => bare(drawn).includes(bare(text).slice(-VISIBLE_TAIL)));
  }

  await live.focus();
  await selectAll(operation);
  await operation.call(world, 'selectEditContext', handle);
  await live.admitFocus();
  if (text !== '') await pasteOrInsert(live, text);
  else await operation.input(() => operation.tab.page.keyboard.press('Backspace'));
  // A paste may be finished later, and is dropped if the selection moves meanwhile.
  await settle(operation, { keepWatching: true });
  // The check needs the focus, so it cannot wait until other fields have been filled.
  const field = await live.inspectIfPresent();
  const buffer = field?.focused ? await copyBuffer(operation, live.target).catch(undefinedIfGone) : undefined;
  return async () => {
    if (!field) return undefined;
    const value = buffer ?? field.value;
    const isKept =
      buffer === undefined ? bare(value) === bare(text) : buffer === text || (text === '\n' && buffer === '');
    if (!isKept) throw live.notKept({ ...field, value });
    return undefined;
  };
}

/** Types into a terminal, or anything else that takes keys and has no value to read back. A line break is Enter. */
export async function sendKeys(live: FieldEntry, field: Field, append: boolean): Promise<ReadBack> {
  const text = withLineFeeds(live.text);
  if (!append) await live.focus();
  if (field.kind === 'terminal' && text.length > MAX_KEYS) await pasteOrInsert(live, text);
  else if (text.length > MAX_KEYS) throw live.rejected(`takes only keys, and at most ${MAX_KEYS} in one call`);
  else await live.typeKeyByKey(text);
  const remark = `${live.target.label} is no text field, so the text went as keys and was not read back`;
  return async () => (field.kind === 'keys' ? remark : undefined);
}
