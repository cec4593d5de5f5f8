import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { ignore } from '../common/waiting.js';

interface Version {
  stamp: string;
  /** Kept for a file so fresh that a second write could get the same time stamp. */
  hash?: string | undefined;
}

/** A page can ask for missing files without end. Those that exist are bounded by the disk. */
const MAX_MISSING = 2_000;
const POLL_MS = 1_000;
const COARSEST_CLOCK_MS = 2_000;
const MAX_HASHED_BYTES = 1_000_000;

/**
 * Tells when given files differ from how they were. It compares the files themselves, and a system event only
 * prompts that: so `check` finds a save whose event is still on its way, and a slow poll covers disks that send none.
 */
export class SaveWatcher {
  readonly #versions = new Map<string, Version>();
  /** Oldest first. */
  readonly #missing = new Set<string>();
  readonly #onSaved: (files: string[]) => void;
  readonly #onDropped: (file: string) => void;
  readonly #fileEvents: FSWatcher = watch([], { ignoreInitial: true, depth: 0 });
  readonly #poll = setInterval(() => this.check(), POLL_MS).unref();
  #closed = false;

  /** `onDropped` hears of each missing file that is no longer watched, because too many are. */
  constructor(onSaved: (files: string[]) => void, onDropped: (file: string) => void = ignore) {
    this.#onSaved = onSaved;
    this.#onDropped = onDropped;
    // The raw event comes first, and is not dropped when it follows another closely.
    this.#fileEvents
      .on('raw', () => this.check())
      .on('all', () => this.check())
      .on('error', ignore);
  }

  /** Call it before the file is read. The file need not exist. */
  add(file: string): void {
    if (this.#closed || this.#versions.has(file)) return;
    const version = versionOf(file);
    this.#versions.set(file, version);
    // Packages and missing files are left to the poll: watching a missing one means listing the folders above it.
    if (!version.stamp) this.#noteMissing(file);
    else if (!file.includes(`${sep}node_modules${sep}`)) this.#fileEvents.add(file);
  }

  check(): void {
    const saved: string[] = [];
    for (const [file, before] of this.#versions) {
      const now = versionOf(file);
      const rewritten = before.hash !== undefined && before.hash !== (now.hash ?? hashOf(file));
      if (now.stamp !== before.stamp || rewritten) saved.push(file);
      if (now.stamp && !before.stamp) {
        this.#missing.delete(file);
        this.#fileEvents.add(file);
      }
      this.#versions.set(file, now);
    }
    if (saved.length > 0) this.#onSaved(saved);
  }

  close(): Promise<void> {
    this.#closed = true;
    this.#versions.clear();
    clearInterval(this.#poll);
    return this.#fileEvents.close();
  }

  #noteMissing(file: string): void {
    const [oldest = file] = this.#missing.add(file);
    if (this.#missing.size <= MAX_MISSING) return;
    this.#missing.delete(oldest);
    this.#versions.delete(oldest);
    this.#onDropped(oldest);
  }
}

function versionOf(file: string): Version {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return { stamp: '' };
    const racy = Date.now() - stats.ctimeMs < COARSEST_CLOCK_MS && stats.size <= MAX_HASHED_BYTES;
    return {
      stamp: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`,
      hash: racy ? hashOf(file) : undefined,
    };
  } catch {
    return { stamp: '' };
  }
}

function hashOf(file: string): string | undefined {
  try {
    return createHash('sha256').update(readFileSync(file)).digest('base64');
  } catch {
    return undefined;
  }
}
