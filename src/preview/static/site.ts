import { readFile, stat } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import { confine, slashed } from '../../common/confine.js';
import { ignore } from '../../common/waiting.js';
import { requireNoKeys } from '../../redaction/workspace-secrets.js';
import { foldersUp, type Workspace } from '../paths.js';
import type { Load } from './load-graph.js';

export interface Location {
  /** The real path of the file to send. */
  file?: string;
  /** The file is the index of a folder. */
  isIndex?: boolean;
  /** The file is a page that is served at one of its routes, or was found relative to such a page. */
  isMoved?: boolean;
  /** A file that the same path names from another folder. */
  passedOver?: string;
  /** Every place that was looked at: a file saved at any of them may change the answer. */
  tried: string[];
}

const MAX_REMEMBERED_PATHS = 5_000;

/**
 * Decides which file a URL path means. A page's URL is its path in the workspace, so that `../shared.css` works. Its
 * folder and each folder above are also tried as the site's root, so that `/assets/app.js` works in a subfolder too.
 */
export class Site {
  readonly #workspace: Workspace;
  /** Nearest first. The last is the workspace's root. */
  readonly #bases: string[];
  readonly #served = new LRUCache<string, Location>({ max: MAX_REMEMBERED_PATHS });
  /** The page that answers at each path that has no file. */
  readonly #routes = new LRUCache<string, string>({ max: MAX_REMEMBERED_PATHS });

  constructor(workspace: Workspace, pageFolder: string) {
    this.#workspace = workspace;
    this.#bases = foldersUp(pageFolder, workspace.root);
  }

  /** The file that was last sent for a path, or the page whose route it is. */
  fileAt(path: string): string | undefined {
    return this.#served.get(path)?.file ?? this.#routes.get(path);
  }

  addRoute(path: string, page: string): void {
    this.#routes.set(path, page);
  }

  /** Throws if the path leads to a protected file, or out of the workspace. */
  async locate(load: Load): Promise<Location> {
    const found = await this.#lookUp(load);
    const location = found.file ? found : await this.#lookUpMoved(load, found.tried);
    if (location.file) await requireNoKeys(location.file, load.path);
    if (location.file) this.#served.set(load.path, { ...location, tried: [] });
    else this.#served.delete(load.path);
    return location;
  }

  async #lookUp(load: Load): Promise<Location> {
    const { root } = this.#workspace;
    const { path } = load;
    const tried: string[] = [];
    const inRoot = await this.#find(root, path, tried);
    // A path through the page's own folders starts at the root, as the page's own URL does.
    const top = this.#bases.at(-2);
    if (top === undefined || (inRoot.file && path.startsWith(`/${slashed(root, top)}/`))) return inRoot;
    for (const base of this.#bases.slice(0, -1)) {
      const inSite = await this.#find(base, path, tried);
      if (!inSite.file) continue;
      if (!inRoot.file || inRoot.file === inSite.file) return inSite;
      const [chosen, other] = (await this.#meansRoot(load)) ? [inRoot, inSite] : [inSite, inRoot];
      return { ...chosen, passedOver: other.file };
    }
    return inRoot;
  }

  /** `/app.js` and `../app.js` arrive as the same request, so only the text that made it can tell them apart. */
  async #meansRoot({ path, referrer, destination }: Load): Promise<boolean> {
    if (referrer === undefined) return destination !== 'document';
    const source = this.fileAt(referrer);
    if (source === undefined) return false;
    const relative = posix.relative(posix.dirname(referrer), path);
    if (relative.startsWith('../')) return (await readFile(source, 'utf8').catch(() => '')).includes(relative);
    // A neighbour of the file that asks is in the same tree as that file.
    return source === join(this.#workspace.root, referrer);
  }

  /** A page that is loaded at one of its routes still has the relative URLs of its own folder. */
  async #lookUpMoved({ path, referrer = '', destination }: Load, tried: string[]): Promise<Location> {
    const page = this.#routes.get(path);
    const isDocument = destination === 'document' || destination === undefined;
    const from = this.#served.get(referrer);
    let candidate = isDocument ? page : undefined;
    if (!isDocument && from?.file && from.isMoved) {
      candidate = join(dirname(from.file), posix.relative(posix.dirname(`${referrer}.`), path));
      tried.push(candidate);
    }
    const file = candidate && (await this.#existing(candidate).catch(ignore));
    return file ? { file, isMoved: true, tried } : { tried };
  }

  async #find(base: string, path: string, tried: string[]): Promise<Location> {
    const names = path.endsWith('/') ? [] : [path, `${path}.html`];
    const indexes = [`${path}/index.html`, `${path}/index.htm`];
    for (const name of [...names, ...indexes]) {
      const file = await this.#existing(join(base, name));
      tried.push(join(base, name));
      if (file) return { file, isIndex: indexes.includes(name), tried };
    }
    return { tried };
  }

  async #existing(candidate: string): Promise<string | undefined> {
    const file = await confine(this.#workspace.root, candidate, this.#workspace.isProtected);
    return (await stat(file).catch(ignore))?.isFile() ? file : undefined;
  }
}
