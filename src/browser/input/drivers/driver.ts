import type { Field } from '../../../page/protocol.js';
import type { FieldEntry, ReadBack } from '../field-entry.js';

/**
 * `append` types at the caret. `replace` replaces the value. `set` does too, but in a combobox it also chooses the
 * option, where `replace` leaves the suggestions open.
 */
export type EntryMode = 'append' | 'replace' | 'set';

/**
 * Operates one kind of control. It records each input that it sends, and an exported test repeats those.
 * `page/act/fields.ts` has the half that runs in the page, which recognises and reads the control.
 */
export interface Driver {
  /** Enters the entry's text, and returns the check of the outcome. If it throws, its message says what went in. */
  set(entry: FieldEntry, field: Field, mode: EntryMode): Promise<ReadBack>;
  /** For a control whose text can be selected. */
  words?: {
    select(entry: FieldEntry, field: Field, words: string): Promise<unknown>;
    /** Puts the entry's text in place of the words. Its check covers the text around them. */
    replace(entry: FieldEntry, field: Field, words: string): Promise<ReadBack>;
  };
}
