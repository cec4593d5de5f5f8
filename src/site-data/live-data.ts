import type { Browser, BrowserContext, CDPSession, Frame, Page } from 'playwright-core';
import { parseUrl } from '../common/url.js';
import { ignore, withTimeout } from '../common/waiting.js';
import { type Cookie, cookieEntries, cookieOf } from './cookies.js';
import type { Change, Entries } from './entries.js';
import { HiddenPage, isHiddenPage } from './hidden-page.js';
import type { OriginData } from './in-page/transfer.js';
import transferScript from './in-page/transfer.js?bundle';

/** The origin of an http or https address. Others have no data to keep. */
export function originOf(url: string): string | undefined {
  // The headless shell shows our hidden pages to Playwright, and their visits are not the site's.
  if (isHiddenPage(url)) return undefined;
  return /^https?:/.test(url) ? parseUrl(url)?.origin : undefined;
}

/** Calls back with each frame of the context as it arrives at an origin. */
export function onVisit(context: BrowserContext, visit: (origin: string, frame: Frame) => void): void {
  const arrive = (frame: Frame): void => {
    const origin = originOf(frame.url());
    if (origin) visit(origin, frame);
  };
  const follow = (page: Page): void => {
    page.on('framenavigated', arrive).frames().forEach(arrive);
  };
  context.on('page', follow).pages().forEach(follow);
}

/** Reads and writes the site data that one browser context holds, without using any of its tabs. */
export class LiveData {
  readonly context: BrowserContext;
  /** A session with the whole browser. */
  readonly session: CDPSession;
  readonly #browserContextId: string | undefined;
  // Two, so that a navigation that waits for its data never waits behind a save.
  readonly #reader: HiddenPage;
  readonly #writer: HiddenPage;

  private constructor(context: BrowserContext, session: CDPSession, browserContextId: string | undefined) {
    this.context = context;
    this.session = session;
    this.#browserContextId = browserContextId;
    this.#reader = new HiddenPage(session, browserContextId);
    this.#writer = new HiddenPage(session, browserContextId);
    context.on('close', () => {
      this.#reader.close();
      this.#writer.close();
      session.detach().catch(ignore);
    });
  }

  /** For the context that `page` is in. */
  static async of(browser: Browser, page: Page): Promise<LiveData> {
    const [session, ofPage] = await Promise.all([browser.newBrowserCDPSession(), page.context().newCDPSession(page)]);
    const { targetInfo } = await ofPage.send('Target.getTargetInfo');
    ofPage.detach().catch(ignore);
    return new LiveData(page.context(), session, targetInfo.browserContextId);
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

  readOrigin(origin: string): Promise<OriginData> {
    return this.#reader.evaluate(origin, `${transferScript}.read()`);
  }

  writeOrigin(origin: string, entries: Entries): Promise<void> {
    return this.#writer.evaluate(origin, `${transferScript}.write(${JSON.stringify([...entries])})`);
  }

  /** Removes all that these origins hold except cookies, which do not belong to an origin. */
  async clearOrigins(origins: readonly string[]): Promise<void> {
    const storageTypes = 'local_storage,indexeddb,file_systems,cache_storage,service_workers,storage_buckets';
    for (const origin of origins) await this.#writer.send('Storage.clearDataForOrigin', { origin, storageTypes });
    const frames = this.context.pages().flatMap((page) => page.frames());
    const clearing = frames
      .filter((frame) => origins.includes(originOf(frame.url()) ?? ''))
      .map((frame) => frame.evaluate('sessionStorage.clear(); localStorage.clear()'));
    // A page that is busy or shows a dialog does it when it can.
    await withTimeout(Promise.allSettled(clearing), 1_000, ignore);
  }

  async clear(origins: readonly string[]): Promise<void> {
    await this.clearOrigins(origins);
    await this.#writer.send('Network.clearBrowserCache');
    await this.context.clearCookies();
  }
}
