import { oneLine } from '../../common/text.js';
import type { ComposedTree } from '../composed-tree.js';
import { editorOf, editorsIn } from '../editors/detect.js';
import { drawnTextOf } from '../editors/drawn-text.js';
import type { Choice, Field, FieldKind, LastStep } from '../protocol.js';
import { checkedState, isControl, isDisabled, valueOfField } from '../read/index.js';

const PICKER_FORMS: Record<string, string> = {
  color: '#rrggbb',
  date: 'YYYY-MM-DD',
  'datetime-local': 'YYYY-MM-DDTHH:MM',
  month: 'YYYY-MM',
  range: 'a number',
  time: 'HH:MM',
  week: 'YYYY-Www',
};
/** Some text fields take the role of the list that they open. */
export const COMBOBOX = '[role=combobox],input[role=listbox]';
const FIELDS = 'input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])';

export function kindOf(element: Element): FieldKind {
  if (checkedState(element) !== null) return 'toggle';
  if (isDropdown(element)) return 'dropdown';
  if (element instanceof HTMLInputElement) {
    if (element.type in PICKER_FORMS) return 'picker';
    if (/^(?:button|file|image|reset|submit)$/.test(element.type)) return 'other';
    return isCombobox(element) ? 'combobox' : 'text';
  }
  const editor = editorOf(element);
  if (editor) return editor.kind;
  if (element instanceof HTMLTextAreaElement)
    return isCombobox(element) && element.role !== 'combobox' ? 'combobox' : 'text';
  if (element instanceof HTMLSelectElement) return 'select';
  if (element instanceof HTMLOptionElement) return 'option';
  if (element.matches('iframe,frame')) return 'frame';
  if (element.matches('[role=slider][aria-valuenow]')) return 'slider';
  if (element instanceof HTMLElement && element.isContentEditable)
    return element.role === 'spinbutton' ? 'segment' : 'rich';
  return takesKeys(element) ? 'keys' : 'other';
}

/** The suggestions of a search box lead away from the page, so they are no choices. */
function isCombobox(input: Element): boolean {
  const isSearch = input.matches('[name=q],[name=query],[name=search]') || input.closest('search,[role=search]');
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
  const opensList = element.matches('[role=combobox],[aria-haspopup=listbox]') && element.localName !== 'select';
  return opensList && !element.matches(':read-write') && !shownInputIn(element);
}

function shownInputIn(widget: Element): Element | undefined {
  return [...widget.querySelectorAll(':read-write')].find((input) =>
    input.checkVisibility({ visibilityProperty: true }),
  );
}

/** The field that is meant by a label, or by a wrapper or component with one field in it. */
export function fieldFor(element: Element, tree: ComposedTree): Element {
  if (!['other', 'keys'].includes(kindOf(element))) return element;
  // Older widgets put the role on a wrapper, around an input or around what only shows the choice.
  const combobox = element.closest('[role=combobox]');
  if (combobox && (combobox === element || element.role === 'textbox')) return shownInputIn(combobox) ?? combobox;
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  const [editor, second] = editorsIn(element);
  if (editor && !second && element.clientHeight < (editor.box?.clientHeight ?? 0) * 1.5) return editor.input;
  const inside = [...(tree.bridge.shadowRootOf(element) ?? element).querySelectorAll(FIELDS)];
  const [only, another] = inside.filter((field) => field.checkVisibility());
  return only && !another ? only : element;
}

export function inspectField(element: Element, tree: ComposedTree): Omit<Field, 'handle' | 'isItself' | 'protected'> {
  const kind = kindOf(element);
  const input = element as Partial<HTMLInputElement>;
  const readonly = (input.readOnly && kind !== 'dropdown') || element.ariaReadOnly === 'true' ? 'readonly' : undefined;
  const focused = tree.focused();
  return {
    kind,
    value: currentValue(element, kind),
    locked: isDisabled(element) ? 'disabled' : readonly,
    multiline: !(element instanceof HTMLInputElement),
    focused: focused !== null && (focused === element || (kind === 'rich' && focused.contains(element))),
    maxLength: input.maxLength !== undefined && input.maxLength >= 0 ? input.maxLength : undefined,
    expects: element instanceof HTMLInputElement ? expectedForm(element) : undefined,
    objection: input.value ? input.validationMessage || undefined : undefined,
    frameUrl: location.href.startsWith('about:') ? origin : location.href,
  };
}

