import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { unescape as decoded } from 'node:querystring';
import type { SourceAccess } from '../../browser/tab/environment.js';
import { confine, isInside, slashed } from '../../common/confine.js';
import { ignore } from '../../common/waiting.js';

const MAX_FILE_BYTES = 2_000_000;
const MAX_FOLDERS = 2000;
const MAX_CANDIDATES = 20;
const SKIPPED_FOLDER = /^(?:\.|node_modules$)/;

export interface WorkspaceFile {
  /** From the workspace's root, with forward slashes. */
  path: string;
  /** Missing for a file that is protected or very large. */
  text?: string;
  modifiedAt: number;
}

/** Finds the file of the workspace that a source map, a framework or a URL names. */
export class WorkspaceFiles {
  readonly #access: SourceAccess;
  readonly #root: string;
  readonly #bases: string[];
  #index: Promise<string[]> | undefined;

  constructor(access: SourceAccess, pageUrl: string) {
    this.#access = access;
    this.#root = access.root();
    this.#bases = [...new Set([access.folderOf(pageUrl) ?? this.#root, this.#root])];
  }

  /** Where several files could be meant, `matches` decides. Nothing if that leaves it open. */
  async find(name: string, matches?: (text: string) => boolean): Promise<WorkspaceFile | undefined> {
    const path = pathOf(name);
    const fits = ({ text }: WorkspaceFile): boolean => text !== undefined && (matches?.(text) ?? true);
    const direct = await this.#readAll([
      resolve(this.#root, '/', path),
      ...this.#bases.map((base) => join(base, path)),
    ]);
    const [first] = direct;
    if (first && first.text === undefined) return first;
    if (direct.some(fits)) return direct.find(fits);
    // The server's root may be any folder of the workspace, or the workspace may be mounted elsewhere.
    const tail = `/${path.replace(/^(?:\.{0,2}\/)+/, '')}`;
    const found = await this.#search((file) => `/${file}`.endsWith(tail) || tail.endsWith(`/${file}`));
    const fitting = found.filter(fits);
    return fitting.length === 1 ? fitting[0] : (first ?? found.find(({ text }) => text === undefined));
  }

  /** The one file of the same name that `matches`, whatever folder a server has put it in. */
  async findCopy(name: string, matches: (text: string) => boolean): Promise<WorkspaceFile | undefined> {
    const found = await this.#search((file) => basename(file) === basename(pathOf(name)));
    const [copy, ...others] = found.filter(({ text }) => text !== undefined && matches(text));
    return others.length === 0 ? copy : undefined;
  }

  /** A file by its path from the workspace's root. */
  async at(path: string): Promise<WorkspaceFile | undefined> {
    return (await this.#readAll([join(this.#root, path)]))[0];
  }

  async #search(isCandidate: (path: string) => boolean): Promise<WorkspaceFile[]> {
    this.#index ??= listFiles(this.#root);
    const paths = (await this.#index).filter(isCandidate).slice(0, MAX_CANDIDATES);
    return this.#readAll(paths.map((path) => join(this.#root, path)));
  }

  async #readAll(files: string[]): Promise<WorkspaceFile[]> {
    const inside = [...new Set(files)].filter((file) => isInside(this.#root, file));
    return (await Promise.all(inside.map((file) => this.#read(file).catch(ignore)))).flatMap((file) => file ?? []);
  }

  async #read(file: string): Promise<WorkspaceFile | undefined> {
    const stats = await stat(file);
    if (!stats.isFile()) return undefined;
    const allowed = await confine(this.#root, file, this.#access.isProtected).catch(ignore);
    const text = allowed && stats.size <= MAX_FILE_BYTES ? await readFile(allowed, 'utf8') : undefined;
    return { path: slashed(this.#root, file), text, modifiedAt: stats.mtimeMs };
  }
}

/** A source's name without what bundlers and servers put around its path. */
export function pathOf(name: string): string {
  const isUrl = /^[\w-]{2,}:\/\//.test(name);
  const path = name.replace(/^[\w-]{2,}:\/\/[^/]*/, '').replace(/[?#].*/s, '');
  return (isUrl ? decoded(path) : path)
    .replaceAll('\\', '/')
    .replace(/^\/?(?:\[project\]\/|\([\w-]+\)\/\.\/|\.\/)|^\/@fs(?=\/)/, '')
    .replace(/^\/(?=[a-z]:\/)/i, '');
}

export function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r?\n/);
}

/** Breadth first, so that the limit leaves out the deepest folders. */
async function listFiles(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      if (entry.isFile()) files.push(slashed(root, path));
      else if (entry.isDirectory() && !SKIPPED_FOLDER.test(entry.name) && folders.length < MAX_FOLDERS) {
        folders.push(path);
      }
    }
  }
  return files;
}
