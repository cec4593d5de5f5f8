import { optionsOf, showsChoice } from '../act/dropdown.js';
import {
  byLabel,
  choose,
  chooseByLabel,
  fieldFor,
  inspectField,
  parseValue,
  scrollByKey,
  setValue,
  submitFrom,
} from '../act/fields.js';
import type * as wire from '../protocol.js';
import { isControl } from '../read/index.js';
import { Calls } from '../scene.js';

/** Inspects, focuses and sets fields. */
export class Editing extends Calls {
  /** With `meant`, a label or wrapper stands for its field. */
  field(handle: wire.Handle, meant = false): wire.Field {
    const element = meant ? fieldFor(this.scene.element(handle), this.scene.tree) : this.scene.element(handle);
    const field = inspectField(element, this.scene.tree);
    const isItself = element === this.scene.element(handle);
    return { ...field, handle: this.scene.refs.hold(element), isItself, protected: this.scene.sensitive.has(element) };
  }

  focusedField(): wire.Field {
    this.scene.bridge.sync();
    return this.field(this.scene.refs.hold(this.scene.tree.focused() ?? document.documentElement));
  }

  /** Returns whether the focus is now on the element or inside it. */
  focus(handle: wire.Handle, selectAll = false): boolean {
    const element = this.scene.element(handle) as HTMLElement & Partial<HTMLInputElement>;
    element.focus();
    if (selectAll) element.select?.();
    const focused = this.scene.tree.focused();
    return (
      focused !== null &&
      (this.scene.tree.contains(element, focused) || (element.isContentEditable && focused.contains(element)))
    );
  }

  /** As `focus`, but keys for what takes no focus go to the page, as they would after a click on it. */
  focusForKeys(handle: wire.Handle): boolean {
    if (this.focus(handle)) return true;
    if (isControl(this.scene.element(handle))) return false;
    this.blur();
    return true;
  }

  closePicker(handle: wire.Handle): void {
    this.blur();
    this.focus(handle);
  }

  submitFrom(handle: wire.Handle): boolean {
    return submitFrom(this.scene.element(handle));
  }

  blur(): void {
    (this.scene.tree.focused() as HTMLElement | null)?.blur();
  }

  parseValue(handle: wire.Handle, text: string): string | undefined {
    return parseValue(this.scene.element(handle) as HTMLInputElement, text);
  }

  setValue(handle: wire.Handle, value: string): void {
    setValue(this.scene.element(handle) as HTMLInputElement, value);
  }

  chooseByLabel(handle: wire.Handle, label: string): wire.Choice {
    return chooseByLabel(this.scene.element(handle) as HTMLSelectElement, label);
  }

  chooseOption(handle: wire.Handle): { select: wire.Handle; chosen: string } {
    const option = this.scene.element(handle);
    const select = option.closest('select') as HTMLSelectElement;
    return { select: this.scene.refs.hold(select), ...choose(select, (other) => other === option) };
  }

  /** The option with this label in a dropdown that is open, or else the labels that there are. */
  findOption(
    dropdown: wire.Handle,
    text: string,
  ): { option: wire.Handle; label: string; isChosen: boolean } | { choices: string[] } {
    this.scene.bridge.sync();
    const options = optionsOf(this.scene.element(dropdown), this.scene.tree);
    const found = byLabel(options, text);
    if (!found) return { choices: options.map(({ label }) => label) };
    const { element, label } = found;
    const togglesOff = element.ariaSelected === 'true' && element.closest('[aria-multiselectable=true]') !== null;
    return { option: this.scene.refs.hold(element), label, isChosen: togglesOff };
  }

  showsChoice(dropdown: wire.Handle, label: string): boolean {
    return showsChoice(this.scene.element(dropdown), label, this.scene.tree);
  }

  isExpanded(dropdown: wire.Handle): boolean {
    return this.scene.element(dropdown).ariaExpanded === 'true';
  }

  scrollByKey(handle: wire.Handle, key: string): boolean {
    return scrollByKey(this.scene.element(handle), key);
  }
}
