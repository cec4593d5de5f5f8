import type { ComposedTree } from '../composed-tree.js';

/** Where the document and its boxes are scrolled to, and what has the focus. Another viewport size can lose both. */
export class ScrollAndFocusState {
  readonly #scrolls: { element: Element; left: number; top: number }[];
  readonly #focused: Element | null;
  readonly #tree: ComposedTree;

  constructor(tree: ComposedTree) {
    this.#tree = tree;
    this.#focused = tree.focused();
    this.#scrolls = tree
      .roots()
      .flatMap((root) => [...root.querySelectorAll('*')])
      .filter((element) => element === document.scrollingElement || element.scrollTop !== 0 || element.scrollLeft !== 0)
      .map((element) => ({ element, left: element.scrollLeft, top: element.scrollTop }));
  }

  restore(): void {
    const focused = this.#focused;
    if (focused instanceof HTMLElement && this.#tree.focused() === document.body)
      focused.focus({ preventScroll: true });
    for (const { element, left, top } of this.#scrolls) element.scrollTo({ left, top, behavior: 'instant' });
  }
}
