/** The JSON texts of a path, such as `["localStorage","token"]`, and of its value. */
export type StoredItem = [path: string, value: string];

export function entry(path: unknown[], value: unknown): StoredItem {
  return [JSON.stringify(path), JSON.stringify(value)];
}

export function sizeOf(entries: StoredItem[]): number {
  return entries.reduce((sum, [path, value]) => sum + path.length + value.length, 0);
}

/** The most that one database or file may take as text. Larger ones are caches, and would make every save slow. */
export const PART_LIMIT = 8 * 2 ** 20;

/** A database or a file: kept whole or not at all. `undefined` stands for one that is too large. */
export type Part = StoredItem[] | undefined;
