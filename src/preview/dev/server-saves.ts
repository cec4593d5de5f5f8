import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isInside } from '../../common/confine.js';
import { ignore } from '../../common/waiting.js';
import { foldersUp } from '../paths.js';
import { type Save, SaveWatcher, type TreeFilter } from '../save-watcher.js';
import { DefaultExports } from './default-exports.js';
import type { DevServer } from './dev-server.js';
import { projectIn, topFolder } from './project.js';
import { ServerCode } from './server-code.js';

/** A save in a dev server's project. */
export interface SourceSave extends Save {
  /** It is in the project or a package that the project links to, and not just somewhere in the workspace. */
  isOwn: boolean;
  /** A hot update cannot show it. */
  needsLoad?: boolean;
}

const BUNDLED = /\.(?:[cm]?[jt]sx?|html?|css|s[ac]ss|less|styl|vue|svelte|astro|mdx?|svg|graphql|gql)$/i;
/** What a server makes pages from by itself. */
export const SERVER_SOURCE =
  /\.(?:ejs|pug|hbs|handlebars|njk|liquid|erb|haml|slim|rb|php|twig|py|jinja2?|j2|go|tmpl|gohtml|cshtml|razor|heex)$/i;
/** An app may also write these itself. */
export const DATA = /\.(?:json|ya?ml|toml|csv|mdx?|png|jpe?g|gif|webp|avif|woff2?)$/i;
const NOT_SOURCE = /^\.|^(?:package-lock\.json|pnpm-lock\.yaml)$|\.d\.ts$|\.(?:test|spec)\.|^test_.*\.py$|\.timestamp-/;
const NEVER_SOURCES = /^\.|^(?:node_modules|__pycache__|venv|site-packages)$/;
/** Only at the top of a package. Further down, `build` may well be a route. */
const OUTPUT =
  /^(?:dist|build|out|coverage|htmlcov|vendor|target|tmp|log|storage|var|cache|env|test-results|playwright-report|tabwarden)$/;
const PACKAGE_FILES = ['package.json', 'composer.json', 'Gemfile', 'pyproject.toml', 'Cargo.toml', 'go.mod'];
/** For how long a save may not have reached the server, and so concerns a tab that comes to it later. */
const RECENT_MS = 5_000;
const MAX_LINKED_PACKAGES = 50;

/** The saves that may concern one dev server. A bundler does not say which files a page came from, so all sources count. */
export class ServerSaves {
  readonly code: ServerCode;
  /** Resolves once every later save will be heard of. */
  readonly ready: Promise<void>;
  readonly #server: DevServer;
  readonly #watcher: SaveWatcher;
  readonly #defaultExports = new DefaultExports();
  #ownFolders: string[] = [];
  /** The last save of each file. */
  readonly #latest = new Map<string, SourceSave>();
  readonly #loaded = new Set<string>();

  constructor(root: string, server: DevServer, onSaved: (saves: SourceSave[]) => void) {
    this.#server = server;
    this.code = new ServerCode(server);
    this.#watcher = new SaveWatcher(root, (saves) => {
      const described = saves.map((save) => this.#describe(save));
      for (const save of described) this.#latest.set(save.file, save);
      onSaved(described);
    });
    this.ready = this.#watch(root);
  }

  get recent(): SourceSave[] {
    return [...this.#latest.values()].filter(({ at }) => Date.now() - at < RECENT_MS);
  }

  /** The saves of all that a process may hold in memory, as it does not hold a file that pages load. */
  get ofCode(): SourceSave[] {
    const { runners } = this.code;
    return [...this.#latest.values()].filter(
      ({ file }) => !this.#loaded.has(file) && runners.some((each) => each.mayRun(file)),
    );
  }

  /** Takes note of a file that a page loads under its own name, which may lie outside all that is watched. */
  noteLoaded(file: string): void {
    this.#watcher.add(file);
    this.#loaded.add(file);
    if (this.#server.framework === 'Vite') this.#defaultExports.note(file);
  }

  sync(): Promise<void> {
    return this.#watcher.sync();
  }

  close(): void {
    this.#watcher.close();
  }

  async #watch(root: string): Promise<void> {
    const { project, folder, framework } = this.#server;
    this.#ownFolders = [...new Set([topFolder(project), ...(await linkedPackages(folder))])];
    const tops = [root, ...this.#ownFolders];
    const isTop = (path: string): boolean =>
      tops.includes(path) || PACKAGE_FILES.some((name) => existsSync(join(path, name)));
    const generated = framework === 'Hugo' ? ['public', 'resources'].map((name) => join(folder, name)) : [];
    const filter: TreeFilter = {
      file: (name) => !NOT_SOURCE.test(name) && [BUNDLED, SERVER_SOURCE, DATA].some((kind) => kind.test(name)),
      folder: (path) =>
        !NEVER_SOURCES.test(basename(path)) &&
        !generated.includes(path) &&
        !(OUTPUT.test(basename(path)) && isTop(dirname(path))),
    };
    // The project comes first, so that the limit on folders falls on the rest. An alias can lead anywhere in that.
    for (const each of [folder, ...this.#ownFolders, root]) await this.#watcher.addTree(each, filter);
    await this.code.refresh();
  }

  #describe(save: Save): SourceSave {
    const isOwn = this.#ownFolders.some((folder) => isInside(folder, save.file));
    return { ...save, isOwn, needsLoad: this.#defaultExports.isRenamed(save.file) };
  }
}

/** The folder, and the real folders of the packages that it depends on and that a workspace links in. */
async function linkedPackages(start: string): Promise<string[]> {
  const folders = new Set([start]);
  for (const folder of folders) {
    for (const name of (await projectIn(folder)).manifest?.dependencies ?? []) {
      const installed = foldersUp(folder)
        .map((each) => join(each, 'node_modules', name))
        .find(existsSync);
      const real = installed && (await realpath(installed).catch(ignore));
      if (real && !real.includes('node_modules') && folders.size < MAX_LINKED_PACKAGES) folders.add(real);
    }
  }
  return [...folders];
}
