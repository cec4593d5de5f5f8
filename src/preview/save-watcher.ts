import { createHash } from 'node:crypto';
import { type FSWatcher, lstatSync, readFileSync, type Stats, statfsSync, statSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import { isInside } from '../common/confine.js';
import { Mutex } from '../common/mutex.js';
import { orUndefined } from '../common/or-undefined.js';
import { ignore } from '../common/waiting.js';
import { namesIn } from './paths.js';

/** A file whose content changed, or that came or went. */
export interface Save {
  file: string;
  /** When it was written, by `Date.now()`. */
  at: number;
}

/** Which entries of a folder belong to a watched tree. */
export interface TreeFilter {
  file(name: string): boolean;
  folder(path: string): boolean;
}

interface Version {
  /** Empty for a missing file. */
  stamp: string;
  changedAt?: number;
  /** Detects a write that left the stamp unchanged. `changedAt` cannot, since a `chmod` changes it too. */
  hash?: string | undefined;
}

interface Folder {
  /** The entries that are watched. */
  names: Set<string>;
  tree?: TreeFilter | undefined;
  watcher?: FSWatcher | undefined;
}

/** Why a path is to be examined. Files found by the first listing of a tree do not count as saved. */
type Cause = 'event' | 'poll' | 'listing';

/** A page can ask for missing files without end. Those that exist are bounded by the disk. */
const MAX_MISSING = 2_000;
const MAX_FOLDERS = 20_000;
const MAX_HASHED_BYTES = 1_000_000;
const POLL_MS = 1_000;
/** Saves that follow each other this closely are reported together, but no later than `most`. A larger batch waits longer for more. */
const DEBOUNCE_MS = { each: 2, quiet: 200, most: 2_000 };
/** How long the host's thread is held at a time. */
const SLICE_MS = 10;
/** Linux drops events past 16,384 that are unread, and Node does not tell: `max_queued_events` in inotify(7). */
const MANY_EVENTS = 8_000;
/** macOS hands its events over in batches. */
const EVENT_DELAY_MS = process.platform === 'darwin' ? 100 : 0;
/** NFS, 9P, SMB and FUSE send no events for what another machine writes. The numbers are those of statfs(2). */
const REMOTE_DISKS = new Set([0x6969, 0x01021997, 0xff534d42, 0xfe534d42, 0x65735546]);

/**
 * Tells when files differ from how they were. It watches folders, and looks only at what their events name, so its work
 * goes by the number of saves and not by the size of the project. A folder that sends no events is polled.
 */
export class SaveWatcher {
  readonly #root: string;
  readonly #onSaved: (saves: Save[]) => void;
  readonly #onDropped: (file: string) => void;
  readonly #versions = new Map<string, Version>();
  readonly #folders = new Map<string, Folder>();
  /** Folders that send no events. */
  readonly #polledFolders = new Set<string>();
  /** Oldest first. */
  readonly #missing = new Set<string>();
  /** Paths that may have changed, and are still to be examined. */
  readonly #dirty = new Map<string, Cause>();
  readonly #found = new Map<string, Save>();
  readonly #examining = new Mutex();
  readonly #poll = setInterval(() => this.#polledFolders.size > 0 && this.sync().catch(ignore), POLL_MS).unref();
  #debounce: { timer: NodeJS.Timeout; since: number } | undefined;
  #events = 0;
  #closed = false;

  /** `onDropped` hears of each missing file that is no longer watched, because too many are. */
  constructor(root: string, onSaved: (saves: Save[]) => void, onDropped: (file: string) => void = ignore) {
    this.#root = root;
    this.#onSaved = onSaved;
    this.#onDropped = onDropped;
  }

  /** Call it before the file is read. The file need not exist. True if it does, and was not watched until now. */
  add(file: string): boolean {
    if (this.#closed || this.#versions.has(file)) return false;
    this.#watchParents(file);
    const version = versionOf(file, statOf(file), true);
    this.#versions.set(file, version);
    if (!version.stamp) this.#noteMissing(file);
    return version.stamp !== '';
  }

  /** Watches all that the filter lets through under a folder, now and later. */
  async addTree(path: string, tree: TreeFilter): Promise<void> {
    if (this.#closed || this.#folders.get(path)?.tree) return;
    this.#folders.set(path, { names: new Set(), ...this.#folders.get(path), tree });
    this.#dirty.set(path, 'listing');
    await this.#examineAll();
  }

  /** Resolves when every save made before the call has been reported. */
  async sync(): Promise<void> {
    if (EVENT_DELAY_MS > 0) await pause(EVENT_DELAY_MS);
    // The system queues an event as the file is written, and Node reads the queue once in each whole turn.
    await nextTurn();
    await nextTurn();
    for (const path of this.#polledFolders) this.#markEntriesDirty(path, 'poll');
    await this.#examineAll();
  }

  /** As `sync`, for a caller that cannot wait for events. It looks at every file. */
  check(): void {
    for (const file of this.#versions.keys()) this.#examineFile(file, statOf(file), 'event');
    this.#emitSaves();
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#poll);
    clearTimeout(this.#debounce?.timer);
    for (const { watcher } of this.#folders.values()) watcher?.close();
    for (const each of [this.#folders, this.#polledFolders, this.#versions, this.#dirty, this.#found]) each.clear();
  }

  /** Watches each folder on the way to a path, since any of them may be made, replaced or removed. */
  #watchParents(path: string): void {
    const parent = dirname(path);
    if (!this.#folders.has(parent)) {
      if (parent !== this.#root && isInside(this.#root, parent)) this.#watchParents(parent);
      this.#folders.set(parent, { names: new Set() });
      this.#watchFolder(parent);
    }
    this.#folders.get(parent)?.names.add(basename(path));
  }

  #forgetParents(path: string): void {
    const parent = dirname(path);
    const folder = this.#folders.get(parent);
    if (!folder || this.#folders.has(path) || this.#versions.has(path)) return;
    folder.names.delete(basename(path));
    if (folder.names.size > 0 || folder.watcher || folder.tree) return;
    this.#folders.delete(parent);
    this.#polledFolders.delete(parent);
    this.#forgetParents(parent);
  }

  #watchFolder(path: string): void {
    const folder = this.#folders.get(path);
    if (!folder) return;
    // The old one goes last, so that no event falls between them.
    const old = folder.watcher;
    folder.watcher = undefined;
    this.#polledFolders.delete(path);
    try {
      folder.watcher = watch(path, (_kind, name) => this.#onEvent(path, folder, name));
      folder.watcher.on('error', () => this.#polledFolders.add(path));
      if (REMOTE_DISKS.has(statfsSync(path).type)) this.#polledFolders.add(path);
    } catch {
      // A missing folder is noticed by its parent's watcher. An existing one has hit the system's limit on watches.
      if (statOf(path)?.isDirectory()) this.#polledFolders.add(path);
    }
    old?.close();
  }

  #onEvent(path: string, folder: Folder, name: string | null): void {
    if (name === null) this.#markEntriesDirty(path, 'poll');
    else if (folder.tree || folder.names.has(name)) this.#dirty.set(join(path, name), 'event');
    if (this.#events++ === 0) setImmediate(() => this.#afterEvents());
  }

  #afterEvents(): void {
    if (this.#events > MANY_EVENTS) for (const path of this.#folders.keys()) this.#dirty.set(path, 'event');
    this.#events = 0;
    if (this.#closed || this.#dirty.size === 0) return;
    const since = this.#debounce?.since ?? Date.now();
    if (Date.now() - since > DEBOUNCE_MS.most) return;
    clearTimeout(this.#debounce?.timer);
    const ms = Math.min(this.#dirty.size * DEBOUNCE_MS.each, DEBOUNCE_MS.quiet);
    this.#debounce = { since, timer: setTimeout(() => this.#examineAll().catch(ignore), ms) };
  }

  #markEntriesDirty(path: string, cause: Cause): void {
    const { names = [], tree } = this.#folders.get(path) ?? {};
    for (const name of [...names, ...(tree ? namesIn(path) : [])]) {
      const entry = join(path, name);
      if (cause === 'event' || !this.#dirty.has(entry)) this.#dirty.set(entry, cause);
    }
  }

  #examineAll(): Promise<void> {
    clearTimeout(this.#debounce?.timer);
    this.#debounce = undefined;
    return this.#examining.run(async () => {
      let sliceEnd = performance.now() + SLICE_MS;
      // Examining a folder adds its entries, which this loop then comes to.
      for (const [path, cause] of this.#dirty) {
        this.#dirty.delete(path);
        this.#examine(path, cause);
        if (performance.now() < sliceEnd) continue;
        await nextTurn();
        sliceEnd = performance.now() + SLICE_MS;
      }
      this.#emitSaves();
    });
  }

  #examine(path: string, cause: Cause): void {
    const parent = this.#folders.get(dirname(path));
    const stats = statOf(path);
    const known = this.#folders.get(path);
    const joinsTree =
      !known?.tree && stats?.isDirectory() && this.#folders.size < MAX_FOLDERS && parent?.tree?.folder(path);
    // A link may lead in a circle.
    if (joinsTree && !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) {
      this.#folders.set(path, { names: new Set(), ...known, tree: parent?.tree });
      parent?.names.add(basename(path));
    }
    const folder = this.#folders.get(path);
    if (folder && (cause !== 'poll' || !folder.watcher)) {
      this.#watchFolder(path);
      this.#markEntriesDirty(path, cause);
    }
    if (this.#versions.has(path) || (stats?.isFile() && parent?.tree?.file(basename(path)))) {
      parent?.names.add(basename(path));
      this.#examineFile(path, stats, cause);
    }
  }

  #examineFile(file: string, stats: Stats | undefined, cause: Cause): void {
    const before = this.#versions.get(file);
    if (cause === 'listing' && before) return;
    if (cause === 'poll' && before?.changedAt === stats?.ctimeMs) return;
    const now = versionOf(file, stats, cause !== 'listing');
    this.#versions.set(file, now);
    if (now.stamp) this.#missing.delete(file);
    const isRewritten = before?.hash !== undefined && before.hash !== now.hash;
    if (cause === 'listing' || (now.stamp === before?.stamp && !isRewritten)) return;
    // The clock of a network disk may run ahead of ours.
    const at = Math.min(now.changedAt ?? statOf(dirname(file))?.ctimeMs ?? Infinity, Date.now());
    this.#found.set(file, { file, at: Math.floor(at) });
  }

  #emitSaves(): void {
    const saves = [...this.#found.values()];
    this.#found.clear();
    if (saves.length > 0) this.#onSaved(saves);
  }

  #noteMissing(file: string): void {
    const [oldest = file] = this.#missing.add(file);
    if (this.#missing.size <= MAX_MISSING) return;
    this.#missing.delete(oldest);
    this.#versions.delete(oldest);
    this.#forgetParents(oldest);
    this.#onDropped(oldest);
  }
}

function versionOf(file: string, stats: Stats | undefined, withHash: boolean): Version {
  if (!stats?.isFile()) return { stamp: '' };
  return {
    stamp: `${stats.ino} ${stats.size} ${Math.round(stats.mtimeMs)}`,
    changedAt: stats.ctimeMs,
    hash: withHash && stats.size <= MAX_HASHED_BYTES ? hashOf(file) : undefined,
  };
}

function hashOf(file: string): string | undefined {
  return orUndefined(() => createHash('sha256').update(readFileSync(file)).digest('base64'));
}

function statOf(path: string): Stats | undefined {
  return orUndefined(() => statSync(path, { throwIfNoEntry: false }));
}
