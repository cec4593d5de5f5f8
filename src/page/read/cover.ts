import type { Tree } from '../tree.js';
import { isControl } from './roles.js';
import { shownParts } from './shown-parts.js';

const MIN_SHARE_OF_VIEWPORT = 0.95;
/** A box with more text than this, and with most of the page's, is the page itself. */
const MAX_OVERLAY_TEXT = 500;
const MAX_HIT_TESTS = 12;

export function fillsViewport({ left, top, right, bottom }: DOMRect): boolean {
  const width = Math.min(right, innerWidth) - Math.max(left, 0);
  const height = Math.min(bottom, innerHeight) - Math.max(top, 0);
  return Math.min(width / innerWidth, height / innerHeight) > MIN_SHARE_OF_VIEWPORT;
}

/** Whether a box that fills the viewport lies over text or controls of the page, and takes the presses meant for them. */
export function coversPage(box: Element, tree: Tree): boolean {
  if (box === document.body || box === document.documentElement || !document.body) return false;
  const { length } = box.textContent;
  if (length > MAX_OVERLAY_TEXT && length > document.body.textContent.length / 2) return false;
  let tests = 0;
  for (const { element, text } of shownParts(document.body, tree, box)) {
    if (!text && !isControl(element)) continue;
    const { x, y, width, height } = element.getBoundingClientRect();
    const hit = width > 1 && height > 1 && tree.elementAt({ x: x + width / 2, y: y + height / 2 });
    if (!hit) continue;
    if (tree.contains(box, hit) && !tree.contains(box, element)) return true;
    if (++tests >= MAX_HIT_TESTS) break;
  }
  return false;
}

/** The box that covers the page at the middle of the viewport, if one does. */
export function coverAt(tree: Tree): Element | undefined {
  const hit = tree.elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  for (const box of hit ? tree.lineage(hit) : []) {
    const { position } = getComputedStyle(box);
    if (position !== 'fixed' && position !== 'absolute') continue;
    if (fillsViewport(box.getBoundingClientRect()) && coversPage(box, tree)) return box;
  }
  return undefined;
}
