import type { ComposedTree } from '../composed-tree.js';
import { eachChild } from './children.js';
import { isIcon } from './icons.js';
import { markupActionsOf } from './markup.js';
import { tidy, UNREAD_TAGS } from './names.js';
import { CONTROL_ROLES } from './roles.js';
import type { StyleInfo } from './style-info.js';

const STANDS_APART = new Set(['br', 'img', 'svg']);
const WORD = /[\p{L}\p{N}]+/gu;
const SEVERAL_LINES = /\S[^\S\n]*\n\s*\S|^ {2,}\S/;
const DEEPEST = 200;
/** Past this much, an element is read line by line whatever else is in it. */
const MAX_TEXT = 2000;

/** What is drawn inside an element. */
export interface Content {
  /** Its text, without that of the controls in it. */
  text: string;
  /** The text in it that a person cannot see. What is too faint or too small is in `text` as well. */
  unseen: string;
  /** Whether there is something in it that needs a ref, or a frame. */
  holdsControls: boolean;
  /** The parts that may get a ref though they have no role. Their text is not in `text`. */
  apart: Element[];
  /** The icons that show. */
  icons: Element[];
  /** Whether it holds rows of cells, preformatted lines, or texts that each go with a control, which a name would run together. */
  shape: '' | 'rows' | 'lines' | 'mixed';
  /** Whether there was too much to look at. */
  vast: boolean;
}

export function contentOf(element: Element, info: StyleInfo, tree: ComposedTree): Content {
  const content: Content = { text: '', unseen: '', holdsControls: false, apart: [], icons: [], shape: '', vast: false };
  let preformatted = '';
  let rows = 0;
  let textsAfterControls = 0;
  let followsControl = false;
  const read = (parent: Element, parentLook: StyleInfo, depth: number, isSeen: boolean): void => {
    // A control that shows on hover is hidden as a whole.
    const showsText = isSeen && (parentLook.visible || !info.visible);
    const onText = (text: string): void => {
      if (!text || content.vast) return;
      const isBlank = !text.trim();
      if (!isBlank && (!isSeen || !parentLook.legible || parentLook.hidesTextOf(parent))) content.unseen += ` ${text}`;
      if (!showsText || (!isBlank && !parentLook.legible)) return;
      if (parentLook.whiteSpace === 'preserve' || parentLook.whiteSpace === 'break-spaces') {
        preformatted += text.slice(0, MAX_TEXT);
      }
      if (!isBlank && followsControl) textsAfterControls++;
      followsControl &&= isBlank;
      // Indentation in the markup counts for nothing.
      content.text += text.replace(/\s{2,}/g, ' ').slice(0, MAX_TEXT + 1);
      content.vast = content.text.length > MAX_TEXT;
    };
    eachChild(parent, parentLook, onText, (child) => {
      content.vast ||= depth > DEEPEST;
      if (content.vast) return;
      const childLook = parentLook.of(child);
      if (UNREAD_TAGS.has(childLook.tag)) return;
      const isPointedAt = childLook.cursor === 'pointer' && parentLook.cursor !== 'pointer' && !isWhole(info);
      if (childLook.role === 'row' && childLook.box !== 'none') rows++;
      if (isPointedAt || standsAlone(child, childLook, tree)) {
        content.holdsControls = followsControl = true;
        if (!CONTROL_ROLES.has(childLook.role)) content.apart.push(child);
      } else if (childLook.box !== 'none') {
        const isShown = isSeen && !childLook.transparent && (childLook.visible || !info.visible);
        if (isShown && isIcon(child, childLook)) content.icons.push(child);
        const gap = childLook.box !== 'inline' || STANDS_APART.has(childLook.tag) ? ' ' : '';
        content.text += gap;
        read(child, childLook, depth + 1, isSeen && !childLook.transparent);
        content.text += gap;
      }
    });
  };
  read(element, info, 0, true);
  content.text = tidy(content.text);
  content.unseen = tidy(content.unseen);
  content.shape =
    rows > 1 ? 'rows' : SEVERAL_LINES.test(preformatted) ? 'lines' : textsAfterControls > 2 ? 'mixed' : '';
  return content;
}

/** Whether the page has a handler for a press on this very element. */
export function takesPresses(element: Element, tree: ComposedTree, markupActions = markupActionsOf(element)): boolean {
  return markupActions.press || tree.hooks.knows(element, 'press');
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
function isWhole({ role, tag }: StyleInfo): boolean {
  return CONTROL_ROLES.has(role) || tag === 'label';
}

function standsAlone(element: Element, { role, box, tag, markupActions }: StyleInfo, tree: ComposedTree): boolean {
  if (CONTROL_ROLES.has(role)) return true;
  return (
    box !== 'none' &&
    (takesPresses(element, tree, markupActions) || tag === 'iframe' || markupActions.edit || markupActions.drag)
  );
}
