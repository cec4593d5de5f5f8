import { readFile, stat } from 'node:fs/promises';
import { errorCode, ToolFailure } from '../common/failure.js';
import type { FailureCode } from '../common/failure-codes.js';
import { replaceFile } from '../storage/replace-file.js';
import { type DecodedText, decode } from './encoding.js';

export const LARGEST_FILE = 10 * 1024 * 1024;

const NO_ROOM = ['disk_full', 'The disk is full, or its quota is used up. Ask the person to make room'] as const;
const FORBIDDEN = ['permission_denied', 'The file or its folder does not permit it. Ask the person to check'] as const;
const REFUSALS: Record<string, readonly [code: FailureCode, reason: string]> = {
  ENOSPC: NO_ROOM,
  EDQUOT: NO_ROOM,
  EFBIG: NO_ROOM,
  EACCES: FORBIDDEN,
  EPERM: FORBIDDEN,
  EROFS: ['permission_denied', 'The disk is read-only. Tell the person'],
  EBUSY: ['file_error', 'Another program holds it. Ask the person to close it there'],
  ENAMETOOLONG: ['bad_path', 'Use a shorter name'],
};

export interface TextFile extends DecodedText {
  bytes: Buffer;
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
  const decoded = await decode(bytes, codePage);
  if (!decoded) throw new ToolFailure('binary_file', `"${path}" is a binary file of ${stats.size} bytes, not text.`);
  return { ...decoded, bytes };
}

/** Replaces `file` in one step, or says why not. */
export async function writeWhole(file: string, path: string, bytes: Buffer): Promise<void> {
  await replaceFile(file, bytes).catch((error) => explain(error, path, 'was not written, and nothing was changed'));
}

function explain(cause: unknown, path: string, outcome = 'cannot be read'): never {
  const code = errorCode(cause);
  if (code === 'ENOENT') {
    throw new ToolFailure('not_found', `"${path}" does not exist. Find the file with search_files.`, { cause });
  }
  if (code === 'ENOTDIR' || code === 'EEXIST') {
    throw new ToolFailure('not_a_folder', `A part of "${path}" is a file, not a folder. Check the path.`, { cause });
  }
  if (!code) throw cause;
  const [kind, reason] = REFUSALS[code] ?? ['file_error', 'The system refused. Ask the person to check the disk'];
  throw new ToolFailure(kind, `"${path}" ${outcome} (${code}). ${reason}.`, { cause });
}
