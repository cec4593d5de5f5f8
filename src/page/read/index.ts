import type { ComposedTree } from '../composed-tree.js';
import { describeControl } from './controls.js';
import { operableAs } from './operable.js';
import { CONTROL_ROLES } from './roles.js';
import { StyleInfo } from './style-info.js';

export { isControl, isEditingHost } from './roles.js';
export { scrolls } from './scrollable.js';
export { checkedState, isDisabled, valueOfField } from './states.js';
export { DomWalker as Walk } from './walk.js';

/** The role and name that a reading gives the element. One that is no control goes by its role or tag, and its text. */
export function describe(element: Element, tree: ComposedTree): { role: string; name: string } {
  const info = new StyleInfo(element, tree);
  const { role } = info;
  const outer = new StyleInfo(tree.parentOf(element) ?? element, tree);
  const operable = CONTROL_ROLES.has(role) ? role : operableAs(element, info, outer, tree);
  const { name } = describeControl(element, operable || 'clickable', info, tree);
  return { role: operable || role || element.localName, name };
}
