import type { Field, TextSpan } from '../../../page/protocol.js';
import { undefinedIfGone } from '../../frames/isolated-world.js';
import type { FieldEntry, ReadBack } from '../field-entry.js';
import { insertText } from '../keyboard.js';
import { bare, isAddedOnce, isFormOf, withLineFeeds } from '../value-forms.js';
import { findWords } from '../words.js';
import type { Driver } from './driver.js';
import { parsedValue } from './picker.js';

/** Text this short is typed key by key, since it may be a code that the page spreads over several boxes. */
const SHORT_CODE = /^\d{2,8}$/;
const MAX_KEY_BY_KEY = 200;
const MAX_TYPED_LINES = 50;
const ENTERED_ONCE =
  'The text went in once, and the page may have put some of it elsewhere: look before you type it again';
const RETYPED = 'did not take the text at once, so it was typed again key by key';

/** `keys` is one key for each character. `person` is keys for as much as a person would type. */
type Method = 'at-once' | 'person' | 'keys';

/** An `<input>` or a `<textarea>`. */
export const textDriver = {
  set: (entry, field, mode) => (mode === 'append' ? append(entry, field) : replace(entry, field)),
  words: {
    select: selectWords,
    async replace(entry, field, words) {
      const { start, end } = await selectWords(entry, field, words);
      const text = linesFor(field, entry.text);
      if (text === '') await entry.deleteSelection();
      else await typeAtCaret(entry, text, await methodFor(entry, field, text));
      const wanted = field.value.slice(0, start) + text + field.value.slice(end);
      return entry.expecting((value) => isFormOf(wanted, value), wanted);
    },
  },
} satisfies Driver;

async function selectWords(entry: FieldEntry, field: Field, words: string): Promise<TextSpan> {
  const { operation, target, locator } = entry;
  const { occurrence, ...span } = findWords(entry, field.value, words);
  await entry.focus();
  // A page may move the caret a moment after the focus.
  await operation.call(target.world, 'frame');
  entry.record({ type: 'selectText', locator, words, occurrence });
  await operation.input(() => target.world.call('selectInField', target.handle, span));
  return span;
}

async function append(entry: FieldEntry, field: Field): Promise<ReadBack> {
  const text = linesFor(field, entry.text);
  await entry.operation.call(entry.target.world, 'beginEntry', entry.target.handle, false);
  if (text !== '') await typeAtCaret(entry, text, await methodFor(entry, field, text));
  await entry.operation.call(entry.target.world, 'endEntry').catch(undefinedIfGone);
  const firstBox = await firstBoxOfCode(entry, text, await entry.inspectIfPresent());
  const check = entry.expecting((value) => isAddedOnce(text, field.value, value) || value === firstBox);
  return async () => (await drawnElsewhere(entry, field, text)) ?? check();
}

/** A page may keep each key out of its field and draw the text itself, as a console does. */
async function drawnElsewhere(entry: FieldEntry, before: Field, text: string): Promise<string | undefined> {
  const { world, handle, label } = entry.target;
  if (before.value !== '' || text.trim() === '' || entry.isSecret) return undefined;
  const isDrawn = await entry.operation.call(world, 'drawsTypedText', handle, text).catch(undefinedIfGone);
  return isDrawn ? `${label} stays empty; the page took the keys, and shows the text itself` : undefined;
}

/** A field of tags moves what is typed into a chip beside it, at a comma or as it loses the focus. */
async function madeIntoTags(entry: FieldEntry, now: Field, text: string): Promise<string | undefined> {
  const { world, handle } = entry.target;
  const parts = text.split(',').map((part) => part.trim());
  const tags = parts.filter((part) => part !== '' && part !== now.value.trim());
  if (tags.length === 0 || entry.isSecret || ![...parts, ''].includes(now.value.trim())) return undefined;
  const shown = await entry.operation.call(world, 'shownChoice', handle).catch(undefinedIfGone);
  const chips = shown?.around.filter((piece) => !shown.own.includes(piece)).map((piece) => piece.toLowerCase());
  const isEachShown = tags.every((tag) => chips?.includes(tag.toLowerCase()));
  return isEachShown ? `${entry.account(now)}; the page has made tags of the rest` : undefined;
}

