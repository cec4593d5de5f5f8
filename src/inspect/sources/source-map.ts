import {
  AnyMap,
  isIgnored,
  LEAST_UPPER_BOUND,
  originalPositionFor,
  sourceContentFor,
  type TraceMap,
} from '@jridgewell/trace-mapping';
import type { Tab } from '../../browser/tab/tab.js';
import { parseUrl } from '../../common/url.js';
import { loadResource } from './load-resource.js';

const MAP_COMMENT = /\/[/*][#@] ?sourceMappingURL=([^\s*'"`]+)\s*(?:\*\/)?\s*$/;
/** Each segment of some five characters becomes an array of numbers. */
const BYTES_PER_MAPPING_CHAR = 18;

export interface Position {
  /** Both from 1. */
  line: number;
  column: number;
}

export interface OriginalPosition extends Position {
  source: string;
  content: string | undefined;
  /** The map's `ignoreList` has the source: it is not the app's own code. */
  isIgnored?: boolean;
}

export class SourceMap {
  /** Roughly the bytes that it takes once its mappings are decoded. */
  readonly size: number;
  readonly #map: TraceMap;

  private constructor(json: string, url: string) {
    const parsed = JSON.parse(json.replace(/^\)]}'.*/, ''));
    this.size = json.length + (parsed.mappings ?? json).length * BYTES_PER_MAPPING_CHAR;
    this.#map = new AnyMap(parsed, url);
  }

  /** `reference` is as the script or sheet at `base` gives it. Nothing if it cannot be had, or is no source map. */
  static async load(tab: Tab, reference: string, base: string): Promise<SourceMap | undefined> {
    const isInline = reference.startsWith('data:');
    const url = isInline ? reference : (parseUrl(reference, base) ?? parseUrl(reference, tab.url))?.href;
    try {
      const json = url && (await loadResource(tab, url));
      return json ? new SourceMap(json, isInline ? base : url) : undefined;
    } catch {
      return undefined;
    }
  }

  get sources(): string[] {
    return this.#map.resolvedSources;
  }

  originalOf({ line, column }: Position): OriginalPosition | undefined {
    const needle = { line: Math.max(line, 1), column: Math.max(column - 1, 0) };
    const exact = originalPositionFor(this.#map, needle);
    const found =
      exact.source === null ? originalPositionFor(this.#map, { ...needle, bias: LEAST_UPPER_BOUND }) : exact;
    if (found.source === null) return undefined;
    const content = sourceContentFor(this.#map, found.source) ?? undefined;
    return {
      source: found.source,
      line: found.line,
      column: found.column + 1,
      content,
      isIgnored: isIgnored(this.#map, found.source),
    };
  }
}

export function mapReferenceIn(text: string): string | undefined {
  return MAP_COMMENT.exec(text.slice(Math.max(text.lastIndexOf('sourceMappingURL=') - 4, 0)))?.[1];
}
