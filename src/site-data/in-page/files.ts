import { fromBase64, toBase64 } from './codec.js';
import { DiffBuilder, fingerprintOf } from './diff.js';
import type { ReadRequest, ReadResult } from './reading.js';

/** The most that one file may take as text. A larger one is a cache, and would be rewritten whole at every change. */
const MAX_FILE_SIZE = 8 * 2 ** 20;

/** The origin's private files, and its folders with no `file`. An insecure origin has none. */
export async function* walkFiles(
  folder?: FileSystemDirectoryHandle,
  above: string[] = [],
): AsyncGenerator<{ path: string[]; file?: File }> {
  for await (const handle of (folder ?? (await navigator.storage?.getDirectory()))?.values() ?? []) {
    const path = [...above, handle.name];
    if (handle.kind === 'file') {
      yield { path, file: await handle.getFile() };
    } else {
      yield { path };
      yield* walkFiles(handle, path);
    }
  }
}

/** Files are compared by content: off the record, a write through a sync access handle leaves `lastModified` alone. */
export async function readFiles({ saved, maxSize, budget }: ReadRequest): Promise<ReadResult> {
  const all: { path: string; file: File | undefined; size: number }[] = [];
  for await (const { path, file } of walkFiles()) {
    all.push({ path: JSON.stringify(['file', ...path]), file, size: ((file?.size ?? 0) * 4) / 3 });
  }
  // Smallest first: a login is small.
  let total = 0;
  const kept = all
    .sort((a, b) => a.size - b.size)
    .filter(({ size }) => {
      if (size > MAX_FILE_SIZE || total + size > maxSize) return false;
      total += size;
      return true;
    });
  if (total > budget) return { outcome: 'overBudget' };
  const diff = new DiffBuilder(saved);
  for (const { path, file } of kept) {
    const bytes = await file?.arrayBuffer();
    const fingerprint = await fileFingerprint(path, bytes);
    if (!diff.keep(fingerprint)) diff.add(path, JSON.stringify(bytes ? toBase64(bytes) : null), fingerprint);
  }
  return { outcome: 'read', diff: diff.build(), isPartial: kept.length < all.length };
}

/** `null` makes a folder. Returns the entry's fingerprint. */
export async function writeFile(names: string[], content: string | null): Promise<number> {
  let folder = await navigator.storage.getDirectory();
  for (const name of content === null ? names : names.slice(0, -1)) {
    folder = await folder.getDirectoryHandle(name, { create: true });
  }
  const bytes = content === null ? undefined : fromBase64(content);
  if (bytes) {
    const stream = await (await folder.getFileHandle(names.at(-1) ?? '', { create: true })).createWritable();
    await stream.write(bytes);
    await stream.close();
  }
  return fileFingerprint(JSON.stringify(['file', ...names]), bytes);
}

async function fileFingerprint(path: string, bytes: ArrayBuffer | undefined): Promise<number> {
  return fingerprintOf(path, bytes ? toBase64(await crypto.subtle.digest('SHA-256', bytes)) : '');
}
