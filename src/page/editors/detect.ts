/**
 * Code editors and terminals keep their text in a model, draw some of its lines, and take keys through an input that
 * nobody sees. They are recognised by that shape, and not by any library's class names.
 */
export interface Editor {
  kind: 'editor' | 'terminal';
  /** It has the focus and the ref. */
  input: HTMLElement;
  /** What a person sees as the editor, if anything can be told to be that. */
  box: HTMLElement | undefined;
}

const INPUTS = 'textarea,[role=textbox]';
/** An input no wider than a character or two only follows the caret. */
const MAX_CARET_WIDTH = 16;
const MIN_BOX = { width: 40, height: 10 };
const MAX_BOX_DEPTH = 4;
const MAX_WRAPPERS = 2;
const PAGE_PARTS = 'body,main,form,dialog';
const MONOSPACE = /mono|courier|consol|menlo/i;
const TERMINAL = /\b(?:terminal|console|shell)\b/i;

export function editorsIn(root: ParentNode): Editor[] {
  return [...root.querySelectorAll(INPUTS)].flatMap((input) => editorOf(input) ?? []);
}

/** The editor or terminal whose input this is. */
export function editorOf(input: Element): Editor | undefined {
  if (!(input instanceof HTMLElement) || input instanceof HTMLInputElement) return undefined;
  if (input.isContentEditable)
    return isEditableCode(input) ? { kind: 'editor', input, box: withGutter(input) } : undefined;
  const hasEditContext = 'editContext' in input && input.editContext !== null;
  if (!hasEditContext && (input.localName !== 'textarea' || isDecoy(input))) return undefined;
  if (input.matches('[name],[role=combobox],[role=searchbox]')) return undefined;
  if (!input.checkVisibility({ visibilityProperty: true })) return undefined;
  if (!isUnseen(input)) return hasEditContext ? { kind: 'editor', input, box: input } : undefined;
  const box = boxAround(input);
  return isTerminalInput(input)
    ? { kind: 'terminal', input, box }
    : { kind: 'editor', input, box: box && withWrappers(box) };
}

/** A text area that an editor keeps for input methods or for measuring. */
export function isDecoy(element: Element): boolean {
  return element.matches('textarea:is([aria-hidden=true],[readonly][tabindex="-1"])');
}

export function isMonospace({ fontFamily }: CSSStyleDeclaration): boolean {
  return MONOSPACE.test(fontFamily);
}

/** What a person sees and points at: an editor's box for its input, and otherwise the element itself. */
export function surfaceOf(element: Element): Element {
  return editorOf(element)?.box ?? element;
}

function isEditableCode(element: HTMLElement): boolean {
  if (element.parentElement?.isContentEditable || element.role !== 'textbox') return false;
  const style = getComputedStyle(element);
  return isMonospace(style) && style.whiteSpaceCollapse !== 'collapse';
}

/** Line numbers stand beside the editable element, hidden from screen readers. */
function withGutter(input: HTMLElement): HTMLElement {
  const parent = input.parentElement;
  if (!parent || parent === document.body || parent.childElementCount === 1) return input;
  const isTrim = (node: Node): boolean =>
    node === input || (node instanceof Element ? node.ariaHidden === 'true' : !node.textContent?.trim());
  return [...parent.childNodes].every(isTrim) ? parent : input;
}

function isUnseen(input: HTMLElement): boolean {
  const { position, opacity, zIndex } = getComputedStyle(input);
  if (input.offsetWidth <= MAX_CARET_WIDTH) return true;
  if (position !== 'absolute' && position !== 'fixed') return false;
  const parent = input.parentElement;
  const isClipped = parent && parent.offsetWidth <= MAX_CARET_WIDTH && getComputedStyle(parent).overflow !== 'visible';
  return opacity === '0' || Number(zIndex) < 0 || isClipped === true;
}

/** Select-all is a command to a shell, so a terminal must never be taken for an editor. */
function isTerminalInput(input: HTMLElement): boolean {
  if (input.ariaMultiLine) return input.ariaMultiLine === 'false';
  return TERMINAL.test(input.ariaLabel ?? '') || input.closest('[class*=terminal i]') !== null;
}

function boxAround(input: HTMLElement): HTMLElement | undefined {
  if (getComputedStyle(input).position === 'static') return undefined;
  let box = input.parentElement;
  for (let depth = 0; box && depth < MAX_BOX_DEPTH; depth++, box = box.parentElement) {
    if (box.matches(PAGE_PARTS)) break;
    if (box.offsetWidth >= MIN_BOX.width && box.offsetHeight >= MIN_BOX.height) return box;
  }
  return undefined;
}

/** An editor wraps its box in others of the same size, on which it listens for drops and presses. */
function withWrappers(box: HTMLElement, depth = MAX_WRAPPERS): HTMLElement {
  const parent = box.parentElement;
  if (depth === 0 || !parent || parent.matches(PAGE_PARTS) || (parent.role ?? 'code') !== 'code') return box;
  const isSameSize = parent.offsetWidth === box.offsetWidth && parent.offsetHeight === box.offsetHeight;
  return isSameSize ? withWrappers(parent, depth - 1) : box;
}
