/** Site data as a flat map of JSON texts, so that two writers' changes merge entry by entry. */
export type Entries = ReadonlyMap<string, string>;

/** An entry that was added (no `before`), removed (no `after`) or altered. */
export interface Change {
  key: string;
  before: string | undefined;
  after: string | undefined;
}

/** New values by path. `undefined` removes an entry. */
export type OriginChanges = ReadonlyMap<string, string | undefined>;

export const NO_ENTRIES: Entries = new Map();

export function changesBetween(before: Entries, after: Entries): Change[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((key) => ({ key, before: before.get(key), after: after.get(key) }))
    .filter((change) => change.before !== change.after);
}

export function applyChanges(entries: Entries, changes: Iterable<[key: string, value: string | undefined]>): Entries {
  const result = new Map(entries);
  for (const [key, value] of changes) {
    if (value === undefined) result.delete(key);
    else result.set(key, value);
  }
  return result;
}

export function withChanges(entries: Entries, changes: readonly Change[]): Entries {
  return applyChanges(entries, new Map(changes.map(({ key, after }) => [key, after])));
}

export function filterEntries(entries: Entries, keep: (key: string, value: string) => boolean): Entries {
  return new Map([...entries].filter(([key, value]) => keep(key, value)));
}
