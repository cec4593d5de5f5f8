import { clip } from '../../common/text.js';
import { formatControl } from '../../snapshot/lines.js';
import { EntryWatch, insertAtOnce } from '../act/entry-watch.js';
import { fieldFor, hasKeyListener, inspectField } from '../act/fields.js';
import { lastStepTo, parseValue, setValue } from '../act/picker.js';
import { type FieldSignature, findField, signatureOf } from '../act/redrawn-fields.js';
import { describeOption, findOptions, selectOptions } from '../act/select.js';
import { submitterOf, watchSubmit } from '../act/submit.js';
import { editorOf } from '../editors/detect.js';
import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';
import { describe, isControl, isDisabled } from '../read/index.js';

/** Inspects, focuses and sets fields. */
export class EditCalls extends EngineMethodGroup {
  #entry: EntryWatch | undefined;
  #wasSubmitted: (() => boolean) | undefined;

  /** With `meant`, a label or wrapper stands for its field. */
  field(handle: wire.Handle, meant = false): wire.Field {
    const element = meant ? fieldFor(this.state.element(handle), this.state.tree) : this.state.element(handle);
    const field = inspectField(element, this.state.tree);
    const isItself = element === this.state.element(handle);
    return { ...field, handle: this.state.refs.hold(element), isItself, protected: this.state.sensitive.has(element) };
  }

  focusedField(): wire.Field {
    this.state.hooks.sync();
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

  /** With `replaces`, it keeps all of a text field selected until the text arrives. */
  beginEntry(handle: wire.Handle, replaces: boolean): void {
    this.#entry?.end();
    this.#entry = new EntryWatch(this.state.element(handle) as HTMLInputElement, replaces);
  }

  /** Whether the last entry's keys never reached the field, and the page shows their text. */
  drawsTypedText(handle: wire.Handle, text: string): boolean {
    const isKeptOut = this.#entry?.isKeptOutOf(this.state.element(handle)) ?? false;
    return isKeptOut && document.body.innerText.includes(text.trim());
  }

  /** Returns whether the page's content changed as the text arrived. */
  endEntry(): boolean {
    return this.#entry?.end() ?? false;
  }

  /** Whether this input and those after it hold the text between them, as the boxes of a code do. */
  isSpreadFrom(handle: wire.Handle, text: string): boolean {
    const inputs = this.state.tree.roots().flatMap((root) => [...root.querySelectorAll('input')]);
    const boxes = inputs.slice(inputs.indexOf(this.state.element(handle) as HTMLInputElement));
    const held = boxes.filter((box) => box.checkVisibility()).map(({ value }) => value);
    const bare = (written: string): string => written.replace(/[\s()./-]/g, '').toLowerCase();
    return bare(held.join('')).startsWith(bare(text));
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
    // A part of an editor takes no focus itself.
    (element.isContentEditable ? (element.closest<HTMLElement>('[contenteditable]') ?? element) : element).focus();
    // Some sliders take keys on their track.
    const [part, another] = element.matches('[role=slider]:not([tabindex])')
      ? element.querySelectorAll<HTMLElement>('[tabindex]')
      : [];
    if (!another) part?.focus();
    if (selectAll) element.select?.();
    const focused = this.state.tree.focused();
    return (
      focused !== null &&
      (this.state.tree.contains(element, focused) || (element.isContentEditable && focused.contains(element)))
    );
  }

  /** As `focus`, but keys for what takes no focus go to the page, as they would after a click on it. */
  focusForKeys(handle: wire.Handle): 'focus' | 'blur' | undefined {
    if (this.focus(handle)) return 'focus';
    if (isControl(this.state.element(handle))) return undefined;
    this.blur();
    return 'blur';
  }

  closePicker(handle: wire.Handle): void {
    this.blur();
    this.focus(handle);
  }

  /** Starts to watch the field's form, and returns what submits it where Enter would not. */
  beginSubmit(field: wire.Handle): { handle: wire.Handle; isShownButton: boolean; isDisabled: boolean } | undefined {
    this.#wasSubmitted = watchSubmit(this.state.element(field), this.state.tree);
    const submitter = submitterOf(this.state.element(field), this.state.tree);
    const isShownButton = !(submitter instanceof HTMLFormElement) && submitter?.checkVisibility() === true;
    return submitter && { handle: this.state.refs.hold(submitter), isShownButton, isDisabled: isDisabled(submitter) };
  }

  endSubmit(): boolean {
    return this.#wasSubmitted?.() ?? false;
  }

  submitBy(handle: wire.Handle): void {
    const submitter = this.state.element(handle) as HTMLElement;
    if (submitter instanceof HTMLFormElement) submitter.requestSubmit();
    else submitter.click();
  }

  /** Returns whether a text field had the focus. */
  blur(): boolean {
    const focused = this.state.tree.focused() as HTMLElement | null;
    focused?.blur();
    return focused?.matches(':read-write') ?? false;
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

  findOptions(select: wire.Handle, text: string): wire.Choice {
    return findOptions(this.state.element(select) as HTMLSelectElement, text);
  }

  /** An option of a native select, and that select. */
  describeOption(handle: wire.Handle): { select: wire.Handle; option: wire.ChosenOption } {
    const option = this.state.element(handle) as HTMLOptionElement;
    return { select: this.state.refs.hold(option.closest('select') ?? option), option: describeOption(option) };
  }

  selectOptions(select: wire.Handle, indexes: number[]): void {
    selectOptions(this.state.element(select) as HTMLSelectElement, indexes);
  }

  selectedOptions(select: wire.Handle): wire.ChosenOption[] {
    return Array.from((this.state.element(select) as HTMLSelectElement).selectedOptions, describeOption);
  }

  hasKeyListener(handle: wire.Handle): boolean {
    return hasKeyListener(this.state.element(handle), this.state.tree);
  }

  /** Whether the field lies over the cell, as an editor of that cell does. */
  isEditorOf(cell: wire.Handle, field: wire.Handle, box: wire.Box): boolean {
    const editor = this.state.element(field);
    const { left, top, right, bottom } = editor.getBoundingClientRect();
    const overlaps = left < box.x + box.width && right > box.x && top < box.y + box.height && bottom > box.y;
    return overlaps || (this.state.refs.get(cell)?.contains(editor) ?? false);
  }
}
