import type { Frame } from 'playwright-core';
import { messageOf } from '../common/failure.js';
import { getOrInsert } from '../common/get-or-insert.js';
import { Mutex } from '../common/mutex.js';
import { StorageError } from '../storage/errors.js';
import type { ContextSiteData } from './context-site-data.js';
import { FrameWatch, type PollResult } from './frame-watch.js';
import type { EntrySummary } from './in-page/diff.js';
import type { PollRequest } from './in-page/poll-storage.js';
import { type LargeRestore, OriginRestorer } from './origin-restorer.js';
import { OriginSaver, type SaveRound, type SaveServices } from './origin-saver.js';
import { databaseOf, databasePart, FILES_PART, LOCAL_PART } from './paths.js';
import type { SiteStore } from './site-store.js';
import { originOf, visitsOf } from './visited-origins.js';
import { WriteTracker } from './write-tracker.js';

/** The last save goes round again for a database that was busy, or was still being saved from before. */
const MAX_LAST_ROUNDS = 3;
/** Listing files is most of a poll's cost, so an origin that has none is checked less often. */
const NO_FILES_POLL_MS = 7_000;

export interface SiteDataListener {
  onError(error: Error): void;
  onLargeRestore(restore: LargeRestore): void;
}

/** Keeps the localStorage, IndexedDB and private files of a context's origins. It finds out which may have changed. */
export class OriginSync {
  readonly #services: SaveServices;
  readonly #listener: SiteDataListener;
  readonly #restorer: OriginRestorer;
  readonly #savers = new Map<string, OriginSaver>();
  readonly #watches = new WeakMap<Frame, FrameWatch>();
  /** Origins whose documents may have written since they were last polled. */
  #visited = new Set<string>();
  #filesListedAt = Number.NEGATIVE_INFINITY;
  #clearedAt = 0;

