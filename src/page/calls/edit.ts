import { clip } from '../../common/text.js';
import { formatControl } from '../../snapshot/lines.js';
import {
  isExpanded,
  isSearchBoxOf,
  isSelected,
  optionsOf,
  type ShownChoice,
  shownChoiceOf,
  takesSeveral,
} from '../act/dropdown.js';
import { EntryWatch, insertAtOnce } from '../act/entry-watch.js';
import {
  byLabel,
  choose,
  chooseByLabel,
  fieldFor,
  inspectField,
  parseValue,
  setValue,
  submitFrom,
} from '../act/fields.js';
import { type FieldSignature, findField, signatureOf } from '../act/redrawn-fields.js';
import { copy, copyScreen, paste, selectEditContext } from '../editors/clipboard.js';
import { editorOf } from '../editors/detect.js';
import { drawnTextOf } from '../editors/drawn-text.js';
import { Calls } from '../page-state.js';
import type * as wire from '../protocol.js';
import { describe, isControl } from '../read/index.js';

/** The list of an open dropdown, by its labels. */
export interface OptionList {
  labels: string[];
  selected: string[];
  takesSeveral: boolean;
  /** For each text that was asked about, the label that it means. */
  matches: (string | null)[];
}

export interface FoundOption {
  handle: wire.Handle;
  isSelected: boolean;
}

/** Inspects, focuses and sets fields. */
export class EditCalls extends Calls {
  #entry: EntryWatch | undefined;

  /** With `meant`, a label or wrapper stands for its field. */
  field(handle: wire.Handle, meant = false): wire.Field {
    const element = meant ? fieldFor(this.state.element(handle), this.state.tree) : this.state.element(handle);
    const field = inspectField(element, this.state.tree);
    const isItself = element === this.state.element(handle);
    return { ...field, handle: this.state.refs.hold(element), isItself, protected: this.state.sensitive.has(element) };
  }

  focusedField(): wire.Field {
    this.state.bridge.sync();
    return this.field(this.state.refs.hold(this.state.tree.focused() ?? document.documentElement));
  }

  /** The element as a snapshot shows it, and its ref if it has one. */
  describeField(handle: wire.Handle): { description: string; ref?: number } {
    const element = this.state.element(handle);
    const { role, name } = describe(element, this.state.tree);
    const ref = this.state.refs.refOf(element);
    return { description: formatControl(editorOf(element) ? 'textbox' : role, clip(name, 100), ref), ref };
  }

  fieldSignature(handle: wire.Handle): FieldSignature | undefined {
    return signatureOf(this.state.element(handle), this.state.tree);
  }

  findRedrawnField(signature: FieldSignature): wire.Handle | undefined {
    const field = findField(signature, this.state.tree.roots());
    return field && this.state.refs.hold(field);
  }

  /** Keeps all of a text field selected until the text arrives. */
  beginEntry(handle: wire.Handle): void {
    this.#entry?.end();
    this.#entry = new EntryWatch(this.state.element(handle) as HTMLInputElement);
  }

  /** Returns whether the page's content changed as the text arrived. */
  endEntry(): boolean {
    return this.#entry?.end() ?? false;
  }

  insertAtOnce(handle: wire.Handle, text: string): void {
    insertAtOnce(this.state.element(handle) as HTMLTextAreaElement, text);
  }

  /** Returns whether the page took the text. */
  paste(handle: wire.Handle, text: string): boolean {
    return paste(this.state.element(handle), text);
  }

  selectEditContext(handle: wire.Handle): void {
    selectEditContext(this.state.element(handle));
  }

  /** In some editors select-all goes on from a selected block to the whole document. */
  collapseSelection(): void {
    const selection = getSelection();
    if (selection?.rangeCount && !selection.isCollapsed) selection.collapseToEnd();
  }

