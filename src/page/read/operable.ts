import type { Tree } from '../tree.js';
import { contentOf, covers, takesPresses } from './content.js';
import { isEditingHost } from './roles.js';
import type { StyleInfo } from './style-info.js';

/** A listener on something that holds more than this may be there for what is inside. */
export const MAX_LABEL = 120;
/** Rounding and line boxes make content overflow by a few pixels that nobody scrolls for. */
const SCROLL_SLACK = 4;
const DRAG_CURSORS = new Set(['grab', 'grabbing', 'move', 'col-resize', 'row-resize']);
const LISTS = 'ul,ol,table,tbody';
const ITEMS = 'li,tr,article,[role=row],[role=listitem]';
/** Tables follow the pointer only to highlight what is under it, and toasts and tips only to stay while it is there. */
const MERELY_FOLLOWS = 'tr,td,th,[role=alert],[role=status],[role=tooltip],[aria-live]';
const APP_ROOTS = 'main,form,#root,#app,#__next,#__nuxt';

/** How an element with no control role can be operated all the same, or `''`. `outer` is its parent's look. */
export function operableAs(element: Element, look: StyleInfo, outer: StyleInfo, tree: Tree): string {
  const { tag, offers } = look;
  if (tag === 'html') return '';
  if (tag === 'body') return isEditingHost(element) || document.designMode === 'on' ? 'textbox' : '';
  if (offers.edit && isEditingHost(element)) return 'textbox';
  if ((tag === 'video' || tag === 'audio') && element.hasAttribute('controls')) return tag;
  if (look.mayScroll && scrolls(element)) return 'scrollable';

  const { bridge } = tree;
  const cursor = look.cursor === outer.cursor ? '' : look.cursor;
  if (offers.drag || DRAG_CURSORS.has(cursor)) return 'draggable';
  if (tag === 'label' && (element as HTMLLabelElement).control) return '';
  if (cursor === 'pointer' || offers.drop || offers.press || bridge.knowsOf(element)) {
    if (bridge.knows(element, 'root') || (tag === 'label' && labelsByReference(element))) return '';
    if (offers.drop || bridge.knows(element, 'drop')) return 'dropzone';
    if (cursor === 'pointer') return wrapsControls(element, look, tree) ? '' : 'clickable';
    if (takesPresses(element, tree, offers)) return listensForItself(element, look, tree) ? 'clickable' : '';
    if (!element.matches(MERELY_FOLLOWS) && isPlainLabel(element, look, tree)) return 'hoverable';
  }
  return look.box === 'inline' ? '' : servedByParent(element, look, outer, tree);
}

export function scrolls(element: Element, { overflowY } = getComputedStyle(element)): boolean {
  return (overflowY === 'auto' || overflowY === 'scroll') && element.scrollHeight > element.clientHeight + SCROLL_SLACK;
}

/** Such a label has a handler only to pass the press on to its control. */
function labelsByReference(label: Element): boolean {
  const root = label.getRootNode() as ParentNode;
  return label.id !== '' && root.querySelector(`[aria-labelledby~="${CSS.escape(label.id)}"]`) !== null;
}

/** A wrapper with nothing but controls and their labels in it adds nothing to them. */
function wrapsControls(element: Element, look: StyleInfo, tree: Tree): boolean {
  const { holdsControls, text, vast } = contentOf(element, look, tree);
  if (!holdsControls || !text || vast) return holdsControls && !text;
  const labels = [...element.querySelectorAll('label')].filter(({ control }) => control);
  const spoken = labels.map(({ textContent }) => textContent.trim()).join('');
  return labels.length > 1 && covers(spoken, text);
}

function isPlainLabel(element: Element, look: StyleInfo, tree: Tree): boolean {
  const { holdsControls, text, vast } = contentOf(element, look, tree);
  return !holdsControls && !vast && text.length <= MAX_LABEL;
}

/** Tells a clickable thing from a container that listens on behalf of its content. */
function listensForItself(element: Element, look: StyleInfo, tree: Tree): boolean {
  if (element.matches(LISTS) || element.matches(APP_ROOTS)) return false;
  if (isPlainLabel(element, look, tree)) return true;
  // Cards are as full as containers, but they come in series.
  const isLike = (other: Element | null): boolean =>
    other?.localName === element.localName && other.className === element.className && takesPresses(other, tree);
  const isCard = element.matches(ITEMS) || isLike(element.previousElementSibling) || isLike(element.nextElementSibling);
  return isCard && !wrapsControls(element, look, tree);
}

/** The items of a list that listens for them, or that sorts them by dragging. */
function servedByParent(element: Element, look: StyleInfo, outer: StyleInfo, tree: Tree): string {
  const parent = element.parentElement;
  const list = parent && outer.tag === 'tbody' && !tree.bridge.knows(parent, 'press') ? parent.parentElement : parent;
  if (!list || !tree.bridge.knows(list, 'press') || tree.bridge.knows(list, 'root')) return '';
  if (tree.bridge.knows(list, 'drop')) return list === parent ? 'draggable' : '';
  return element.matches(ITEMS) && !contentOf(element, look, tree).holdsControls ? 'clickable' : '';
}
