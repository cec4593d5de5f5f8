/**
 * An entry of site data has a path, such as `["localStorage","token"]`, which is handled as its JSON text. Entries that
 * change together form a part: localStorage, the files, a database's schema, or one of its stores. A part is named by
 * the text that its paths start with.
 */
const PART = /^\["(?:indexedDB"(?:,"(?:[^"\\]|\\.)*"){1,2}|\w+")/;

export const LOCAL_PART = '["localStorage"';
export const FILES_PART = '["file"';

export function partOf(path: string): string {
  return PART.exec(path)?.[0] ?? path;
}

/** The part that holds a database's schema or, with `store`, that store's records. */
export function databasePart(database: string, store?: string): string {
  return JSON.stringify(store === undefined ? ['indexedDB', database] : ['indexedDB', database, store]).slice(0, -1);
}

/** The name of the database that a part belongs to, if any. */
export function databaseOf(part: string): string | undefined {
  return JSON.parse(`${part}]`)[1];
}
