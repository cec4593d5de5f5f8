import { getOrInsert } from '../common/get-or-insert.js';
import type { OriginChanges } from './entries.js';
import type { Diff, EntrySummary } from './in-page/diff.js';
import { partOf } from './paths.js';

interface SavedPart {
  entries: Map<string, { fingerprint: number; size: number }>;
  size: number;
}

/** What the browser held for an origin when it was last restored or saved. It keeps fingerprints, not values. */
export class OriginFingerprints {
  readonly #parts = new Map<string, SavedPart>();

  /** The parts that have entries. */
  get parts(): string[] {
    return [...this.#parts.keys()];
  }

  has(part: string): boolean {
    return this.#parts.has(part);
  }

  sizeOf(parts: readonly string[]): number {
    return parts.reduce((sum, part) => sum + (this.#parts.get(part)?.size ?? 0), 0);
  }

  fingerprintsOf(parts: readonly string[]): number[] {
    return this.#entriesOf(parts).map(([, { fingerprint }]) => fingerprint);
  }

  /** What to store for a diff that was made against these parts. */
  changesFor(parts: readonly string[], { changed, missing }: Diff): OriginChanges {
    const changes = new Map<string, string | undefined>();
    const gone = new Set(missing);
    for (const [path, { fingerprint }] of gone.size > 0 ? this.#entriesOf(parts) : []) {
      if (gone.has(fingerprint)) changes.set(path, undefined);
    }
    for (const [path, , value] of changed) changes.set(path, value);
    return changes;
  }

  /** Call when the store has taken the changes for this diff. */
  advance(changes: OriginChanges, { changed }: Diff): void {
    for (const path of changes.keys()) this.#remove(path);
    this.add(changed.map(([path, fingerprint, value]) => [path, fingerprint, path.length + value.length]));
  }

  add(summaries: readonly EntrySummary[]): void {
    for (const [path, fingerprint, size] of summaries) {
      const part = getOrInsert(this.#parts, partOf(path), () => ({ entries: new Map(), size: 0 }));
      part.entries.set(path, { fingerprint, size });
      part.size += size;
    }
  }

  #remove(path: string): void {
    const name = partOf(path);
    const part = this.#parts.get(name);
    if (!part) return;
    part.size -= part.entries.get(path)?.size ?? 0;
    part.entries.delete(path);
    if (part.entries.size === 0) this.#parts.delete(name);
  }

  #entriesOf(parts: readonly string[]): [string, { fingerprint: number }][] {
    return parts.flatMap((part) => [...(this.#parts.get(part)?.entries ?? [])]);
  }
}
