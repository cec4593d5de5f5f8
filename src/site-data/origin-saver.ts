import { getOrInsert } from '../common/get-or-insert.js';
import type { Mutex } from '../common/mutex.js';
import { ignore, withTimeout } from '../common/waiting.js';
import { StorageError } from '../storage/errors.js';
import type { ContextSiteData } from './context-site-data.js';
import type { HiddenPage, TransferCall } from './hidden-page.js';
import type { Diff } from './in-page/diff.js';
import type { DatabaseOutline, ReadRequest, ReadResult } from './in-page/reading.js';
import { OriginFingerprints } from './origin-fingerprints.js';
import { databaseOf, databasePart, FILES_PART, LOCAL_PART } from './paths.js';
import { MAX_BACKOFF_MS, PendingSave } from './pending-save.js';
import type { SiteStore } from './site-store.js';
import type { WriteTracker } from './write-tracker.js';

const MAX_ORIGIN_SIZE = 32 * 2 ** 20;
/** Up to this size, data is saved at once. More goes to the bulk queue, where it keeps no login waiting. */
const SMALL_SIZE = 256 * 2 ** 10;
const QUICK = { budget: SMALL_SIZE, waitMs: 1_500 };
const BULK = { budget: MAX_ORIGIN_SIZE, waitMs: 5_000 };
const TOO_LARGE =
  "Some of a site's data is too large to keep (8 MB for a file, 32 MB for an origin). The rest is kept.";

export interface SaveServices {
  contextData: ContextSiteData;
  store: SiteStore;
  tracker: WriteTracker;
  bulkQueue: Mutex;
  report(error: unknown): void;
}

export interface SaveRound {
  clearedAt: number;
  /** Nothing may be left to a later round. */
  isLast: boolean;
}

/** A database, the files or localStorage, by the name of its first part. */
type Source = string;

/** Saves what has changed in one origin's data. */
export class OriginSaver {
  readonly baseline = new OriginFingerprints();
  /** When the origin was last visited or written to. */
  activeAt = 0;
  readonly #origin: string;
  readonly #services: SaveServices;
  readonly #pending = new Map<Source, PendingSave>();
  /** Databases may have been made, upgraded or deleted. */
  #isOutlineStale = false;
  #outlinedAt = 0;

  constructor(origin: string, services: SaveServices) {
    this.#origin = origin;
    this.#services = services;
  }

  /** Whether some known change has not had its turn in the last save. */
  get hasUnsaved(): boolean {
    return [...this.#pending.values()].some(
      ({ dirty, isFinal, isTooLarge }) => dirty.size > 0 && !isFinal && !isTooLarge,
    );
  }

  markDirty(source: Source, part: string = source): void {
    this.#pendingOf(source).dirty.add(part);
    this.activeAt = performance.now();
  }

  markOutlineStale(): void {
    this.#isOutlineStale = true;
  }

  markWritesMissed(): void {
    for (const source of this.#databases()) {
      this.#pendingOf(source).hasMissedWrites = true;
      this.#isOutlineStale = true;
    }
  }

  /** For a diff from a tab, whose view of localStorage is ahead of any other process's. */
  async saveLocal(diff: Diff, { clearedAt }: SaveRound): Promise<void> {
    this.#pendingOf(LOCAL_PART).dirty.clear();
    let isSaved = false;
    try {
      isSaved = await this.#commit([LOCAL_PART], diff, clearedAt);
    } finally {
      if (!isSaved) this.markDirty(LOCAL_PART);
    }
  }

  /** Saves what is small and due, and queues what is large. */
  async save(round: SaveRound): Promise<void> {
    const due = (): Source[] =>
      [...this.#pending].flatMap(([source, pending]) => (pending.isDue(round.isLast) ? source : []));
    const needsOutline = due().some(isDatabase) || (this.#isOutlineStale && (round.isLast || !this.#isBackingOff()));
    if (!needsOutline && due().length === 0) return;
    await this.#services.contextData.reader.at(this.#origin, async (call) => {
      for (const source of due()) if (!isDatabase(source)) await this.#saveSource(call, source, undefined, round);
      if (!needsOutline) return;
      const outlines = await this.#outline(call, round);
      for (const source of due()) {
        if (outlines.has(source)) await this.#saveSource(call, source, outlines.get(source), round);
      }
    });
  }

