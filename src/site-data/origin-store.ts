import { setTimeout as sleep, setImmediate as yieldToHost } from 'node:timers/promises';
import { digest } from '../common/digest.js';
import { Mutex } from '../common/mutex.js';
import { ignore } from '../common/waiting.js';
import type { StorageAdapter } from '../storage/adapter.js';
import { damaged, StorageError } from '../storage/errors.js';
import { placeChanges, splitIntoChunks } from './chunking.js';
import {
  applyChanges,
  changesBetween,
  type Entries,
  filterEntries,
  NO_ENTRIES,
  type OriginChanges,
} from './entries.js';
import { partOf } from './paths.js';
import {
  type Chunk,
  chunkText,
  describeKey,
  generationOf,
  type Manifest,
  manifestText,
  parseChunk,
  parseManifest,
  withEntries,
} from './stored-format.js';
import { tryEach } from './try-each.js';

const MAX_ATTEMPTS = 8;

/**
 * One origin's data in a storage adapter: a manifest, and chunks under keys of their own.
 *
 * An adapter is atomic for one key only. So a chunk is never changed in place: its new content goes into a free slot, and
 * one update of the manifest makes all of a save's chunks current. A writer first raises the manifest's generation and
 * marks its chunks with it. It overwrites no chunk of a later generation, and commits only if its own is still the latest.
 */
export class OriginStore {
  readonly #adapter: StorageAdapter;
  readonly #key: string;
  readonly #origin: string;
  /** Chunk writers of one session take turns, so that they do not overtake each other. */
  readonly #mutex = new Mutex();

  constructor(adapter: StorageAdapter, key: string, origin: string) {
    this.#adapter = adapter;
    this.#key = key;
    this.#origin = origin;
  }

  /** JSON texts that each have `entries`. Chunks are checked by their digest and not parsed, which the browser does. */
  async read(clearedAt: number): Promise<string[]> {
    const loaded = new Map<string, string>();
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const manifest = await this.#readManifest();
      if (manifest.clearedAt < clearedAt) {
        if (manifest.slots > 0) await this.dropCleared(clearedAt);
        return [];
      }
      const texts: (string | undefined)[] = splitIntoChunks(manifest.entries).map((run) => withEntries({}, run));
      for (const chunk of manifest.chunks) {
        const text = loaded.get(chunk.digest) ?? (await this.#readChunk(chunk));
        if (text !== undefined) loaded.set(chunk.digest, text);
        texts.push(text);
      }
      if (texts.every((text) => text !== undefined)) return texts;
    }
    throw new StorageError("A site's data could not be restored: another session kept changing it.");
  }

