import { quote } from '../../snapshot/escape.js';
import { textOfEditable } from './editable-text.js';

const LISTED_OPTIONS = 25;
const TYPED_INPUTS = /^(?:color|date|datetime-local|file|month|time|week)$/;
const VALUELESS_INPUTS = /^(?:button|checkbox|image|radio|reset|submit)$/;

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;
}

/** `true`, `false` or `mixed` for whatever can be ticked; otherwise null. */
export function checkedState(element: Element): string | null {
  // A switch that cancels the click on its checkbox keeps its state in the attribute alone.
  const declared = element.getAttribute('aria-checked');
  if (declared && element.getAttribute('role') === 'switch') return declared;
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    return element.indeterminate && element.type === 'checkbox' ? 'mixed' : String(element.checked);
  }
  return declared;
}

/** What a field holds, as a person sees it. */
export function valueOfField(element: Element): string {
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, (o) => o.label).join(', ');
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLInputElement) {
    if (element.files) return Array.from(element.files, (file) => file.name).join(', ');
    return VALUELESS_INPUTS.test(element.type) ? '' : element.value;
  }
  if (element instanceof HTMLElement && element.isContentEditable) return textOfEditable(element);
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? '';
}

/** What follows a control's ref, each part with a space before it. */
export function statesOf(element: Element, isProtected: boolean, isRichText = false): string {
  const hasAria = element.getAttributeNames().some((name) => name.startsWith('aria-'));
  const aria = (name: string): string | null => (hasAria ? element.getAttribute(`aria-${name}`) : null);
  const native = element as Partial<HTMLInputElement & HTMLOptionElement>;
  const value = valueOfField(element);
  const checked = checkedState(element);
  const pressed = aria('pressed');
  const expanded = element.localName === 'summary' ? String(element.matches('[open] > *')) : aria('expanded');
  let states = '';
  if (element instanceof HTMLInputElement && TYPED_INPUTS.test(element.type)) states += ` type=${element.type}`;
  if (isProtected) states += value ? ' protected filled' : ' protected empty';
  else if (isRichText) states += ' type=rich';
  else if (value) states += ` value=${quote(value)}`;
  if (checked === 'true') states += ' checked';
  if (checked === 'mixed' || pressed === 'mixed') states += ' mixed';
  if (pressed === 'true') states += ' pressed';
  // A calendar marks the cell, and has a button in it.
  const isInChosenCell = element.parentElement?.ariaSelected === 'true' && element.parentElement.role === 'gridcell';
  if (native.selected || aria('selected') === 'true' || isInChosenCell) states += ' selected';
  if (element instanceof HTMLMediaElement && !element.paused) states += ' playing';
  if (isActiveDescendant(element)) states += ' active';
  const isIdleTab = expanded === 'false' && element.role === 'tab' && aria('selected') === 'false';
  if (expanded === 'true' || (expanded === 'false' && !isIdleTab))
    states += expanded === 'true' ? ' expanded' : ' collapsed';
  if (isSet(aria('current'))) states += ' current';
  if (native.required || aria('required') === 'true') states += ' required';
  if (native.readOnly || aria('readonly') === 'true' || isLockedEditor(element)) states += ' readonly';
  if (isSet(aria('invalid')) || element.matches(':user-invalid')) states += ' invalid';
  if (isDisabled(element)) states += ' disabled';
  if (element.closest('[inert]')) states += ' inert';
  const isClosedList = element instanceof HTMLSelectElement && element.type === 'select-one' && element.size <= 1;
  const list = isClosedList
    ? element
    : element instanceof HTMLInputElement && element.list?.options.length && element.list;
  return list ? states + optionsOf(list) : states;
}

/** The reading of a progress bar or a meter, with a space before it. */
export function gaugeOf(element: Element): string {
  const value = valueOfField(element) || element.getAttribute('value');
  const most = element.getAttribute('aria-valuemax') ?? element.getAttribute('max');
  if (!value) return '';
  return ` value=${quote(most && !element.hasAttribute('aria-valuetext') ? `${value} of ${most}` : value)}`;
}

function isLockedEditor(element: Element): boolean {
  return element.getAttribute('contenteditable') === 'false' && element.role === 'textbox';
}

function isSet(attribute: string | null): boolean {
  return Boolean(attribute) && attribute !== 'false';
}

/** The option that arrow keys have reached while the focus stays in a field. */
export function isActiveDescendant(element: Element): boolean {
  const id = element.getAttribute('id');
  return id !== null && document.activeElement?.getAttribute('aria-activedescendant') === id;
}

function optionsOf(list: HTMLSelectElement | HTMLDataListElement): string {
  const labels = [...list.options]
    .filter((option) => !option.hidden && (!option.disabled || option.selected))
    .map((option) => quote(list instanceof HTMLSelectElement ? option.label : option.value));
  const more = labels.length - LISTED_OPTIONS;
  return ` options=(${labels.slice(0, LISTED_OPTIONS).join(', ')}${more > 0 ? `, ${more} more` : ''})`;
}