  /** Every commit makes the outline stale. While a busy database's save is put off, reading the outline is put off too. */
  #isBackingOff(): boolean {
    const isWaiting = [...this.#pending].some(([source, { dirty }]) => isDatabase(source) && dirty.size > 0);
    return isWaiting && performance.now() - this.#outlinedAt < MAX_BACKOFF_MS;
  }

  /** Finds the changes that come with no event. Returns the outline of each database that can be read now. */
  async #outline(call: TransferCall, { clearedAt }: SaveRound): Promise<Map<Source, DatabaseOutline>> {
    await this.#services.tracker.track(this.#origin);
    this.#isOutlineStale = false;
    this.#outlinedAt = performance.now();
    const known = this.#databases();
    const readable = new Map<Source, DatabaseOutline>();
    try {
      const outlines = await call('outlineDatabases', QUICK.waitMs);
      if (outlines.length > 0) this.#services.tracker.keepListening();
      for (const outline of outlines) {
        const source = databasePart(outline.name);
        known.delete(source);
        if (outline.schema === undefined || this.#pendingOf(source).isSaving) {
          this.#isOutlineStale = true;
        } else {
          readable.set(source, outline);
          this.#compare(source, outline);
        }
      }
      for (const deleted of known) {
        if (this.#pendingOf(deleted).isSaving || !(await this.#remove(deleted, clearedAt))) this.#isOutlineStale = true;
        // It may have been made again meanwhile, and the next outline then finds it new.
        else this.#pending.delete(deleted);
      }
    } catch (error) {
      this.#isOutlineStale = true;
      throw error;
    }
    return readable;
  }

  #compare(source: Source, { name, schema, stores }: DatabaseOutline): void {
    const pending = this.#pendingOf(source);
    const isNew = this.baseline.fingerprintsOf([source])[0] !== schema;
    if (pending.isTooLarge && pending.dirty.size === 0) return;
    const isSuspect = isNew || pending.hasMissedWrites;
    pending.hasMissedWrites = false;
    if (isSuspect) for (const part of [source, ...this.#savedParts(source)]) pending.dirty.add(part);
    for (const store of stores) {
      const part = databasePart(name, store.name);
      // A database that is deleted and made again is emptied with no event for its stores.
      if (isSuspect || (store.isEmpty && this.baseline.has(part))) pending.dirty.add(part);
    }
  }

  async #saveSource(
    call: TransferCall,
    source: Source,
    outline: DatabaseOutline | undefined,
    round: SaveRound,
  ): Promise<void> {
    const { contextData, bulkQueue, report } = this.#services;
    const pending = this.#pendingOf(source);
    const isSmall =
      source === LOCAL_PART || (!pending.isTooLarge && this.baseline.sizeOf([...pending.dirty]) <= SMALL_SIZE);
    if (isSmall) {
      const outcome = await this.#transfer(call, source, { outline, page: contextData.reader, ...QUICK }, round);
      if (outcome !== 'overBudget') return;
    }
    pending.isSaving = true;
    bulkQueue
      .run(() =>
        contextData.bulkReader.at(this.#origin, (bulk) =>
          this.#transfer(bulk, source, { outline, page: contextData.bulkReader, ...BULK }, round),
        ),
      )
      .catch(report)
      .finally(() => {
        pending.isSaving = false;
      });
  }

