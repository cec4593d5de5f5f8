import type { Field } from '../../page/protocol.js';
import { undefinedIfGone } from '../frames/isolated-world.js';
import type { FieldEntry, ReadBack } from './field-entry.js';
import { insertText, selectAll } from './keyboard.js';
import { bare, holdsLines, isAddedOnce, isFormOf, isRichFormOf, isSameButForSpace } from './value-forms.js';

/** Text this short is typed key by key, since it may be a code that the page spreads over several boxes. */
const SHORT_CODE = /^\d{2,8}$/;
const MAX_KEY_BY_KEY = 200;
const MAX_TYPED_LINES = 50;
const ENTERED_ONCE =
  'The text went in once, and the page may have put some of it elsewhere: look before you type it again';
const RETYPED = 'did not take the text at once, so it was typed again key by key';

/** Enters text in an `<input>` or a `<textarea>`. */
export async function enterText(live: FieldEntry, field: Field, append: boolean): Promise<ReadBack> {
  const { operation } = live;
  const given = field.expects && !append ? await parsedValue(live, field) : withLineFeeds(live.text);
  const text = field.multiline ? given : given.replaceAll('\n', ' ');
  const isRight = (value: string): boolean => (append ? isAddedOnce(text, field.value, value) : isFormOf(text, value));
  const isCode = SHORT_CODE.test(text) || (field.maxLength === 1 && text.length <= MAX_KEY_BY_KEY);

  const send = async (keyByKey: boolean): Promise<void> => {
    const { world, handle } = live.target;
    if (keyByKey && text !== '') return live.typeKeyByKey(text);
    if (text === '' && (append || !field.value)) return;
    live.beforeLastInput();
    if (text === '') await operation.input(() => operation.tab.page.keyboard.press('Delete'));
    else if (text.split('\n').length <= MAX_TYPED_LINES) await insertText(operation, text);
    else await operation.input(() => world.call('insertAtOnce', handle, text));
  };
  /** Returns whether the rest of the page changed meanwhile. */
  const replace = async (keyByKey: boolean): Promise<boolean> => {
    await live.focus(true);
    const { world, handle } = live.target;
    await operation.call(world, 'beginEntry', handle);
    await send(keyByKey);
    return (await operation.call(world, 'endEntry').catch(undefinedIfGone)) ?? true;
  };

  const hasPageChanged = append ? await send(isCode) : await replace(isCode);
  let after = await live.inspectIfPresent();
  // A mask may take only one key at a time. If anything else changed, the page may have used the text already.
  const isIgnored = after?.focused && (after.value === field.value || bare(after.value).length <= 1);
  const mayRetype =
    !append && !isCode && !hasPageChanged && text !== '' && text.length <= MAX_KEY_BY_KEY && !text.includes('\n');
  const isRetyped = mayRetype && isIgnored && !isRight(after?.value ?? '');
  if (isRetyped) {
    await replace(true);
    after = await live.inspectIfPresent();
  }
  const firstBox =
    isCode && after && !after.focused && after.value && text.startsWith(after.value) ? after.value : undefined;

  const retyped = isRetyped ? `${live.target.label} ${RETYPED}` : undefined;
  return async () => {
    const now = await live.inspectIfPresent();
    if (now && !isRight(now.value) && now.value !== firstBox) {
      throw live.notKept(now, isRetyped ? `It ${RETYPED}` : hasPageChanged ? ENTERED_ONCE : undefined);
    }
    return [retyped, now && live.remarkOn(now, append || firstBox ? undefined : given)].filter(Boolean).join('\n');
  };
}

/** Enters text in an editable element. Enter is never pressed for a line break, since in a chat it would send. */
export async function enterRichText(live: FieldEntry, field: Field, append: boolean): Promise<ReadBack> {
  const { operation } = live;
  const { world } = live.target;
  const text = withLineFeeds(live.text);
  const hasText = field.value.trim() !== '';
  if (!append) await live.focus();
  if (!append && hasText) {
    await operation.call(world, 'collapseSelection');
    await selectAll(operation);
    // An editor learns of the selection from an event that comes later.
    await operation.call(world, 'frame');
    await live.admitFocus();
  }
  if (text !== '') await pasteOrInsert(live, text, text.includes('\n'));
  else if (hasText && !append) {
    live.beforeLastInput();
    await operation.input(() => operation.tab.page.keyboard.press('Delete'));
  }

  return async () => {
    const now = await live.inspectIfPresent();
    if (!now) return undefined;
    // An emptied editor may show its placeholder.
    if (text === '') return now.value.trim() === '' || append ? undefined : live.account(now);
    if (append ? isAddedOnce(text, field.value, now.value) : isRichFormOf(text, now.value)) {
      return append || live.isSecret || isSameButForSpace(text, now.value) ? undefined : live.account(now);
    }
    const blocks = await operation.call(world, 'textUpToFocus', live.target.handle);
    if (blocks && holdsLines(text, blocks)) return `the page spread the text over several blocks`;
    throw live.notKept(now, text.includes('\n') ? 'Try one line at a time, with submit for Enter' : undefined);
  };
}

/** A segment of a date or a time starts afresh with the first key. Select-all would take in the other segments. */
export async function enterSegment(live: FieldEntry, append: boolean): Promise<ReadBack> {
  const text = live.text.trim();
  if (text === '') throw live.rejected('is one part of a date or a time. Press Backspace in it to clear it');
  if (!append) await live.focus();
  await live.typeKeyByKey(text);
  const unpadded = (written: string): string => bare(written).replace(/^0+(?=.)/, '');
  // At the focus the keys may run on into the next segments, and the result shows them all.
  return live.expecting((value) => append || unpadded(value) === unpadded(text), text);
}

/** Editors take pasted text as it is, where they indent or join typed lines. Others get it as from an input method. */
export async function pasteOrInsert(live: FieldEntry, text: string, tryPaste = true): Promise<void> {
  const { operation } = live;
  const { world, handle } = live.target;
  live.beforeLastInput();
  if (tryPaste && (await operation.input(() => world.call('paste', handle, text)))) return;
  live.beforeLastInput();
  await insertText(operation, text);
}

/** The value as the input would store it. Throws if the browser would throw it away. */
export async function parsedValue(live: FieldEntry, { expects }: Field): Promise<string> {
  const value = await live.operation.call(live.target.world, 'parseValue', live.target.handle, live.text);
  if (value === undefined) throw live.rejected('cannot take that value, and was left as it was', `expects ${expects}`);
  return value;
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
