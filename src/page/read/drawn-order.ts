import { eachChild } from './children.js';
import type { StyleInfo } from './style-info.js';

/** A text, or an element with its style. */
export type Child = string | { element: Element; info: StyleInfo };
type ElementChild = Exclude<Child, string>;

/**
 * The children in the order in which they are drawn, where that may differ from the document's: in a flex or grid box,
 * and among the rows or cells that a virtual view reuses and places one by one.
 */
export function childrenAsDrawn(parent: Element, info: StyleInfo): Child[] | undefined {
  if (!info.arranges && !endsInPlacedChild(parent, info)) return undefined;
  const children: Child[] = [];
  eachChild(
    parent,
    info,
    (text) => children.push(text),
    (element) => children.push({ element, info: info.of(element) }),
  );
  if (children.length < 2) return children;
  if (info.arranges) {
    if (children.some((child) => orderOf(child) !== 0)) children.sort((a, b) => orderOf(a) - orderOf(b));
    if (info.arranges.endsWith('reverse')) children.reverse();
  }
  sortPlaced(children);
  return children;
}

function orderOf(child: Child): number {
  return typeof child === 'string' ? 0 : child.info.order;
}

function endsInPlacedChild(parent: Element, info: StyleInfo): boolean {
  if (info.box === 'inline' || info.tag === 'td' || info.tag === 'p' || info.tag === 'form') return false;
  const last = parent.lastElementChild;
  if (!last || last instanceof HTMLFormElement || !last.previousElementSibling) return false;
  return info.peek(last).position === 'absolute';
}

/** Sorts the absolutely placed children among themselves, if they are of one kind and form a column or a row. */
function sortPlaced(children: Child[]): void {
  const isPlaced = (child: Child): child is ElementChild =>
    typeof child !== 'string' && child.info.position === 'absolute';
  const placed = children.filter(isPlaced);
  const kind = placed.at(-1)?.info;
  if (placed.length < 2) return;
  const boxes = placed
    .filter(({ info }) => info.tag === kind?.tag && info.role === kind.role && info.visible)
    .map((child) => ({ child, box: child.element.getBoundingClientRect() }))
    .filter(({ box }) => box.width > 0 && box.height > 0);
  const slots = new Set<Child>(boxes.map(({ child }) => child));
  const lineUp = (start: 'top' | 'left', size: 'height' | 'width'): boolean =>
    boxes
      .sort((a, b) => a.box[start] - b.box[start])
      .every(({ box }, at) => {
        const next = boxes[at + 1]?.box;
        return !next || next[start] - box[start] >= box[size] / 2;
      });
  // Side by side comes first, since the cells of a row may differ in height but never share a left edge.
  const isRow =
    lineUp('left', 'width') &&
    boxes.every(({ box }) => box.top < (boxes[0]?.box.bottom ?? 0) && box.bottom > (boxes[0]?.box.top ?? 0));
  if (!isRow && !lineUp('top', 'height')) return;
  if (isRow && boxes[0]?.child.element.matches(':dir(rtl)')) boxes.reverse();
  let next = 0;
  for (const [index, child] of children.entries()) {
    if (slots.has(child)) children[index] = boxes[next++]?.child ?? child;
  }
}
