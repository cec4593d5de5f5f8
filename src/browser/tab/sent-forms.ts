import { LRUCache } from 'lru-cache';
import type { CDPSession, Page } from 'playwright-core';
import type { Disposables } from '../../common/disposables.js';
import { parseUrl, withoutHash } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import { listenersOn } from './page-listeners.js';
import type { TabState } from './tab-state.js';

const REPLAYS = /^(?:reload|restore|history)/;
export const SHOWS_FORM_INSTEAD = 'the page was the answer to a form, so it was left instead of sending the form again';
const STOPPED =
  'a load was stopped, because it would send a form again. navigate_page with type "reload" asks the user';

/**
 * Keeps a tab from sending a form twice. A browser asks before it repeats a POST, but an automated one does not: see
 * `--disable-prompt-on-repost` among Playwright's switches.
 */
export class SentForms {
  readonly #page: Page;
  readonly #tab: TabState;
  readonly #disposables: Disposables;
  /** For the URL of each answer, a page that can be loaded in its place. */
  readonly #substitutes = new LRUCache<string, string>({ max: 100 });
  #answerUrl: string | undefined;
  #next: { requestId: string; url: string; isPost: boolean; hasArrived?: boolean } | undefined;
  #hasSeenDocument = false;
  #isCacheOff = false;
  #isResendAllowed = false;
  #guard: Promise<void> | undefined;
  #following: Promise<void> = Promise.resolve();

  constructor(page: Page, tab: TabState, disposables: Disposables) {
    this.#page = page;
    this.#tab = tab;
    this.#disposables = disposables;
  }

  /** If the page is the answer to a POST, the URL to load in its place: the form's own page, where that is known. */
  async substitute(): Promise<string | undefined> {
    await this.#following;
    return this.#answerUrl && (this.#substitutes.get(this.#answerUrl) ?? this.#answerUrl);
  }

  /** Lets the next navigation repeat a POST. */
  allowResend(): void {
    this.#isResendAllowed = true;
  }

  /** `session` must report the page's requests. */
  follow(session: CDPSession, mainFrameId: string): void {
    session.on('Network.requestWillBeSent', ({ requestId, type, frameId, request, hasUserGesture }) => {
      if (type !== 'Document') return;
      const isPost = request.method === 'POST';
      if (isPost) this.#startGuard(mainFrameId);
      if (frameId !== mainFrameId) return;
      this.#hasSeenDocument = true;
      this.#next = { requestId, url: request.url, isPost };
      // A page that submitted its form by itself would do so again.
      if (isPost && hasUserGesture) this.#noteFormPage(request.url, request.headers.Referer);
    });
    session.on('Network.requestWillBeSentExtraInfo', ({ requestId, headers }) => {
      if (requestId === this.#next?.requestId) this.#isCacheOff = (headers.Pragma ?? headers.pragma) === 'no-cache';
    });
    session.on('Network.responseReceived', ({ requestId }) => this.#arrive(requestId));
    session.on('Network.loadingFailed', ({ requestId, canceled }) => {
      if (canceled && requestId === this.#next?.requestId) this.#next = undefined;
      else this.#arrive(requestId);
    });
    const on = listenersOn(this.#page, this.#disposables);
    on('framenavigated', (frame) => frame === this.#page.mainFrame() && this.#commit());
    this.#following = this.#judgeFirstDocument(session, mainFrameId).catch(ignore);
  }

  /** A popup has loaded before we hear of it. Its history tells of a form, though not of the method. */
  async #judgeFirstDocument(session: CDPSession, mainFrameId: string): Promise<void> {
    const { currentIndex, entries } = await session.send('Page.getNavigationHistory');
    const entry = entries[currentIndex];
    if (this.#hasSeenDocument || entry?.transitionType !== 'form_submit') return;
    this.#answerUrl = withoutHash(entry.url);
    this.#startGuard(mainFrameId);
  }

  #noteFormPage(answerUrl: string, referrer: string | undefined): void {
    if (!referrer || parseUrl(referrer)?.origin !== parseUrl(answerUrl)?.origin) return;
    const isAnswerToo = referrer === this.#answerUrl;
    this.#substitutes.set(answerUrl, (isAnswerToo && this.#substitutes.get(referrer)) || referrer);
  }

  #arrive(requestId: string): void {
    if (requestId === this.#next?.requestId) this.#next.hasArrived = true;
  }

  #commit(): void {
    if (this.#next?.hasArrived) {
      this.#answerUrl = this.#next.isPost ? this.#next.url : undefined;
      this.#next.hasArrived = false;
      this.#isResendAllowed = false;
    } else if (withoutHash(this.#page.url()) !== this.#answerUrl) {
      // The page has given itself another URL, which the browser reloads by GET.
      this.#answerUrl = undefined;
    }
  }

  /** Interception slows every request, so it starts with the tab's first POST. */
  #startGuard(mainFrameId: string): void {
    this.#guard ??= this.#intercept(mainFrameId).catch(ignore);
  }

  async #intercept(mainFrameId: string): Promise<void> {
    const { environment, report } = this.#tab;
    // A session has one set of patterns, so this one is not shared.
    const session = await this.#page.context().newCDPSession(this.#page);
    this.#disposables.add(() => void session.detach().catch(ignore));
    const kinds = new LRUCache<string, string>({ max: 100 });
    session.on('Page.frameStartedNavigating', ({ loaderId, navigationType }) => kinds.set(loaderId, navigationType));
    session.on('Fetch.requestPaused', ({ requestId, networkId = '', frameId, request: { method, url } }) => {
      const kind = kinds.get(networkId) ?? '';
      const isPreview = environment.sources.folderOf(url) !== undefined;
      // A person may reload what they like, except in a preview.
      const isGuarded = this.#tab.isAgentInControl || isPreview;
      // Back and forward show the cached answer or an error page, and send nothing, unless the cache is off.
      const isFromCache = kind.startsWith('history') && !this.#isCacheOff && !isPreview;
      const isResend = method === 'POST' && REPLAYS.test(kind) && !isFromCache;
      if (!isResend || this.#isResendAllowed || !isGuarded) {
        session.send('Fetch.continueRequest', { requestId }).catch(ignore);
      } else if (frameId === mainFrameId && (isPreview || kind.startsWith('history'))) {
        // A dev server reloads its page after a save, which must not leave it stale.
        report({ kind: 'message', text: SHOWS_FORM_INSTEAD });
        const responseHeaders = [{ name: 'location', value: this.#substitutes.get(url) ?? url }];
        session.send('Fetch.fulfillRequest', { requestId, responseCode: 303, responseHeaders }).catch(ignore);
      } else {
        report({ kind: 'message', text: STOPPED });
        session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(ignore);
      }
    });
    await Promise.all([
      session.send('Page.enable'),
      session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] }),
    ]);
  }
}
