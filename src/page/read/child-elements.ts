/** A booking form's `children` is its field of that name, so the property is taken from the prototype. */
export function childrenOf(parent: ParentNode): Element[] {
  return [
    ...(parent instanceof HTMLFormElement ? Reflect.get(Element.prototype, 'children', parent) : parent.children),
  ];
}

export function hasOwnText(element: Element): boolean {
  for (let node = element.firstChild; node; node = node.nextSibling) {
    if (node instanceof Text && node.data.trim()) return true;
  }
  return false;
}
