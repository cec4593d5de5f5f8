import { LRUCache } from 'lru-cache';
import type { Tab } from '../../browser/tab/tab.js';
import { findLine } from './find-line.js';
import { loadResource } from './load-resource.js';
import type { LoadedScript, LoadedScripts } from './loaded-scripts.js';
import { mapReferenceIn, type OriginalPosition, type Position, SourceMap } from './source-map.js';
import { linesOf } from './workspace-files.js';

/** Roughly in bytes of the heap. A script that is larger by itself is still kept, alone. */
const MAX_CACHED_BYTES = 30_000_000;

/** One version of a script, with its source map if it has one. */
export class Script {
  readonly text: string;
  /** How many lines of its HTML document come before it. */
  readonly startLine: number;
  readonly map: SourceMap | undefined;
  /** What the server has now, if that differs. A map that was fetched just now describes this text. */
  readonly #newerText: string | undefined;

  constructor(text: string, startLine: number, map?: SourceMap, servedText = text) {
    this.text = text;
    this.startLine = startLine;
    this.map = map;
    this.#newerText = servedText === text ? undefined : servedText;
  }

  get size(): number {
    return 1 + this.text.length + (this.map?.size ?? 0) + (this.#newerText?.length ?? 0);
  }

  originalOf({ line, column }: Position): OriginalPosition | undefined {
    const own = line - this.startLine;
    const mapped = this.#newerText === undefined ? own : findLine(linesOf(this.text), own, linesOf(this.#newerText));
    return mapped === undefined ? undefined : this.map?.originalOf({ line: mapped, column });
  }
}

/** A tab's scripts and their maps, so that each is fetched and parsed once. */
export class ScriptCache {
  readonly #tab: Tab;
  /** By file, so that each build takes the place of the one before. */
  readonly #cache = new LRUCache<string, { hash: string; script: Script }>({
    max: 200,
    maxSize: MAX_CACHED_BYTES,
    sizeCalculation: ({ script }) => Math.min(script.size, MAX_CACHED_BYTES),
  });
  readonly #hashes = new LRUCache<string, string>({ max: 1000 });
  readonly #loading = new Map<string, Promise<Script | undefined>>();

  constructor(tab: Tab) {
    this.#tab = tab;
    tab.on('closed', () => this.#cache.clear());
  }

  /** The script as the page runs it now. */
  async running(scripts: LoadedScripts, url: string, line: number): Promise<Script | undefined> {
    const key = `${this.#tab.document} ${url}`;
    const known = this.#cached(url, 0, this.#hashes.get(key));
    if (known) return known;
    const all = await scripts.at(url);
    const loaded = all.find((each) => each.hasSourceURL || (each.startLine < line && line <= each.endLine + 1));
    if (!loaded) return undefined;
    const hash = `${loaded.hash} ${loaded.startLine} ${url}`;
    if (all.length === 1 && !loaded.hasSourceURL && loaded.startLine === 0) this.#hashes.set(key, hash);
    return this.#cached(url, loaded.startLine, hash) ?? this.#once(hash, () => this.#read(scripts, loaded, hash));
  }

  /** The script as the server has it now, for one that a worker or an earlier document ran. */
  served(url: string): Promise<Script | undefined> {
    return this.#once(url, async () => {
      const text = await loadResource(this.#tab, url);
      if (text === undefined) return undefined;
      const reference = mapReferenceIn(text);
      return new Script(text, 0, reference ? await SourceMap.load(this.#tab, reference, url) : undefined);
    });
  }

  async #read(scripts: LoadedScripts, loaded: LoadedScript, hash: string): Promise<Script | undefined> {
    const { url, sourceMapURL, hasSourceURL, startLine } = loaded;
    const text = await scripts.textOf(loaded);
    if (text === undefined) return undefined;
    const map = sourceMapURL ? await SourceMap.load(this.#tab, sourceMapURL, url) : undefined;
    const mayBeRebuilt = map && !sourceMapURL?.startsWith('data:') && !hasSourceURL && startLine === 0;
    const servedText = mayBeRebuilt ? await loadResource(this.#tab, url) : undefined;
    const script = new Script(text, hasSourceURL ? 0 : startLine, map, servedText);
    if (this.#tab.state !== 'closed') this.#cache.set(fileKey(url, startLine), { hash, script });
    return script;
  }

  #cached(url: string, startLine: number, hash: string | undefined): Script | undefined {
    const known = this.#cache.get(fileKey(url, startLine));
    return known?.hash === hash ? known?.script : undefined;
  }

  #once(key: string, load: () => Promise<Script | undefined>): Promise<Script | undefined> {
    const loading = this.#loading.get(key) ?? load().finally(() => this.#loading.delete(key));
    this.#loading.set(key, loading);
    return loading;
  }
}

/** A URL without what marks its version: a time stamp in its query, or a hash in its name. */
function fileKey(url: string, startLine: number): string {
  return `${startLine} ${url.replace(/[?&][tv]=\w+/g, '').replace(/[.-](?=[\w]*\d)\w{8,}(?=\.)/, '')}`;
}
