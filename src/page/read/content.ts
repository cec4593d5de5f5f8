import type { Tree } from '../tree.js';
import type { Look } from './look.js';
import { tidy, UNREAD_TAGS } from './names.js';
import { isControl } from './roles.js';

const ACTIVE_ATTRIBUTES = `[onclick],[ondblclick],[onmousedown],[onpointerdown],[oncontextmenu],[ng-click],
  [data-action]:not([data-action*="->"]),[data-toggle],[data-bs-toggle],[data-bs-dismiss]`;
const STANDS_APART = new Set(['br', 'img', 'svg']);
const WORD = /[\p{L}\p{N}]+/gu;
const DEEPEST = 200;
/** Past this much, an element is read line by line whatever else is in it. */
const LONGEST_TEXT = 2000;

/** What is drawn inside an element. */
export interface Content {
  /** Its text, without that of the controls in it. */
  text: string;
  /** Whether there is something in it that needs a ref, or a frame. */
  holdsControls: boolean;
  /** Whether there was too much to look at. */
  vast: boolean;
}

export function contentOf(element: Element, look: Look, tree: Tree): Content {
  const content = { text: '', holdsControls: false, vast: false };
  const read = (parent: Element, parentLook: Look, depth: number): void => {
    // A control that shows on hover is hidden as a whole.
    const showsText = parentLook.legible && (parentLook.visible || !look.visible);
    tree.eachChild(parent, (child) => {
      content.vast ||= depth > DEEPEST || content.text.length > LONGEST_TEXT;
      if (content.vast) return;
      if (child instanceof Text && showsText) content.text += child.data;
      if (!(child instanceof Element) || UNREAD_TAGS.has(child.localName)) return;
      const childLook = parentLook.of(child);
      const isPointedAt = childLook.cursor === 'pointer' && parentLook.cursor !== 'pointer' && !isWhole(element);
      if (isPointedAt || standsAlone(child, childLook, tree)) content.holdsControls = true;
      else if (childLook.box !== 'none' && !childLook.transparent) {
        const gap = childLook.box !== 'inline' || STANDS_APART.has(child.localName) ? ' ' : '';
        content.text += gap;
        read(child, childLook, depth + 1);
        content.text += gap;
      }
    });
  };
  read(element, look, 0);
  content.text = tidy(content.text);
  return content;
}

/** Whether the page has a handler for a press on this very element. */
export function takesPresses(element: Element, tree: Tree): boolean {
  return tree.bridge.knows(element, 'press') || (element.hasAttributes() && element.matches(ACTIVE_ATTRIBUTES));
}

/** Whether `name` says all that `text` does. */
export function covers(name: string, text: string): boolean {
  if (name === text) return true;
  const spoken = name.toLowerCase();
  return (text.toLowerCase().match(WORD) ?? []).every((word) => spoken.includes(word));
}

export function hasWords(text: string): boolean {
  return text.search(WORD) >= 0;
}

/** A press on a mere part of these does what a press on the whole does. */
function isWhole(element: Element): boolean {
  return isControl(element) || element.localName === 'label';
}

function standsAlone(element: Element, look: Look, tree: Tree): boolean {
  if (isControl(element)) return true;
  if (look.box === 'none') return false;
  return takesPresses(element, tree) || element.matches('iframe,[contenteditable],[draggable=true]');
}
