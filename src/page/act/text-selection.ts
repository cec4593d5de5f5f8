import type { TextSpan, TextSurroundings } from '../protocol.js';

/** A text node, and where it starts in the text of what holds it. */
interface Piece {
  node: Text;
  start: number;
}

/** The outermost editable element around this one. An editor may nest others, for a caption or a cell. */
export function editorAround(element: Element): Element | undefined {
  let editor: Element | undefined;
  for (let box: Element | null = element; box; box = box.parentElement) {
    if (box instanceof HTMLElement && box.isContentEditable) editor = box;
  }
  return editor;
}

/** The element's text, character for character, with a line break between blocks. */
export function textOf(root: Element): { text: string; pieces: Piece[] } {
  const pieces: Piece[] = [];
  let text = '';
  const endLine = (): void => {
    if (text && !text.endsWith('\n')) text += '\n';
  };
  const visit = (element: Element, style: CSSStyleDeclaration): void => {
    const keepsBreaks = style.whiteSpaceCollapse !== 'collapse';
    for (const node of element.childNodes) {
      // The indentation of markup is no text, and a selection that began in it would start outside its block.
      const isIndentation = node instanceof Text && !keepsBreaks && !/[^ \t\n]/.test(node.data) && !isDrawn(node);
      if (node instanceof Text && style.visibility === 'visible' && !isIndentation) {
        pieces.push({ node, start: text.length });
        text += keepsBreaks ? node.data : node.data.replaceAll('\n', ' ');
      }
      if (!(node instanceof Element)) continue;
      const inner = getComputedStyle(node);
      if (inner.display === 'none' || isEditorFurniture(node, inner)) continue;
      const isBlock = node.localName === 'br' || !/^(?:inline|contents|ruby)/.test(inner.display);
      if (isBlock) endLine();
      visit(node, inner);
      if (isBlock) endLine();
    }
  };
  visit(root, getComputedStyle(root));
  return { text, pieces };
}

/** Selects a span of the element's text, or all of it. Editors map a selection best when it lies in text nodes. */
export function selectText(element: Element, span?: TextSpan): void {
  const { text, pieces } = textOf(element);
  const { start, end } = span ?? { start: 0, end: text.length };
  const last = pieces.findLast((piece) => piece.start < end) ?? pieces[0];
  const first = start === end ? last : pieces.findLast((piece) => piece.start <= start);
  if (!first || !last) return void getSelection()?.collapse(innermostBlock(element), 0);
  const offsetIn = (piece: Piece, offset: number): number => Math.min(offset - piece.start, piece.node.length);
  getSelection()?.setBaseAndExtent(first.node, offsetIn(first, start), last.node, offsetIn(last, end));
}

/** The text of the element's editor, cut at the selection. There is none unless the selection is inside the element. */
export function surroundingsOf(element: Element): TextSurroundings | undefined {
  const root = element.getRootNode() as Partial<Pick<Document, 'getSelection'>>;
  const selection = root.getSelection?.() ?? getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  if (!range || !element.contains(range.commonAncestorContainer)) return undefined;
  const { text, pieces } = textOf(editorAround(element) ?? element);
  const offsetOf = (node: Node, offset: number): number => {
    const own = pieces.find((piece) => piece.node === node);
    if (own) return own.start + offset;
    const point = new Range();
    point.setStart(node, offset);
    return pieces.find((piece) => point.comparePoint(piece.node, 0) >= 0)?.start ?? text.length;
  };
  const [start, end] = [
    offsetOf(range.startContainer, range.startOffset),
    offsetOf(range.endContainer, range.endOffset),
  ];
  // An empty block has no text of its own, and what is typed there begins a line.
  const isOwnLine = !element.textContent && !getComputedStyle(element).display.startsWith('inline');
  const gap = isOwnLine ? '\n' : '';
  return { before: text.slice(0, start) + gap, selected: text.slice(start, end), after: gap + text.slice(end) };
}

/** A placeholder, another person's caret, or a copy of the selection for screen readers. */
function isEditorFurniture(element: Element, { position, pointerEvents }: CSSStyleDeclaration): boolean {
  if (position === 'fixed') return element.parentElement?.isContentEditable === true;
  return element.matches('[contenteditable=false]') && (position === 'absolute' || pointerEvents === 'none');
}

function isDrawn(node: Text): boolean {
  const range = new Range();
  range.selectNode(node);
  return range.getBoundingClientRect().width > 0 || node.data === ' ';
}

function innermostBlock(element: Element): Element {
  const inner = element.firstElementChild;
  return inner && !inner.matches('br,img,[contenteditable=false]') ? innermostBlock(inner) : element;
}
