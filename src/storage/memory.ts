import type { StorageAdapter } from './adapter.js';

/** A store that lasts as long as the object does. */
export function memoryStorage(): StorageAdapter {
  const values = new Map<string, string>();
  return {
    get: async (key) => values.get(key),
    async update(key, change): Promise<void> {
      const value = change(values.get(key));
      if (value === undefined) values.delete(key);
      else values.set(key, value);
    },
  };
}