  /** False if the origin was cleared since `clearedAt`, or other writers kept getting in first. */
  async save(changes: OriginChanges, clearedAt: number): Promise<boolean> {
    const isSaved = await this.#updateManifest((stored) => {
      if (stored.clearedAt !== clearedAt && (stored.clearedAt > clearedAt || stored.slots > 0)) return undefined;
      const manifest = withoutCleared(stored, clearedAt);
      const { inline, moved, rewrites } = placeChanges(manifest, changes);
      return moved.size + rewrites.size === 0 ? { ...manifest, entries: inline } : undefined;
    });
    return isSaved || this.#mutex.run(() => this.#saveWithRetries(changes, clearedAt));
  }

  /** Deletes what was saved before `clearedAt`, and every chunk that the manifest does not list. */
  async dropCleared(clearedAt: number): Promise<void> {
    let swept: Manifest | undefined;
    await this.#updateManifest((stored) => {
      swept = { ...withoutCleared(stored, clearedAt), generation: nextGeneration(stored) };
      return swept;
    });
    if (!swept?.slots) return;
    const { slots, generation } = swept;
    const unlisted = freeSlots(swept, slots).filter((slot) => slot < slots);
    await this.#deleteChunks(unlisted, generation);
    await this.#updateManifest((stored) =>
      stored.generation === generation && stored.chunks.length === 0 ? { ...stored, slots: 0 } : undefined,
    );
  }

  async #saveWithRetries(changes: OriginChanges, clearedAt: number): Promise<boolean> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const stored = await this.#readManifest();
      if (stored.clearedAt > clearedAt) return false;
      if (stored.clearedAt < clearedAt && stored.slots > 0) await this.dropCleared(clearedAt);
      else if (await this.#saveChunks(withoutCleared(stored, clearedAt), changes)) return true;
      else await sleep(Math.random() * 20 * 2 ** attempt);
    }
    return false;
  }

  /** False if another writer has changed what this one built on. */
  async #saveChunks(base: Manifest, changes: OriginChanges): Promise<boolean> {
    const { moved, rewrites } = placeChanges(base, changes);
    const runs = [...moved.values()].flatMap(splitIntoChunks);
    for (const [chunk, ofChunk] of rewrites) {
      const text = await this.#readChunk(chunk);
      if (text === undefined) return false;
      runs.push(...splitIntoChunks(applyChanges(parseChunk(text, this.#keyOf(chunk.slot)), ofChunk)));
    }
    const slots = freeSlots(base, runs.length);
    const generation = nextGeneration(base);
    const isClaimed = await this.#updateManifest((stored) => {
      if (stored.generation !== base.generation || stored.clearedAt > base.clearedAt) return undefined;
      const slotCount = Math.max(stored.slots, (slots.at(-1) ?? 0) + 1);
      return { ...withoutCleared(stored, base.clearedAt), generation, slots: slotCount };
    });
    if (!isClaimed) return false;

    const written = await this.#writeChunks(runs, slots, generation).catch(async (error: unknown) => {
      await this.#deleteChunks(slots, generation).catch(ignore);
      throw error;
    });
    const chunkedParts = new Set([...moved.keys(), ...base.chunks.map(({ from }) => partOf(from))]);
    const staysInline = (path: string): boolean => !chunkedParts.has(partOf(path));
    const commit = (stored: Manifest): Manifest | undefined => {
      if (!written || stored.generation !== generation) return undefined;
      // Small saves do not raise the generation. They are kept, unless they were to a part that is moving.
      if (!changesBetween(base.entries, stored.entries).every(({ key }) => staysInline(key))) return undefined;
      const inlineChanges = [...changes].filter(([path]) => staysInline(path));
      const chunks = [...base.chunks.filter((chunk) => !rewrites.has(chunk)), ...written];
      return {
        ...stored,
        entries: applyChanges(filterEntries(stored.entries, staysInline), inlineChanges),
        chunks: chunks.sort((a, b) => (a.from < b.from ? -1 : 1)),
        generation: generation + 1,
      };
    };
    const isCommitted = await this.#updateManifest(commit);
    const unused = isCommitted ? [...rewrites.keys()].map(({ slot }) => slot) : slots;
    // A chunk that cannot be deleted now is overwritten by a later save, or deleted by a clear.
    await this.#deleteChunks(unused, generation).catch(ignore);
    return isCommitted;
  }

  /** Nothing, if a later writer has taken one of the slots. */
  async #writeChunks(runs: Entries[], slots: number[], generation: number): Promise<Chunk[] | undefined> {
    const chunks: Chunk[] = [];
    for (const [at, slot] of slots.entries()) {
      const run = runs[at] ?? NO_ENTRIES;
      const text = chunkText(generation, run);
      let found = 0;
      await this.#adapter.update(this.#keyOf(slot), (current) => {
        found = generationOf(current);
        return found > generation ? current : text;
      });
      if (found === Number.POSITIVE_INFINITY) throw damaged(describeKey(this.#keyOf(slot)), 'it is not a chunk');
      if (found > generation) return undefined;
      chunks.push({ from: run.keys().next().value ?? '', slot, digest: digest(text) });
      await yieldToHost();
    }
    return chunks;
  }

  /** Nothing, if another writer has replaced the chunk since its manifest was read. */
  async #readChunk(chunk: Chunk): Promise<string | undefined> {
    await yieldToHost();
    const text = await this.#adapter.get(this.#keyOf(chunk.slot));
    if (text !== undefined && digest(text) === chunk.digest) return text;
    if (!(await this.#readManifest()).chunks.some((listed) => listed.digest === chunk.digest)) return undefined;
    throw damaged(describeKey(this.#key), `its chunk ${chunk.slot} is missing or altered`);
  }

  /** Spares what later writers have put into these slots. One that fails does not keep the others stored. */
  #deleteChunks(slots: readonly number[], generation: number): Promise<void> {
    return tryEach(slots, (slot) =>
      this.#adapter.update(this.#keyOf(slot), (text) => (generationOf(text) > generation ? text : undefined)),
    );
  }

  async #readManifest(): Promise<Manifest> {
    return parseManifest(await this.#adapter.get(this.#key), this.#key);
  }

  /** False if `change` gave nothing, which leaves the manifest as it is. */
  async #updateManifest(change: (stored: Manifest) => Manifest | undefined): Promise<boolean> {
    let next: Manifest | undefined;
    await this.#adapter.update(this.#key, (text) => {
      next = change(parseManifest(text, this.#key));
      return next ? manifestText(this.#origin, next) : text;
    });
    return next !== undefined;
  }

  #keyOf(slot: number): string {
    return `${this.#key}/${slot}`;
  }
}

function withoutCleared(manifest: Manifest, clearedAt: number): Manifest {
  return manifest.clearedAt < clearedAt ? { ...manifest, clearedAt, entries: NO_ENTRIES, chunks: [] } : manifest;
}

/** At least the time, so that it goes on rising after a clear has deleted the manifest. */
function nextGeneration({ generation }: Manifest): number {
  return Math.max(generation + 1, Date.now());
}

/** The lowest are reused, since a store such as `fileStorage` keeps a trace of every key that it ever held. */
function freeSlots({ chunks }: Manifest, count: number): number[] {
  const taken = new Set(chunks.map(({ slot }) => slot));
  const slots = Array.from({ length: taken.size + count }, (_, slot) => slot);
  return slots.filter((slot) => !taken.has(slot)).slice(0, count);
}
