import type { Frame } from 'playwright-core';
import { messageOf } from '../common/failure.js';
import { ignore } from '../common/waiting.js';
import { StorageError } from '../storage/errors.js';
import { changesBetween, type Entries, filterEntries, NO_ENTRIES } from './entries.js';
import { FrameWatch, type Sighting } from './frame-watch.js';
import { type LiveData, onVisit, originOf } from './live-data.js';
import type { SiteStore } from './site-store.js';

interface Origin {
  /** What the browser held when it was last restored or saved. */
  saved: Entries;
  restoring?: Promise<void>;
  /** It must be read whole, since it may have changed where no look could see. */
  unread: boolean;
  /** A tab was at it, and has not been seen to leave. */
  inTab: boolean;
}

function isLocal(path: string): boolean {
  return path.startsWith('["localStorage"');
}

/**
 * Keeps the localStorage, IndexedDB and private files of a context's origins. An origin is restored as the first
 * navigation to it begins, so starting costs the same however much is stored.
 */
export class OriginSync {
  readonly #live: LiveData;
  readonly #store: SiteStore;
  readonly #report: (error: unknown) => void;
  readonly #origins = new Map<string, Origin>();
  readonly #watches = new WeakMap<Frame, FrameWatch>();
  #stored: readonly string[] = [];
  #awaited = '';
  #clearedAt = 0;

  constructor(live: LiveData, store: SiteStore, report: (error: unknown) => void) {
    this.#live = live;
    this.#store = store;
    this.#report = report;
    onVisit(live.context, (name, frame) => {
      const origin = this.#origin(name);
      // Most embedded frames are passing adverts. They are worth a read once a look has found data in them.
      if (!frame.parentFrame()) origin.inTab = true;
      else if (origin.saved.size > 0) origin.unread = true;
    });
    live.session.on('Fetch.requestPaused', async ({ requestId, request }) => {
      await this.#restoreOnce(originOf(request.url) ?? '');
      live.session.send('Fetch.continueRequest', { requestId }).catch(ignore);
    });
  }

  /** The origins that may hold data in the browser. */
  get known(): string[] {
    return [...this.#origins.keys()];
  }

  /** Holds navigations to these stored origins until their data is in place. */
  async expect(stored: readonly string[], clearedAt: number): Promise<void> {
    this.#stored = stored;
    this.#clearedAt = clearedAt;
    const awaited = stored.filter((name) => !this.#origins.has(name) || this.#origins.get(name)?.restoring);
    if (awaited.join() === this.#awaited) return;
    const patterns = awaited.map((name) => ({ urlPattern: `${name}/*`, resourceType: 'Document' as const }));
    await this.#live.session.send('Fetch.enable', { patterns });
    this.#awaited = awaited.join();
  }

  /** Saves what changed. `last` leaves nothing to a later look. */
  async save(last: boolean): Promise<void> {
    const sightings = await this.#look();
    const locals = new Map<string, Entries>();
    const inTabs = new Set(sightings.filter(({ top }) => top).map(({ origin }) => origin));
    for (const { origin: name, top, local, stamp, dirty } of sightings) {
      const origin = this.#origin(name);
      const saved = [...origin.saved.keys()];
      if (top && local) locals.set(name, new Map(local));
      const changedInFrame = !top && local && (local.length > 0 || saved.length > 0);
      const emptied = top && stamp === '' && !saved.every(isLocal);
      origin.unread ||= dirty || emptied || changedInFrame || (last && stamp !== '');
    }
    const open = new Set(this.#live.context.pages().map((page) => originOf(page.url())));
    for (const [name, origin] of this.#origins) {
      // Its tab has gone, or does not answer.
      if ((origin.inTab || (last && open.has(name))) && !inTabs.has(name)) origin.unread = true;
      origin.inTab = inTabs.has(name) || (origin.inTab && !origin.unread);
    }
    // localStorage that is already in hand goes first: it is quick, and close() does not wait for ever.
    for (const [name, local] of locals) await this.#save(name, local);
    for (const [name, origin] of this.#origins) if (origin.unread) await this.#save(name, locals.get(name), true);
  }

  /** Whether the browser held any of its data when it was last restored or saved. */
  hadData(name: string): boolean {
    return (this.#origins.get(name)?.saved.size ?? 0) > 0;
  }

  /** Call when the browser's data for these origins has been cleared. */
  forget(names: readonly string[]): void {
    for (const name of names) Object.assign(this.#origin(name), { saved: NO_ENTRIES, unread: false });
  }

  #origin(name: string): Origin {
    const origin = this.#origins.get(name) ?? { saved: NO_ENTRIES, unread: false, inTab: false };
    this.#origins.set(name, origin);
    return origin;
  }

  #restoreOnce(name: string): Promise<void> | undefined {
    if (this.#origins.has(name) || !this.#stored.includes(name)) return this.#origins.get(name)?.restoring;
    const origin = this.#origin(name);
    const restore = async (): Promise<void> => {
      const clearedAt = this.#clearedAt;
      const entries = await this.#store.readOrigin(name, clearedAt);
      if (entries.size === 0 || clearedAt !== this.#clearedAt) return;
      await this.#live.writeOrigin(name, entries);
      // Only now: after a failure, what is missing from the browser must not pass for a deletion.
      origin.saved = entries;
    };
    origin.restoring = restore()
      .catch((error: unknown) => this.#report(explained('restored', error)))
      .finally(() => {
        origin.restoring = undefined;
      });
    return origin.restoring;
  }

  async #look(): Promise<Sighting[]> {
    const frames = this.#live.context.pages().flatMap((page) => page.frames());
    const looks = frames
      .filter((frame) => originOf(frame.url()) && originOf(frame.url()) !== originOf(frame.parentFrame()?.url() ?? ''))
      .map((frame) => {
        const watch = this.#watches.get(frame) ?? new FrameWatch(frame);
        this.#watches.set(frame, watch);
        return watch.look();
      });
    return (await Promise.all(looks)).flat();
  }

  /** `local` comes from a tab, whose view of localStorage is ahead of any other process's. */
  async #save(name: string, local: Entries | undefined, whole = false): Promise<void> {
    const origin = this.#origin(name);
    await origin.restoring;
    try {
      if (whole) origin.unread = false;
      const read = whole ? await this.#read(name) : origin.saved;
      const now = local ? new Map([...local, ...filterEntries(read, (path) => !isLocal(path))]) : read;
      const changes = changesBetween(origin.saved, now);
      if (changes.length === 0 || (await this.#store.saveOrigin(name, changes, this.#clearedAt))) origin.saved = now;
      else origin.unread = true;
    } catch (error) {
      origin.unread = true;
      this.#report(explained('saved', error));
    }
  }

  async #read(name: string): Promise<Entries> {
    const { entries, tooLarge } = await this.#live.readOrigin(name);
    if (tooLarge > 0) {
      const limits = '8 MB for a database or file, 32 MB for an origin';
      this.#report(new StorageError(`Some of a site's data is too large to keep (${limits}). The rest is kept.`));
    }
    return new Map(entries);
  }
}

/** The origin goes unnamed, as it may be that of a private tab. */
function explained(verb: string, error: unknown): StorageError {
  if (error instanceof StorageError) return error;
  return new StorageError(`A site's data could not be ${verb}: ${messageOf(error)}.`, { cause: error });
}
