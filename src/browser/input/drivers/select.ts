import { ToolFailure } from '../../../common/failure.js';
import type { AmbiguousOption, ChosenOption } from '../../../page/protocol.js';
import { quote } from '../../../snapshot/escape.js';
import { undefinedIfGone } from '../../frames/isolated-world.js';
import type { Operation } from '../../tab/operation.js';
import { aimAt } from '../aim.js';
import type { FieldEntry, ReadBack } from '../field-entry.js';
import { record } from '../record.js';
import type { Target } from '../targets.js';
import type { Driver } from './driver.js';

const LISTED_OPTIONS = 100;

/** The browser's own `<select>`. */
export const selectDriver: Driver = {
  async set(entry) {
    const { operation, target, text } = entry;
    await aimAt(operation, target, 'type');
    const choice = await operation.call(target.world, 'findOptions', target.handle, text);
    if ('labels' in choice) throw noSuchOption(entry, choice.labels);
    if ('ambiguous' in choice) throw ambiguousChoice(entry, choice.ambiguous);
    entry.beforeLastInput();
    await choose(operation, target, choice.options);
    return async () => {
      const field = await entry.inspectIfPresent();
      if (!field) return entry.unchecked();
      if (await holds(operation, entry.target, choice.options)) return entry.remarkOn(field);
      const isTaken = field.value === entry.first.value && (await actsAsMenu(entry, choice.options[0]?.label ?? ''));
      if (!isTaken) throw entry.notKept(field);
      return `${entry.account(field)} again; the page has used the choice elsewhere`;
    };
  },
};

/** A list such as "Add a filter" shows the choice elsewhere, or no longer offers it, and is back at its blank option. */
async function actsAsMenu({ operation, target: { world, handle } }: FieldEntry, label: string): Promise<boolean> {
  const [[selected], offered, isShown] = await operation.callAll(
    world,
    ['selectedOptions', handle],
    ['findOptions', handle, label],
    ['hasGained', label],
  );
  return selected?.index === 0 && (isShown || 'labels' in offered);
}

/** Chooses the very option that was pointed at. */
export async function chooseOption(operation: Operation, target: Target): Promise<ReadBack> {
  const { select: handle, option } = await operation.call(target.world, 'describeOption', target.handle);
  const select = { ...target, handle };
  await choose(operation, select, [option]);
  return async () => {
    if ((await holds(operation, select, [option]).catch(undefinedIfGone)) ?? true) return undefined;
    const { value } = await operation.call(select.world, 'field', handle);
    throw new ToolFailure('value_rejected', 'The page did not keep that choice.', { content: `holds ${quote(value)}` });
  };
}

export function noSuchOption(entry: FieldEntry, labels: string[]): ToolFailure {
  const more = labels.length > LISTED_OPTIONS ? `, ${labels.length - LISTED_OPTIONS} more` : '';
  const listed = labels.slice(0, LISTED_OPTIONS).map(quote).join(', ') || 'none; click it, and use what appears';
  return entry.rejected('has no such option. Use one of its labels', `options: ${listed}${more}`);
}

export function ambiguousChoice(entry: FieldEntry, options: AmbiguousOption[]): ToolFailure {
  const listed = options.map(({ label, value }) => quote(label) + (value ? ` (value ${quote(value)})` : ''));
  const advice = options.some(({ value }) => value) ? 'or by its value' : 'or click it';
  return entry.rejected(
    `has ${options.length} options that match, so none was chosen. Name one as it is listed, ${advice}`,
    `matches: ${listed.slice(0, LISTED_OPTIONS).join(', ')}`,
  );
}

function choose(operation: Operation, { world, handle, traced }: Target, chosen: ChosenOption[]): Promise<void> {
  const options = chosen.map(
    ({ uniqueBy, label, value, index }) => ({ label: { label }, value: { value }, index: { index } })[uniqueBy],
  );
  record(operation, { type: 'selectOption', locator: traced?.field.locator, options });
  return operation.input(() =>
    world.call(
      'selectOptions',
      handle,
      chosen.map(({ index }) => index),
    ),
  );
}

/** By value, since labels can repeat and a page may sort or refill the list. */
async function holds(operation: Operation, { world, handle }: Target, chosen: ChosenOption[]): Promise<boolean> {
  const valuesOf = (options: ChosenOption[]): string =>
    JSON.stringify([...new Set(options.map(({ value }) => value))].sort());
  return valuesOf(await operation.call(world, 'selectedOptions', handle)) === valuesOf(chosen);
}
