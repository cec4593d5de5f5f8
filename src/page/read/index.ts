import type { Tree } from '../tree.js';
import { describeControl, operableAs } from './controls.js';
import { CONTROL_ROLES, roleOf } from './roles.js';

export { isEditingHost, scrolls } from './controls.js';
export { checkedState, isDisabled, valueOfField } from './states.js';
export { Walk } from './walk.js';

/** The role and name that a reading gives the element. One that is no control goes by its role or tag, and its text. */
export function describe(element: Element, tree: Tree): { role: string; name: string } {
  const role = roleOf(element);
  const operable = CONTROL_ROLES.has(role) ? role : operableAs(element, getComputedStyle(element), false, tree);
  const { name } = describeControl(element, operable || 'clickable', tree);
  return { role: operable || role || element.localName, name };
}

/** Whether the element takes a press for itself, so that one aimed at what surrounds it must land elsewhere. */
export function isControl(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element));
}
