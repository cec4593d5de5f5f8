import type { Choice, ChosenOption } from '../protocol.js';
import { fullLabel, optionsMeant, splitChoices } from './choices.js';
import { dispatchChange } from './picker.js';

/** The options of a native select that the text means: by label, then by value. Nothing is changed. */
export function findOptions(select: HTMLSelectElement, text: string): Choice {
  const options = [...select.options]
    .filter((element) => !element.matches(':disabled'))
    .map((element) => ({ element, label: element.label, group: element.closest('optgroup')?.label }));
  const find = (wanted: string): typeof options => {
    const byLabel = optionsMeant(options, wanted);
    const found = byLabel.length > 0 ? byLabel : options.filter(({ element }) => element.value === wanted.trim());
    // A common choice is often listed again at the top.
    return found.filter(({ element }, at) => found.findIndex((one) => one.element.value === element.value) === at);
  };
  const matches = (find(text).length > 0 || !select.multiple ? [text] : splitChoices(text)).map(find);
  if (matches.some((found) => found.length === 0)) return { labels: options.map(({ label }) => label) };
  const ambiguous = matches.find((found) => found.length > 1);
  if (ambiguous) return { ambiguous: ambiguous.map((one) => ({ label: fullLabel(one), value: one.element.value })) };
  return { options: matches.flat().map(({ element }) => describeOption(element)) };
}

export function describeOption(option: HTMLOptionElement): ChosenOption {
  const { label, value, index } = option;
  const others = [...(option.closest('select')?.options ?? [])].filter((other) => other !== option);
  const isUnique = (key: 'label' | 'value'): boolean => others.every((other) => other[key] !== option[key]);
  return { label, value, index, uniqueBy: isUnique('label') ? 'label' : isUnique('value') ? 'value' : 'index' };
}

export function selectOptions(select: HTMLSelectElement, indexes: number[]): void {
  select.focus();
  for (const option of select.options) option.selected = indexes.includes(option.index);
  dispatchChange(select);
}
