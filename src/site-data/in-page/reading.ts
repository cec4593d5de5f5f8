import type { Diff } from './diff.js';

/** Asks what has changed in localStorage, in the files, or in some stores of one database. */
export interface ReadRequest {
  /** The parts to read. The first tells which of the three it is: for a database, it is the schema's. */
  parts: string[];
  /** The fingerprints of the saved entries of those parts. */
  saved: number[];
  /** For a database, the fingerprint of the schema that the host chose the parts by. */
  schema?: number;
  /** For those of the stores that generate keys, the next key. */
  nextKeys?: [store: string, key: number][];
  /** The most text that may be kept. */
  maxSize: number;
  /** The most text that this read may go through. */
  budget: number;
  /** How long to wait for a transaction or an upgrade of the page's. */
  waitMs: number;
}

export type ReadResult =
  /** `isPartial` means that some files were too large, and count as removed. */
  | { outcome: 'read'; diff: Diff; isPartial?: boolean }
  /** `busy` means that the page is changing the data, and that a later read will do. */
  | { outcome: 'busy' | 'overBudget' | 'tooLarge' };

/** A database as it stands, without its records. There is no `schema` if the page keeps it busy. */
export interface DatabaseOutline {
  name: string;
  schema?: number;
  stores: { name: string; isEmpty: boolean; autoIncrement: boolean }[];
}

/** What the browser throws when the page upgrades or deletes the thing that is being read, or keeps it locked. */
const CONFLICTS = ['AbortError', 'InvalidStateError', 'NotFoundError', 'NotReadableError', 'TimeoutError'];

export function isConflict(error: unknown): boolean {
  return error instanceof DOMException && CONFLICTS.includes(error.name);
}
