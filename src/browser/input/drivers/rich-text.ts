import { ToolFailure } from '../../../common/failure.js';
import type { Field, Handle, TextSpan, TextSurroundings } from '../../../page/protocol.js';
import { undefinedIfGone } from '../../frames/isolated-world.js';
import { letPageReact } from '../aim.js';
import type { FieldEntry, ReadBack } from '../field-entry.js';
import { pressKey, selectAll } from '../keyboard.js';
import { bare, holdsLines, isAddedOnce, isRichFormOf, isSameButForSpace, withLineFeeds } from '../value-forms.js';
import { findWords } from '../words.js';
import type { Driver } from './driver.js';

/** An editor may put its own selection back a moment after it gets the focus. */
const SELECT_ATTEMPTS = 3;
/** Slate reads the selection every 100 ms at most. Typing makes it catch up, but a paste does not. */
const SELECTION_READ_MS = 150;

/** An editable element: a whole editor, or a paragraph, a cell or a link in one. */
export const richTextDriver = {
  async set(entry, field, mode) {
    if (mode === 'append') return append(entry, field);
    if (!field.isPart) return replaceAll(entry, field);
    const around = await select(entry, field);
    entry.record({ type: 'selectText', locator: entry.locator });
    return replaceSelection(entry, around);
  },
  words: {
    select: selectWords,
    replace: async (entry, field, words) => replaceSelection(entry, await selectWords(entry, field, words)),
  },
} satisfies Driver;

/** Puts the caret at the end of a part of an editor, unless the selection is in that part already. */
export async function placeCaret(entry: FieldEntry): Promise<void> {
  const { operation, target, first, locator } = entry;
  if (first.focused && (await operation.call(target.world, 'surroundings', target.handle))) return;
  const { length } = await operation.call(target.world, 'selectableText', target.handle);
  await select(entry, first, { start: length, end: length }, '');
  entry.record({ type: 'selectText', locator, collapse: true });
}

async function selectWords(entry: FieldEntry, field: Field, words: string): Promise<TextSurroundings> {
  const { operation, target, locator } = entry;
  const text = await operation.call(target.world, 'selectableText', target.handle);
  const { occurrence, ...span } = findWords(entry, text, words);
  const around = await select(entry, field, span, words);
  entry.record({ type: 'selectText', locator, words, occurrence });
  return around;
}

/** Selects a span, or all of the target, and makes sure that the editor has kept just that selection. */
async function select(entry: FieldEntry, field: Field, span?: TextSpan, words?: string): Promise<TextSurroundings> {
  const { operation } = entry;
  const { world, handle, label } = entry.target;
  if (field.kind === 'rich') await entry.focus();
  const wanted = words ?? (await operation.call(world, 'selectableText', handle));
  for (let attempt = 1; attempt <= SELECT_ATTEMPTS; attempt++) {
    await operation.input(() => world.call('selectText', handle, span));
    await letEditorCatchUp(entry);
    const around = await operation.call(world, 'surroundings', handle);
    if (around && bare(around.selected) === bare(wanted)) return around;
  }
  const message = `The page does not let that text of ${label} be selected, so nothing was typed.`;
  throw new ToolFailure('not_editable', `${message} Click it, and see what it offers.`);
}

/** An editor learns of a selection from an event that comes later, and may put off even that. */
function letEditorCatchUp({ operation, target }: FieldEntry): Promise<void> {
  return letPageReact(operation, target.world);
}

/** Types over the selection, and checks the whole editor: the text is there, and all around it is as it was. */
async function replaceSelection(entry: FieldEntry, around: TextSurroundings): Promise<ReadBack> {
  const { world, handle } = entry.target;
  const editor = await entry.operation.call(world, 'editorAround', handle);
  const text = withLineFeeds(entry.text);
  if (text !== '') await type(entry, text);
  else if (!isSameText(around.selected, '')) await entry.deleteSelection();
  // The next field of a form may be another part of this editor, so the check cannot wait.
  await letEditorCatchUp(entry);
  const outcome = await checkReplaced(entry, editor, around, text);
  return () => (outcome instanceof ToolFailure ? Promise.reject(outcome) : Promise.resolve(outcome));
}

