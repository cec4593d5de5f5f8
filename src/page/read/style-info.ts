import { type Color, parseColor } from '../checks/colors.js';
import type { ComposedTree } from '../composed-tree.js';
import { isIconClass } from '../vocabulary.js';
import { colorName, hasHue } from './color-names.js';
import { type MarkupActions, markupActionsOf, markupKeyOf } from './markup.js';
import { canvasPaint, hidesText, mayHideText, type Paint, paintOf } from './paint.js';
import { roleOf } from './roles.js';
import type { SelectorIndex } from './selectors.js';
import type { Digest } from './sheets.js';

/** For the elements that a rule singles out, which rules do. `ALONE` where even that does not settle the look. */
export type Singled = ReadonlyMap<Element, string>;

const ALONE = 'alone';
const MAX_DOT_PX = 20;
const GENERATES = 'generates';
const CSS_STRING = /url\("(?:\\.|[^"\\])*"\)|"((?:\\.|[^"\\])*)"|\//gs;

/**
 * The part of an element's markup and computed style that a reading depends on.
 *
 * Asking the browser for styles would be most of a reading's time, so elements share a look when nothing can tell them
 * apart: they are of one kind, their parents share a look, and the same rules single them out.
 * A look lasts for one reading.
 */
export class StyleInfo {
  readonly tag: string;
  readonly role: string;
  readonly markupActions: MarkupActions;
  readonly shadowRoot: ShadowRoot | null;
  readonly box: 'none' | 'inline' | 'inline-block' | 'block';
  readonly isContents: boolean;
  readonly visible: boolean;
  readonly transparent: boolean;
  readonly cursor: string;
  readonly position: string;
  readonly overflow: string;
  readonly clips: boolean;
  readonly mayScroll: boolean;
  readonly skipsContent: boolean;
  /** For a flex box its direction, `grid` for a grid, and otherwise nothing. */
  readonly arranges: string;
  /** Whether its style can change only with markup, its own or an ancestor's, or with the rules that single them out. */
  followsMarkup = false;
  /** Whether the first element that had this style stuck out of where it can be seen. */
  isDisplaced: boolean | undefined;
  readonly #style: CSSStyleDeclaration;
  readonly #parent: StyleInfo | undefined;
  #paint: Paint | undefined;
  #mayHideText: boolean | undefined;
  #sampleBox: DOMRect | undefined;
  #scale: number | undefined;
  #shape: string | undefined;
  #isBeside: boolean | undefined;
  #isDot: boolean | undefined;
  #isBold: boolean | undefined;
  #color: Color | undefined;
  #surface: string | undefined;
  #legible: boolean | undefined;
  #struck: boolean | undefined;
  #whiteSpace: string | undefined;
  #order: number | undefined;
  #hasIconClass: boolean | undefined;
  #peeked: { child: Element; info: StyleInfo } | undefined;
  readonly #element: Element;
  readonly #tree: ComposedTree;
  readonly #singled: Singled | undefined;
  #children: Map<string, StyleInfo> | undefined;
  #generated: [before: string, after: string] | undefined;

  /** The look of the root element. With `singled`, looks are shared below it. */
  static ofDocument(tree: ComposedTree, singled: Singled | undefined): StyleInfo {
    const info = new StyleInfo(document.documentElement, tree, singled);
    info.followsMarkup = singled !== undefined && singled.get(document.documentElement) !== ALONE;
    return info;
  }

  /** Nothing, if there are rules that we cannot follow. */
  static singleOut(
    { distinguishing, perElement, addingContent, complete }: Digest,
    index: SelectorIndex,
  ): Singled | undefined {
    if (!complete) return undefined;
    const singled = new Map<Element, string>();
    const mark = (selector: string, rule: string | number): void => {
      for (const element of index.matching(selector)) singled.set(element, `${singled.get(element) ?? ''}\0${rule}`);
    };
    for (const [number, selector] of distinguishing.entries()) mark(selector, number);
    for (const selector of addingContent) mark(selector, GENERATES);
    const animated = document.getAnimations().map(({ effect }) => effect instanceof KeyframeEffect && effect.target);
    for (const element of [
      ...perElement.flatMap((selector) => index.matching(selector)),
      ...animated,
      document.fullscreenElement,
    ]) {
      if (element) singled.set(element, ALONE);
    }
    return singled;
  }

  /** Without `singled`, nothing below the element shares a look. */
  constructor(element: Element, tree: ComposedTree, singled?: Singled, parent?: StyleInfo) {
    this.#parent = parent;
    this.#element = element;
    this.#tree = tree;
    this.tag = element.localName;
    this.role = roleOf(element);
    this.markupActions = markupActionsOf(element);
    this.shadowRoot = tree.hooks.shadowRootOf(element);
    // A shadow root brings sheets of its own, which reach what is slotted into it. The parts of a formula go by place.
    this.#singled = this.shadowRoot || this.tag === 'math' ? undefined : singled;
    const style = getComputedStyle(element);
    const { display } = style;
    this.#style = style;
    this.box = boxOf(display);
    this.isContents = display === 'contents';
    this.arranges = display.endsWith('flex') ? style.flexDirection : display.endsWith('grid') ? 'grid' : '';
    this.visible = style.visibility === 'visible';
    this.transparent = style.opacity === '0';
    this.cursor = style.cursor;
    const isBox = this.box === 'block' || this.box === 'inline-block';
    this.overflow = isBox ? style.overflow : 'visible';
    const overflow = this.overflow.slice(this.overflow.indexOf(' ') + 1);
    this.position = isBox ? style.position : 'static';
    this.clips = overflow !== 'visible';
    this.mayScroll = overflow === 'auto' || overflow === 'scroll';
    this.skipsContent = isBox && style.contentVisibility === 'hidden';
  }

  /** The look of a child of an element that has this look. */
  of(child: Element): StyleInfo {
    if (this.#peeked?.child === child) return this.#peeked.info;
    const rules = this.#singled && !this.#tree.hooks.shadowRootOf(child) ? (this.#singled.get(child) ?? '') : ALONE;
    const kind = rules === ALONE ? undefined : markupKeyOf(child);
    if (kind === undefined) return new StyleInfo(child, this.#tree, this.#singled, this);
    const key = kind + rules;
    this.#children ??= new Map();
    let info = this.#children.get(key);
    if (!info) {
      info = new StyleInfo(child, this.#tree, this.#singled, this);
      info.followsMarkup = this.followsMarkup;
      this.#children.set(key, info);
    }
    return info;
  }

  /** The same for a child that will be asked about again. */
  peek(child: Element): StyleInfo {
    this.#peeked = { child, info: this.of(child) };
    return this.#peeked.info;
  }

  /** The box of one of the elements that have this style. */
  get sampleBox(): DOMRect {
    this.#sampleBox ??= this.#element.getBoundingClientRect();
    return this.#sampleBox;
  }

  /** The share of its size at which it is drawn, after every transform. Areas are compared, since it may be rotated. */
  get scale(): number {
    if (this.#scale !== undefined) return this.#scale;
    const element = this.#element as HTMLElement;
    const height = this.box === 'inline' ? 0 : element.offsetHeight;
    if (!height) this.#scale = this.#parent?.scale ?? 1;
    else if (this.sampleBox.width > 2 && this.sampleBox.height >= height - 1) this.#scale = 1;
    else this.#scale = Math.sqrt((this.sampleBox.width * this.sampleBox.height) / (element.offsetWidth * height));
    return this.#scale;
  }

  /** Whether it is a part of a line that stays where the line puts it. */
  get isInLine(): boolean {
    return this.box === 'inline' && this.#style.position === 'static';
  }

  boxOf(element: Element): DOMRect {
    return element === this.#element ? this.sampleBox : element.getBoundingClientRect();
  }

  /** Its `clip-path` or `clip`, if it has one. */
  get shape(): string {
    if (this.#shape !== undefined) return this.#shape;
    const { clipPath } = this.#style;
    const clip =
      this.position === 'absolute' || this.position === 'fixed' ? this.#style.getPropertyValue('clip') : 'auto';
    this.#shape = clipPath !== 'none' ? clipPath : clip === 'auto' ? '' : clip;
    return this.#shape;
  }

  get paint(): Paint {
    if (this.#paint) return this.#paint;
    const above = this.#parent ? undefined : this.#tree.parentOf(this.#element);
    const parent = above ? new StyleInfo(above, this.#tree) : this.#parent;
    this.#paint = paintOf(this.#style, parent?.paint ?? canvasPaint());
    return this.#paint;
  }

  /** Whether its text may be too faint, too small or too far indented to be seen. Few styles are like that. */
  get mayHideText(): boolean {
    this.#mayHideText ??= mayHideText(this.#element, this.#style, this.paint, this.scale);
    return this.#mayHideText;
  }

  /** Whether a person cannot see the text of an element that has this style. */
  hidesTextOf(element: Element): boolean {
    return this.mayHideText && hidesText(element, this.paint);
  }

  /** Whether it is a block that lets the next one stand beside it. */
  get isBeside(): boolean {
    this.#isBeside ??= this.#style.cssFloat !== 'none' || this.#style.display === 'table-cell';
    return this.#isBeside;
  }

  /** Whether an empty element with this style is a small spot of colour, as marks who is online. */
  get isDot(): boolean {
    if (this.#isDot !== undefined || this.box === 'inline') return this.#isDot ?? false;
    const { width, height } = this.sampleBox;
    const isSpot = width >= 5 && width <= MAX_DOT_PX && Math.abs(width - height) < 1;
    this.#isDot = isSpot && this.#style.borderTopLeftRadius !== '0px' && hasHue(colorName(this.#style.backgroundColor));
    return this.#isDot;
  }

  get isBold(): boolean {
    this.#isBold ??= Number(this.#style.fontWeight) >= 600;
    return this.#isBold;
  }

  get color(): Color {
    this.#color ??= parseColor(this.#style.color);
    return this.#color;
  }

  /** The same text for boxes that have the same background, opacity and underline. */
  get surface(): string {
    if (this.#surface !== undefined) return this.#surface;
    const { borderBottomWidth, borderBottomColor } = this.#style;
    const underline = Number.parseFloat(borderBottomWidth) > 1 ? borderBottomColor : '';
    this.#surface = `${this.paint.backdrop}/${this.paint.opacity}/${underline}`;
    return this.#surface;
  }

  /** This and the next two are measured only for an element that holds text. */
  get legible(): boolean {
    this.#legible ??= this.#style.fontSize !== '0px';
    return this.#legible;
  }

  get struck(): boolean {
    this.#struck ??= this.#style.textDecorationLine.includes('line-through');
    return this.#struck;
  }

  get whiteSpace(): string {
    this.#whiteSpace ??= this.#style.whiteSpaceCollapse;
    return this.#whiteSpace;
  }

  /** Its place among the items of a flex box or a grid. */
  get order(): number {
    this.#order ??= Number(this.#style.order);
    return this.#order;
  }

  get hasIconClass(): boolean {
    this.#hasIconClass ??= isIconClass(this.#element.getAttribute('class'));
    return this.#hasIconClass;
  }

  /** The text of `::before` and `::after`. */
  get generated(): [before: string, after: string] {
    const rules = this.#singled ? this.#singled.get(this.#element) : ALONE;
    if (rules !== ALONE && !rules?.endsWith(GENERATES)) return ['', ''];
    this.#generated ??= [generatedText(this.#element, '::before'), generatedText(this.#element, '::after')];
    return this.#generated;
  }
}

function boxOf(display: string): StyleInfo['box'] {
  // An element that is assigned to no slot has no style at all.
  if (display === 'none' || display === '') return 'none';
  if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return 'inline';
  return display.includes('inline') || display === 'math' ? 'inline-block' : 'block';
}

function generatedText(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility === 'hidden') return '';
  let text = '';
  let apart = style.display !== 'inline';
  for (const [part, string = ''] of content.matchAll(CSS_STRING)) {
    // What follows a slash is the author's words for what precedes it.
    apart ||= part === '/';
    text = part === '/' ? '' : text + string.replace(/\\[\da-f]{1,2} /g, ' ').replace(/\\(.)/g, '$1');
  }
  return apart && text ? ` ${text} ` : text;
}