function currentValue(element: Element, kind: FieldKind): string {
  if (kind === 'toggle') return checkedState(element) ?? '';
  const editor = editorOf(element);
  if (editor) return drawnTextOf(editor).lines.join('\n');
  return kind === 'slider' ? (element.ariaValueNow ?? '') : valueOfField(element);
}

function expectedForm({ type, min, max, step }: HTMLInputElement): string | undefined {
  const form = type === 'number' ? 'a number' : PICKER_FORMS[type];
  const [least, most] = type === 'range' ? [min || '0', max || '100'] : [min, max];
  const bounds = [least && `from ${least}`, most && `up to ${most}`, step && `in steps of ${step}`];
  return form && [form, ...bounds].filter(Boolean).join(' ');
}

/** The value as the input would store it, or undefined if it would be thrown away. Tried on a spare input. */
export function parseValue({ type }: HTMLInputElement, text: string): string | undefined {
  const spare = document.createElement('input');
  spare.type = type === 'range' ? 'number' : type;
  const value = type === 'time' ? text.trim().replace(/^\d:/, '0$&') : text.trim();
  if (type === 'color') return /^#[\da-f]{6}$/i.test(value) ? value.toLowerCase() : undefined;
  spare.value = value;
  return spare.value || (value === '' && type !== 'range') ? spare.value : undefined;
}

/** Pickers have no keyboard input that works in every locale, so the value is set as the picker itself would set it. */
export function setValue(input: HTMLInputElement, value: string): void {
  input.focus();
  input.value = value;
  dispatchChange(input);
}

/**
 * For a range input that is hidden inside a thumb that the page draws: the value one step from the wanted one, and the key
 * that takes that step. Such a slider may tell its app of a value only when a key or a drag has ended on it.
 */
export function lastStepTo(input: HTMLInputElement, value: string): LastStep | undefined {
  const isHidden = [input, input.parentElement].some((box) => box && box.getBoundingClientRect().width <= 1);
  if (input.type !== 'range' || input.step === 'any' || !isHidden) return undefined;
  const spare = input.cloneNode() as HTMLInputElement;
  spare.value = value;
  const to = spare.value;
  if (to === input.value) return undefined;
  // The step is taken from the side that the thumb comes from, so it never passes the value.
  const rises = Number(to) > Number(input.value);
  spare.stepUp(rises ? -1 : 1);
  return spare.value === to ? undefined : { from: spare.value, key: rises ? 'ArrowUp' : 'ArrowDown' };
}

/** Chooses by label, then by value. A select that takes several takes them separated by commas or line breaks. */
export function chooseByLabel(select: HTMLSelectElement, text: string): Choice {
  const options = [...select.options].filter((option) => !option.matches(':disabled'));
  const find = (wanted: string): HTMLOptionElement | undefined =>
    byLabel(options, wanted) ?? options.find(({ value }) => value === wanted);
  const wanted = find(text) || !select.multiple ? [text] : text.split(/[,\n]/).filter((part) => part.trim());
  const chosen = wanted.map(find);
  if (chosen.includes(undefined)) return { choices: options.map(({ label }) => label) };
  return choose(select, (option) => chosen.includes(option));
}

export function byLabel<Option extends { label: string }>(options: Option[], text: string): Option | undefined {
  const wanted = oneLine(text);
  return (
    options.find(({ label }) => oneLine(label) === wanted) ??
    options.find(({ label }) => oneLine(label).toLowerCase() === wanted.toLowerCase())
  );
}

export function choose(
  select: HTMLSelectElement,
  isChosen: (option: HTMLOptionElement) => boolean,
): { chosen: string } {
  select.focus();
  const chosen = [...select.options].filter(isChosen);
  for (const option of select.options) option.selected = chosen.includes(option);
  dispatchChange(select);
  return { chosen: chosen.map(({ label }) => label).join(', ') };
}

/** Submits the field's form where Enter would not: in a text area it adds a line. Returns whether it did. */
export function submitFrom(field: Element): boolean {
  const form = (field as Partial<HTMLInputElement>).form ?? field.closest('form');
  if (!form || (field instanceof HTMLInputElement && kindOf(field) === 'text')) return false;
  const submitter = [...form.elements].find((control) => (control as HTMLButtonElement).type === 'submit');
  if (submitter instanceof HTMLElement) submitter.click();
  else form.requestSubmit();
  return true;
}

function dispatchChange(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}
