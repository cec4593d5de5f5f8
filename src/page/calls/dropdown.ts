import {
  countUndrawn,
  isExpanded,
  isSearchBoxOf,
  isSelected,
  optionsOf,
  type ShownChoice,
  shownChoiceOf,
  takesSeveral,
} from '../act/dropdown.js';
import { byLabel } from '../act/fields.js';
import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';

/** The list of an open dropdown, by its labels. */
export interface OptionList {
  labels: string[];
  /** How many more options a virtual list has than it draws. */
  undrawn: number;
  selected: string[];
  takesSeveral: boolean;
  /** For each text that was asked about, the label that it means. */
  matches: (string | null)[];
}

export interface FoundOption {
  handle: wire.Handle;
  isSelected: boolean;
}

/** Inspects dropdowns that the page draws itself. */
export class DropdownCalls extends EngineMethodGroup {
  listOptions(dropdown: wire.Handle, texts: string[]): OptionList {
    this.state.bridge.sync();
    const options = optionsOf(this.state.element(dropdown), this.state.tree);
    return {
      labels: options.map(({ label }) => label),
      undrawn: countUndrawn(options),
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
