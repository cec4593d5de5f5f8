import { fromBase64, toBase64 } from './codec.js';
import { entry, PART_LIMIT, type Part } from './stored-item.js';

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

export async function readFiles(): Promise<Part[]> {
  const parts: Part[] = [];
  for await (const { path, file } of walkFiles()) {
    if (file && (file.size * 4) / 3 > PART_LIMIT) parts.push(undefined);
    else parts.push([entry(['file', ...path], file ? toBase64(await file.arrayBuffer()) : null)]);
  }
  return parts;
}

/** `null` makes a folder. */
export async function writeFile(path: string[], content: string | null): Promise<void> {
  let folder = await navigator.storage.getDirectory();
  for (const name of content === null ? path : path.slice(0, -1)) {
    folder = await folder.getDirectoryHandle(name, { create: true });
  }
  if (content === null) return;
  const stream = await (await folder.getFileHandle(path.at(-1) ?? '', { create: true })).createWritable();
  await stream.write(fromBase64(content));
  await stream.close();
}
