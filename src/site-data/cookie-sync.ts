import type { ContextSiteData } from './context-site-data.js';
import { cookieOf } from './cookies.js';
import { changesBetween, type Entries, filterEntries, NO_ENTRIES, withChanges } from './entries.js';
import type { SiteIndex, SiteStore } from './site-store.js';

/** Keeps a context's cookies and the stored ones alike, in both directions. */
export class CookieSync {
  readonly #contextData: ContextSiteData;
  readonly #store: SiteStore;
  // The two sides as they were when last alike. They differ where the browser refused or adjusted a cookie.
  #inBrowser = NO_ENTRIES;
  #inStore = NO_ENTRIES;

  constructor(contextData: ContextSiteData, store: SiteStore) {
    this.#contextData = contextData;
    this.#store = store;
  }

  /** Returns the store's index. If that tells of a later clear, nothing was done. */
  async exchange(clearedAt: number): Promise<SiteIndex | undefined> {
    const current = await this.#contextData.readCookies();
    const ours = changesBetween(this.#inBrowser, current).filter(({ before = '', after = before }) =>
      this.#isReal(after),
    );
    const index = await (ours.length > 0 ? this.#store.saveCookies(ours, clearedAt) : this.#store.readIndex());
    if (!index || index.clearedAt > clearedAt) return index;
    this.#inBrowser = current;
    this.#inStore = withChanges(this.#inStore, ours);
    await this.receive(index.cookies);
    return index;
  }

  /** Takes in what others changed. */
  async receive(stored: Entries): Promise<void> {
    const theirs = changesBetween(this.#inStore, stored);
    if (theirs.length > 0) {
      // What a page has changed in the meantime is newer still.
      const now = await this.#contextData.readCookies();
      const due = theirs.filter(({ key }) => now.get(key) === this.#inBrowser.get(key));
      await this.#contextData.changeCookies(due);
      const taken = await this.#contextData.readCookies();
      const results = due.map((change) => ({ ...change, after: taken.get(change.key) }));
      this.#inBrowser = withChanges(this.#inBrowser, results);
    }
    this.#inStore = stored;
  }

  /** Whether the browser held a cookie for this host at the last exchange. */
  hadAnyFor(host: string): boolean {
    return [...this.#inBrowser.values()].some((entry) => isSentTo(host, entry));
  }

  /** Removes every cookie, except those of these hosts. */
  async followClear(sparedHosts: readonly string[]): Promise<void> {
    const current = await this.#contextData.readCookies();
    const spared = filterEntries(current, (_key, entry) => sparedHosts.some((host) => isSentTo(host, entry)));
    await this.#contextData.changeCookies(changesBetween(current, spared));
    this.forget();
  }

  forget(): void {
    this.#inBrowser = NO_ENTRIES;
    this.#inStore = NO_ENTRIES;
  }

  /** A mock sets no header, so a cookie that scripts cannot set is a server's own. */
  #isReal(entry: string): boolean {
    const hosts = [...this.#contextData.falsified].map((origin) => new URL(origin).hostname);
    return !hosts.some((host) => isSentTo(host, entry)) || cookieOf(entry).httpOnly;
  }
}

function isSentTo(host: string, entry: string): boolean {
  const { domain } = cookieOf(entry);
  return domain.startsWith('.') ? `.${host}`.endsWith(domain) : host === domain;
}
