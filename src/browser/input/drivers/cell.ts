import { ToolFailure } from '../../../common/failure.js';
import type { Field, FieldKind } from '../../../page/protocol.js';
import { undefinedIfGone } from '../../frames/isolated-world.js';
import { aimAt, letPageReact } from '../aim.js';
import type { FieldEntry } from '../field-entry.js';
import { focused, pressKey } from '../keyboard.js';
import { tracedField } from '../locator.js';
import { click } from '../pointer.js';
import type { Target } from '../targets.js';
import { bare, isFormOf } from '../value-forms.js';
import type { Driver } from './driver.js';

const EDITORS: FieldKind[] = ['text', 'combobox', 'rich', 'editor', 'picker', 'select', 'dropdown'];

/** Text that becomes a field on a click or a double click. The driver of that field then takes over. */
export function cellDriver(driverOf: (kind: FieldKind) => Driver): Driver {
  return {
    async set(cell, { value: before }, mode) {
      const { operation, target } = cell;
      if (mode === 'append') return driverOf('keys').set(cell, cell.first, mode);
      const opened = (await openEditor(cell, 1)) ?? (await openEditor(cell, 2).catch(undefinedIfGone));
      if (!opened) {
        // A sheet may start editing with the first key.
        const field = await cell.inspectIfPresent();
        if (field?.focused) return driverOf('keys').set(cell, field, 'append');
        const message = `${target.label} was clicked, but no field opened in it, so nothing was typed.`;
        throw new ToolFailure('not_editable', message);
      }
      const editor = cell.handOver(opened.target, opened.field);
      const checkEditor = await driverOf(opened.field.kind).set(editor, opened.field, mode);
      // The editor closes when the next cell is clicked, so it is checked now.
      await letPageReact(operation, target.world);
      await checkEditor();
      // In a form the value must be taken, where `type_in_page` leaves that to `submit`.
      if (mode === 'set' && (await editor.inspectIfPresent())?.focused) await pressKey(operation, 'Tab');
      return async () => {
        if ((await editor.inspectIfPresent())?.focused) return undefined;
        const now = await cell.inspectIfPresent();
        if (!now) return cell.unchecked();
        if (now.value === before && bare(before) !== bare(cell.text) && !isFormOf(cell.text, before))
          throw cell.notKept(now);
        return cell.remarkOn(now, cell.text);
      };
    },
  };
}

async function openEditor(cell: FieldEntry, clickCount: number): Promise<{ target: Target; field: Field } | undefined> {
  const { operation } = cell;
  const { world, handle, label } = cell.target;
  await aimAt(operation, cell.target, 'press');
  const box = await operation.call(world, 'box', handle, false);
  await click(operation, cell.target, { clickCount });
  await letPageReact(operation, world);
  const { target, field } = await focused(operation);
  if (target.world !== world || !EDITORS.includes(field.kind) || field.locked) return undefined;
  if (!(await operation.call(world, 'isEditorOf', handle, target.handle, box))) return undefined;
  return { target: { ...target, label, traced: await tracedField(operation, target, field) }, field };
}
