import type { ComposedTree } from '../composed-tree.js';
import { contentOf, covers, takesPresses } from './content.js';
import { CONTROL_ROLES, isEditingHost, roleOf } from './roles.js';
import { isScrollable, movesOnWheel } from './scrollable.js';
import type { StyleInfo } from './style-info.js';

/** A listener on something that holds more than this may be there for what is inside. */
export const MAX_LABEL = 120;
const DRAG_CURSORS = new Set(['grab', 'grabbing', 'move', 'col-resize', 'row-resize']);
const LISTS = 'ul,ol,table,tbody';
const ITEMS = 'li,tr,article,[role=row],[role=listitem]';
/** Tables follow the pointer only to highlight what is under it, and toasts and tips only to stay while it is there. */
const MERELY_FOLLOWS = 'tr,td,th,[role=alert],[role=status],[role=tooltip],[aria-live]';
const APP_ROOTS = 'main,form,#root,#app,#__next,#__nuxt';
const roles = (list: string): string => list.replace(/\w+/g, '[role=$&]').replaceAll(' ', ',');
/** Parts of an app's layout, which are pressed or dragged only by what is in them. */
const PANELS = `main,nav,${roles('main navigation toolbar menubar tablist tabpanel tree grid treegrid')}`;
const BARS = roles('toolbar menubar tablist');
/** How many levels above a list the box that listens for its items may be. */
const MAX_LIST_DEPTH = 3;
const MAX_SEARCHED = 500;

/** How an element with no control role can be operated all the same, or `''`. `outer` is its parent's look. */
export function operableAs(element: Element, info: StyleInfo, outer: StyleInfo, tree: ComposedTree): string {
  const { tag, markupActions } = info;
  if (tag === 'html') return '';
  if (tag === 'body') return isEditingHost(element) || document.designMode === 'on' ? 'textbox' : '';
  if (markupActions.edit && isEditingHost(element)) return 'textbox';
  if ((tag === 'video' || tag === 'audio') && element.hasAttribute('controls')) return tag;
  if (info.mayScroll && isScrollable(element)) return 'scrollable';

  const { hooks } = tree;
  const cursor = info.cursor === outer.cursor ? '' : info.cursor;
  if (markupActions.drag || DRAG_CURSORS.has(cursor)) return 'draggable';
  if (movesOnWheel(element, info, tree)) return 'scrollable';
  if (opensPopup(element, info)) return 'clickable';
  if (tag === 'label' && (element as HTMLLabelElement).control) return '';
  if (cursor === 'pointer' || markupActions.drop || markupActions.press || hooks.knowsOf(element)) {
    if (hooks.knows(element, 'root') || (tag === 'label' && labelsByReference(element))) return '';
    if (markupActions.drop || hooks.knows(element, 'drop')) return isOuterDropZone(element, tree) ? '' : 'dropzone';
    if (cursor === 'pointer') return wrapsControls(element, info, tree) ? '' : 'clickable';
    if (takesPresses(element, tree, markupActions)) return listensForItself(element, info, tree) ? 'clickable' : '';
    const follows = hooks.knows(element, 'hover') && !element.matches(MERELY_FOLLOWS);
    if (follows && isPlainLabel(element, info, tree)) return 'hoverable';
  }
  return info.box === 'inline' ? '' : servedByParent(element, info, outer, tree);
}

/** What says that it opens something, and takes the focus or is open or shut, is pressed, whoever listens. */
function opensPopup(element: Element, { role }: StyleInfo): boolean {
  const [takesFocus, expands] = [element.hasAttribute('tabindex'), element.hasAttribute('aria-expanded')];
  if (!takesFocus && !expands) return false;
  return (element.ariaHasPopup ?? 'false') !== 'false' || (role === 'menu' && takesFocus && expands);
}

/** Such a label has a handler only to pass the press on to its control. */
function labelsByReference(label: Element): boolean {
  const root = label.getRootNode() as ParentNode;
  return label.id !== '' && root.querySelector(`[aria-labelledby~="${CSS.escape(label.id)}"]`) !== null;
}

