interface MapLike<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** As `getOrInsertComputed` of `Map` and `WeakMap`, which Node 20 lacks. */
export function getOrInsert<Key, Value>(map: MapLike<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}
