import { oneLine } from '../../common/text.js';
import { referencedElements } from '../aria-references.js';
import type { ComposedTree } from '../composed-tree.js';
import { hasWords } from '../read/content.js';
import { describe, isDisabled } from '../read/index.js';
import { hasNoArea } from '../read/visibility.js';
import { hasClassWord, namesSelected } from '../vocabulary.js';
import { optionsMeant } from './choices.js';
import { COMBOBOX, OPENS_LIST } from './fields.js';

/** How many levels above a dropdown the box that shows its choice may be. */
const WIDGET_DEPTH = 3;
const FIELDS = 'input,textarea,select,[role=combobox]';

export interface Option {
  element: Element;
  label: string;
  group?: string;
  /** The unseen list that it is drawn for, if it has no role of its own. */
  list?: Element;
}

/** The texts by which a dropdown shows its choice. Libraries draw it in the dropdown, in its input, or beside it. */
export interface ShownChoice {
  own: string[];
  around: string[];
  /** A mere button that opens a list may keep its own words whatever is chosen. */
  isCombobox: boolean;
  /** Its input only narrows the list, so text that is left in it is no value. */
  onlyFilters: boolean;
}

/** The options on show: those of the list that the dropdown names, or failing that of any list that is open. */
export function optionsOf(dropdown: Element, tree: ComposedTree): Option[] {
  const lists = dropdown.ariaControlsElements ?? referencedElements(dropdown, 'aria-controls');
  const drawn = lists.flatMap(drawnFor);
  if (drawn.length > 0) return drawn;
  // A popover's options are in it, though it may lie in another tree, which `aria-controls` cannot reach.
  const selector = dropdown.ariaHasPopup === 'dialog' ? ':is(dialog,[role=dialog]) [role=option]' : '[role=option]';
  const shown = tree
    .roots()
    .flatMap((root) => [...root.querySelectorAll(selector)])
    .filter((option) => option.checkVisibility({ visibilityProperty: true }) && !isDisabled(option));
  const own = shown.filter((option) => lists.some((list) => tree.contains(list, option)));
  const namesItsList = own.length > 0 || lists.some(({ role }) => role === 'listbox');
  return (namesItsList ? own : shown).map((element) => ({
    element,
    label: labelOf(element, tree),
    group: groupOf(element, tree),
  }));
}

/** The options that the text means. Chips may be options too, of another list, and one choice may be listed twice. */
export function distinctMatches(options: Option[], text: string): Option[] {
  const matches = optionsMeant(options, text);
  const [first] = matches;
  const listOf = ({ element }: Option): Element | null => element.closest('[role=listbox]');
  const valueFor = ({ element }: Option): string | null => element.getAttribute('data-value') || null;
  const isRival = (other: Option): boolean =>
    !!first && listOf(other) === listOf(first) && (valueFor(first) === null || valueFor(other) !== valueFor(first));
  return matches.filter((option) => option === first || isRival(option));
}

/** Scrolls the list to its start, or on to its last drawn option. Returns the box that moved, if one did. */
export function scrollOptions(options: Option[], to: 'start' | 'next', tree: ComposedTree): Element | undefined {
  const last = options.at(-1)?.element;
  const scrolls = (box: Element): boolean =>
    box.scrollHeight > box.clientHeight + 1 && getComputedStyle(box).overflowY !== 'visible';
  const scroller = last && [...tree.lineage(last)].slice(1).find(scrolls);
  if (!last || !scroller || scroller.matches('html,body')) return undefined;
  const { scrollTop } = scroller;
  const toLast = last.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  scroller.scrollTo({ top: to === 'start' ? 0 : scrollTop + Math.max(toLast, 0), behavior: 'instant' });
  return scroller.scrollTop === scrollTop ? undefined : scroller;
}

/** A group with no name of its own starts with its heading. */
function groupOf(option: Element, tree: ComposedTree): string | undefined {
  const group = option.closest('[role=listbox] [role=group]');
  if (!group) return undefined;
  if (group.matches('[aria-label],[aria-labelledby]')) return describe(group, tree).name;
  const heading = group.firstElementChild;
  return heading && heading.role !== 'option' && !heading.contains(option) ? oneLine(heading.textContent) : undefined;
}

