import { optionsOf, showsChoice } from '../act/dropdown.js';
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
import { Calls } from '../page-state.js';
import type * as wire from '../protocol.js';
import { isControl } from '../read/index.js';

/** Inspects, focuses and sets fields. */
export class EditCalls extends Calls {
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

  /** The option with this label in a dropdown that is open, or else the labels that there are. */
  findOption(
    dropdown: wire.Handle,
    text: string,
  ): { option: wire.Handle; label: string; isChosen: boolean } | { choices: string[] } {
    this.state.bridge.sync();
    const options = optionsOf(this.state.element(dropdown), this.state.tree);
    const found = byLabel(options, text);
    if (!found) return { choices: options.map(({ label }) => label) };
    const { element, label } = found;
    const togglesOff = element.ariaSelected === 'true' && element.closest('[aria-multiselectable=true]') !== null;
    return { option: this.state.refs.hold(element), label, isChosen: togglesOff };
  }

  showsChoice(dropdown: wire.Handle, label: string): boolean {
    return showsChoice(this.state.element(dropdown), label, this.state.tree);
  }

  isExpanded(dropdown: wire.Handle): boolean {
    return this.state.element(dropdown).ariaExpanded === 'true';
  }
}
