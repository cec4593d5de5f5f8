import { Mutex } from '../common/mutex.js';
import { StorageError } from '../storage/errors.js';
import type { ContextSiteData } from './context-site-data.js';
import { CookieSync } from './cookie-sync.js';
import { OriginSync, type SiteDataListener } from './origin-sync.js';
import type { SiteIndex, SiteStore } from './site-store.js';
import { trafficOf } from './traffic.js';
import { originOf } from './visited-origins.js';

/** How often to look for changes that come with no request: a script's writes, another process's saves. */
const IDLE_MS = 1_500;
/** The same, once no page has had a response for a while. A tab may stay open all day. */
const QUIET = { afterMs: 15_000, everyMs: 4_000 };
/** How long after a response to save, so that the page can first act on it. */
const SOON_MS = 150;
/** The rest between saves, as a multiple of what the last one took, and its ceiling. */
const REST = 5;
const MAX_REST_MS = 3_000;

const MAY_LOG_IN = new Set(['document', 'fetch', 'xhr']);

/** Decides when a context's site data is saved. Nothing that the agent does waits for a save. */
export class SiteDataSync {
  readonly #contextData: ContextSiteData;
  readonly #store: SiteStore;
  readonly #cookies: CookieSync;
  readonly #origins: OriginSync;
  readonly #onError: (error: Error) => void;
  readonly #mutex = new Mutex();
  readonly #reported = new Set<string>();
  /** When each origin was first asked for anything. */
  readonly #firstRequests = new Map<string, number>();
  /** Unknown until the store has been read once. */
  #clearedAt: number | undefined;
  #next: { at: number; timer: NodeJS.Timeout } | undefined;
  #restUntil = 0;
  #respondedAt = performance.now();
  #saving = false;
  #stopped = false;

  constructor(contextData: ContextSiteData, store: SiteStore, { onError, onLargeRestore }: SiteDataListener) {
    this.#contextData = contextData;
    this.#store = store;
    this.#onError = onError;
    this.#cookies = new CookieSync(contextData, store);
    this.#origins = new OriginSync(contextData, store, { onError: (error) => this.#report(error), onLargeRestore });
    const traffic = trafficOf(contextData.context);
    traffic.on('request', (request) => {
      const origin = originOf(request.url);
      if (!origin || this.#firstRequests.has(origin) || !MAY_LOG_IN.has(request.type)) return;
      this.#firstRequests.set(origin, Date.now());
    });
    traffic.on('response', (response) => {
      if (!MAY_LOG_IN.has(response.type)) return;
      this.#respondedAt = performance.now();
      this.#saveIn(SOON_MS);
    });
    traffic.on('falsified', ({ url, waitUntil }) => {
      const origin = originOf(url);
      if (!origin || contextData.falsified.has(origin) || this.#stopped) return;
      const stopSaving = (): unknown => contextData.falsified.add(origin);
      // Save once more only if the page waits for it. A page that is running may have stored false data already.
      if (waitUntil) waitUntil(this.#mutex.run(() => this.#save(false)).then(stopSaving));
      else stopSaving();
    });
    contextData.context.on('close', () => this.#stop());
  }

  /** Puts the stored cookies in place. A store that fails is reported, and the browser starts without it. */
  async start(reading: Promise<SiteIndex | undefined>): Promise<void> {
    await this.#mutex.run(async () => this.#load(await reading)).catch((error: unknown) => this.#report(error));
    this.#saveIn(IDLE_MS);
  }

  clear(): Promise<void> {
    return this.#mutex.run(async () => {
      try {
        this.#clearedAt = await this.#store.clear();
        await this.#origins.expect([], this.#clearedAt);
      } finally {
        await this.#contextData.clear(this.#origins.known);
        this.#origins.forget(this.#origins.known);
        this.#cookies.forget();
      }
    });
  }

  /** Saves for the last time. */
  async finish(): Promise<void> {
    if (this.#stopped) return;
    this.#stop();
    await this.#mutex.run(() => this.#save(true));
    if (this.#origins.hasUnsaved && this.#reported.size === 0) {
      this.#report(
        new StorageError("A page kept some of its site's data locked, so the latest changes to it were not saved."),
      );
    }
  }

  async #load(index: SiteIndex | undefined): Promise<number> {
    this.#clearedAt = index?.clearedAt ?? 0;
    if (index) {
      await Promise.all([this.#cookies.receive(index.cookies), this.#origins.expect(index.origins, index.clearedAt)]);
    }
    return this.#clearedAt;
  }

  async #save(last: boolean): Promise<void> {
    try {
      let clearedAt = this.#clearedAt ?? (await this.#load(await this.#store.readIndex()));
      let index = await this.#cookies.exchange(clearedAt);
      while (index && index.clearedAt > clearedAt) {
        clearedAt = index.clearedAt;
        await this.#followClear(clearedAt);
        index = await this.#cookies.exchange(clearedAt);
      }
      await this.#origins.expect(index?.origins ?? [], clearedAt);
      await this.#origins.save(last);
    } catch (error) {
      this.#report(error);
    }
  }

  /**
   * Another process cleared the scope. Only what comes from sites that are new since then stays: one that could still
   * see its old data may have renewed a login from it.
   */
  async #followClear(clearedAt: number): Promise<void> {
    const isNew = (origin: string): boolean =>
      !this.#origins.hadData(origin) && !this.#cookies.hadAnyFor(new URL(origin).hostname);
    const spared = [...this.#firstRequests].flatMap(([origin, at]) => (at > clearedAt && isNew(origin) ? origin : []));
    const cleared = this.#origins.known.filter((origin) => !spared.includes(origin));
    await this.#cookies.followClear(spared.map((origin) => new URL(origin).hostname));
    await this.#contextData.clearOrigins(cleared);
    this.#origins.forget(cleared);
    this.#clearedAt = clearedAt;
  }

  #saveIn(ms: number): void {
    const at = Math.max(performance.now() + ms, this.#restUntil);
    if (this.#stopped || (this.#next && this.#next.at <= at)) return;
    clearTimeout(this.#next?.timer);
    this.#next = { at, timer: setTimeout(() => void this.#onTime(), at - performance.now()).unref() };
  }

  async #onTime(): Promise<void> {
    this.#next = undefined;
    if (this.#saving || performance.now() + 1 < this.#restUntil) return this.#saveIn(SOON_MS);
    this.#saving = true;
    const start = performance.now();
    await this.#mutex.run(() => this.#save(false));
    this.#saving = false;
    this.#restUntil = performance.now() + Math.min((performance.now() - start) * REST, MAX_REST_MS);
    this.#saveIn(start - this.#respondedAt > QUIET.afterMs ? QUIET.everyMs : IDLE_MS);
  }

  #stop(): void {
    this.#stopped = true;
    clearTimeout(this.#next?.timer);
  }

  /** Once for each message. A browser that has gone is not the store's failure, and is reported elsewhere. */
  #report(error: unknown): void {
    if (!(error instanceof StorageError) || this.#reported.has(error.message)) return;
    if (this.#contextData.context.isClosed() || !this.#contextData.context.browser()?.isConnected()) return;
    this.#reported.add(error.message);
    this.#onError(error);
  }
}
