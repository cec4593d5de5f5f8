/** An entry as the host remembers it: enough to notice a change, without the value. */
export type EntrySummary = [path: string, fingerprint: number, size: number];

/** An entry with the JSON text of its value. */
export type ChangedEntry = [path: string, fingerprint: number, value: string];

/** How the browser's entries differ from the saved ones. */
export interface Diff {
  changed: ChangedEntry[];
  /** The fingerprints of saved entries that have been removed or replaced. */
  missing: number[];
}

/** A 53-bit hash. It need not resist attack: a site that forged a collision would lose only its own change. */
export function fingerprintOf(path: string, value: string): number {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (const text of [path, value]) {
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      low = Math.imul(low ^ unit, 0x85ebca6b);
      low ^= low >>> 15;
      high = Math.imul(high ^ unit, 0xc2b2ae35);
      high ^= high >>> 13;
    }
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Compares in the browser, so that only what changed travels to the host. */
export class DiffBuilder {
  readonly #unseen: Set<number>;
  readonly #changed: ChangedEntry[] = [];

  constructor(saved: readonly number[]) {
    this.#unseen = new Set(saved);
  }

  /** True if an entry with this fingerprint is saved. Otherwise the entry must be added. */
  keep(fingerprint: number): boolean {
    return this.#unseen.delete(fingerprint);
  }

  add(path: string, value: string, fingerprint: number = fingerprintOf(path, value)): void {
    if (!this.keep(fingerprint)) this.#changed.push([path, fingerprint, value]);
  }

  build(): Diff {
    return { changed: this.#changed, missing: [...this.#unseen] };
  }
}
