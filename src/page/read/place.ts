import type { ComposedTree } from '../composed-tree.js';
import type { Owner } from './noise.js';
import type { StyleInfo } from './style-info.js';
import type { Visibility } from './visibility.js';

/** An element as the walk finds it. */
export interface Place {
  element: Element;
  look: StyleInfo;
  visibility: Visibility;
  /** Set where the text has been given already, as the name of a control. */
  muted: boolean;
  /** Set inside a label or a control, where a press on a mere part does what a press on the whole does. */
  isPart: boolean;
  /** The control that it is inside. */
  owner?: Owner;
  /** The toolbar, menu bar or tab list that it is inside. */
  bar?: Element;
  /** The name of the nearest group that it is inside. */
  groupName?: string;
  /** Set on a flex box that holds a sentence, whose items are its words and not blocks. */
  isSentence?: boolean;
  /** Set inside a fixed box, where no scrolling moves it. */
  isPinned: boolean;
  depth: number;
}

export function topPlace(element: Element, look: StyleInfo): Place {
  return { element, look, visibility: '', muted: false, isPart: false, isPinned: false, depth: 0 };
}

export function placeBelow(
  above: Place,
  element: Element,
  look: StyleInfo,
  visibility: Visibility,
  tree: ComposedTree,
): Place {
  const { muted, isPart, owner, bar, groupName, depth } = above;
  const isFixed = look.position === 'fixed' || above.isPinned;
  const isPinned = isFixed && !look.mayScroll && !tree.bridge.knows(element, 'scroll');
  return { element, look, visibility, muted, isPart, owner, bar, groupName, isPinned, depth: depth + 1 };
}
