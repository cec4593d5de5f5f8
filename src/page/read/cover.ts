import { firstLine } from '../../common/text.js';
import { formatControl } from '../../snapshot/lines.js';
import type { ComposedTree } from '../composed-tree.js';
import type { Point } from '../protocol.js';
import { tidy } from './names.js';
import { isControl } from './roles.js';
import { shownParts } from './shown-parts.js';

const MIN_SHARE_OF_VIEWPORT = 0.95;
/** A box with more text than this, and with most of the page's, is the page itself. */
const MAX_OVERLAY_TEXT = 500;
const MAX_HIT_TESTS = 12;
const MAX_NAME = 80;

export function fillsViewport({ left, top, right, bottom }: DOMRect): boolean {
  const width = Math.min(right, innerWidth) - Math.max(left, 0);
  const height = Math.min(bottom, innerHeight) - Math.max(top, 0);
  return Math.min(width / innerWidth, height / innerHeight) > MIN_SHARE_OF_VIEWPORT;
}

/** Whether a box that fills the viewport lies over text or controls of the page, and takes the presses meant for them. */
function coversPage(box: Element, tree: ComposedTree): boolean {
  if (box === document.body || box === document.documentElement || !document.body) return false;
  let tests = 0;
  for (const { element, text } of shownParts(document.body, tree, box)) {
    if (!text && !isControl(element)) continue;
    const { x, y, width, height } = element.getBoundingClientRect();
    const hit = width > 1 && height > 1 && tree.elementAt({ x: x + width / 2, y: y + height / 2 });
    if (!hit) continue;
    if (tree.contains(box, hit) && !tree.contains(box, element)) return !holdsMostText(box);
    if (++tests >= MAX_HIT_TESTS) break;
  }
  return false;
}

function holdsMostText(box: Element): boolean {
  const { length } = box.textContent;
  return length > MAX_OVERLAY_TEXT && length > document.body.textContent.length / 2;
}

/** The box that covers the page at a point of the viewport, if one does. */
export function coverAt(tree: ComposedTree, point = middle()): Element | undefined {
  const hit = tree.elementAt(point);
  for (const box of hit ? tree.lineage(hit) : []) {
    const { position } = getComputedStyle(box);
    if (position !== 'fixed' && position !== 'absolute') continue;
    if (fillsViewport(box.getBoundingClientRect()) && coversPage(box, tree)) return box;
  }
  return undefined;
}

/** What a snapshot calls the box with no role that covers the page, if there is one. */
export function describeOverlay(tree: ComposedTree): string | undefined {
  // A backdrop shows at the edge, with its panel in the middle.
  const cover = coverAt(tree) ?? coverAt(tree, { x: 1, y: innerHeight / 2 });
  if (!cover) return undefined;
  const hit = tree.elementAt(middle());
  const panel = hit && [...tree.lineage(hit)].find((box) => box.parentNode === cover.parentNode);
  const texts = [cover, panel].map((box) => (box instanceof HTMLElement ? box.innerText.trim() : ''));
  const name = tidy(cover.getAttribute('aria-label') || firstLine(texts.find(Boolean) ?? ''));
  // It is left out rather than cut, since half of a secret would escape redaction.
  return formatControl('overlay', name.length <= MAX_NAME ? name : '');
}

function middle(): Point {
  return { x: innerWidth / 2, y: innerHeight / 2 };
}