async function checkReplaced(
  entry: FieldEntry,
  editor: Handle,
  { before, selected, after }: TextSurroundings,
  text: string,
): Promise<ToolFailure | string | undefined> {
  const now = await textOf(entry, editor);
  if (now === undefined) return entry.unchecked();
  if (isSameText(before + text + after, now)) return undefined;
  const [held, start, end] = [bare(now), bare(before), bare(after)];
  if (held.length >= start.length + end.length && held.startsWith(start) && held.endsWith(end)) {
    const isRewritten = held === start + bare(text) + end && !isSameText(before + selected + after, now);
    // The result's diff shows how it is written now.
    if (isRewritten) return `the editor has rewritten the text of ${entry.target.label}`;
    return entry.rejected('did not keep the text as given. The rest of the editor is as it was');
  }
  await pressKey(entry.operation, 'ControlOrMeta+z');
  await letEditorCatchUp(entry);
  const isUndone = isSameText(before + selected + after, (await textOf(entry, editor)) ?? '');
  const state = isUndone ? 'so the edit was undone' : 'and one undo did not restore it: check the document';
  return entry.rejected(`changed text outside the target too, ${state}`);
}

async function append(entry: FieldEntry, field: Field): Promise<ReadBack> {
  const text = withLineFeeds(entry.text);
  if (text !== '') await type(entry, text);
  return checkWhole(entry, text, (value) => isAddedOnce(text, field.value, value), true);
}

async function replaceAll(entry: FieldEntry, field: Field): Promise<ReadBack> {
  const { operation, target, locator } = entry;
  const text = withLineFeeds(entry.text);
  const hasText = field.value.trim() !== '';
  await entry.focus();
  entry.record({ type: 'focus', locator });
  if (hasText) {
    await operation.call(target.world, 'collapseSelection');
    await selectAll(operation);
    await letEditorCatchUp(entry);
    await entry.admitFocus();
  }
  if (text !== '') await type(entry, text);
  else if (hasText) await entry.deleteSelection();
  return checkWhole(entry, text, (value) => isRichFormOf(text, value), entry.isSecret);
}

function checkWhole(entry: FieldEntry, text: string, isRight: (value: string) => boolean, isQuiet: boolean): ReadBack {
  return async () => {
    const now = await entry.inspectIfPresent();
    if (!now) return entry.unchecked();
    // An emptied editor may show its placeholder.
    if (text === '' || isRight(now.value)) {
      return isQuiet || isSameButForSpace(text, now.value) ? undefined : entry.account(now);
    }
    const blocks = await entry.operation.call(entry.target.world, 'textUpToFocus', entry.target.handle);
    if (blocks && holdsLines(text, blocks)) return 'the page spread the text over several blocks';
    throw entry.notKept(now, text.includes('\n') ? 'Try one line at a time, with submit for Enter' : undefined);
  };
}

/** Enter is never pressed for a line break, since in a chat it would send. */
async function type(entry: FieldEntry, text: string): Promise<void> {
  if (!text.includes('\n')) return (await entry.wantsKeys()) ? entry.typeAsPerson(text, true) : entry.insert(text);
  await entry.operation.call(entry.target.world, 'pause', SELECTION_READ_MS);
  return entry.paste(text);
}

function textOf({ operation, target }: FieldEntry, editor: Handle): Promise<string | undefined> {
  return operation.call(target.world, 'selectableText', editor).catch(undefinedIfGone);
}

/** Line for line, but for empty lines and the kinds of space that editors choose. */
function isSameText(one: string, other: string): boolean {
  const linesOf = (text: string): string =>
    text
      .replace(/[\u200b\u2060\ufeff]/g, '')
      .split('\n')
      .map((line) => line.trim().replace(/\s+/g, ' '))
      .filter(Boolean)
      .join('\n');
  return linesOf(one) === linesOf(other);
}
