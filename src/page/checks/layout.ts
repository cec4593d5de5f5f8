import type { ComposedTree } from '../composed-tree.js';
import { isOutOfFlow, isVisible, type LayoutBox, type TextRun } from './boxes.js';
import { clipOf, measureViewport } from './clips.js';
import { isInTopLayer, placeInLayer } from './paint-order.js';
import { areaOf, centerOf, heightOf, plain, type Rect, RectIndex, widthOf } from './rects.js';

const TRANSPARENT = 'rgba(0, 0, 0, 0)';
const NOT_DRAWN = new Set('head script style template noscript br wbr'.split(' '));
/** These draw something that styles do not describe. */
export const REPLACED = new Set('img svg canvas video audio iframe embed object progress meter math'.split(' '));
export const FIELDS = new Set(['input', 'textarea', 'select']);
const SHOWS_NO_TEXT = /^(?:checkbox|radio|range|color|file|image|hidden)$/;
const MAX_LINES_OF_TEXT = 300;

export interface WalkOptions {
  tree: ComposedTree;
  maxElements: number;
  /** By `performance.now()`. */
  deadline: number;
  /** The targets of animations that do not end. */
  moving: ReadonlySet<Element>;
  /** Whether to leave out an element and its content. */
  skips?(element: Element, rect: Rect): boolean;
}

/** One walk of the document as it is drawn. It reads few styles of each element; a check reads more of a suspect. */
export class Layout {
  readonly viewport = measureViewport();
  readonly boxes: LayoutBox[] = [];
  readonly texts: TextRun[] = [];
  readonly tree: ComposedTree;
  isStopped = false;
  readonly #options: WalkOptions;
  readonly #range = new Range();
  #index: RectIndex<LayoutBox> | undefined;

  constructor(options: WalkOptions) {
    this.#options = options;
    this.tree = options.tree;
    this.#visit(document.documentElement, undefined);
  }

  /** The boxes by their place. An inline box that wraps is left out, since it does not fill its bounds. */
  get index(): RectIndex<LayoutBox> {
    const fillsBounds = ({ display, tag, rect }: LayoutBox): boolean =>
      areaOf(rect) > 0 && (display !== 'inline' || REPLACED.has(tag));
    this.#index ??= new RectIndex(this.boxes.filter(fillsBounds));
    return this.#index;
  }

  #visit(element: Element, parent: LayoutBox | undefined): void {
    const tag = element.localName;
    if (NOT_DRAWN.has(tag) || this.#isOverBudget()) return;
    const style = getComputedStyle(element);
    const { display } = style;
    // Content that the browser skips, as in a closed <details>, still has boxes when asked for them.
    if (display === 'none' || (display !== 'contents' && !element.checkVisibility())) return;
    const rect = plain(element.getBoundingClientRect());
    if (this.#options.skips?.(element, rect)) return;
    const box = this.#measure(element, tag, style, display, rect, parent);
    this.boxes.push(box);
    parent?.children.push(box);
    if (FIELDS.has(tag)) this.#addValue(box);
    else if (!REPLACED.has(tag) && !isSkipped(box)) this.#visitChildren(box);
    box.lastOrder = this.boxes.length - 1;
  }

  #isOverBudget(): boolean {
    const { length } = this.boxes;
    const { maxElements, deadline } = this.#options;
    this.isStopped ||= length >= maxElements || (length % 64 === 63 && performance.now() > deadline);
    return this.isStopped;
  }

