import { readFile, stat } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { confine, slashed } from '../common/confine.js';
import { ignore } from '../common/waiting.js';
import { importsOf, parseSheets, urlsOf } from '../inspect/sources/parse-css.js';
import { parseTags } from '../inspect/sources/parse-html.js';
import { fileAt, type Workspace } from './paths.js';
import { SaveWatcher } from './save-watcher.js';
import type { PreviewChange } from './types.js';

const MAX_REFERENCES = 500;

/** A page opened as `file://`. No server sees what it loads, so its markup and sheets are read for references. */
export class FileUrlPage {
  readonly url: string;
  readonly #workspace: Workspace;
  readonly #page: string;
  readonly #onChange: (change: PreviewChange) => void;
  readonly #watcher: SaveWatcher;

  constructor(workspace: Workspace, page: string, onChange: (change: PreviewChange) => void) {
    this.url = pathToFileURL(page).href;
    this.#workspace = workspace;
    this.#page = page;
    this.#onChange = onChange;
    this.#watcher = new SaveWatcher(workspace.root, (saves) => {
      void this.watchReferences();
      this.reload(saves.map(({ file }) => file));
    });
  }

  reload(saved: string[] = []): void {
    this.#onChange({
      action: 'reload',
      paths: saved.map((file) => slashed(this.#workspace.root, file)),
      urls: saved.map((file) => pathToFileURL(file).href),
      affects: (pageUrl) => fileAt(pageUrl) === this.#page,
    });
  }

  async watchReferences(): Promise<void> {
    const files = new Set([this.#page]);
    for (const file of files) {
      const real = await confine(this.#workspace.root, file, this.#workspace.isProtected).catch(ignore);
      if (!real) continue;
      for (const each of [file, real]) this.#watcher.add(each);
      const hasReferences = file === this.#page || /\.css$/i.test(file);
      if (!hasReferences || !(await stat(real).catch(ignore))?.isFile()) continue;
      for (const reference of referencesIn(await readFile(real, 'utf8').catch(() => ''))) {
        const target = fileAt(reference, pathToFileURL(file));
        if (target && files.size < MAX_REFERENCES) files.add(target);
      }
    }
  }

  check(): void {
    this.#watcher.check();
  }

  sync(): Promise<void> {
    return this.#watcher.sync();
  }

  close(): void {
    this.#watcher.close();
  }
}

function referencesIn(source: string): string[] {
  const tags = parseTags(source).map(({ attributes }) => attributes);
  const sheets = [source, ...tags.flatMap(({ style }) => style ?? [])].flatMap(parseSheets);
  const ofTags = tags.flatMap(({ src, href, poster }) => src ?? href ?? poster ?? []);
  return [...ofTags, ...importsOf(sheets), ...urlsOf(sheets)];
}
