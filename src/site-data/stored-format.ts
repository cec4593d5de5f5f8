// How site data is stored. Every later release must open it: test/share/fixtures has a sample of each version.
//
// A scope has the key `site-data/global` or `site-data/workspace-<hash of the root>`, and holds
// `{ version: 1, clearedAt, cookies, origins }`. A cookie is `{ name, value, domain, path, httpOnly, secure, expires }`, and may
// have `sameSite` and `partitionKey`. `expires` is in seconds, or -1 for a session cookie. `clearedAt` is the time of the last
// clear in milliseconds, and an origin's value with an earlier one is void.
//
// An origin has the key `<scope's key>/<hash of the origin>`, and holds `{ version: 3, clearedAt, origin, entries }`.
// An entry is `[path, value]`:
//
//   ["localStorage", key]                 the string
//   ["indexedDB", database]               { version, stores: [{ name, keyPath, autoIncrement, indexes }] }
//   ["indexedDB", database, store]        the next key of an `autoIncrement` store
//   ["indexedDB", database, store, key]   the record
//   ["file", …folders, name]              base64, or null for a folder
//
// In IndexedDB keys and records, strings, booleans, null and finite numbers stand for themselves. Anything else is
// `[tag, …parts]`, such as `["date", "1700000000000"]`: in-page/codec.ts lists the tags.
//
// Entries are grouped into parts: localStorage, the files, each database's schema and each store. When they pass 32 KB together,
// the largest parts move into chunks, and the origin's value gains `chunks`, `slots` and `generation`, as in `Manifest`.
// A chunk has the key `<origin's key>/<slot>`, and holds `{ version: 2, generation, entries }`. New content goes into free slots,
// one update of the origin's value makes it current, and then the old chunks are deleted. So a killed writer leaves the old data whole.
import { z } from 'zod';
import { damaged, parseVersioned } from '../storage/errors.js';
import { type Entries, NO_ENTRIES } from './entries.js';

/** Version 2 added chunks, and version 3 key generators. Each is a superset of the one before. */
const MANIFEST_VERSION = 3;
const CHUNK_VERSION = 2;

/** Where a run of one part's entries is stored. */
export interface Chunk {
  /** The first of its paths, in the order of their text. */
  from: string;
  slot: number;
  digest: string;
}

/** An origin's own value: its small parts, and the list of chunks that hold the large ones. */
export interface Manifest {
  clearedAt: number;
  entries: Entries;
  /** Sorted by `from`. */
  chunks: readonly Chunk[];
  /** How many slots may hold a chunk, listed or not. */
  slots: number;
  /** Rises before and after chunks are written. It lets a writer find out that another has overtaken it. */
  generation: number;
}

const EMPTY_MANIFEST: Manifest = { clearedAt: 0, entries: NO_ENTRIES, chunks: [], slots: 0, generation: 0 };

type StoredEntry = [path: unknown[], value: unknown];

/** By hand, since a schema takes several times as long on the 20,000 entries that version 1 may hold in one value. */
function isEntry(entry: unknown): boolean {
  if (!Array.isArray(entry) || entry.length !== 2 || !Array.isArray(entry[0])) return false;
  const [path, value] = entry as StoredEntry;
  if (typeof path[1] !== 'string') return false;
  if (path[0] === 'localStorage') return path.length === 2 && typeof value === 'string';
  if (path[0] === 'indexedDB') return path.length === 2 || typeof path[2] === 'string';
  return path[0] === 'file' && path.every((name) => typeof name === 'string') && typeof (value ?? '') === 'string';
}

const entriesSchema = z.custom<StoredEntry[]>((entries) => Array.isArray(entries) && entries.every(isEntry));
const manifestSchema = z.object({
  clearedAt: z.number(),
  entries: entriesSchema,
  chunks: z.array(z.object({ from: z.string(), slot: z.number(), digest: z.string() })).default([]),
  slots: z.number().default(0),
  generation: z.number().default(0),
});
const chunkSchema = z.object({ entries: entriesSchema });

export function describeKey(key: string): string {
  return `The site data under the key "${key}"`;
}

export function parseStored<T>(schema: z.ZodType<T>, text: string, key: string, version: number): T {
  const { data, error } = schema.safeParse(parseVersioned(text, version, describeKey(key)));
  if (error) throw damaged(describeKey(key), `${error.issues[0]?.path.join('.')} is missing or of the wrong kind`);
  return data;
}

export function parseManifest(text: string | undefined, key: string): Manifest {
  if (text === undefined) return EMPTY_MANIFEST;
  const stored = parseStored(manifestSchema, text, key, MANIFEST_VERSION);
  return { ...stored, entries: entriesOf(stored.entries) };
}

export function manifestText(origin: string, { clearedAt, entries, ...chunking }: Manifest): string | undefined {
  if (chunking.slots + entries.size === 0) return undefined;
  return withEntries({ version: MANIFEST_VERSION, clearedAt, origin, ...(chunking.slots > 0 && chunking) }, entries);
}

export function parseChunk(text: string, key: string): Entries {
  return entriesOf(parseStored(chunkSchema, text, key, CHUNK_VERSION).entries);
}

export function chunkText(generation: number, entries: Entries): string {
  return withEntries({ version: CHUNK_VERSION, generation }, entries);
}

/** 0 for an empty slot. What is not a chunk of ours counts as newer than any, so that it is never overwritten. */
export function generationOf(text: string | undefined): number {
  if (text === undefined) return 0;
  return Number(/^\{"version":2,"generation":(\d+),/.exec(text)?.[1] ?? Number.POSITIVE_INFINITY);
}

export function withEntries(fields: object, entries: Entries): string {
  const list = [...entries].map(([path, value]) => `[${path},${value}]`).join(',');
  return `${JSON.stringify({ ...fields, entries: [] }).slice(0, -2)}${list}]}`;
}

function entriesOf(stored: readonly StoredEntry[]): Entries {
  return new Map(stored.map(([path, value]) => [JSON.stringify(path), JSON.stringify(value)]));
}
