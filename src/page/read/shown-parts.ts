import type { ComposedTree } from '../composed-tree.js';

/** A quick look stops here, whatever it has found. */
const MAX_ELEMENTS = 2000;
const SEEN = { opacityProperty: true, visibilityProperty: true };

/** The visible elements from `root` down, each with its own text. It is for quick looks, which end after a few. */
export function* shownParts(
  root: Element,
  tree: ComposedTree,
  except?: Element,
): Generator<{ element: Element; text: string }> {
  // A form's fields can hide its properties, so they are taken from the prototypes.
  const isVisible = (element: Element, options?: CheckVisibilityOptions): boolean =>
    Element.prototype.checkVisibility.call(element, options);
  const open: Iterator<Node>[] = [[root].values()];
  for (let left = MAX_ELEMENTS; left > 0 && open.length > 0; ) {
    const { done, value: element } = (open.at(-1) as Iterator<Node>).next();
    if (done) open.pop();
    if (!(element instanceof Element) || element === except) continue;
    left--;
    if (!isVisible(element) && getComputedStyle(element).display !== 'contents') continue;
    const isForm = element instanceof HTMLFormElement;
    const children: NodeListOf<ChildNode> = Reflect.get(Node.prototype, 'childNodes', element);
    if (!isForm && isVisible(element, SEEN)) yield { element, text: ownText(children) };
    open.push(children.values());
    const shadowRoot = isForm ? null : tree.hooks.shadowRootOf(element);
    if (shadowRoot) open.push(shadowRoot.childNodes.values());
  }
}

function ownText(children: NodeListOf<ChildNode>): string {
  let text = '';
  for (let index = 0; index < children.length && index < 20; index++) {
    const child = children[index];
    if (child instanceof Text) text += child.data.slice(0, 1000);
  }
  return text.trim();
}
