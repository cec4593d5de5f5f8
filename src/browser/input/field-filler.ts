import { ToolFailure } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import type { Field } from '../../page/protocol.js';
import type { Operation } from '../tab/operation.js';
import { aimAt } from './aim.js';
import { chooseFromDropdown, noSuchOption } from './dropdown.js';
import { enterInEditor, sendKeys } from './editor-entry.js';
import { FieldEntry, type FieldInput, type ReadBack } from './field-entry.js';
import { pressKey } from './keyboard.js';
import { click } from './pointer.js';
import { slideTo } from './slider.js';
import { fieldOf, type Target } from './targets.js';
import { enterRichText, enterSegment, enterText, parsedValue } from './text-entry.js';

export type { FieldInput, ReadBack };

/**
 * `append` types at the caret. `replace` replaces the value. `set` does too, but in a combobox it also chooses the
 * option, where `replace` leaves the suggestions open.
 */
export type EntryMode = 'append' | 'replace' | 'set';

const TRUTHS = new Map([
  ...['true', 'yes', 'on', 'checked', '1'].map((word) => [word, 'true'] as const),
  ...['false', 'no', 'off', 'unchecked', '0', ''].map((word) => [word, 'false'] as const),
]);

/** Finds the field that the target stands for, and judges it without touching it. */
export async function prepareField(operation: Operation, target: Target, input: FieldInput): Promise<FieldEntry> {
  return new FieldEntry(operation, target, input, await fieldOf(operation, target));
}

/** Enters the text in the way that suits the field. It throws only before any text has gone in; the rest is read back. */
export async function fillField(live: FieldEntry, mode: EntryMode, justInspected?: Field): Promise<ReadBack> {
  const readBack = await enter(live, justInspected ?? (await live.inspect()), mode);
  live.operation.trace.filledFields++;
  return readBack;
}

async function enter(live: FieldEntry, field: Field, mode: EntryMode): Promise<ReadBack> {
  const { world, handle, label } = live.target;
  if (field.locked) {
    throw new ToolFailure('disabled', `The page has made ${label} ${field.locked}, so nothing was entered in it.`);
  }
  switch (field.kind) {
    case 'toggle':
      return toggle(live, field);
    case 'select':
      return select(live);
    case 'dropdown':
      return chooseFromDropdown(live, false);
    case 'picker':
      return pick(live, field);
    case 'slider':
      return slide(live);
    case 'option':
    case 'frame':
    case 'other': {
      const advice = 'If it opens a list, an editor or a file chooser, click it, then use what appears.';
      throw new ToolFailure('not_editable', `Text cannot be entered in ${label}. ${advice}`);
    }
    default:
      if (!live.isSecret) return type(live, field, mode);
      await live.operation.call(world, 'expectSecret', handle);
      return type(live, field, mode).finally(() => void world.call('expectSecret').catch(ignore));
  }
}

function type(live: FieldEntry, field: Field, mode: EntryMode): Promise<ReadBack> {
  const append = mode === 'append';
  if (field.kind === 'terminal' || field.kind === 'keys') return sendKeys(live, field, append);
  if (field.kind === 'editor') return enterInEditor(live, append);
  if (field.kind === 'segment') return enterSegment(live, append);
  if (field.kind === 'rich') return enterRichText(live, field, append);
  const isChoice = field.kind === 'combobox' && mode === 'set' && live.text !== '' && !live.isSecret;
  return isChoice ? chooseFromDropdown(live, true) : enterText(live, field, append);
}

async function toggle(live: FieldEntry, field: Field): Promise<ReadBack> {
  const wanted = TRUTHS.get(live.text.trim().toLowerCase());
  if (!wanted) throw live.rejected('takes "true" or "false"');
  if (field.value !== wanted) {
    live.beforeLastInput();
    await click(live.operation, live.target);
  }
  return live.expecting((value) => value === wanted);
}

async function select(live: FieldEntry): Promise<ReadBack> {
  const { operation, target, text } = live;
  await aimAt(operation, target, 'type');
  live.beforeLastInput();
  const choice = await operation.input(() => target.world.call('chooseByLabel', target.handle, text));
  if ('choices' in choice) throw noSuchOption(live, choice.choices);
  return live.expecting((value) => value === choice.chosen);
}

async function slide(live: FieldEntry): Promise<ReadBack> {
  const wanted = Number(live.text.trim() || Number.NaN);
  if (Number.isNaN(wanted)) throw live.rejected('takes a number');
  await slideTo(live.operation, live.target, wanted);
  return live.expecting((value) => Number(value) === wanted);
}

async function pick(live: FieldEntry, field: Field): Promise<ReadBack> {
  const { operation, target } = live;
  const wanted = await parsedValue(live, field);
  await aimAt(operation, target, 'type');
  const setValue = (value: string): Promise<void> =>
    operation.input(() => target.world.call('setValue', target.handle, value));
  const lastStep = await operation.call(target.world, 'lastStepTo', target.handle, wanted);
  if (lastStep) await setValue(lastStep.from);
  live.beforeLastInput();
  await (lastStep ? pressKey(operation, lastStep.key) : setValue(wanted));
  return live.expecting((value) => value === wanted || Number(value) === Number(wanted));
}