  async #transfer(
    call: TransferCall,
    source: Source,
    { outline, page, ...options }: { outline?: DatabaseOutline; page: HiddenPage } & typeof QUICK,
    { clearedAt, isLast }: SaveRound,
  ): Promise<ReadResult['outcome']> {
    const pending = this.#pendingOf(source);
    const parts = [...new Set([source, ...pending.dirty])];
    // Cleared before the read, so that a write during it counts for the next save.
    pending.dirty.clear();
    const startedAt = performance.now();
    const othersSize = this.baseline.sizeOf(this.baseline.parts.filter((part) => !parts.includes(part)));
    // Leave room for a login, even when the other parts have used up the origin's limit.
    const maxSize = Math.max(MAX_ORIGIN_SIZE - othersSize, othersSize < 2 * MAX_ORIGIN_SIZE ? SMALL_SIZE : 0);
    let result: ReadResult | undefined;
    let isSaved = false;
    try {
      const reading = outline ? this.#nextKeys(page, outline, parts) : Promise.resolve([]);
      const nextKeys = await withTimeout(reading.catch(ignore), options.waitMs, ignore);
      if (!nextKeys) return 'busy';
      const saved = this.baseline.fingerprintsOf(parts);
      result = await readChanges(call, { ...options, schema: outline?.schema, nextKeys, parts, maxSize, saved });
      if (result.outcome === 'read') isSaved = await this.#commit(parts, result.diff, clearedAt);
      // A database is kept whole or not at all.
      else if (result.outcome === 'tooLarge') isSaved = await this.#remove(source, clearedAt);
      if (isSaved) pending.isTooLarge = result.outcome === 'tooLarge';
      if (result.outcome === 'tooLarge' || (result.outcome === 'read' && result.isPartial)) {
        this.#services.report(new StorageError(TOO_LARGE));
      }
      return result.outcome;
    } finally {
      if (isSaved) pending.isFinal = isLast;
      else for (const part of parts) pending.dirty.add(part);
      if (isSaved && options.budget > SMALL_SIZE) pending.restLonger(parts, startedAt);
      else if (result?.outcome !== 'overBudget') pending.rest(parts, startedAt);
    }
  }

  /** A script cannot read a key generator without writing, so the browser is asked. `page` is at the origin. */
  #nextKeys(page: HiddenPage, { name, stores }: DatabaseOutline, parts: string[]): Promise<[string, number][]> {
    const generating = stores.filter((store) => store.autoIncrement && parts.includes(databasePart(name, store.name)));
    const read = async (objectStoreName: string): Promise<[string, number]> => {
      const store = { storageKey: `${this.#origin}/`, databaseName: name, objectStoreName };
      const metadata = (await page.send('IndexedDB.getMetadata', store)) as { keyGeneratorValue: number };
      return [objectStoreName, metadata.keyGeneratorValue];
    };
    return Promise.all(generating.map((store) => read(store.name)));
  }

  #remove(source: Source, clearedAt: number): Promise<boolean> {
    const parts = this.#savedParts(source);
    return this.#commit(parts, { changed: [], missing: this.baseline.fingerprintsOf(parts) }, clearedAt);
  }

  async #commit(parts: readonly string[], diff: Diff, clearedAt: number): Promise<boolean> {
    const changes = this.baseline.changesFor(parts, diff);
    const isKept = changes.size > 0 && !this.#services.contextData.falsified.has(this.#origin);
    if (isKept && !(await this.#services.store.saveOrigin(this.#origin, changes, clearedAt))) return false;
    this.baseline.advance(changes, diff);
    return true;
  }

  #savedParts(source: Source): string[] {
    return this.baseline.parts.filter((part) => part === source || part.startsWith(`${source},`));
  }

  #databases(): Set<Source> {
    const names = [...this.baseline.parts, ...this.#pending.keys()].map(databaseOf);
    return new Set(names.flatMap((name) => (name === undefined ? [] : databasePart(name))));
  }

  #pendingOf(source: Source): PendingSave {
    return getOrInsert(this.#pending, source, () => new PendingSave());
  }
}

function isDatabase(source: Source): boolean {
  return source !== LOCAL_PART && source !== FILES_PART;
}

async function readChanges(call: TransferCall, request: ReadRequest): Promise<ReadResult> {
  let { result, hasMore } = await call('read', request);
  while (hasMore && result.outcome === 'read') {
    const slice = await call('nextSlice');
    result.diff.changed.push(...slice.changed);
    hasMore = slice.hasMore;
  }
  return result;
}
