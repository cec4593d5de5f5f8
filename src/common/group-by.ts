/** As `Map.groupBy`, which Node 20 lacks. An item whose key is `false` is left out. */
export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string | false): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== false && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
