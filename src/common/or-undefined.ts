/** What `work` returns, or nothing if it throws. It is `.catch(ignore)` for synchronous work. */
export function orUndefined<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
