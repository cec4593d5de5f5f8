import { oneLine } from '../../common/text.js';
import { referencedElements } from '../aria-references.js';
import { describe, isDisabled } from '../read/index.js';
import type { Tree } from '../tree.js';

/** How many levels above a dropdown the box that shows its choice may be. */
const WIDGET_DEPTH = 3;

/** The options on show: those of the list that the dropdown names, or failing that of any list that is open. */
export function optionsOf(dropdown: Element, tree: Tree): { element: Element; label: string }[] {
  const shown = tree
    .roots()
    .flatMap((root) => [...root.querySelectorAll('[role=option]')])
    .filter((option) => option.checkVisibility({ visibilityProperty: true }) && !isDisabled(option));
  const lists = dropdown.ariaControlsElements ?? referencedElements(dropdown, 'aria-controls');
  const own = shown.filter((option) => lists.some((list) => tree.contains(list, option)));
  return (own.length > 0 ? own : shown).map((element) => ({ element, label: describe(element, tree).name }));
}

/** Libraries draw the choice in the dropdown, in its input, or in a box beside it. */
export function showsChoice(dropdown: Element, label: string, tree: Tree): boolean {
  const boxes = [...tree.lineage(dropdown)].slice(0, WIDGET_DEPTH + 1) as Partial<HTMLInputElement>[];
  const shown = boxes.map(({ value, innerText }) => oneLine(`${value ?? ''} ${innerText ?? ''}`));
  return shown.some((text) => text.toLowerCase().includes(label.toLowerCase()));
}