/** A wrapper with nothing but controls and their labels in it adds nothing to them. */
export function wrapsControls(element: Element, info: StyleInfo, tree: ComposedTree): boolean {
  const { holdsControls, text, vast } = contentOf(element, info, tree);
  if (!holdsControls || !text || vast) return holdsControls && !text;
  const labels = [...element.querySelectorAll('label')].filter(({ control }) => control);
  const spoken = labels.map(({ textContent }) => textContent.trim()).join('');
  return labels.length > 1 && covers(spoken, text);
}

function isPlainLabel(element: Element, info: StyleInfo, tree: ComposedTree): boolean {
  const { holdsControls, text, shape, vast } = contentOf(element, info, tree);
  return !holdsControls && !vast && shape !== 'rows' && text.length <= MAX_LABEL;
}

function hasLikeSibling(element: Element, isAlike: (other: Element) => boolean): boolean {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.localName === element.localName && other.className === element.className && isAlike(other),
  );
}

/** A drop reaches the zones around the one that it lands in. The columns of a board are each worth a ref all the same. */
function isOuterDropZone(element: Element, tree: ComposedTree): boolean {
  const takesDrops = (other: Element): boolean => tree.hooks.knows(other, 'drop');
  if (element.hasAttribute('aria-label') || !element.firstElementChild) return false;
  if (hasLikeSibling(element, takesDrops) && !element.querySelector(PANELS)) return false;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT);
  for (let left = MAX_SEARCHED; left > 0 && walker.nextNode(); left--) {
    const inner = walker.currentNode as Element;
    if (takesDrops(inner) && inner.checkVisibility()) return true;
  }
  // A bar of tabs or tools takes drops only to sort them.
  return element.childElementCount === 1 && element.querySelector(BARS) !== null;
}

/** Tells a clickable thing from a container that listens on behalf of its content. */
function listensForItself(element: Element, info: StyleInfo, tree: ComposedTree): boolean {
  if (element.matches(LISTS) || element.matches(APP_ROOTS) || element.matches(PANELS)) return false;
  if (isPlainLabel(element, info, tree)) return true;
  // Cards are as full as containers, but they come in series.
  const isCard = element.matches(ITEMS) || hasLikeSibling(element, (other) => takesPresses(other, tree));
  return isCard && !wrapsControls(element, info, tree);
}

/** The items of a list that listens for them, or that sorts them by dragging. */
function servedByParent(element: Element, info: StyleInfo, outer: StyleInfo, tree: ComposedTree): string {
  const parent = element.parentElement;
  const list = parent && outer.tag === 'tbody' && !tree.hooks.knows(parent, 'press') ? parent.parentElement : parent;
  if (!list || tree.hooks.knows(list, 'root')) return '';
  if (!tree.hooks.knows(list, 'press')) {
    if (info.tag !== 'li' || !isServedFromAbove(element, tree)) return '';
  } else if (tree.hooks.knows(list, 'drop')) {
    return list === parent && isSortableItem(element, info, tree) ? 'draggable' : '';
  }
  return element.matches(ITEMS) && !contentOf(element, info, tree).holdsControls ? 'clickable' : '';
}

/** A widget often listens a little above its list. Its items have no bullets, and their text cannot be selected. */
function isServedFromAbove(item: Element, tree: ComposedTree): boolean {
  let box = item.parentElement?.parentElement;
  for (let depth = 0; box && box !== document.body && depth < MAX_LIST_DEPTH; depth++, box = box.parentElement) {
    if (!tree.hooks.knows(box, 'press')) continue;
    if (tree.hooks.knows(box, 'root') || box.matches(APP_ROOTS)) return false;
    const { display, listStyleType, userSelect } = getComputedStyle(item);
    return userSelect === 'none' || display !== 'list-item' || listStyleType === 'none';
  }
  return false;
}

/** Tells an item from the borders and panes of a box that takes both presses and drops. */
function isSortableItem(element: Element, info: StyleInfo, tree: ComposedTree): boolean {
  if (element.matches(ITEMS) || info.tag === 'img') return true;
  if (info.role === 'heading' || element.matches(PANELS) || element.querySelector(PANELS)) return false;
  if (CONTROL_ROLES.has(roleOf(element.parentElement as Element))) return false;
  const { text, holdsControls, apart } = contentOf(element, info, tree);
  if (text || element.querySelector(':scope > img')) return true;
  return holdsControls && apart.length === 0 && hasLikeSibling(element, () => true);
}
