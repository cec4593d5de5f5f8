const known = new Map<Node, Map<Element, Element[]>>();

/** The browser's own `labels` searches the whole document for each field. This searches it once for all of them. */
export function labelsOf(field: Element): Element[] {
  const root = field.getRootNode() as Document | ShadowRoot;
  let byField = known.get(root);
  if (!byField) {
    byField = new Map();
    for (const label of root.querySelectorAll('label')) {
      const { control } = label;
      if (control) byField.set(control, [...(byField.get(control) ?? []), label]);
    }
    // The page cannot change before our code has run to its end.
    if (known.size === 0) queueMicrotask(() => known.clear());
    known.set(root, byField);
  }
  return byField.get(field) ?? [];
}
