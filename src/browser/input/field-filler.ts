import { ToolFailure } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import type { Field } from '../../page/protocol.js';
import type { Operation } from '../tab/operation.js';
import type { Driver, EntryMode } from './drivers/driver.js';
import { DRIVERS } from './drivers/index.js';
import { FieldEntry, type FieldInput, type ReadBack } from './field-entry.js';
import { requireOpen } from './protected-fields.js';
import { fieldOf, type Target } from './targets.js';

export type { FieldInput, ReadBack };

/** Finds the field that the target stands for, and judges it without touching it. */
export async function prepareField(operation: Operation, target: Target, input: FieldInput): Promise<FieldEntry> {
  return new FieldEntry(operation, target, input, await fieldOf(operation, target));
}

/** Enters the text in the way that suits the field. It throws only before any text has gone in; the rest is read back. */
export async function fillField(entry: FieldEntry, mode: EntryMode, justInspected?: Field): Promise<ReadBack> {
  const field = justInspected ?? (await entry.inspect());
  return editing(entry, field, () => DRIVERS[field.kind].set(entry, field, mode));
}

export function replaceWords(entry: FieldEntry, words: string): Promise<ReadBack> {
  return editing(entry, entry.first, () => wordsDriver(entry).replace(entry, entry.first, words));
}

export async function selectWords(entry: FieldEntry, words: string): Promise<void> {
  await wordsDriver(entry).select(entry, entry.first, words);
}

function wordsDriver({ operation, first, target }: FieldEntry): NonNullable<Driver['words']> {
  // Whether words are found would tell what a protected field holds.
  requireOpen(operation, first);
  const { words } = DRIVERS[first.kind];
  if (!words) throw new ToolFailure('not_editable', `No words can be selected in ${target.label}. Leave select out.`);
  return words;
}

async function editing(entry: FieldEntry, field: Field, edit: () => Promise<ReadBack>): Promise<ReadBack> {
  const { world, handle, label } = entry.target;
  if (field.locked) {
    throw new ToolFailure('disabled', `The page has made ${label} ${field.locked}, so nothing was entered in it.`);
  }
  if (!entry.isSecret) return edit();
  await entry.operation.call(world, 'expectSecret', handle);
  return edit().finally(() => void world.call('expectSecret').catch(ignore));
}
