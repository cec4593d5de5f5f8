import { clip } from '../../common/text.js';
import { formatControl } from '../../snapshot/lines.js';
import { EntryWatch, insertAtOnce } from '../act/entry-watch.js';
import {
  choose,
  chooseByLabel,
  fieldFor,
  inspectField,
  lastStepTo,
  parseValue,
  setValue,
  submitFrom,
} from '../act/fields.js';
import { type FieldSignature, findField, signatureOf } from '../act/redrawn-fields.js';
import { editorOf } from '../editors/detect.js';
import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';
import { describe, isControl } from '../read/index.js';

/** Inspects, focuses and sets fields. */
export class EditCalls extends EngineMethodGroup {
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

  lastStepTo(handle: wire.Handle, value: string): wire.LastStep | undefined {
    return lastStepTo(this.state.element(handle) as HTMLInputElement, value);
  }

  chooseByLabel(handle: wire.Handle, label: string): wire.Choice {
    return chooseByLabel(this.state.element(handle) as HTMLSelectElement, label);
  }

  chooseOption(handle: wire.Handle): { select: wire.Handle; chosen: string } {
    const option = this.state.element(handle);
    const select = option.closest('select') as HTMLSelectElement;
    return { select: this.state.refs.hold(select), ...choose(select, (other) => other === option) };
  }
}
