import { z } from 'zod';
import { digest } from '../common/digest.js';
import { getOrInsert } from '../common/get-or-insert.js';
import type { StorageAdapter } from '../storage/adapter.js';
import { cookieEntries, cookieOf, cookieSchema, mergeCookies } from './cookies.js';
import { type Change, type Entries, NO_ENTRIES, type OriginChanges } from './entries.js';
import { OriginStore } from './origin-store.js';
import { parseStored } from './stored-format.js';
import { tryEach } from './try-each.js';

const VERSION = 1;

const indexSchema = z.object({ clearedAt: z.number(), cookies: z.array(cookieSchema), origins: z.array(z.string()) });

/** A scope's cookies, and which origins have more. */
export interface SiteIndex {
  /** When the scope was last cleared, or 0. A writer that knows an earlier time holds data that must not come back. */
  clearedAt: number;
  cookies: Entries;
  origins: readonly string[];
}

const EMPTY: SiteIndex = { clearedAt: 0, cookies: NO_ENTRIES, origins: [] };

/** One scope's site data in a storage adapter. Writers send only what they changed. The format is in stored-format.ts. */
export class SiteStore {
  readonly #adapter: StorageAdapter;
  readonly #key: string;
  readonly #origins = new Map<string, OriginStore>();
  #lastRead: { text: string; index: SiteIndex } | undefined;

  constructor(adapter: StorageAdapter, scope: 'global' | 'workspace', workspaceRoot: string) {
    this.#adapter = adapter;
    this.#key = scope === 'global' ? 'site-data/global' : `site-data/workspace-${digest(workspaceRoot)}`;
  }

  /** `undefined` until something has been saved. */
  async readIndex(): Promise<SiteIndex | undefined> {
    const text = await this.#adapter.get(this.#key);
    return text === undefined ? undefined : this.#parseIndex(text);
  }

  /** Saves nothing if the scope was cleared since `clearedAt`. */
  async saveCookies(changes: readonly Change[], clearedAt: number): Promise<SiteIndex> {
    return this.#updateIndex((index) =>
      index.clearedAt > clearedAt ? index : { ...index, clearedAt, cookies: mergeCookies(index.cookies, changes) },
    );
  }

  /** The JSON texts that hold an origin's data, each in its `entries`. */
  readOrigin(origin: string, clearedAt: number): Promise<string[]> {
    return this.#storeOf(origin).read(clearedAt);
  }

  /** False, with nothing kept, if the scope was cleared since `clearedAt` or other writers kept getting in first. */
  async saveOrigin(origin: string, changes: OriginChanges, clearedAt: number): Promise<boolean> {
    // Listed first, so that a clear finds the origin's value even if this process dies half way.
    if ((await this.#list(origin, clearedAt)) > clearedAt) return false;
    const isSaved = await this.#storeOf(origin).save(changes, clearedAt);
    const latest = await this.#list(origin, clearedAt);
    if (latest > clearedAt) await this.#storeOf(origin).dropCleared(latest);
    return isSaved && latest <= clearedAt;
  }

  /** Returns the new `clearedAt`. */
  async clear(): Promise<number> {
    // The new time voids everything at once. The list goes last, so that a clear cut short can be finished by the next.
    const { clearedAt, origins } = await this.#updateIndex((index) => ({
      clearedAt: Math.max(Date.now(), index.clearedAt + 1),
      cookies: NO_ENTRIES,
      origins: index.origins,
    }));
    // One value that is damaged must not keep the others on disk.
    await tryEach(origins, (origin) => this.#storeOf(origin).dropCleared(clearedAt));
    await this.#updateIndex((index) => ({ ...index, origins: index.origins.filter((one) => !origins.includes(one)) }));
    // Another process may have saved one of them afresh while it was still listed.
    for (const origin of origins) {
      if ((await this.readOrigin(origin, clearedAt)).length > 0) await this.#list(origin, clearedAt);
    }
    return clearedAt;
  }

  #storeOf(origin: string): OriginStore {
    return getOrInsert(this.#origins, origin, () => {
      const key = `${this.#key}/${digest(origin)}`;
      return new OriginStore(this.#adapter, key, origin);
    });
  }

  /** Adds the origin to the index, unless the scope was cleared since `clearedAt`. Returns the time of the last clear. */
  async #list(origin: string, clearedAt: number): Promise<number> {
    const known = await this.readIndex();
    if (known && (known.clearedAt > clearedAt || known.origins.includes(origin))) return known.clearedAt;
    const updated = await this.#updateIndex((index) =>
      index.clearedAt > clearedAt ? index : { ...index, clearedAt, origins: [...new Set([...index.origins, origin])] },
    );
    return updated.clearedAt;
  }

  async #updateIndex(change: (index: SiteIndex) => SiteIndex): Promise<SiteIndex> {
    let next = EMPTY;
    await this.#adapter.update(this.#key, (text) => {
      next = change(text === undefined ? EMPTY : this.#parseIndex(text));
      const { clearedAt, cookies, origins } = next;
      return JSON.stringify({ version: VERSION, clearedAt, cookies: [...cookies.values()].map(cookieOf), origins });
    });
    return next;
  }

  #parseIndex(text: string): SiteIndex {
    if (this.#lastRead?.text !== text) {
      const stored = parseStored(indexSchema, text, this.#key, VERSION);
      this.#lastRead = { text, index: { ...stored, cookies: cookieEntries(stored.cookies) } };
    }
    return this.#lastRead.index;
  }
}