  constructor(contextData: ContextSiteData, store: SiteStore, listener: SiteDataListener) {
    const tracker = new WriteTracker(contextData.reader);
    const report = (error: unknown): void => listener.onError(explained('saved', error));
    this.#services = { contextData, store, tracker, bulkQueue: new Mutex(), report };
    this.#listener = listener;
    this.#restorer = new OriginRestorer(contextData, store, {
      isKnown: (origin) => this.#savers.has(origin),
      onRestore: (origin, restoring) => this.#onRestore(origin, restoring),
      onLargeRestore: listener.onLargeRestore,
    });
    visitsOf(contextData.context).events.on('visit', ({ origin, frame }) => this.#onVisit(origin, frame));
    tracker.events.on('store', ({ origin, database, store }) =>
      this.#saverOf(origin).markDirty(databasePart(database), databasePart(database, store)),
    );
    tracker.events.on('commit', (origin) => this.#saverOf(origin).markOutlineStale());
    tracker.events.on('lost', (origin) => this.#saverOf(origin).markWritesMissed());
  }

  /** The origins that may hold data in the browser. */
  get known(): string[] {
    return [...this.#savers.keys()];
  }

  /** Call with the store's list of origins whenever it has been read. */
  expect(stored: readonly string[], clearedAt: number): Promise<void> {
    this.#clearedAt = clearedAt;
    return this.#restorer.expect(stored, clearedAt);
  }

  /** Saves what changed, the small and the recent first. Unless `isLast`, large saves go on after this resolves. */
  async save(isLast: boolean): Promise<void> {
    const round = { clearedAt: this.#clearedAt, isLast };
    await this.#saveFromTabs(round);
    for (let rounds = 1; ; rounds++) {
      const recentFirst = [...this.#savers].sort(([, a], [, b]) => b.activeAt - a.activeAt);
      for (const [origin, saver] of recentFirst) {
        if (!this.#restorer.isRestoring(origin)) await saver.save(round).catch(this.#services.report);
      }
      if (!isLast) return;
      // Waits for the queue, and for the saves in it to note that they have ended.
      await this.#services.bulkQueue.run(() => new Promise(setImmediate));
      if (rounds === MAX_LAST_ROUNDS || !recentFirst.some(([, saver]) => saver.hasUnsaved)) return;
    }
  }

  /** Whether a change that was known at the last save is not in the store. */
  get hasUnsaved(): boolean {
    return [...this.#savers.values()].some((saver) => saver.hasUnsaved);
  }

  /** Whether the browser held any of its data when it was last restored or saved. */
  hadData(origin: string): boolean {
    return (this.#savers.get(origin)?.baseline.parts.length ?? 0) > 0;
  }

  /** Call when the browser's data for these origins has been cleared. */
  forget(origins: readonly string[]): void {
    for (const origin of origins) {
      const saver = new OriginSaver(origin, this.#services);
      // A page may have written again already.
      saver.markOutlineStale();
      this.#savers.set(origin, saver);
    }
    for (const frame of this.#frames()) this.#watches.get(frame)?.reset();
  }

  #onVisit(origin: string, frame: Frame): void {
    this.#saverOf(origin).activeAt = performance.now();
    // Most embedded frames are passing adverts. They are worth a read once a poll has found data in them.
    if (!frame.parentFrame() || this.hadData(origin)) this.#visited.add(origin);
    for (let above: Frame | null = frame; above; above = above.parentFrame()) this.#watches.get(above)?.reset();
  }

  async #onRestore(origin: string, restoring: Promise<EntrySummary[]>): Promise<void> {
    const { tracker } = this.#services;
    const saver = this.#saverOf(origin);
    try {
      // Only after success: what a failure leaves missing from the browser must not pass for a deletion.
      saver.baseline.add(await restoring);
      if (!saver.baseline.parts.some((part) => databaseOf(part) !== undefined)) return;
      tracker.keepListening();
      await tracker.track(origin).catch(() => saver.markWritesMissed());
    } catch (error) {
      this.#listener.onError(explained('restored', error));
    }
  }

  /** Polls the open documents, saves their localStorage, and marks what must be read through a hidden page. */
  async #saveFromTabs(round: SaveRound): Promise<void> {
    const visited = this.#visited;
    this.#visited = new Set();
    const results = await this.#poll(round);
    const tops = new Map(results.filter(({ isTop }) => isTop).map((result) => [result.origin, result]));
    for (const { origin, isTop, stamps, changed } of results) {
      const saver = this.#saverOf(origin);
      const hadFiles = saver.baseline.has(FILES_PART);
      if (changed.includes('local')) saver.markDirty(LOCAL_PART);
      if (changed.includes('databases')) saver.markOutlineStale();
      // A file can be written with no change to its stamp, so the last save compares the contents.
      const mayDiffer = stamps.files ? round.isLast : isTop && hadFiles && stamps.files === 0;
      if (changed.includes('files') || mayDiffer) saver.markDirty(FILES_PART);
      if (this.hadData(origin)) this.#visited.add(origin);
    }
    const open = this.#services.contextData.context.pages().flatMap((page) => originOf(page.url()) ?? []);
    for (const origin of open) this.#visited.add(origin);
    for (const origin of visited) {
      if (results.some((result) => result.origin === origin)) continue;
      // Its document has gone, or does not answer.
      const saver = this.#saverOf(origin);
      for (const part of [LOCAL_PART, FILES_PART]) saver.markDirty(part);
      if (!this.#services.tracker.isTracking(origin)) saver.markOutlineStale();
    }
    for (const { origin, local } of tops.values()) {
      if (local) await this.#saverOf(origin).saveLocal(local, round).catch(this.#services.report);
    }
  }

  async #poll({ isLast }: SaveRound): Promise<PollResult[]> {
    const listsAllFiles = isLast || performance.now() - this.#filesListedAt > NO_FILES_POLL_MS;
    if (listsAllFiles) this.#filesListedAt = performance.now();
    const requestFor = (origin: string, isTop: boolean): PollRequest => ({
      savedLocal: isTop ? this.#saverOf(origin).baseline.fingerprintsOf([LOCAL_PART]) : undefined,
      listDatabases: !this.#services.tracker.isTracking(origin),
      listFiles: listsAllFiles || this.#saverOf(origin).baseline.has(FILES_PART),
    });
    const polls = this.#frames()
      .filter((frame) => originOf(frame.url()) && originOf(frame.url()) !== originOf(frame.parentFrame()?.url() ?? ''))
      .map((frame) => getOrInsert(this.#watches, frame, () => new FrameWatch(frame)).poll(requestFor));
    return (await Promise.all(polls)).flat();
  }

  #frames(): Frame[] {
    return this.#services.contextData.context.pages().flatMap((page) => page.frames());
  }

  #saverOf(origin: string): OriginSaver {
    return getOrInsert(this.#savers, origin, () => new OriginSaver(origin, this.#services));
  }
}

/** The origin goes unnamed, as it may be that of a private tab. */
function explained(verb: string, error: unknown): StorageError {
  if (error instanceof StorageError) return error;
  return new StorageError(`A site's data could not be ${verb}: ${messageOf(error)}.`, { cause: error });
}
