import { ToolFailure } from '../../../common/failure.js';
import { undefinedIfGone } from '../../frames/isolated-world.js';
import { settle } from '../../tab/settle.js';
import { copyBuffer } from '../editor-text.js';
import type { FieldEntry, ReadBack } from '../field-entry.js';
import { selectAll } from '../keyboard.js';
import { bare, withLineFeeds } from '../value-forms.js';
import { findWords } from '../words.js';
import type { Driver } from './driver.js';

/** This much of the end of a text is in view of the caret that follows it. */
const VISIBLE_TAIL = 20;
/** Words are reached with the arrow keys, from the nearer end of the buffer. */
const MAX_ARROW_KEYS = 2000;

/** A code editor, which keeps its text in a model and draws some of it. */
export const codeEditorDriver: Driver = {
  async set(entry, _field, mode) {
    const text = withLineFeeds(entry.text);
    if (mode !== 'append') return replaceBuffer(entry, text);
    if (text !== '') await entry.paste(text);
    // Copying the buffer would lose the caret, so only what is drawn is checked.
    return entry.expecting((drawn) => bare(drawn).includes(bare(text).slice(-VISIBLE_TAIL)));
  },
  words: {
    select: (entry, _field, words) => selectWords(entry, words),
    async replace(entry, _field, words) {
      const buffer = await readBuffer(entry);
      const { start, end } = findWords(entry, buffer, words);
      return replaceBuffer(entry, buffer.slice(0, start) + withLineFeeds(entry.text) + buffer.slice(end));
    },
  },
};

async function replaceBuffer(entry: FieldEntry, text: string): Promise<ReadBack> {
  const { operation } = entry;
  const { world, handle } = entry.target;
  await entry.focus();
  entry.record({ type: 'focus', locator: entry.locator });
  await selectAll(operation);
  await operation.call(world, 'selectEditContext', handle);
  await entry.admitFocus();
  await (text === '' ? entry.deleteSelection('Backspace') : entry.paste(text));
  // A paste may be finished later, and is dropped if the selection moves meanwhile.
  await settle(operation, { keepWatching: true });
  // The check needs the focus, so it cannot wait until other fields have been filled.
  const field = await entry.inspectIfPresent();
  const buffer = field?.focused ? await copyBuffer(operation, entry.target).catch(undefinedIfGone) : undefined;
  return async () => {
    if (!field) return entry.unchecked();
    const value = buffer ?? field.value;
    const isKept =
      buffer === undefined ? bare(value) === bare(text) : buffer === text || (text === '\n' && buffer === '');
    if (!isKept) throw entry.notKept({ ...field, value });
    return undefined;
  };
}

async function selectWords(entry: FieldEntry, words: string): Promise<void> {
  const { operation, target } = entry;
  const buffer = await readBuffer(entry);
  const { start, end } = findWords(entry, buffer, words);
  const steps = (from: number, to?: number): number => [...new Intl.Segmenter().segment(buffer.slice(from, to))].length;
  const [toStart, toEnd] = [steps(0, start), steps(end)];
  const arrow = toStart <= toEnd ? 'ArrowRight' : 'ArrowLeft';
  const [moves, length] = [Math.min(toStart, toEnd), steps(start, end)];
  const advice = 'Replace the words with text, or click in the editor and use keys.';
  if (moves + length > MAX_ARROW_KEYS) {
    throw new ToolFailure('not_editable', `Those words are too far into ${target.label} to be selected. ${advice}`);
  }
  entry.record({ type: 'focus', locator: entry.locator });
  await selectAll(operation);
  const toNearerEnd = arrow === 'ArrowRight' ? 'ArrowLeft' : 'ArrowRight';
  for (const key of [toNearerEnd, ...Array(moves).fill(arrow), ...Array(length).fill(`Shift+${arrow}`)]) {
    entry.record({ type: 'press', key });
    await operation.input(() => operation.tab.page.keyboard.press(key));
  }
  await operation.call(target.world, 'frame');
  if ((await operation.call(target.world, 'copySelection', target.handle)) !== buffer.slice(start, end)) {
    throw new ToolFailure('not_editable', `${target.label} selected other text, so no key was pressed. ${advice}`);
  }
}

async function readBuffer(entry: FieldEntry): Promise<string> {
  await entry.focus();
  const buffer = (await copyBuffer(entry.operation, entry.target)) ?? '';
  // Writing back less than the editor draws would lose the rest.
  if (bare(buffer).length >= bare(entry.first.value).length / 2) return buffer;
  throw new ToolFailure('not_editable', `${entry.target.label} does not give its whole text, so nothing was done.`);
}
