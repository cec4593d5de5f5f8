import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff';
import { decode } from './encoding.js';

/** How one file changed. */
export interface FileChange {
  /** Relative to the workspace, or to the task's worktree, with forward slashes. */
  path: string;
  status: 'added' | 'modified' | 'deleted';
  /** A unified diff; absent for a binary, protected or very large file. */
  diff?: string;
}

/** A file's bytes, or `absent`, or `unread` when it exists but its bytes are not kept. */
export type FileState = Buffer | 'absent' | 'unread';

const DIFF_DEADLINE_MS = 2_000;

export async function describeChange(
  path: string,
  before: FileState,
  after: FileState,
  codePage?: string,
): Promise<FileChange> {
  const status = before === 'absent' ? 'added' : after === 'absent' ? 'deleted' : 'modified';
  const [oldText, newText] = await Promise.all(
    [before, after].map(async (state) => {
      if (state === 'unread') return undefined;
      return state === 'absent' ? '' : (await decode(state, codePage))?.text;
    }),
  );
  if (oldText === undefined || newText === undefined) return { path, status };
  const oldName = status === 'added' ? '/dev/null' : `a/${path}`;
  const newName = status === 'deleted' ? '/dev/null' : `b/${path}`;
  const options = { context: 3, timeout: DIFF_DEADLINE_MS };
  const patch = structuredPatch(oldName, newName, oldText, newText, undefined, undefined, options);
  return patch ? { path, status, diff: formatPatch(patch, FILE_HEADERS_ONLY).toWellFormed() } : { path, status };
}
