import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { ignore } from '../common/waiting.js';
import type { ContextSiteData } from './context-site-data.js';
import type { EntrySummary } from './in-page/diff.js';
import type { SiteStore } from './site-store.js';
import { originOf } from './visited-origins.js';

/** From this size a restore takes long enough to need explaining. */
const NOTICEABLE_SIZE = 2 * 2 ** 20;

/** A restore that a navigation waits for. */
export interface LargeRestore {
  megabytes: number;
  /** It never rejects. */
  ended: Promise<unknown>;
}

interface RestoreListener {
  /** Whether the browser may already hold data of the origin. That is newer than the stored data, and stays. */
  isKnown(origin: string): boolean;
  /** The navigation goes on when this settles. `restoring` gives what was put in place. */
  onRestore(origin: string, restoring: Promise<EntrySummary[]>): Promise<void>;
  onLargeRestore(restore: LargeRestore): void;
}

/** Restores an origin as the first navigation to it begins, so that starting costs the same however much is stored. */
export class OriginRestorer {
  readonly #contextData: ContextSiteData;
  readonly #store: SiteStore;
  readonly #listener: RestoreListener;
  readonly #running = new Map<string, Promise<void>>();
  #stored: readonly string[] = [];
  #intercepted = '';
  #clearedAt = 0;

  constructor(contextData: ContextSiteData, store: SiteStore, listener: RestoreListener) {
    this.#contextData = contextData;
    this.#store = store;
    this.#listener = listener;
    contextData.session.on('Fetch.requestPaused', async ({ requestId, request }) => {
      await this.#restoreOnce(originOf(request.url) ?? '');
      contextData.session.send('Fetch.continueRequest', { requestId }).catch(ignore);
    });
  }

  isRestoring(origin: string): boolean {
    return this.#running.has(origin);
  }

  /** Holds navigations to these stored origins until their data is in place. */
  async expect(stored: readonly string[], clearedAt: number): Promise<void> {
    this.#stored = stored;
    this.#clearedAt = clearedAt;
    const awaited = stored.filter((origin) => !this.#listener.isKnown(origin) || this.isRestoring(origin));
    if (awaited.join() === this.#intercepted) return;
    const patterns = awaited.map((origin) => ({ urlPattern: `${origin}/*`, resourceType: 'Document' as const }));
    await this.#contextData.session.send('Fetch.enable', { patterns });
    this.#intercepted = awaited.join();
  }

  #restoreOnce(origin: string): Promise<void> | undefined {
    if (this.#stored.includes(origin) && !this.#listener.isKnown(origin)) {
      const restoring = this.#listener.onRestore(origin, this.#restore(origin));
      this.#running.set(
        origin,
        restoring.finally(() => this.#running.delete(origin)),
      );
    }
    return this.#running.get(origin);
  }

  async #restore(origin: string): Promise<EntrySummary[]> {
    const clearedAt = this.#clearedAt;
    const texts = await this.#store.readOrigin(origin, clearedAt);
    if (texts.length === 0) return [];
    const size = texts.reduce((sum, { length }) => sum + length, 0);
    const slices = Promise.all(texts.map(pack));
    const writing = this.#contextData.writer.at(origin, async (call) => {
      if (clearedAt !== this.#clearedAt) return [];
      for (const slice of await slices) await call('restoreSlice', slice);
      return call('finishRestore');
    });
    const megabytes = Math.round(size / 2 ** 20);
    if (size >= NOTICEABLE_SIZE) this.#listener.onLargeRestore({ megabytes, ended: writing.catch(ignore) });
    return writing;
  }
}

/** On its way to the page a text is escaped and parsed several times over. Compressing it costs less, and on another thread. */
async function pack(text: string): Promise<string> {
  return (await promisify(gzip)(text, { level: 1 })).toString('base64');
}
