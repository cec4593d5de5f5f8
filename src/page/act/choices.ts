import { oneLine } from '../../common/text.js';
import { GROUP_SEPARATOR } from '../protocol.js';

export interface Labelled {
  label: string;
  group?: string;
}

/** Every option that the text may mean: by its label, as "group > label", and failing both in any letter case. */
export function optionsMeant<Option extends Labelled>(options: Option[], text: string): Option[] {
  const wanted = oneLine(text);
  const matching = (fold: (name: string) => string): Option[] =>
    options.filter((option) => [oneLine(option.label), fullLabel(option)].some((name) => fold(name) === fold(wanted)));
  const exact = matching((name) => name);
  return exact.length > 0 ? exact : matching((name) => name.toLowerCase());
}

export function fullLabel({ label, group }: Labelled): string {
  return oneLine(group ? group + GROUP_SEPARATOR + label : label);
}

/** The texts that a field taking several choices was given. */
export function splitChoices(text: string): string[] {
  return text.split(/[,\n]/).filter((part) => part.trim());
}
