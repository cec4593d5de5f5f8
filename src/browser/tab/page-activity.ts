import type { CDPSession, Page } from 'playwright-core';
import { deferred, ignore, withTimeout } from '../../common/waiting.js';
import { ABORTED, type RequestTracker, type TrackedRequest } from '../collectors/request-tracker.js';
import type { OnPageEvent } from './page-listeners.js';

/** Resources without which a page is not yet what it will be. The page's own hooks follow `fetch` and XHR. */
const SHAPING = new Set(['document', 'script', 'stylesheet']);
/** A script that has arrived is compiled on another thread before it runs, and nothing tells when. */
const COMPILE_MS = 50;

type Expected = 'navigation' | 'popup' | 'chooser' | 'download';

/** What the browser, rather than the page's script, has under way for one page. */
export class PageActivity {
  /** The request for the next document, until that document replaces this one or fails to. */
  navigation: TrackedRequest | undefined;
  navigatingSince = 0;
  /** The last navigation that failed. */
  failure: { url: string; error: string; at: number } | undefined;
  /** The URL that the browser's own error page stands for. */
  unreachable: string | undefined;
  /** Rises with each document. */
  document = 0;
  readonly #expected = new Map<Expected, { until: number; url?: string }>();
  readonly #underway = new Map<object, { since: number; label: string }>();
  readonly #patienceMs: number;
  #change = deferred();
  #isListening = false;

  /** An announced navigation, popup, chooser or download gets `patienceMs` to begin. */
  constructor(page: Page, on: OnPageEvent, requests: RequestTracker, patienceMs: number) {
    this.#patienceMs = patienceMs;
    // Until our own session hears the page, as with a private or a brand-new tab, Playwright's word must do.
    on('framenavigated', (frame) => {
      if (this.#isListening || frame !== page.mainFrame()) return;
      this.#commit(frame.url().startsWith('chrome-error:') ? this.failure?.url : undefined);
    });
    requests.on('started', (request) => {
      if (request.isMainDocument) {
        if (!this.navigation) this.navigatingSince = performance.now();
        this.navigation = request;
        this.met('navigation');
      } else if (SHAPING.has(request.type)) this.start(request, request.url);
    });
    requests.on('ended', (request) => {
      const { url, type, error } = request;
      if (type === 'script' && !error) setTimeout(() => this.finish(request), COMPILE_MS).unref();
      else this.finish(request);
      if (!error || request !== this.navigation) return;
      // A download, an empty answer and a superseded navigation all end as aborted, and leave the page as it was.
      if (error !== ABORTED) {
        this.failure = { url, error, at: performance.now() };
        if (this.unreachable !== url) this.expect('navigation');
      }
      this.#arrive();
    });
  }

  /** These events come in order with the page's answers, so nothing that a click began is missed. */
  listen(session: CDPSession, mainFrameId: string): void {
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition, url }) => {
      if (disposition === 'newTab' || disposition === 'newWindow') this.expect('popup', url);
      else if (disposition === 'download') this.expect('download');
      else if (frameId === mainFrameId && /^(?:https?|blob):/.test(url) && !this.navigation) this.expect('navigation');
    });
    session.on('Page.windowOpen', ({ url }) => this.expect('popup', url));
    session.on('Page.fileChooserOpened', () => this.expect('chooser'));
    session.on('Page.downloadWillBegin', () => this.met('navigation'));
    session.on('Page.navigatedWithinDocument', ({ frameId }) => frameId === mainFrameId && this.met('navigation'));
    session.on('Page.frameNavigated', ({ frame }) => frame.parentId ?? this.#commit(frame.unreachableUrl));
    // Not awaited: a page that is stuck, or is changing process, answers late.
    session.send('Page.enable', { enableFileChooserOpenedEvent: true }).then(() => {
      this.#isListening = true;
    }, ignore);
  }

  expect(what: Expected, url?: string): void {
    this.#expected.set(what, { until: performance.now() + this.#patienceMs, url });
  }

  expects(what: Expected): boolean {
    return (this.#expected.get(what)?.until ?? 0) > performance.now();
  }

  met(what: Expected): void {
    if (this.#expected.delete(what)) this.#notify();
  }

  /** A tab opened by a middle click names no opener; its URL is the only link to this page. */
  expectsPopupAt(url: string): boolean {
    const popup = this.#expected.get('popup');
    return popup?.url === url && popup.until > performance.now();
  }

  start(work: object, label: string): void {
    this.#underway.set(work, { since: performance.now(), label });
  }

  finish(work: object): void {
    if (this.#underway.delete(work)) this.#notify();
  }

  /** What began after `since` and has not ended. */
  underway(since: number): string[] {
    const labels = [...this.#underway.values()].filter((work) => work.since >= since).map(({ label }) => label);
    const popup = this.#expected.get('popup');
    return popup && popup.until - this.#patienceMs >= since ? [...labels, 'a new tab'] : labels;
  }

  isBusy(since: number): boolean {
    return this.#announcedFor() > 0 || this.underway(since).length > 0;
  }

  /** Resolves when any of this may have changed, and after `ms` at the latest. */
  changed(ms: number): Promise<void> {
    return withTimeout(this.#change.promise, Math.min(ms, this.#announcedFor() || ms), ignore);
  }

  #announcedFor(): number {
    return Math.max(0, ...[...this.#expected.values()].map(({ until }) => until - performance.now()));
  }

  #commit(unreachable: string | undefined): void {
    this.document++;
    this.unreachable = unreachable;
    this.#expected.delete('navigation');
    this.#arrive();
  }

  #arrive(): void {
    this.navigation = undefined;
    this.#notify();
  }

  #notify(): void {
    this.#change.resolve();
    this.#change = deferred();
  }
}
