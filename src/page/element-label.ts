import { oneLine } from '../common/text.js';
import type { ComposedTree } from './composed-tree.js';
import { describe, isControl } from './read/index.js';

/** How a result names an element that may be no control. Node redacts both parts, and only then shortens them. */
export interface ElementLabel {
  /** Such as `div.cards` or `p#note`. */
  selector: string;
  text: string;
}

/** Up to the end of a word, so that the cut halves no secret. */
const OPENING = /^.{0,200}\S{0,5000}/;
const MAX_CLASSES = 2;

export function labelOf(element: Element, tree: ComposedTree): ElementLabel {
  const id = element.getAttribute('id');
  const classes = [...element.classList].slice(0, MAX_CLASSES).map((name) => `.${name}`);
  const [text = ''] = OPENING.exec(oneLine(textOf(element, tree))) ?? [];
  return { selector: element.localName + (id ? `#${id}` : classes.join('')), text };
}

/** A container goes by its selector alone, and a field by its name, never by its value. */
function textOf(element: Element, tree: ComposedTree): string {
  if (isControl(element) || element.matches('input,textarea,select')) return describe(element, tree).name;
  if (element instanceof HTMLImageElement) return element.alt;
  const nodes = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : [...element.childNodes];
  if (!nodes.some((node) => node instanceof Text && node.data.trim())) return '';
  return nodes.map(shownText).join('');
}

function shownText(node: Node): string {
  if (node instanceof Text) return node.data;
  return node instanceof HTMLElement && node.checkVisibility() ? node.innerText : '';
}