async function replace(entry: FieldEntry, field: Field): Promise<ReadBack> {
  const given = field.expects ? await parsedValue(entry, field) : withLineFeeds(entry.text);
  const text = linesFor(field, given);
  const method = await methodFor(entry, field, text);
  const hasPageChanged = await overwrite(entry, field, text, method);
  let after = await entry.inspectIfPresent();

  // A mask may take only one key at a time. If anything else changed, the page may have used the text already.
  const isIgnored = after?.focused && (after.value === field.value || bare(after.value).length <= 1);
  const mayRetype =
    method === 'at-once' && !hasPageChanged && text !== '' && text.length <= MAX_KEY_BY_KEY && !text.includes('\n');
  const isRetyped = mayRetype && isIgnored && !isFormOf(text, after?.value ?? '');
  if (isRetyped) {
    await overwrite(entry, after ?? field, text, 'keys');
    after = await entry.inspectIfPresent();
  }
  const firstBox = method === 'at-once' ? undefined : await firstBoxOfCode(entry, text, after);
  const wasRight = after && isFormOf(text, after.value);

  return async () => {
    const now = await entry.inspectIfPresent();
    if (!now) return wasRight ? undefined : entry.unchecked();
    if (!isFormOf(text, now.value) && now.value !== firstBox) {
      const remark = (await drawnElsewhere(entry, field, text)) ?? (await madeIntoTags(entry, now, text));
      if (remark) return remark;
      throw entry.notKept(now, isRetyped ? `It ${RETYPED}` : hasPageChanged ? ENTERED_ONCE : undefined);
    }
    const retyped = isRetyped && `${entry.target.label} ${RETYPED}`;
    return [retyped, entry.remarkOn(now, firstBox ? undefined : given)].filter(Boolean).join('\n');
  };
}

/** Selects the value and types over it. Returns whether the rest of the page changed meanwhile. */
async function overwrite(entry: FieldEntry, field: Field, text: string, method: Method): Promise<boolean> {
  const { operation, locator } = entry;
  await entry.focus(true);
  const { world, handle } = entry.target;
  await operation.call(world, 'beginEntry', handle, true);
  if (method === 'at-once') {
    entry.beforeLastInput();
    entry.record({ type: 'fill', locator, text: entry.recorded(text) });
    if (text !== '') await insertAtOnce(entry, text);
    else if (field.value) await operation.input(() => operation.tab.page.keyboard.press('Delete'));
  } else {
    entry.record({ type: field.value === '' ? 'clear' : 'selectValue', locator });
    await typeAtCaret(entry, text, method);
  }
  return (await operation.call(world, 'endEntry').catch(undefinedIfGone)) ?? true;
}

async function methodFor(entry: FieldEntry, field: Field, text: string): Promise<Method> {
  if (text === '' || hasManyLines(text)) return 'at-once';
  if (isCode(text, field)) return 'keys';
  return (await entry.wantsKeys()) ? 'person' : 'at-once';
}

function typeAtCaret(entry: FieldEntry, text: string, method: Method): Promise<void> {
  if (method === 'keys') return entry.typeKeyByKey(text);
  if (method === 'person') return entry.typeAsPerson(text);
  entry.beforeLastInput();
  entry.record({ type: 'insert', text: entry.recorded(text) });
  return insertAtOnce(entry, text);
}

function insertAtOnce({ operation, target }: FieldEntry, text: string): Promise<void> {
  if (!hasManyLines(text)) return insertText(operation, text);
  return operation.input(() => target.world.call('insertAtOnce', target.handle, text));
}

/** What the first of a row of boxes holds, if the page has spread the text over them. */
async function firstBoxOfCode(entry: FieldEntry, text: string, after: Field | undefined): Promise<string | undefined> {
  if (!after || after.value === '' || after.value === text || !text.startsWith(after.value)) return undefined;
  const { world, handle } = entry.target;
  const isSpread = await entry.operation.call(world, 'isSpreadFrom', handle, text).catch(undefinedIfGone);
  return isSpread === false ? undefined : after.value;
}

function isCode(text: string, { maxLength }: Field): boolean {
  return SHORT_CODE.test(text) || (maxLength === 1 && text.length <= MAX_KEY_BY_KEY);
}

function hasManyLines(text: string): boolean {
  return text.split('\n').length > MAX_TYPED_LINES;
}

function linesFor({ multiline }: Field, text: string): string {
  return multiline ? withLineFeeds(text) : withLineFeeds(text).replaceAll('\n', ' ');
}
