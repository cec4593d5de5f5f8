import type { BrowserContext, Frame, Page } from 'playwright-core';
import { Emitter } from '../common/emitter.js';
import { getOrInsert } from '../common/get-or-insert.js';
import { parseUrl } from '../common/url.js';
import { isHiddenPage } from './hidden-page.js';

/** The origin of an http or https URL. Others have no data to keep. */
export function originOf(url: string): string | undefined {
  // The headless shell shows our hidden pages to Playwright, and their visits are not the site's.
  if (isHiddenPage(url)) return undefined;
  return /^https?:/.test(url) ? parseUrl(url)?.origin : undefined;
}

/** The origins that a context's frames have been at. */
class VisitedOrigins {
  readonly events = new Emitter<{ visit: { origin: string; frame: Frame } }>();
  /** For each origin, the origins of the tabs that have had it in a frame. */
  readonly #embedders = new Map<string, Set<string>>();

  constructor(context: BrowserContext) {
    const follow = (page: Page): void => {
      page.on('framenavigated', this.#record).frames().forEach(this.#record);
    };
    context.on('page', follow).pages().forEach(follow);
  }

  get origins(): string[] {
    return [...this.#embedders.keys()];
  }

  /**
   * The storage keys under which an origin may have data as a frame of another site. The key names the embedder's
   * registrable domain, so every suffix of its host is given.
   */
  partitionsOf(origin: string): string[] {
    const keys = [...(this.#embedders.get(origin) ?? [])].flatMap((embedder) => {
      const { protocol, hostname } = new URL(embedder);
      const sites = hostname.split('.').map((_, at, labels) => `${protocol}//${labels.slice(at).join('.')}`);
      // The last is for a frame of the tab's own site inside a frame of another.
      return [...sites.map((site) => `${origin}/^0${site}`), `${origin}/^31`];
    });
    return [...new Set(keys)];
  }

  readonly #record = (frame: Frame): void => {
    const origin = originOf(frame.url());
    if (!origin) return;
    const embedders = getOrInsert(this.#embedders, origin, () => new Set());
    const embedder = frame.parentFrame() && originOf(frame.page().url());
    if (embedder) embedders.add(embedder);
    this.events.emit('visit', { origin, frame });
  };
}

const byContext = new WeakMap<BrowserContext, VisitedOrigins>();

/** The record starts with the first call. */
export function visitsOf(context: BrowserContext): VisitedOrigins {
  return getOrInsert(byContext, context, () => new VisitedOrigins(context));
}