/** A virtual list may keep a few options for screen readers in a box of no size, and draw its rows, with no role, after it. */
function drawnFor(list: Element): Option[] {
  const isUnseen = list.checkVisibility() && hasNoArea(list) && getComputedStyle(list).overflow === 'hidden';
  const drawing = isUnseen && list.querySelector('[role=option]') && list.nextElementSibling;
  if (!drawing) return [];
  const partsOf = (box: Element): Element[] => [...box.children].filter((part) => part.textContent.trim());
  let rows = partsOf(drawing);
  // The rows are the first parts that are several, or the one that says whether it is disabled.
  while (rows.length === 1 && rows[0]?.ariaDisabled === null && partsOf(rows[0]).length > 0) rows = partsOf(rows[0]);
  return rows
    .filter((row) => row.checkVisibility({ visibilityProperty: true }) && !isDisabled(row))
    .map((element) => ({ element, label: oneLine((element as HTMLElement).innerText), list }));
}

/** How many more options the list says that it has than these. A virtual list draws only some. */
export function countUndrawn(options: Option[]): number {
  const [first] = options;
  const size = Number((first?.list?.querySelector('[role=option]') ?? first?.element)?.ariaSetSize);
  return size > options.length ? size - options.length : 0;
}

/** A style sheet may add a hint to the highlighted option, such as "Press to select". */
function labelOf(option: Element, tree: ComposedTree): string {
  const { name } = describe(option, tree);
  const text = option.ariaLabel ? '' : oneLine((option as HTMLElement).innerText ?? '');
  return text && name.startsWith(text) ? text : name;
}

export function isSelected({ element, list }: Option): boolean {
  if (list && hasClassWord(element, namesSelected)) return true;
  return element.ariaSelected === 'true' || element.ariaChecked === 'true';
}

export function takesSeveral({ element, list }: Option, tree: ComposedTree): boolean {
  return [...tree.lineage(list ?? element)].some(({ ariaMultiSelectable }) => ariaMultiSelectable === 'true');
}

export function isExpanded(dropdown: Element): boolean {
  const declared = dropdown.closest(`${COMBOBOX},${OPENS_LIST}`);
  return declared ? declared.ariaExpanded === 'true' : showsOwnList(dropdown);
}

/** For an input that says nothing of its list: whether one is shown in a box that holds no other field. */
function showsOwnList(input: Element): boolean {
  let box = input.parentElement;
  for (let depth = 0; box && depth < WIDGET_DEPTH; depth++, box = box.parentElement) {
    if (box.matches('body,form') || box.querySelectorAll(FIELDS).length > 1) break;
    if (box.querySelector('[role=listbox] [role=option]')?.checkVisibility()) return true;
  }
  return false;
}

/** Whether the field narrows the dropdown's list: it is the dropdown, or it is in the popup beside the list. */
export function isSearchBoxOf(dropdown: Element, field: Element, tree: ComposedTree): boolean {
  if (dropdown.contains(field)) return true;
  const popup = [...tree.lineage(field)].slice(1, WIDGET_DEPTH + 1).filter((box) => !box.matches('body,form'));
  return popup.some((box) => !box.contains(dropdown) && box.querySelector('[role=listbox]')?.checkVisibility());
}

export function shownChoiceOf(dropdown: Element, tree: ComposedTree): ShownChoice {
  const isOpen = isExpanded(dropdown);
  const own = textsIn(dropdown, isOpen);
  let widget = dropdown;
  for (const box of [...tree.lineage(dropdown)].slice(1, WIDGET_DEPTH + 1)) {
    const isOther = (field: Element): boolean =>
      !field.contains(dropdown) &&
      !dropdown.contains(field) &&
      field.ariaHidden !== 'true' &&
      !field.matches('[tabindex="-1"]') &&
      field.checkVisibility();
    if (box.matches('body,form') || [...box.querySelectorAll(FIELDS)].some(isOther)) break;
    widget = box;
    // Further out are the field's label and its help.
    if (textsIn(box, isOpen).some((text) => hasWords(text) && !own.includes(text))) break;
  }
  return {
    own,
    around: textsIn(widget, isOpen),
    isCombobox: dropdown.closest(COMBOBOX) !== null,
    onlyFilters: dropdown.matches('[role=searchbox],[type=search]:not([role=combobox])'),
  };
}

function textsIn(box: Element, isOpen: boolean): string[] {
  const texts = [box, ...box.querySelectorAll('input')].map((each) =>
    each instanceof HTMLInputElement && each.checkVisibility() ? each.value : '',
  );
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement, nodeValue } = walker.currentNode;
    const isShown = parentElement?.checkVisibility({ visibilityProperty: true });
    // Some widgets draw their chips as the selected options of a second list.
    const isChip = !isOpen && parentElement?.closest('[role=option]')?.ariaSelected === 'true';
    const isAside = parentElement?.closest('[role=listbox],select,[aria-live],[role=status],[role=log]');
    if (isShown && (isChip || !isAside)) texts.push(nodeValue ?? '');
  }
  return texts.map(oneLine).filter(Boolean);
}
