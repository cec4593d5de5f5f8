import { LRUCache } from 'lru-cache';
import type { Tab } from '../../browser/tab/tab.js';
import { findLine } from './find-line.js';
import { loadResource, MAX_RESOURCE_BYTES } from './load-resource.js';
import type { LoadedScript, LoadedScripts } from './loaded-scripts.js';
import { mapReferenceIn, type OriginalPosition, type Position, SourceMap } from './source-map.js';
import { linesOf } from './workspace-files.js';

const CACHE = { max: 200, maxSize: MAX_RESOURCE_BYTES * 1.5, ttl: 5 * 60_000, ttlAutopurge: true };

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
  readonly #cache = new LRUCache<string, Script>({ ...CACHE, sizeCalculation: (script) => script.size });
  readonly #hashes = new LRUCache<string, string>({ max: 1000 });
  readonly #loading = new Map<string, Promise<Script | undefined>>();

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  /** The script as the page runs it now. */
  async running(scripts: LoadedScripts, url: string, line: number): Promise<Script | undefined> {
    const key = `${this.#tab.document} ${url}`;
    const known = this.#cache.get(this.#hashes.get(key) ?? '');
    if (known) return known;
    const all = await scripts.at(url);
    const loaded = all.find((each) => each.hasSourceURL || (each.startLine < line && line <= each.endLine + 1));
    if (!loaded) return undefined;
    const hash = `${loaded.hash} ${loaded.startLine} ${url}`;
    if (all.length === 1 && !loaded.hasSourceURL && loaded.startLine === 0) this.#hashes.set(key, hash);
    return this.#cache.get(hash) ?? this.#once(hash, () => this.#read(scripts, loaded, hash));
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
    this.#cache.set(hash, script);
    return script;
  }

  #once(key: string, load: () => Promise<Script | undefined>): Promise<Script | undefined> {
    const loading = this.#loading.get(key) ?? load().finally(() => this.#loading.delete(key));
    this.#loading.set(key, loading);
    return loading;
  }
}
