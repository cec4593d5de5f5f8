import type { CdpTarget } from '../../browser/collectors/cdp-targets.js';
import type { Tab } from '../../browser/tab/tab.js';
import { Mutex } from '../../common/mutex.js';
import { ignore, withTimeout } from '../../common/waiting.js';
import { findLine } from './find-line.js';
import { LoadedScripts } from './loaded-scripts.js';
import { libraryAt, type SourcePlace } from './place.js';
import { type Script, ScriptCache } from './script-cache.js';
import type { OriginalPosition, Position } from './source-map.js';
import { linesOf, pathOf, type WorkspaceFile, WorkspaceFiles } from './workspace-files.js';

const MIN_SHARED_LINES = 0.75;
/** A longer line is minified code, and is not worth quoting. */
const MAX_QUOTED_CHARS = 240;
const MAX_SOURCES_CHECKED = 200;

/** A position in a script as the browser has it. */
export interface ScriptPosition extends Position {
  url: string;
}

/** When the code ran. */
export interface Moment {
  document: number;
  /** By `Date.now()`. */
  at: number;
}

/** The debugger lists a page's scripts only as it is turned on, so a tab's lookups take turns. */
class DebuggerLock extends Mutex {}

/** Runs `work` with a resolver that answers within `ms`. What takes longer comes back as `unmapped`. */
export function withSources<T>(
  tab: Tab,
  target: CdpTarget,
  ms: number,
  work: (sources: SourceResolver) => Promise<T>,
): Promise<T> {
  const deadline = performance.now() + ms;
  return tab.feature(DebuggerLock).run(() => {
    const scripts = new LoadedScripts(target);
    return work(new SourceResolver(tab, scripts, deadline)).finally(() => scripts.close());
  });
}

/** Leads from what a page runs to the files that it was built from. */
export class SourceResolver {
  readonly tab: Tab;
  /** Missing for a page from the internet, whose sources are not the workspace's whatever they are called. */
  readonly files: WorkspaceFiles | undefined;
  /** Whether source maps are fetched for this page. */
  readonly isEnabled: boolean;
  /** Whether any answer was given up for lack of time. */
  isLate = false;
  readonly #scripts: LoadedScripts;
  readonly #cache: ScriptCache;
  readonly #deadline: number;
  readonly #places = new Map<string, Promise<SourcePlace>>();

  constructor(tab: Tab, scripts: LoadedScripts, deadline: number) {
    const { isLocal, mayInspect, sources } = tab.environment;
    this.tab = tab;
    this.files = isLocal(tab.url) ? new WorkspaceFiles(sources, tab.url) : undefined;
    this.isEnabled = isLocal(tab.url) || mayInspect(tab.url);
    this.#scripts = scripts;
    this.#cache = tab.feature(ScriptCache);
    this.#deadline = deadline;
  }

