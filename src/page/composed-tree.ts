import type { HooksClient } from './hooks-client.js';
import type { Point } from './protocol.js';

/** The document as it is drawn: through shadow roots, closed ones too, with slotted nodes where their slots are. */
export class ComposedTree {
  readonly hooks: HooksClient;

  constructor(hooks: HooksClient) {
    this.hooks = hooks;
  }

  parentOf(element: Element): Element | null {
    const parent = element.parentNode;
    if (parent instanceof ShadowRoot) return parent.host;
    if (!(parent instanceof Element)) return null;
    const root = this.hooks.shadowRootOf(parent);
    if (!root) return parent;
    // `assignedSlot` is null for a slot in a closed root.
    const slots = [...root.querySelectorAll('slot')];
    return element.assignedSlot ?? slots.find((slot) => slot.assignedElements().includes(element)) ?? parent;
  }

  /** The element, then each of its ancestors. */
  *lineage(element: Element): Generator<Element> {
    for (let current: Element | null = element; current; current = this.parentOf(current)) yield current;
  }

  contains(ancestor: Element, element: Element): boolean {
    for (const current of this.lineage(element)) if (current === ancestor) return true;
    return false;
  }

  elementAt({ x, y }: Point): Element | null {
    return this.#descend((root) => root.elementFromPoint(x, y));
  }

  focused(): Element | null {
    return this.#descend((root) => root.activeElement);
  }

  /** The document and every shadow root in it. */
  roots(): (Document | ShadowRoot)[] {
    const roots: (Document | ShadowRoot)[] = [document];
    for (const root of roots) {
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
      while (walker.nextNode()) {
        const shadow = this.hooks.shadowRootOf(walker.currentNode as Element);
        if (shadow) roots.push(shadow);
      }
    }
    return roots;
  }

  #descend(find: (root: DocumentOrShadowRoot) => Element | null): Element | null {
    let element = find(document);
    while (element) {
      const root = this.hooks.shadowRootOf(element);
      const inner = root && find(root);
      if (!inner || inner.getRootNode() !== root) break;
      element = inner;
    }
    return element;
  }
}
