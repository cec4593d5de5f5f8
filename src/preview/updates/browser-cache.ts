import type { Operation } from '../../browser/tab/operation.js';
import type { Tab } from '../../browser/tab/tab.js';

/**
 * Turns a tab's HTTP cache off for dev servers whose responses could go stale. It stays on for the others: with it off
 * every request says `no-cache`, which a server may act on, as Next.js does by turning off `"use cache"`.
 */
export class BrowserCache {
  readonly #staleOrigins: Set<string>;
  readonly #serverOrigin: (url: string) => string | undefined;
  #isOff = false;

  /** `staleOrigins` is shared by a session's tabs, as the browser's cache is. */
  constructor(tab: Tab, staleOrigins: Set<string>, serverOrigin: (url: string) => string | undefined) {
    this.#staleOrigins = staleOrigins;
    this.#serverOrigin = serverOrigin;
    tab.onEachPage(({ requests }) => {
      this.#isOff = false;
      requests.on('responded', ({ request, headers }) => {
        const origin = /^(?:document|script|stylesheet)$/.test(request.type) && serverOrigin(request.url);
        if (origin && mayGoStale(headers)) staleOrigins.add(origin);
      });
    });
  }

  /** Makes the tab fetch every file afresh, if the server of `url` needs that. */
  async bypassIfStale(operation: Operation, url: string): Promise<void> {
    if (this.#isOff || !operation.tab.isVisible || !this.#staleOrigins.has(this.#serverOrigin(url) ?? '')) return;
    const { session } = await operation.link();
    this.#isOff = true;
    await operation.step(() =>
      Promise.all([
        // The setting holds only while the domain is on. We read no bodies, so none need be kept.
        session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
        session.send('Network.setCacheDisabled', { cacheDisabled: true }),
      ]),
    );
  }
}

/**
 * Whether the browser could go on using this response after its file is saved. Parcel, for one, compares dates in
 * whole seconds, and so calls the second build of a second unchanged.
 */
function mayGoStale(headers: Record<string, string | undefined>): boolean {
  const control = headers['cache-control'] ?? '';
  // A server marks a file immutable when its URL changes with its content.
  if (/no-store|immutable/i.test(control)) return false;
  if (/max-age=0*[1-9]/i.test(control) && !/no-cache/i.test(control)) return true;
  const isRevalidated = /no-cache|max-age=0/i.test(control);
  return headers['last-modified'] !== undefined && !(isRevalidated && headers.etag !== undefined);
}