  placeOf(position: ScriptPosition, moment?: Moment): Promise<SourcePlace> {
    const { url, line, column } = position;
    const key = `${moment?.document} ${url}:${line}:${column}`;
    const find = async (): Promise<SourcePlace> =>
      libraryAt(url) ??
      (await this.inTime(() => this.#map(position, moment))) ?? { file: url, line, column, status: 'unmapped' };
    const place = this.#places.get(key) ?? find();
    this.#places.set(key, place);
    return place;
  }

  /** The place of the character at `offset` in a script. */
  async placeAtOffset(url: string, offset: number): Promise<SourcePlace> {
    const position = await this.inTime(async () => {
      const [loaded, ...others] = libraryAt(url) ? [] : await this.#scripts.at(url);
      // The scripts of one HTML document share its URL, and the offset could be in any of them.
      const text = loaded && others.length === 0 ? await this.#scripts.textOf(loaded) : undefined;
      if (!loaded || text === undefined) return undefined;
      const before = linesOf(text.slice(0, offset));
      return { url, line: loaded.startLine + before.length, column: (before.at(-1)?.length ?? 0) + 1 };
    });
    return position ? this.placeOf(position) : (libraryAt(url) ?? { file: url, status: 'unmapped' });
  }

  /** The place that a source map names. */
  async placeOfOriginal({ source, content, line, column, isIgnored }: OriginalPosition): Promise<SourcePlace> {
    const library = libraryAt(source);
    if (library) return library;
    if (isIgnored) return { file: pathOf(source).replace(/^\//, ''), status: 'library' };
    const isSame = (text: string): boolean => content === undefined || normalized(text) === normalized(content);
    const file =
      (await this.files?.find(source, isSame)) ??
      (content ? await this.files?.findCopy(source, (text) => isVersionOf(content, text)) : undefined);
    if (file?.text === undefined) {
      const path = file?.path ?? pathOf(source).replace(/^\//, '');
      const isQuotable = !file && !this.tab.environment.sources.isProtected(path);
      return {
        file: path,
        line,
        column,
        ...(isQuotable && quoted(content, line)),
        status: file ? 'workspace' : 'external',
      };
    }
    if (isSame(file.text) || content === undefined) return placeIn(file, line, column);
    const moved = findLine(linesOf(content), line, linesOf(file.text));
    return moved
      ? placeIn(file, moved, column)
      : { file: file.path, line, column, ...quoted(content, line), status: 'changed' };
  }

  /** The place of a line of `text`, which was served from `url` with no source map, if a file has that very line. */
  async #placeOfCopy(url: string, text: string, { line, column }: Position): Promise<SourcePlace | undefined> {
    const lines = linesOf(text);
    const lineIn = (source: string): number | undefined => findLine(lines, line, linesOf(source));
    const file = await this.files?.find(this.nameOf(url), (source) => lineIn(source) !== undefined);
    const found = file?.text === undefined ? undefined : lineIn(file.text);
    return file && found ? placeIn(file, found, column) : undefined;
  }

  /** What to call the file behind a URL when looking for it. */
  nameOf(url: string): string {
    return this.tab.environment.sources.fileAt(url) ?? url.replace(/[?#].*/s, '').replace(/\/$/, '/index.html');
  }

  /** Nothing if mapping is off for this page, if `work` fails, or if the time is over. */
  async inTime<T>(work: () => Promise<T>): Promise<T | undefined> {
    if (!this.isEnabled) return undefined;
    return withTimeout(work().catch(ignore), this.#deadline - performance.now(), () => {
      this.isLate = true;
      return undefined;
    });
  }

  async #map(position: ScriptPosition, moment?: Moment): Promise<SourcePlace | undefined> {
    const { url, line, column } = position;
    const isCurrent = !moment || moment.document === this.tab.logs.document;
    const running = isCurrent ? await this.#cache.running(this.#scripts, url, line) : undefined;
    const script = running ?? (await this.#served(url));
    if (!script || (!running && moment && (await this.#isNewer(script, url, moment)))) return undefined;
    if (!script.map) return this.#placeOfCopy(url, '\n'.repeat(script.startLine) + script.text, { line, column });
    const original = script.originalOf(position);
    return original && this.placeOfOriginal(original);
  }

  /** A stack is only text, and may name any URL. One that the tab never loaded as a script is not fetched. */
  async #served(url: string): Promise<Script | undefined> {
    const request = this.tab.logs.network.read().entries.findLast(({ request }) => request.url === url)?.request;
    if (request?.method !== 'GET') return undefined;
    if (request.type === 'script' || request.type === 'worker') return this.#cache.served(url);
    // Asking for a document again can have effects, unless it is a preview's.
    return request.type === 'document' && this.tab.environment.sources.folderOf(url)
      ? this.#cache.served(url)
      : undefined;
  }

  /** Whether a file that went into the script was saved after the moment, so that its lines may have moved. */
  async #isNewer(script: Script, url: string, { at }: Moment): Promise<boolean> {
    const sources = script.map?.sources.filter((source) => !libraryAt(source)) ?? [this.nameOf(url)];
    if (sources.length > MAX_SOURCES_CHECKED) return true;
    const files = await Promise.all(sources.map((source) => this.files?.find(source)));
    return files.some((file) => file && file.modifiedAt > at);
  }
}

export function placeIn({ path, text }: WorkspaceFile, line?: number, column?: number): SourcePlace {
  return { file: path, ...(line && { line, ...(column && { column }), ...quoted(text, line) }), status: 'workspace' };
}

function quoted(text: string | undefined, line: number): { code?: string } {
  const code = linesOf(text ?? '')[line - 1]?.trim();
  // A copy, since V8 keeps the whole text alive for as long as a slice of it is.
  return code && code.length <= MAX_QUOTED_CHARS ? { code: Buffer.from(code).toString() } : {};
}

/** A hot update of a template leaves the script, and so its map, from before the edit. */
function isVersionOf(content: string, text: string): boolean {
  const known = new Set(linesOf(text));
  const lines = linesOf(content).filter((line) => /\w/.test(line));
  return lines.filter((line) => known.has(line)).length > lines.length * MIN_SHARED_LINES;
}

function normalized(text: string): string {
  return linesOf(text).join('\n').trimEnd();
}
