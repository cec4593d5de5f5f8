import type { Tree } from '../tree.js';
import { authoredName, type Content, contentOf, fallbackName } from './names.js';
import { CONTROL_ROLES, NAMED_BY_CONTENT, roleOf } from './roles.js';

/** A listener on something that holds more than this serves what is inside, not the thing itself. */
const LONGEST_LABEL = 120;
const PRESS_ATTRIBUTES = '[onclick],[ondblclick],[onmousedown],[onpointerdown],[oncontextmenu]';
const NO_CONTENT: Content = { text: '', holdsControls: false };

export interface Control {
  role: string;
  name: string;
  /** Whether its content is read below it, because the name does not cover it. */
  open: boolean;
  /** What its content says, where it is not read below it. */
  text: string;
}

/** How an element with no control role can be operated all the same, or `''`. */
export function operableAs(element: Element, style: CSSStyleDeclaration, pointer: boolean, tree: Tree): string {
  if (element === document.documentElement) return '';
  if (element.hasAttributes()) {
    if (element.hasAttribute('contenteditable') && isEditingHost(element)) return 'textbox';
    if (element.getAttribute('draggable') === 'true') return 'draggable';
  }
  if (element === document.body && style.display !== 'contents') return '';
  if (scrolls(element, style)) return 'scrollable';
  if (element instanceof HTMLLabelElement && element.control) return '';
  if (pointer) return 'clickable';
  const { listening, delegating } = tree.bridge;
  const listens = listening.has(element) || (element.hasAttributes() && element.matches(PRESS_ATTRIBUTES));
  if (!listens || delegating.has(element)) return '';
  if (element.matches('tr,li,[role=row]')) return 'clickable';
  const { text, holdsControls } = contentOf(element, tree);
  const inner = [...element.querySelectorAll('*')];
  return holdsControls || text.length > LONGEST_LABEL || inner.some((part) => listening.has(part)) ? '' : 'clickable';
}

export function describeControl(element: Element, role: string, tree: Tree): Control {
  const authored = authoredName(element, tree);
  const generic = !CONTROL_ROLES.has(role);
  const isField = element.matches('input,textarea,select') || isEditingHost(element);
  if (role === 'scrollable' || role === 'listbox') {
    return { role, name: authored || fallbackName(element), open: true, text: '' };
  }
  const content = isField ? NO_CONTENT : contentOf(element, tree);
  const isRow = generic && roleOf(element) === 'row';
  const open = content.holdsControls || isRow || (generic && content.text.length > LONGEST_LABEL);
  const fromContent = NAMED_BY_CONTENT.has(role) || (generic && !open) ? content.text : '';
  return { role, name: authored || fromContent || fallbackName(element), open, text: open ? '' : content.text };
}

export function isEditingHost(element: Element): boolean {
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

export function scrolls(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.display === 'inline') return false;
  const { overflowY } = style;
  return (overflowY === 'auto' || overflowY === 'scroll') && element.scrollHeight > element.clientHeight + 4;
}
