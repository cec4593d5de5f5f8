import type { Browser, BrowserContext, CDPSession, Page } from 'playwright-core';
import { ignore, withTimeout } from '../common/waiting.js';
import { type Cookie, cookieEntries, cookieOf } from './cookies.js';
import type { Change, Entries } from './entries.js';
import { HiddenPage } from './hidden-page.js';
import { originOf, visitsOf } from './visited-origins.js';

/** Reads and writes the site data that one browser context holds, without using any of its tabs. */
export class ContextSiteData {
  readonly context: BrowserContext;
  /** A session with the whole browser. */
  readonly session: CDPSession;
  // Three, so that a navigation never waits behind a save, nor a small save behind a large one.
  readonly writer: HiddenPage;
  readonly reader: HiddenPage;
  readonly bulkReader: HiddenPage;
  /** Origins whose data may have come from a mock, and so is no longer saved. */
  readonly falsified = new Set<string>();
  readonly #browserContextId: string | undefined;

  private constructor(context: BrowserContext, session: CDPSession, browserContextId: string | undefined) {
    this.context = context;
    this.session = session;
    this.#browserContextId = browserContextId;
    this.reader = new HiddenPage(session, browserContextId);
    this.bulkReader = new HiddenPage(session, browserContextId);
    this.writer = new HiddenPage(session, browserContextId);
    context.on('close', () => {
      for (const page of [this.writer, this.reader, this.bulkReader]) page.close();
      session.detach().catch(ignore);
    });
  }

  /** For the context that `page` is in. */
  static async of(browser: Browser, page: Page): Promise<ContextSiteData> {
    const [session, ofPage] = await Promise.all([browser.newBrowserCDPSession(), page.context().newCDPSession(page)]);
    const { targetInfo } = await ofPage.send('Target.getTargetInfo');
    ofPage.detach().catch(ignore);
    return new ContextSiteData(page.context(), session, targetInfo.browserContextId);
  }

  async readCookies(): Promise<Entries> {
    const { cookies } = await this.session.send('Storage.getCookies', { browserContextId: this.#browserContextId });
    return cookieEntries(cookies.filter((cookie) => !cookie.partitionKeyOpaque));
  }

  async changeCookies(changes: readonly Change[]): Promise<void> {
    const set = (cookies: Cookie[]): Promise<unknown> =>
      this.session.send('Storage.setCookies', { cookies, browserContextId: this.#browserContextId });
    const cookies = changes.map(({ before = '', after }) =>
      after === undefined ? { ...cookieOf(before), expires: 1 } : cookieOf(after),
    );
    // One cookie that this browser refuses fails the whole batch.
    await set(cookies).catch(() => Promise.allSettled(cookies.map((cookie) => set([cookie]))));
  }

  /** Removes all that these origins hold except cookies, which do not belong to an origin. */
  async clearOrigins(origins: readonly string[]): Promise<void> {
    const storageTypes = 'local_storage,indexeddb,file_systems,cache_storage,service_workers,storage_buckets';
    for (const origin of origins) {
      await this.writer.send('Storage.clearDataForOrigin', { origin, storageTypes });
      for (const storageKey of visitsOf(this.context).partitionsOf(origin)) {
        // The browser refuses the keys that cannot exist.
        await this.writer.send('Storage.clearDataForStorageKey', { storageKey, storageTypes }).catch(ignore);
      }
    }
    const frames = this.context.pages().flatMap((page) => page.frames());
    const clearing = frames
      .filter((frame) => origins.includes(originOf(frame.url()) ?? ''))
      .map((frame) => frame.evaluate('sessionStorage.clear(); localStorage.clear()'));
    // A page that is busy or shows a dialog does it when it can.
    await withTimeout(Promise.allSettled(clearing), 1_000, ignore);
  }

  async clear(origins: readonly string[]): Promise<void> {
    await this.clearOrigins(origins);
    await this.writer.send('Network.clearBrowserCache');
    await this.context.clearCookies();
  }
}
