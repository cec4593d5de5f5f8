import { access, constants, mkdir, readFile, stat } from 'node:fs/promises';
import { dirname, relative, sep } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorCode, ToolFailure } from '../common/failure.js';
import { type DecodedText, decode } from './encoding.js';

export const LARGEST_FILE = 10 * 1024 * 1024;

export interface TextFile extends DecodedText {
  bytes: Buffer;
}

/** A path as results show it: relative, with forward slashes. */
export function shownPath(root: string, file: string): string {
  return relative(root, file).replaceAll(sep, '/');
}

/** Reads `file`, or says why it is no text to read. `path` is its name in messages. */
export async function readTextFile(file: string, path: string, codePage?: string): Promise<TextFile> {
  const stats = await stat(file).catch((error) => explain(error, path));
  if (!stats.isFile()) {
    const what = stats.isDirectory() ? 'is a folder. List it with search_files' : 'is not a regular file';
    throw new ToolFailure('not_a_file', `"${path}" ${what}.`);
  }
  if (stats.size > LARGEST_FILE) {
    const size = `${stats.size} bytes, and the limit is ${LARGEST_FILE}`;
    throw new ToolFailure('file_too_large', `"${path}" is too large: ${size}. Use a command such as head or grep.`);
  }
  const bytes = await readFile(file).catch((error) => explain(error, path));
  const decoded = decode(bytes, codePage);
  if (!decoded) throw new ToolFailure('binary_file', `"${path}" is a binary file of ${stats.size} bytes, not text.`);
  return { ...decoded, bytes };
}

/** Replaces `file` in one step, keeping its permissions. */
export async function writeWhole(file: string, path: string, bytes: Buffer): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    // A rename would go through where a write may not.
    await access(file, constants.W_OK).catch((error) => errorCode(error) === 'ENOENT' || Promise.reject(error));
    await writeFileAtomic(file, bytes);
  } catch (error) {
    explain(error, path);
  }
}

function explain(cause: unknown, path: string): never {
  const code = errorCode(cause);
  if (code === 'ENOENT') {
    throw new ToolFailure('not_found', `"${path}" does not exist. Find the file with search_files.`, { cause });
  }
  if (code === 'ENOTDIR' || code === 'EEXIST') {
    throw new ToolFailure('not_a_folder', `A part of "${path}" is a file, not a folder. Check the path.`, { cause });
  }
  const advice = 'Ask the person to check its permissions and the disk.';
  throw code ? new ToolFailure('file_error', `The system refused "${path}" (${code}). ${advice}`, { cause }) : cause;
}
