import type { ComposedTree } from '../composed-tree.js';
import { editorOf, editorsIn } from '../editors/detect.js';
import { drawnTextOf } from '../editors/drawn-text.js';
import type { Field, FieldKind } from '../protocol.js';
import { checkedState, isControl, isDisabled, valueOfField } from '../read/index.js';
import { expectedForm, PICKER_FORMS } from './picker.js';
import { editorAround } from './text-selection.js';

/** Some text fields take the role of the list that they open. */
export const COMBOBOX = '[role=combobox],input[role=listbox]';
/** A popover may hold a search box and a list, as Radix's does around cmdk. */
export const OPENS_LIST = '[aria-haspopup=listbox],[aria-haspopup=dialog][aria-expanded]';
const FIELDS = 'input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])';

const CELL = 'td,[role=cell],[role=gridcell]';
/** A box taller than this is a region of the page, and no cell. */
const MAX_CELL_HEIGHT = 120;
const MAX_CELL_DEPTH = 4;
const MIN_COLUMNS = 3;

interface Widget {
  matches(element: Element): boolean;
  /** What it holds, where that is not what a snapshot gives as its value. */
  read?(element: Element): string;
}

/** How each kind of control is recognised and read. The first that matches counts. `browser/input/drivers` sets them. */
const WIDGETS: Record<FieldKind, Widget> = {
  toggle: { matches: (element) => checkedState(element) !== null, read: (element) => checkedState(element) ?? '' },
  dropdown: { matches: isDropdown },
  picker: { matches: (element) => element instanceof HTMLInputElement && element.type in PICKER_FORMS },
  editor: { matches: (element) => editorOf(element)?.kind === 'editor', read: drawnText },
  terminal: { matches: (element) => editorOf(element)?.kind === 'terminal', read: drawnText },
  combobox: { matches: (element) => isTextField(element) && isCombobox(element) },
  text: { matches: isTextField },
  select: { matches: (element) => element instanceof HTMLSelectElement },
  option: { matches: (element) => element instanceof HTMLOptionElement },
  frame: { matches: (element) => element.matches('iframe,frame') },
  slider: {
    matches: (element) => element.matches(':is([role=slider],[role=separator][tabindex])[aria-valuenow]'),
    read: (element) => element.ariaValueNow ?? '',
  },
  segment: { matches: (element) => isEditable(element) && element.role === 'spinbutton' },
  rich: { matches: isEditable },
  cell: { matches: isCell, read: (element) => (element as HTMLElement).innerText.trim() },
  keys: { matches: takesKeys },
  other: { matches: () => true },
};
const KINDS = Object.keys(WIDGETS) as FieldKind[];

export function fieldKindOf(element: Element): FieldKind {
  return KINDS.find((kind) => WIDGETS[kind].matches(element)) ?? 'other';
}

/** Whether the element holds no value of its own, though it may stand for a field or open one. */
export function isPlainElement(element: Element): boolean {
  return ['other', 'keys', 'cell'].includes(fieldKindOf(element));
}

function isTextField(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !/^(?:button|file|image|reset|submit)$/.test(element.type);
  return element instanceof HTMLTextAreaElement;
}

function isEditable(element: Element): boolean {
  return element instanceof HTMLElement && element.isContentEditable;
}

function drawnText(element: Element): string {
  const editor = editorOf(element);
  return editor ? drawnTextOf(editor).lines.join('\n') : '';
}

/** Text that may turn into a field when it is clicked: a cell of a grid, or a short text that shows a text cursor. */
function isCell(element: Element): boolean {
  if (!(element instanceof HTMLElement) || element.offsetHeight > MAX_CELL_HEIGHT) return false;
  // A click on it could press these.
  if (element.querySelector('a[href],button,[role=button],[role=link]')) return false;
  if (element.matches(CELL)) return true;
  if (isControl(element) || element.matches('canvas,[role=application]')) return false;
  if (element.closest('a[href],button,summary,label')) return false;
  const { cursor } = getComputedStyle(element);
  if (element.closest(CELL) || cursor === 'text' || cursor === 'cell') return true;
  // A button that is drawn with a `div` stands in a row too, but has a hand for a cursor, and words or an icon.
  return standsInRow(element) && (cursor !== 'pointer' || /^\P{L}*\d\P{L}*$/u.test(element.innerText));
}

function standsInRow(element: Element, depth = MAX_CELL_DEPTH): boolean {
  const row = element.parentElement;
  if (!row || depth === 0 || row.offsetHeight > MAX_CELL_HEIGHT) return false;
  const columns = new Set(Array.from(row.children, (cell) => cell.getBoundingClientRect().left));
  return columns.size >= MIN_COLUMNS || standsInRow(row, depth - 1);
}

