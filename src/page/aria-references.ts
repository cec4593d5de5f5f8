/** The elements that `aria-labelledby` names. Chromium resolves them itself only from version 135. */
export function labelledByElements(element: Element): readonly Element[] {
  return element.ariaLabelledByElements ?? referencedElements(element, 'aria-labelledby');
}

/** The elements whose ids an attribute lists. */
export function referencedElements(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Partial<NonElementParentNode>;
  return (element.getAttribute(attribute)?.match(/\S+/g) ?? []).flatMap((id) => root.getElementById?.(id) ?? []);
}
