import type { ComposedTree } from '../composed-tree.js';
import { isIconClass, kindOf, type Offers, offersOf } from './markup.js';
import { roleOf } from './roles.js';
import type { SelectorIndex } from './selectors.js';
import type { Digest } from './sheets.js';

/** For the elements that a rule singles out, which rules do. `ALONE` where even that does not settle the look. */
export type Singled = ReadonlyMap<Element, string>;

const ALONE = 'alone';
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
  readonly offers: Offers;
  readonly shadowRoot: ShadowRoot | null;
  readonly box: 'none' | 'inline' | 'inline-block' | 'block';
  readonly visible: boolean;
  readonly transparent: boolean;
  readonly cursor: string;
  readonly position: string;
  readonly clips: boolean;
  readonly mayScroll: boolean;
  readonly skipsContent: boolean;
  /** For a flex box its direction, `grid` for a grid, and otherwise nothing. */
  readonly arranges: string;
  /** Whether its style can change only with markup, its own or an ancestor's, or with the rules that single them out. */
  followsMarkup = false;
  readonly #style: CSSStyleDeclaration;
  #legible: boolean | undefined;
  #struck: boolean | undefined;
  #whiteSpace: string | undefined;
  #order: number | undefined;
  #hasIconClass: boolean | undefined;
  #peeked: { child: Element; look: StyleInfo } | undefined;
  readonly #element: Element;
  readonly #tree: ComposedTree;
  readonly #singled: Singled | undefined;
  #children: Map<string, StyleInfo> | undefined;
  #generated: [before: string, after: string] | undefined;

  /** The look of the root element. With `singled`, looks are shared below it. */
  static ofDocument(tree: ComposedTree, singled: Singled | undefined): StyleInfo {
    const look = new StyleInfo(document.documentElement, tree, singled);
    look.followsMarkup = singled !== undefined && singled.get(document.documentElement) !== ALONE;
    return look;
  }

  /** Nothing, if there are rules that we cannot follow. */
  static singleOut({ singling, isolating, generating, complete }: Digest, index: SelectorIndex): Singled | undefined {
    if (!complete) return undefined;
    const singled = new Map<Element, string>();
    const mark = (selector: string, rule: string | number): void => {
      for (const element of index.matching(selector)) singled.set(element, `${singled.get(element) ?? ''}\0${rule}`);
    };
    for (const [number, selector] of singling.entries()) mark(selector, number);
    for (const selector of generating) mark(selector, GENERATES);
    const animated = document.getAnimations().map(({ effect }) => effect instanceof KeyframeEffect && effect.target);
    for (const element of [
      ...isolating.flatMap((selector) => index.matching(selector)),
      ...animated,
      document.fullscreenElement,
    ]) {
      if (element) singled.set(element, ALONE);
    }
    return singled;
  }

  /** Without `singled`, nothing below the element shares a look. */
  constructor(element: Element, tree: ComposedTree, singled?: Singled) {
    this.#element = element;
    this.#tree = tree;
    this.tag = element.localName;
    this.role = roleOf(element);
    this.offers = offersOf(element);
    this.shadowRoot = tree.bridge.shadowRootOf(element);
    // A shadow root brings sheets of its own, which reach what is slotted into it. The parts of a formula go by place.
    this.#singled = this.shadowRoot || this.tag === 'math' ? undefined : singled;
    const style = getComputedStyle(element);
    const { display } = style;
    this.#style = style;
    this.box = boxOf(display);
    this.arranges = display.endsWith('flex') ? style.flexDirection : display.endsWith('grid') ? 'grid' : '';
    this.visible = style.visibility === 'visible';
    this.transparent = style.opacity === '0';
    this.cursor = style.cursor;
    const isBox = this.box === 'block' || this.box === 'inline-block';
    const overflow = isBox ? style.overflowY : 'visible';
    this.position = isBox ? style.position : 'static';
    this.clips = overflow !== 'visible';
    this.mayScroll = overflow === 'auto' || overflow === 'scroll';
    this.skipsContent = isBox && style.contentVisibility === 'hidden';
  }

  /** The look of a child of an element that has this look. */
  of(child: Element): StyleInfo {
    if (this.#peeked?.child === child) return this.#peeked.look;
    const rules = this.#singled && !this.#tree.bridge.shadowRootOf(child) ? (this.#singled.get(child) ?? '') : ALONE;
    const kind = rules === ALONE ? undefined : kindOf(child);
    if (kind === undefined) return new StyleInfo(child, this.#tree, this.#singled);
    const key = kind + rules;
    this.#children ??= new Map();
    let look = this.#children.get(key);
    if (!look) {
      look = new StyleInfo(child, this.#tree, this.#singled);
      look.followsMarkup = this.followsMarkup;
      this.#children.set(key, look);
    }
    return look;
  }

  /** The same for a child that will be asked about again. */
  peek(child: Element): StyleInfo {
    this.#peeked = { child, look: this.of(child) };
    return this.#peeked.look;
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
