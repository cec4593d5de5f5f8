import { z } from 'zod';
import { digest } from '../common/digest.js';
import type { StorageAdapter } from '../storage/adapter.js';
import { damaged, parseVersioned } from '../storage/errors.js';
import { cookieEntries, cookieOf, cookieSchema, mergeCookies } from './cookies.js';
import { type Change, type Entries, NO_ENTRIES, withChanges } from './entries.js';

const VERSION = 1;

const indexSchema = z.object({ clearedAt: z.number(), cookies: z.array(cookieSchema), origins: z.array(z.string()) });
const entrySchema = z.union([
  z.tuple([z.tuple([z.literal('localStorage'), z.string()]), z.string()]),
  z.tuple([z.tuple([z.literal('indexedDB'), z.string()], z.unknown()), z.unknown()]),
  z.tuple([z.tuple([z.literal('file'), z.string()], z.string()), z.string().nullable()]),
]);
const originSchema = z.object({ clearedAt: z.number(), entries: z.array(entrySchema) });

/** A scope's cookies, and which origins have more. */
export interface SiteIndex {
  /** When the scope was last cleared, or 0. A writer that knows an earlier time holds data that must not come back. */
  clearedAt: number;
  cookies: Entries;
  origins: readonly string[];
}

const EMPTY: SiteIndex = { clearedAt: 0, cookies: NO_ENTRIES, origins: [] };

/** One scope's site data in a storage adapter. Writers send only what they changed. The format is in docs/storage.md. */
export class SiteStore {
  readonly #adapter: StorageAdapter;
  readonly #key: string;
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

  async readOrigin(origin: string, clearedAt: number): Promise<Entries> {
    return this.#parseOrigin(await this.#adapter.get(this.#keyOf(origin)), origin, clearedAt).entries;
  }

  /** False, with nothing kept, if the scope was cleared since `clearedAt`. */
  async saveOrigin(origin: string, changes: readonly Change[], clearedAt: number): Promise<boolean> {
    // Listed first, so that a clear finds the origin's value even if this process dies half way.
    const listed = await this.#updateIndex((index) =>
      index.clearedAt > clearedAt ? index : { ...index, clearedAt, origins: [...new Set([...index.origins, origin])] },
    );
    if (listed.clearedAt > clearedAt) return false;
    await this.#adapter.update(this.#keyOf(origin), (text) => {
      const stored = this.#parseOrigin(text, origin, clearedAt);
      return stored.clearedAt > clearedAt ? text : originText(origin, clearedAt, withChanges(stored.entries, changes));
    });
    const latest = (await this.readIndex())?.clearedAt ?? clearedAt;
    if (latest > clearedAt) await this.#dropOrigin(origin, latest);
    return latest <= clearedAt;
  }

  /** Returns the new `clearedAt`. */
  async clear(): Promise<number> {
    // The new time voids everything at once. The list goes last, so that a clear cut short can be finished by the next.
    const { clearedAt, origins } = await this.#updateIndex((index) => ({
      clearedAt: Math.max(Date.now(), index.clearedAt + 1),
      cookies: NO_ENTRIES,
      origins: index.origins,
    }));
    const failures: unknown[] = [];
    // One value that is damaged must not keep the others on disk.
    for (const origin of origins)
      await this.#dropOrigin(origin, clearedAt).catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures[0];
    await this.#updateIndex((index) => ({ ...index, origins: index.origins.filter((one) => !origins.includes(one)) }));
    // Another process may have saved one of them afresh while it was still listed.
    for (const origin of origins) {
      if ((await this.readOrigin(origin, clearedAt)).size > 0) await this.saveOrigin(origin, [], clearedAt);
    }
    return clearedAt;
  }

  #keyOf(origin: string): string {
    return `${this.#key}/${digest(origin)}`;
  }

  #dropOrigin(origin: string, clearedAt: number): Promise<void> {
    return this.#adapter.update(this.#keyOf(origin), (text) =>
      this.#parseOrigin(text, origin, clearedAt).entries.size > 0 ? text : undefined,
    );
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
      const stored = parse(indexSchema, text, `The site data under the key "${this.#key}"`);
      this.#lastRead = { text, index: { ...stored, cookies: cookieEntries(stored.cookies) } };
    }
    return this.#lastRead.index;
  }

  /** What was saved before `clearedAt` reads as empty. */
  #parseOrigin(text: string | undefined, origin: string, clearedAt: number): { clearedAt: number; entries: Entries } {
    const what = `The site data under the key "${this.#keyOf(origin)}"`;
    const stored = text === undefined ? undefined : parse(originSchema, text, what);
    if (!stored || stored.clearedAt < clearedAt) return { clearedAt, entries: NO_ENTRIES };
    const entries = new Map(stored.entries.map(([path, value]) => [JSON.stringify(path), JSON.stringify(value)]));
    return { clearedAt: stored.clearedAt, entries };
  }
}

function parse<T>(schema: z.ZodType<T>, text: string, what: string): T {
  const { data, error } = schema.safeParse(parseVersioned(text, VERSION, what));
  if (error) throw damaged(what, `${error.issues[0]?.path.join('.')} is missing or of the wrong kind`);
  return data;
}

function originText(origin: string, clearedAt: number, entries: Entries): string | undefined {
  if (entries.size === 0) return undefined;
  const head = JSON.stringify({ version: VERSION, clearedAt, origin }).slice(0, -1);
  return `${head},"entries":[${[...entries].map(([path, value]) => `[${path},${value}]`).join(',')}]}`;
}
