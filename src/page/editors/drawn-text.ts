import { hasOwnText } from '../read/child-elements.js';
import { isControl } from '../read/roles.js';
import { valueOfField } from '../read/states.js';
import { type Editor, isDecoy, isMonospace } from './detect.js';

/** What an editor or a terminal has on screen. */
export interface DrawnText {
  lines: string[];
  /** Whether it has lines that are not drawn. */
  isPartial: boolean;
  /** Whether its text is painted on a canvas, where it cannot be read. */
  isPainted: boolean;
  /** What else is in its box, such as a find bar or a list of suggestions. */
  widgets: Element[];
}

/** Line numbers and cursors are narrower than this, and lines of text are as wide as the editor. */
const MIN_LINE_WIDTH = 100;
const PLAIN_ROLES = new Set([null, 'presentation', 'none', 'code', 'document']);
const NO_WIDTH = /[\u200b\ufeff]/g;

export function drawnTextOf({ kind, input, box }: Editor): DrawnText {
  if (!box || input.isContentEditable) {
    const isPartial = [...input.children].some(standsForLines);
    return { lines: valueOfField(input).split('\n'), isPartial, isPainted: false, widgets: [] };
  }
  const { texts, widgets } = new BoxContent(input, box);
  const rows = [...texts]
    .map(([element, text]) => ({ element, text: text.replace(NO_WIDTH, ''), rect: element.getBoundingClientRect() }))
    .filter(({ text, rect }) => text.trim() && rect.width >= Math.min(MIN_LINE_WIDTH, box.clientWidth / 2))
    .sort((one, other) => one.rect.top - other.rect.top);
  const lineHeight = Math.min(...rows.map(({ rect }) => rect.height));
  const lines = rows.flatMap(({ text, rect }, index) => {
    const gap = rect.top - (rows[index - 1]?.rect.bottom ?? rect.top);
    const blanks = Array.from({ length: Math.min(Math.round(gap / lineHeight), 100) }, () => '');
    return [...blanks, ...text.replaceAll('\u00a0', ' ').trimEnd().split('\n')];
  });
  const last = rows.at(-1);
  const isFull = last !== undefined && last.rect.bottom + 3 * lineHeight > box.getBoundingClientRect().bottom;
  // A hint may lie over a terminal's canvas, where an editor may have a canvas beside its lines.
  const isPainted =
    (kind === 'terminal' || rows.length === 0) &&
    [box, ...box.querySelectorAll('canvas')].some((part) => isScreen(part, box));
  const hints = isPainted ? rows.map(({ element }) => element).filter((hint) => !hint.contains(input)) : [];
  return {
    lines,
    isPartial: last !== undefined && hasMoreToScroll(input, box, last.element, lineHeight, isFull),
    isPainted,
    widgets: hints.length > 0 ? outermost([...widgets, ...hints]) : widgets,
  };
}

function outermost(elements: Element[]): Element[] {
  return elements.filter((element) => !elements.some((other) => other !== element && other.contains(element)));
}

/** Sorts what is in an editor's box into the text of its lines, and everything else that a person may need. */
class BoxContent {
  readonly texts = new Map<Element, string>();
  readonly widgets: Element[] = [];
  readonly #input: HTMLElement;
  readonly #font: string;

  constructor(input: HTMLElement, box: HTMLElement) {
    this.#input = input;
    this.#font = getComputedStyle(input).fontFamily;
    this.#visit(box, box);
  }

  #visit(parent: Element, line: Element): void {
    for (const node of parent.childNodes) {
      if (node instanceof Text) this.texts.set(line, (this.texts.get(line) ?? '') + node.data);
      if (!(node instanceof Element) || node === this.#input || isDecoy(node)) continue;
      const style = getComputedStyle(node);
      if (style.display === 'none' || style.visibility !== 'visible') continue;
      if (this.#isWidget(node, style)) this.widgets.push(node);
      else this.#visit(node, node.localName === 'span' || style.display.startsWith('inline') ? line : node);
    }
  }

  #isWidget(element: Element, style: CSSStyleDeclaration): boolean {
    if (element.contains(this.#input)) return false;
    if (!PLAIN_ROLES.has(element.role) || isControl(element) || element.localName === 'iframe') return true;
    const isCode = isMonospace(style) || (style.fontFamily === this.#font && style.whiteSpace !== 'normal');
    return !isCode && hasOwnText(element);
  }
}

/** An editable element holds the place of the lines that it does not draw with a tall empty box. */
function standsForLines(child: Element): boolean {
  return child instanceof HTMLElement && !child.hasChildNodes() && child.style.height !== '';
}

/** An editor may scroll past its last line, so a layer taller than the box counts only if lines fill it or lie above. */
function hasMoreToScroll(
  input: Element,
  box: HTMLElement,
  line: Element,
  lineHeight: number,
  isFull: boolean,
): boolean {
  const { top, height } = box.getBoundingClientRect();
  for (let layer = line.parentElement; layer && layer !== box; layer = layer.parentElement) {
    const isTall = Number.parseFloat(getComputedStyle(layer).height) > height + lineHeight;
    if (isTall && (isFull || layer.getBoundingClientRect().top < top - lineHeight)) return true;
  }
  // Some draw only a scroll bar at full length.
  return [...(input.parentElement?.children ?? [])].some(
    (bar) =>
      bar.scrollHeight > bar.clientHeight + lineHeight &&
      getComputedStyle(bar).overflowY === 'scroll' &&
      (isFull || bar.scrollTop > 0),
  );
}

function isScreen(part: Element, box: Element): boolean {
  return part.localName === 'canvas' && part.clientWidth > box.clientWidth / 2;
}
