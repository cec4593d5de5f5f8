import { ToolFailure } from '../../../common/failure.js';
import type { FieldKind } from '../../../page/protocol.js';
import type { FieldEntry } from '../field-entry.js';
import { cellDriver } from './cell.js';
import { codeEditorDriver } from './code-editor.js';
import type { Driver } from './driver.js';
import { comboboxDriver, dropdownDriver, textOrListDriver } from './dropdown.js';
import { keysDriver } from './keys.js';
import { pickerDriver } from './picker.js';
import { richTextDriver } from './rich-text.js';
import { segmentDriver } from './segment.js';
import { selectDriver } from './select.js';
import { sliderDriver } from './slider.js';
import { toggleDriver } from './toggle.js';

async function refuse({ target }: FieldEntry): Promise<never> {
  const advice = 'If it opens a list, an editor or a file chooser, click it, then use what appears.';
  throw new ToolFailure('not_editable', `Text cannot be entered in ${target.label}. ${advice}`);
}

/** Throws if no text could ever go into it. */
export async function requireField(entry: FieldEntry): Promise<void> {
  if (DRIVERS[entry.first.kind].set === refuse) await refuse(entry);
}

const noField: Driver = { set: refuse };
/** Text that cannot be edited can still be selected, as for a page's own toolbar of highlights. */
const plainText: Driver = {
  ...noField,
  words: { select: richTextDriver.words.select, replace: refuse },
};

export const DRIVERS: Record<FieldKind, Driver> = {
  text: textOrListDriver,
  rich: richTextDriver,
  segment: segmentDriver,
  editor: codeEditorDriver,
  terminal: keysDriver,
  keys: { ...plainText, ...keysDriver },
  cell: { ...plainText, ...cellDriver((kind) => DRIVERS[kind]) },
  picker: pickerDriver,
  slider: sliderDriver,
  select: selectDriver,
  dropdown: dropdownDriver,
  combobox: comboboxDriver,
  toggle: toggleDriver,
  option: noField,
  frame: noField,
  other: plainText,
};
