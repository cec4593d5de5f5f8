import { lstatSync, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { orUndefined } from '../common/or-undefined.js';
import { describeChange, type FileChange, type FileState } from './file-change.js';
import { LARGEST_FILE } from './text-file.js';
import { walk } from './walk.js';

/** What the agent has changed. */
export interface Review {
  /** Each file, from how it was before the agent first changed it to how it is now. */
  files: (FileChange & {
    /** The folder that `path` is in: the workspace, or a task's worktree. */
    root: string;
  })[];
  /** False when a command ran in a folder too large to watch, so that its changes are missing. */
  complete: boolean;
}

interface ScannedFile {
  /** Changes whenever the file does. */
  stamp: string;
  state: FileState;
}

interface Scan {
  files: Map<string, ScannedFile>;
  /** Ignored files and folders, which were not looked at. */
  skipped: string[];
}

const MAX_WATCHED_FILES = 20_000;
const MAX_KEPT_BYTES = 64 * 1024 * 1024;
const LARGEST_KEPT_FILE = 1024 * 1024;

/** Remembers how files were before the agent changed them. */
export class ChangeLog {
  readonly #isProtected: (path: string) => boolean;
  readonly #codePage: string | undefined;
  readonly #originals = new Map<string, Map<string, FileState>>();
  /** Kept so that the next scan reads only what has changed. */
  #lastScan = new Map<string, ScannedFile>();
  #complete = true;

  constructor(isProtected: (path: string) => boolean, codePage?: string) {
    this.#isProtected = isProtected;
    this.#codePage = codePage;
  }

  record(root: string, path: string, before: FileState): void {
    const originals = this.#originals.get(root) ?? new Map<string, FileState>();
    if (!originals.has(path)) this.#originals.set(root, originals.set(path, before));
  }

  /** Records whatever changes under `root` while `work` runs, for tools that do not say which files they write. */
  async watch<T>(root: string, work: () => Promise<T>): Promise<T> {
    const before = await this.#scan(root);
    try {
      return await work();
    } finally {
      const after = before && (await this.#scan(root));
      if (before && after) this.#compare(root, before, after);
      else this.#complete = false;
    }
  }

  /** Forgets the changes under one root, or all of them. */
  clear(root?: string): void {
    if (root !== undefined) this.#originals.delete(root);
    else {
      this.#originals.clear();
      this.#complete = true;
    }
  }

  async review(): Promise<Review> {
    const files: Review['files'] = [];
    for (const [root, originals] of this.#originals) {
      for (const [path, before] of [...originals].sort(([a], [b]) => (a < b ? -1 : 1))) {
        const after = await this.#read(root, path, LARGEST_FILE);
        if (before === 'absent' && after === 'absent') continue;
        if (Buffer.isBuffer(before) && Buffer.isBuffer(after) && before.equals(after)) continue;
        const shown = Buffer.isBuffer(before) && this.#isProtected(path) ? 'unread' : before;
        files.push({ root, ...(await describeChange(path, shown, after, this.#codePage)) });
      }
    }
    return { files, complete: this.#complete };
  }

  #compare(root: string, { files: before, skipped }: Scan, { files: after }: Scan): void {
    for (const [path, { stamp, state }] of before) if (after.get(path)?.stamp !== stamp) this.record(root, path, state);
    // A file that .gitignore no longer hides is not a new file.
    const wasSkipped = (path: string): boolean =>
      skipped.some((each) => path === each || (each.endsWith('/') && path.startsWith(each)));
    for (const path of after.keys()) if (!before.has(path) && !wasSkipped(path)) this.record(root, path, 'absent');
  }

  async #scan(root: string): Promise<Scan | undefined> {
    const paths: string[] = [];
    const skipped: string[] = [];
    for await (const { path, ignored } of walk(root)) {
      if (path.endsWith('/') || (ignored && !this.#isProtected(path))) skipped.push(path);
      else if (paths.push(path) > MAX_WATCHED_FILES) return undefined;
    }
    const seen = new Map<string, ScannedFile>();
    let room = MAX_KEPT_BYTES;
    for (const path of paths) {
      const stats = statsOf(join(root, path));
      if (!stats) continue;
      const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
      const known = this.#lastScan.get(path);
      const largest = Math.min(room, LARGEST_KEPT_FILE);
      const state = known?.stamp === stamp ? known.state : await this.#read(root, path, largest);
      if (Buffer.isBuffer(state)) room -= state.length;
      seen.set(path, { stamp, state });
    }
    this.#lastScan = seen;
    return { files: seen, skipped };
  }

  async #read(root: string, path: string, largest: number): Promise<FileState> {
    const file = join(root, path);
    const stats = statsOf(file);
    if (!stats) return 'absent';
    if (!stats.isFile() || stats.size > largest || this.#isProtected(path)) return 'unread';
    return readFile(file).catch(() => 'unread' as const);
  }
}

/** Synchronous, since a promise for each of thousands of files costs more than the calls do. */
function statsOf(file: string): Stats | undefined {
  return orUndefined(() => lstatSync(file));
}
