import { fullLabel } from '../act/choices.js';
import {
  countUndrawn,
  distinctMatches,
  isExpanded,
  isSearchBoxOf,
  isSelected,
  optionsOf,
  type ShownChoice,
  scrollOptions,
  shownChoiceOf,
  takesSeveral,
} from '../act/dropdown.js';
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
  /** The options that one of the texts could equally mean. */
  ambiguous?: wire.AmbiguousOption[];
}

export interface FoundOption {
  handle: wire.Handle;
  isSelected: boolean;
}

/** Inspects dropdowns that the page draws itself. */
export class DropdownCalls extends EngineMethodGroup {
  listOptions(dropdown: wire.Handle, texts: string[]): OptionList {
    this.state.hooks.sync();
    const options = optionsOf(this.state.element(dropdown), this.state.tree);
    const matches = texts.map((text) => distinctMatches(options, text));
    return {
      labels: options.map(({ label }) => label),
      undrawn: countUndrawn(options),
      selected: options.filter(isSelected).map(({ label }) => label),
      takesSeveral: options[0] !== undefined && takesSeveral(options[0], this.state.tree),
      matches: matches.map(([option]) => option?.label ?? null),
      ambiguous: matches.find((found) => found.length > 1)?.map((option) => ({ label: fullLabel(option) })),
    };
  }

  findOption(dropdown: wire.Handle, label: string): FoundOption | undefined {
    const [option] = distinctMatches(optionsOf(this.state.element(dropdown), this.state.tree), label);
    return option && { handle: this.state.refs.hold(option.element), isSelected: isSelected(option) };
  }

  scrollOptions(dropdown: wire.Handle, to: 'start' | 'next'): { handle: wire.Handle; top: number } | undefined {
    const scroller = scrollOptions(optionsOf(this.state.element(dropdown), this.state.tree), to, this.state.tree);
    return scroller && { handle: this.state.refs.hold(scroller), top: Math.round(scroller.scrollTop) };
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