  /** The text of the block editor that holds both the field and the focus, if the focus has moved on to another block. */
  textUpToFocus(handle: wire.Handle): string | undefined {
    const focused = getSelection()?.focusNode?.parentElement;
    const field = this.state.refs.get(handle);
    if (!focused?.isContentEditable || field?.contains(focused)) return undefined;
    const common = field && [...this.state.tree.lineage(field)].find((box) => box.contains(focused));
    return ((common as HTMLElement | undefined) ?? document.body).innerText;
  }

  /** What an editor has selected. */
  copySelection(handle: wire.Handle): string | undefined {
    const editor = editorOf(this.state.element(handle));
    return editor && copy(editor);
  }

  /** The screen of a terminal that paints it on a canvas. */
  copyPaintedScreen(handle: wire.Handle): string | undefined {
    const editor = editorOf(this.state.element(handle));
    return editor?.kind === 'terminal' && drawnTextOf(editor).isPainted ? copyScreen(editor) : undefined;
  }

  /** Returns whether the focus is now on the element or inside it. */
  focus(handle: wire.Handle, selectAll = false): boolean {
    const element = this.state.element(handle) as HTMLElement & Partial<HTMLInputElement>;
    element.focus();
    if (selectAll) element.select?.();
    const focused = this.state.tree.focused();
    return (
      focused !== null &&
      (this.state.tree.contains(element, focused) || (element.isContentEditable && focused.contains(element)))
    );
  }

  /** As `focus`, but keys for what takes no focus go to the page, as they would after a click on it. */
  focusForKeys(handle: wire.Handle): boolean {
    if (this.focus(handle)) return true;
    if (isControl(this.state.element(handle))) return false;
    this.blur();
    return true;
  }

  closePicker(handle: wire.Handle): void {
    this.blur();
    this.focus(handle);
  }

  submitFrom(handle: wire.Handle): boolean {
    return submitFrom(this.state.element(handle));
  }

  blur(): void {
    (this.state.tree.focused() as HTMLElement | null)?.blur();
  }

  parseValue(handle: wire.Handle, text: string): string | undefined {
    return parseValue(this.state.element(handle) as HTMLInputElement, text);
  }

  setValue(handle: wire.Handle, value: string): void {
    setValue(this.state.element(handle) as HTMLInputElement, value);
  }

  chooseByLabel(handle: wire.Handle, label: string): wire.Choice {
    return chooseByLabel(this.state.element(handle) as HTMLSelectElement, label);
  }

  chooseOption(handle: wire.Handle): { select: wire.Handle; chosen: string } {
    const option = this.state.element(handle);
    const select = option.closest('select') as HTMLSelectElement;
    return { select: this.state.refs.hold(select), ...choose(select, (other) => other === option) };
  }

  listOptions(dropdown: wire.Handle, texts: string[]): OptionList {
    this.state.bridge.sync();
    const options = optionsOf(this.state.element(dropdown), this.state.tree);
    return {
      labels: options.map(({ label }) => label),
      selected: options.filter(isSelected).map(({ label }) => label),
      takesSeveral: options[0] !== undefined && takesSeveral(options[0], this.state.tree),
      matches: texts.map((text) => byLabel(options, text)?.label ?? null),
    };
  }

  findOption(dropdown: wire.Handle, label: string): FoundOption | undefined {
    const option = byLabel(optionsOf(this.state.element(dropdown), this.state.tree), label);
    return option && { handle: this.state.refs.hold(option.element), isSelected: isSelected(option) };
  }

  isSearchBoxOf(dropdown: wire.Handle, field: wire.Handle): boolean {
    return isSearchBoxOf(this.state.element(dropdown), this.state.element(field), this.state.tree);
  }

  shownChoice(dropdown: wire.Handle): ShownChoice {
    return shownChoiceOf(this.state.element(dropdown), this.state.tree);
  }

  isExpanded(dropdown: wire.Handle): boolean {
    return isExpanded(this.state.element(dropdown));
  }
}
