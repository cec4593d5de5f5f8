import { type ChangedEntry, type Diff, DiffBuilder, fingerprintOf } from './diff.js';

/** The last reading, by key, so that an unchanged value is not encoded and hashed at every poll. */
let lastReading = new Map<string, { raw: string | null; entry: ChangedEntry }>();

export function localEntries(): ChangedEntry[] {
  const reading: typeof lastReading = new Map();
  // By index, since a key such as "length" or "getItem" is hidden from enumeration.
  for (let at = 0; at < localStorage.length; at++) {
    const key = localStorage.key(at) ?? '';
    const raw = localStorage.getItem(key);
    const last = lastReading.get(key);
    reading.set(key, last?.raw === raw ? last : { raw, entry: localEntry(key, raw) });
  }
  lastReading = reading;
  return [...reading.values()].map(({ entry }) => entry);
}

export function diffLocal(saved: readonly number[]): Diff {
  const diff = new DiffBuilder(saved);
  for (const [path, fingerprint, value] of localEntries()) diff.add(path, value, fingerprint);
  return diff.build();
}

function localEntry(key: string, raw: string | null): ChangedEntry {
  const [path, value] = [JSON.stringify(['localStorage', key]), JSON.stringify(raw)];
  return [path, fingerprintOf(path, value), value];
}
