import { Emitter } from '../common/emitter.js';
import type { HiddenPage } from './hidden-page.js';

interface WriteEvents {
  /** A record was written to or deleted from a store. */
  store: { origin: string; database: string; store: string };
  /** A transaction was committed, or a database was made, upgraded or deleted. The browser does not say which. */
  commit: string;
  /** Writes to this origin may go unheard from now on. */
  lost: string;
}

/**
 * Hears of every write to IndexedDB at the origins that it tracks, by any tab, frame or worker. It listens through a hidden
 * page, since a tab may close just after a write, and then only reading everything again would find it.
 */
export class WriteTracker {
  readonly events = new Emitter<WriteEvents>();
  readonly #page: HiddenPage;
  readonly #origins = new Set<string>();

  constructor(page: HiddenPage) {
    this.#page = page;
    page.events.on('event', ({ method, params }) => {
      const { origin = '', databaseName: database = '', objectStoreName: store = '' } = params;
      if (method === 'Storage.indexedDBContentUpdated') this.events.emit('store', { origin, database, store });
      else if (method === 'Storage.indexedDBListUpdated') this.events.emit('commit', origin);
    });
    page.events.on('closed', () => {
      for (const origin of this.#origins) this.events.emit('lost', origin);
      this.#origins.clear();
    });
  }

  isTracking(origin: string): boolean {
    return this.#origins.has(origin);
  }

  async track(origin: string): Promise<void> {
    if (this.#origins.has(origin)) return;
    await this.#page.send('Storage.trackIndexedDBForStorageKey', { storageKey: `${origin}/` });
    this.#origins.add(origin);
  }

  /** Call once there is a database to track. Until then the page closes when idle, to save its memory. */
  keepListening(): void {
    this.#page.staysOpen = true;
  }
}