/** Whether some script hears the keys that are typed in the element. */
export function hasKeyListener(element: Element, tree: ComposedTree): boolean {
  const { hooks } = tree;
  // Hooks that came after the page's scripts have missed its listeners.
  if (!hooks.watchesSheets()) return true;
  hooks.sync();
  // A framework's root listens for everything, and its elements' own handlers are known apart from that.
  const listens = (box: Element): boolean => hooks.knows(box, 'keys') && !hooks.knows(box, 'root');
  return [...tree.lineage(element)].some((box) => listens(box) || box.matches('[onkeydown],[onkeypress],[onkeyup]'));
}

/** The suggestions of a search box lead away from the page, so they are no choices. */
function isCombobox(input: Element): boolean {
  const isSearch = input.matches('[name=q],[name=query],[name=search]') || input.closest('search,[role=search]');
  if (input instanceof HTMLTextAreaElement && input.role === 'combobox') return false;
  return !isSearch && input.closest(COMBOBOX) !== null;
}

/** Letters sent to a control, a dialog or a list would be taken for commands, so only a surface with none is given them. */
function takesKeys(element: Element): boolean {
  if (!element.hasAttribute('tabindex') || isControl(element) || element.matches('html,body')) return false;
  if (element.matches('canvas,[role=application]')) return true;
  return element.querySelector(`${FIELDS},button,a[href],[role],[tabindex]`) === null;
}

/** It opens a list of options, and has nothing to type into. */
function isDropdown(element: Element): boolean {
  const opensList = element.matches(`[role=combobox],${OPENS_LIST}`) && element.localName !== 'select';
  return opensList && !element.matches(':read-write') && !shownInputIn(element);
}

function shownInputIn(widget: Element): Element | undefined {
  return [...widget.querySelectorAll(':read-write')].find((input) =>
    input.checkVisibility({ visibilityProperty: true }),
  );
}

/** A widget may keep the labelled field out of sight for its value, and draw another beside it to type in. */
function standInFor(field: Element): Element | undefined {
  const isSeen = (each: Element): boolean => each.checkVisibility({ opacityProperty: true });
  if (!field.matches('[tabindex="-1"]:read-write') || isSeen(field)) return undefined;
  const [only, another] = [...(field.parentElement?.querySelectorAll(FIELDS) ?? [])].filter(isSeen);
  return another || field.parentElement?.matches('body,form') ? undefined : only;
}

/** The field that is meant by a label, or by a wrapper or component with one field in it. */
export function fieldFor(element: Element, tree: ComposedTree): Element {
  if (!isPlainElement(element)) return standInFor(element) ?? element;
  // Older widgets put the role on a wrapper, around an input or around what only shows the choice.
  const combobox = element.closest('[role=combobox]');
  if (combobox && (combobox === element || element.role === 'textbox')) return shownInputIn(combobox) ?? combobox;
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  const [editor, second] = editorsIn(element);
  if (editor && !second && element.clientHeight < (editor.box?.clientHeight ?? 0) * 1.5) return editor.input;
  const inside = [...(tree.hooks.shadowRootOf(element) ?? element).querySelectorAll(FIELDS)];
  const [only, another] = inside.filter((field) => field.checkVisibility());
  return only && !another ? only : element;
}

export function inspectField(element: Element, tree: ComposedTree): Omit<Field, 'handle' | 'isItself' | 'protected'> {
  const kind = fieldKindOf(element);
  const input = element as Partial<HTMLInputElement>;
  const readonly = (input.readOnly && kind !== 'dropdown') || element.ariaReadOnly === 'true' ? 'readonly' : undefined;
  const focused = tree.focused();
  return {
    kind,
    value: (WIDGETS[kind].read ?? valueOfField)(element),
    mayOpenList: kind === 'text' && element.matches('input[autocomplete=off]:not([name],[type=search])'),
    isPart: kind === 'rich' && editorAround(element) !== element,
    locked: isDisabled(element) ? 'disabled' : readonly,
    multiline: !(element instanceof HTMLInputElement),
    focused: focused !== null && (focused === element || (kind === 'rich' && focused.contains(element))),
    maxLength: input.maxLength !== undefined && input.maxLength >= 0 ? input.maxLength : undefined,
    expects: element instanceof HTMLInputElement ? expectedForm(element) : undefined,
    validationMessage: input.value ? input.validationMessage || undefined : undefined,
    frameUrl: location.href.startsWith('about:') ? origin : location.href,
  };
}
