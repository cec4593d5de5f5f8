import { covers } from './content.js';
import type { Control } from './controls.js';
import { CELL_ROLES, CONTROL_ROLES } from './roles.js';
import type { StyleInfo } from './style-info.js';
import { hasNoArea } from './visibility.js';

/** Borders and the handles between panes are no thicker than this. */
const MAX_EDGE_PX = 8;
const MAX_SCROLL_BAR_PX = 17;
/** A part that is this wide, and at the middle of its control, is where a press on the control lands. */
const MIN_SHARE_OF_OWNER = 0.3;

const WIDGETS =
  ':is(input:not([type=hidden]),[role=combobox],[role=checkbox],[role=switch],[role=radio],[role=slider],[role=spinbutton]):not([aria-hidden=true],[aria-hidden=true] *)';

/** The control that an element is a part of. */
export interface Owner {
  element: Element;
  name: string;
}

/** Whether an element with no role, name or content is nothing that a person would aim at. */
export function isBareEdge(element: Element, info: StyleInfo, { role, name, text, below }: Control): boolean {
  if (name || text || below !== 'nothing' || CONTROL_ROLES.has(role)) return false;
  if (hasNoArea(element)) return true;
  // A thin bar with a pointer is a player's or a slider's track, and a thin shape is a line of a drawing.
  if (info.cursor === 'pointer' || element instanceof SVGElement || role === 'dropzone' || CELL_ROLES.has(info.role))
    return false;
  const { width, height } = element.getBoundingClientRect();
  const [thickness, length] = [Math.min(width, height), Math.max(width, height)];
  if (thickness <= MAX_EDGE_PX) return length > 3 * MAX_EDGE_PX;
  return thickness <= MAX_SCROLL_BAR_PX && length > 10 * MAX_SCROLL_BAR_PX;
}

/** Whether an input only holds a form's value for a widget that is drawn beside it. Text put into it would not reach the widget. */
export function isValueHolder(input: Element): boolean {
  const hidden = input.matches('input[tabindex="-1"]:not([type=file])') && input.closest('[aria-hidden=true]');
  return !!hidden && hidden.getBoundingClientRect().width <= 1 && Boolean(hidden.parentElement?.querySelector(WIDGETS));
}

/** Whether it holds only a library's past words to screen readers, which pile up and expire. */
export function isAnnouncer(element: Element): boolean {
  return element.role === 'log' && element.clientWidth === 1;
}

/** Whether a landmark's name is only its role again, as in `navigation "Navigation Bar"`. */
export function repeatsRole(name: string, role: string): boolean {
  return name.toLowerCase().replace(/ (?:area|bar|content)$/, '') === role;
}

/** Whether a part of a control only stands for that control once more. */
export function repeatsOwner(part: Element, { role, name, text }: Control, owner: Owner): boolean {
  const isDisowned = /^(?:none|presentation)$/.test(part.role ?? '') && (role === 'button' || role === 'link');
  if (!(role === 'clickable' || role === 'hoverable' || isDisowned)) return false;
  const words = owner.element.textContent.trim();
  if (words && words === part.textContent.trim() && owner.name) return true;
  if (!covers(owner.name, name + text)) return false;
  const inner = part.getBoundingClientRect();
  const outer = owner.element.getBoundingClientRect();
  const x = outer.left + outer.width / 2;
  const y = outer.top + outer.height / 2;
  const isAtMiddle = inner.left <= x && x <= inner.right && inner.top <= y && y <= inner.bottom;
  return isAtMiddle && (!words || inner.width >= outer.width * MIN_SHARE_OF_OWNER);
}