  #measure(
    element: Element,
    tag: string,
    style: CSSStyleDeclaration,
    display: string,
    rect: Rect,
    parent: LayoutBox | undefined,
  ): LayoutBox {
    const hasBox = display !== 'contents';
    const { backgroundColor, backgroundImage } = style;
    const opacity = hasBox ? Number(style.opacity) : 1;
    const clip = parent?.contentClip ?? this.viewport.page;
    const box: LayoutBox = {
      element,
      tag,
      style,
      parent,
      children: [],
      rect,
      order: this.boxes.length,
      lastOrder: this.boxes.length,
      display,
      position: hasBox ? style.position : 'static',
      transform: hasBox && display !== 'inline' ? style.transform : 'none',
      backgroundColor,
      backgroundImage,
      opacity: opacity * (parent?.opacity ?? 1),
      paints: hasBox && (backgroundColor !== TRANSPARENT || backgroundImage !== 'none' || REPLACED.has(tag)),
      isMoving: Boolean(parent?.isMoving) || this.#options.moving.has(element),
      clip,
      contentClip: clip,
      plane: parent?.contentPlane,
      contentPlane: undefined,
      layer: parent?.layer ?? [],
      context: parent?.context ?? [],
    };
    if (isOutOfFlow(box)) this.#takeOutOfFlow(box);
    else if (box.position === 'sticky') box.plane = box;
    placeInLayer(box, opacity < 1);
    const mayClip = hasBox && display !== 'inline' && element !== this.viewport.overflowOwner && parent;
    const overflow = mayClip ? style.overflow : 'visible';
    box.contentClip = overflow === 'visible' ? box.clip : clipOf(box, overflow);
    const { scrolls } = box.contentClip;
    box.contentPlane = overflow !== 'visible' && (scrolls.x || scrolls.y) ? box : box.plane;
    return box;
  }

  /** Such a box is clipped and scrolled by its containing block, not by its parent. */
  #takeOutOfFlow(box: LayoutBox): void {
    const isFixed = box.position === 'fixed';
    let block = isInTopLayer(box.element) ? undefined : box.parent;
    while (block && block.transform === 'none' && (isFixed || block.position === 'static')) block = block.parent;
    box.clip = block?.contentClip ?? (isFixed ? this.viewport.fixed : this.viewport.page);
    box.plane = block || !isFixed ? block?.contentPlane : box;
  }

  #visitChildren(box: LayoutBox): void {
    const { element, tag } = box;
    const visit = (node: Node): void => {
      if (node instanceof Element) this.#visit(node, box);
      else if (node instanceof Text && (tag !== 'details' || element.hasAttribute('open'))) this.#addText(node, box);
    };
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    if (assigned.length > 0) return void assigned.forEach(visit);
    const parent = this.tree.hooks.shadowRootOf(element) ?? element;
    for (let node = parent.firstChild; node && !this.isStopped; node = node.nextSibling) visit(node);
  }

  #addText(node: Text, box: LayoutBox): void {
    const { data } = node;
    const text = data.trim();
    if (!text || !isVisible(box)) return;
    const start = data.length - data.trimStart().length;
    this.#range.setStart(node, start);
    this.#range.setEnd(node, start + text.length);
    const rects = this.#range.getClientRects();
    const lines: Rect[] = [];
    for (let at = 0, end = Math.min(rects.length, MAX_LINES_OF_TEXT); at < end; at++) {
      const line = plain(rects[at] as DOMRect);
      if (widthOf(line) >= 1 && heightOf(line) >= 1) lines.push(lettersOf(line));
    }
    if (lines.length > 0) this.texts.push({ box, node, text, fontSize: Number.parseFloat(box.style.fontSize), lines });
  }

  #addValue(box: LayoutBox): void {
    const { type, value } = box.element as HTMLInputElement;
    if (!value || SHOWS_NO_TEXT.test(type) || !isVisible(box)) return;
    const { y } = centerOf(box.rect);
    const fontSize = Number.parseFloat(box.style.fontSize);
    const line = { ...box.rect, top: y - fontSize / 3, bottom: y + fontSize / 3 };
    // The value may be a secret, and only its being there matters.
    if (heightOf(box.rect) > 4) this.texts.push({ box, node: undefined, text: 'value', fontSize, lines: [line] });
  }
}

/** With `content-visibility`, a box is sized as if it were empty while its content is hidden or far from the viewport. */
function isSkipped({ element, display, style }: LayoutBox): boolean {
  if (display === 'inline' || style.contentVisibility === 'visible') return false;
  return !element.firstElementChild?.checkVisibility({ contentVisibilityAuto: true });
}

/** From the top of the capitals to the baseline, in most fonts. */
function lettersOf(line: Rect): Rect {
  const height = heightOf(line);
  return { left: line.left, right: line.right, top: line.top + height * 0.25, bottom: line.top + height * 0.8 };
}
