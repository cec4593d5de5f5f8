import type { ComposedTree } from '../composed-tree.js';
import { type ClipRegion, pageRegion, UNCLIPPED } from './clipping.js';
import type { Owner } from './noise.js';
import type { StyleInfo } from './style-info.js';
import type { Visibility } from './visibility.js';

/** An element as the walk finds it. */
export interface Place {
  element: Element;
  info: StyleInfo;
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
  /** Where its content can be seen. There is none inside what is marked `hidden`. */
  region: ClipRegion | undefined;
  /** Set inside an editor that is read block by block. */
  isRichText: boolean;
  /** Set on a row whose children are its cells, though they have no such role. */
  holdsCells?: boolean;
  /** Set inside a fixed box, where no scrolling moves it. */
  isPinned: boolean;
  depth: number;
}

export function topPlace(element: Element, info: StyleInfo): Place {
  const isRichText = element.parentElement?.isContentEditable ?? false;
  const region = element === document.documentElement ? pageRegion() : UNCLIPPED;
  return { element, info, region, visibility: '', muted: false, isPart: false, isRichText, isPinned: false, depth: 0 };
}

export function placeBelow(
  above: Place,
  element: Element,
  info: StyleInfo,
  visibility: Visibility,
  tree: ComposedTree,
): Place {
  const { region, muted, isPart, owner, bar, groupName, isRichText, depth } = above;
  const isFixed = info.position === 'fixed' || above.isPinned;
  const isPinned = isFixed && !info.mayScroll && !tree.hooks.knows(element, 'scroll');
  return {
    element,
    info,
    region,
    visibility,
    muted,
    isPart,
    owner,
    bar,
    groupName,
    isRichText,
    isPinned,
    depth: depth + 1,
  };
}
