import type { StyleInfo } from './style-info.js';

/** A field with such a name hides the property of its form: `form.localName` is then an input. */
const DOM_PROPERTIES = `firstChild firstElementChild nextSibling nodeType localName parentNode parentElement shadowRoot
  textContent getAttribute getAttributeNames hasAttribute hasAttributes matches closest`.split(/\s+/);

type OnText = (text: string) => void;
type OnElement = (element: Element) => void;

/** Visits what is drawn directly inside an element: its shadow tree, the nodes that it slots, or its children. */
export function eachChild(element: Element, info: StyleInfo, onText: OnText, onElement: OnElement): void {
  const assigned = info.tag === 'slot' ? (element as Partial<HTMLSlotElement>).assignedNodes?.() : undefined;
  const parent = info.shadowRoot ?? element;
  if (assigned?.length) for (const node of assigned) visit(node, onText, onElement);
  else if (parent.firstElementChild) visitFrom(parent.firstChild, onText, onElement);
  // Most elements hold only text, which is far cheaper to take whole than node by node.
  else onText(parent.textContent);
}

/** The same visits, to be made later. */
export function stepsFor(element: Element, info: StyleInfo, onText: OnText, onElement: OnElement): (() => void)[] {
  const steps: (() => void)[] = [];
  eachChild(
    element,
    info,
    (text) => steps.push(() => onText(text)),
    (child) => steps.push(() => onElement(child)),
  );
  return steps;
}

function visitFrom(first: Node | null, onText: OnText, onElement: OnElement): void {
  let node = first;
  while (node) node = visit(node, onText, onElement) ? node.nextSibling : inherited(node, 'nextSibling');
}

/** Returns false for a form whose properties cannot be trusted. Its children are visited in its place. */
function visit(node: Node, onText: OnText, onElement: OnElement): boolean {
  const type = node.nodeType;
  if (type === Node.TEXT_NODE) {
    onText((node as Text).data);
  } else if (node instanceof HTMLFormElement && DOM_PROPERTIES.some((name) => Object.hasOwn(node, name))) {
    if (Element.prototype.checkVisibility.call(node)) visitFrom(inherited(node, 'firstChild'), onText, onElement);
    return false;
  } else if (type === Node.ELEMENT_NODE) {
    onElement(node as Element);
  }
  return true;
}

function inherited(node: Node, link: 'firstChild' | 'nextSibling'): Node | null {
  return Reflect.get(Node.prototype, link, node);
}
