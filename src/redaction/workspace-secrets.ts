import { statSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { dataFolderMatcher } from '../common/confine.js';
import { isRandom } from '../common/credentials/values.js';
import { denial } from '../common/failure.js';
import { Mutex } from '../common/mutex.js';
import { isSettingsFile } from '../common/protected-files.js';
import { ignore } from '../common/waiting.js';
import { findCredentials } from './find-credentials.js';
import type { RedactedFile, Redactor } from './redactor.js';

const MAX_FOLDERS = 2000;
const MAX_FILES = 500;
const MAX_FILE_BYTES = 1024 * 1024;
const NOT_THE_PROJECT = /^(?:node_modules|\.?venv|site-packages|vendor|__pycache__|\.(?:next|nuxt|cache|tabwarden))$/;

interface Listing {
  stamp: string | undefined;
  folders: string[];
  files: string[];
}

/** Learns the secrets in a workspace's protected files and settings, so that a program that prints one shows nothing. */
export class WorkspaceSecrets {
  readonly #redactor: Redactor;
  readonly #isProtected: (relativePath: string) => boolean;
  /** By folder, and by file. Only what has changed is read again. */
  readonly #listings = new Map<string, Listing>();
  readonly #stamps = new Map<string, string | undefined>();
  readonly #variables = new Map<string, string>();
  /** By root. */
  readonly #foldersWithSecrets = new Map<string, string[]>();
  readonly #scanning = new Mutex();

  constructor(redactor: Redactor, isProtected: (relativePath: string) => boolean) {
    this.#redactor = redactor;
    this.#isProtected = isProtected;
  }

  addVariables(variables: NodeJS.ProcessEnv = {}): void {
    for (const [name, value = ''] of Object.entries(variables)) {
      if (this.#variables.get(name) === value) continue;
      this.#variables.set(name, value);
      this.#redactor.known.addVariable(name, value);
    }
  }

  /** A file's text as the agent may see it. */
  inFile(text: string, path: string): RedactedFile {
    return this.#redactor.file(text, isSettingsFile(path) ? 'settings' : 'text');
  }

  /** An edit may move a key away from the name by which it was known. */
  keepHidden({ values }: RedactedFile): void {
    for (const value of values.values()) this.#redactor.known.addSetting(value);
  }

  /** Throws unless a page may be given this file. A copy of a protected file has its keys under another name. */
  async requireUploadable(file: string, shown: string): Promise<void> {
    await requireNoKeys(file, shown);
    // A weak password is also a word, which any file may hold.
    const keys = this.#redactor.known.own.filter(({ value }) => isRandom(value));
    const text = keys.length > 0 ? await readSmallText(file) : undefined;
    if (text && keys.some(({ value }) => text.includes(value))) throw holdsKey(shown);
  }

  /** Which files are protected has changed. */
  forget(): void {
    this.#listings.clear();
    this.#foldersWithSecrets.clear();
  }

  /** A quick scan looks only at the root, and at the folders that are known to hold such files. */
  scan(root: string, depth: 'quick' | 'whole'): Promise<void> {
    return this.#scanning.run(() => this.#scan(root, depth === 'quick'));
  }

  async #scan(root: string, isQuick: boolean): Promise<void> {
    const known = isQuick ? this.#foldersWithSecrets.get(root) : undefined;
    const isData = known ? undefined : dataFolderMatcher(root);
    const folders = known ?? [''];
    const withSecrets = new Set(['']);
    const files: string[] = [];
    for (const folder of folders) {
      const listing = await this.#list(root, folder);
      if (listing.files.length > 0) withSecrets.add(folder);
      files.push(...listing.files.slice(0, MAX_FILES - files.length));
      const inside = isData ? listing.folders.filter((each) => !isData(join(root, each))) : [];
      folders.push(...inside.slice(0, MAX_FOLDERS - folders.length));
    }
    this.#foldersWithSecrets.set(root, [...withSecrets]);
    for (const file of files) await this.#read(root, file);
  }

  async #list(root: string, folder: string): Promise<Listing> {
    const path = join(root, folder);
    const [known, stamp] = [this.#listings.get(path), stampOf(path)];
    if (known && known.stamp === stamp) return known;
    const listing: Listing = { stamp, folders: [], files: [] };
    const isGit = basename(folder) === '.git';
    for (const entry of await readdir(path, { withFileTypes: true }).catch(() => [])) {
      const name = join(folder, entry.name);
      if (isGit ? entry.name !== 'config' : NOT_THE_PROJECT.test(entry.name)) continue;
      if (entry.isDirectory()) listing.folders.push(name);
      else if (isSettingsFile(name) || this.#isProtected(name)) listing.files.push(name);
    }
    this.#listings.set(path, listing);
    return listing;
  }

  async #read(root: string, file: string): Promise<void> {
    const path = join(root, file);
    const stamp = stampOf(path);
    if (this.#stamps.get(path) === stamp) return;
    this.#stamps.set(path, stamp);
    const text = await readSmallText(path);
    if (text)
      this.#redactor.known.addSettings(
        text,
        this.#isProtected(file) && !file.startsWith('.git') ? 'secrets' : 'settings',
      );
  }
}

/** Throws if a file that is about to go to a page is configuration with a key in it, or a key under any name. */
export async function requireNoKeys(file: string, shown: string): Promise<void> {
  const isSettings = isSettingsFile(file);
  const text = isSettings || /\.json$/i.test(file) ? await readSmallText(file) : undefined;
  if (!text || !(isSettings || text.includes('PRIVATE KEY'))) return;
  if (findCredentials(text, 'settings').some(({ name }) => isSettings || name === 'private key')) {
    throw holdsKey(shown);
  }
}

function holdsKey(shown: string): Error {
  return denial('protected_file', `${JSON.stringify(shown)} holds a key or a password, so no page gets it.`);
}

async function readSmallText(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(ignore);
  const bytes = stats?.isFile() && stats.size <= MAX_FILE_BYTES ? await readFile(path).catch(ignore) : undefined;
  // PowerShell's > writes UTF-16.
  const text = bytes && new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
  return text?.includes('\0') ? undefined : text;
}

/** Synchronous, since a promise for each of many folders costs more than the calls do. */
function stampOf(path: string): string | undefined {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return undefined;
  }
}
