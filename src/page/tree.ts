import type { Bridge } from './bridge.js';
import type { Point } from './protocol.js';

/** A field with such a name hides the property of its form: `form.localName` is then an input. */
const DOM_PROPERTY = /^(?:\w+(?:Child|Sibling|Attributes?)|node(?:Type|Name)|localName|shadowRoot|matches|closest)$/;

/** The document as it is drawn: through shadow roots, closed ones too, with slotted nodes where their slots are. */
export class Tree {
  readonly bridge: Bridge;
  readonly #labels = new Map<Node, Map<Element, Element[]>>();

  constructor(bridge: Bridge) {
    this.bridge = bridge;
  }

  eachChild(element: Element, visit: (child: Node) => void): void {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
    if (assigned?.length) {
      for (const child of assigned) visit(child);
      return;
    }
    visitFrom((this.bridge.shadowRootOf(element) ?? element).firstChild, visit);
  }

  parentOf(element: Element): Element | null {
    const parent = element.parentNode;
    if (parent instanceof ShadowRoot) return parent.host;
    if (!(parent instanceof Element)) return null;
    const root = this.bridge.shadowRootOf(parent);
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

  /** The browser's own `labels` searches the whole document for each field. This searches it once for all of them. */
  labelsOf(field: Element): Element[] {
    const root = field.getRootNode() as Document | ShadowRoot;
    let byField = this.#labels.get(root);
    if (!byField) {
      byField = new Map();
      for (const label of root.querySelectorAll('label')) {
        if (label.control) byField.set(label.control, [...(byField.get(label.control) ?? []), label]);
      }
      // The page cannot change before our code has run to its end.
      if (this.#labels.size === 0) queueMicrotask(() => this.#labels.clear());
      this.#labels.set(root, byField);
    }
    return byField.get(field) ?? [];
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
        const shadow = this.bridge.shadowRootOf(walker.currentNode as Element);
        if (shadow) roots.push(shadow);
      }
    }
    return roots;
  }

  #descend(find: (root: DocumentOrShadowRoot) => Element | null): Element | null {
    let element = find(document);
    while (element) {
      const root = this.bridge.shadowRootOf(element);
      const inner = root && find(root);
      if (!inner || inner.getRootNode() !== root) break;
      element = inner;
    }
    return element;
  }
}

/** A form whose properties cannot be trusted is passed over, and its children are visited in its place. */
function visitFrom(first: Node | null, visit: (child: Node) => void): void {
  let child = first;
  while (child) {
    if (child instanceof HTMLFormElement && Object.getOwnPropertyNames(child).some((name) => DOM_PROPERTY.test(name))) {
      const isDrawn = Element.prototype.checkVisibility.call(child);
      if (isDrawn) visitFrom(Reflect.get(Node.prototype, 'firstChild', child), visit);
      child = Reflect.get(Node.prototype, 'nextSibling', child);
    } else {
      visit(child);
      child = child.nextSibling;
    }
  }
}
