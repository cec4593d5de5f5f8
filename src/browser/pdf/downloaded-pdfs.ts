import type { Download, Page } from 'playwright-core';
import { ignore, untilAborted, withTimeout } from '../../common/waiting.js';
import type { RequestTracker } from '../collectors/request-tracker.js';
import { closePage } from '../launch/close-page.js';
import type { Limits } from '../tab/environment.js';
import type { PageActivity } from '../tab/page-activity.js';
import { showDownloadedPdf } from './text-page.js';

/** A new tab is announced right after the download that it was opened for. */
const POPUP_MS = 2000;

/** Decides which of a page's downloads a browser with a PDF viewer would have shown, and shows those. */
export class DownloadedPdfs {
  readonly #page: Page;
  readonly #activity: PageActivity;
  readonly #limits: Limits;
  #showing: Promise<boolean> | undefined;
  #inlineUrl: string | undefined;
  #latest: { download: Download; at: number } | undefined;

  constructor(page: Page, requests: RequestTracker, activity: PageActivity, limits: Limits) {
    this.#page = page;
    this.#activity = activity;
    this.#limits = limits;
    requests.on('responded', ({ request, headers }) => {
      if (!request.isMainDocument) return;
      const isAttachment = Object.entries(headers).some(([name, value]) =>
        /^content-disposition: *attachment/i.test(`${name}: ${value}`),
      );
      this.#inlineUrl = request.mimeType === 'application/pdf' && !isAttachment ? request.url : undefined;
    });
  }

  /** A blank tab shows an attachment too, since opening its URL is the agent's only way to read one. */
  async show(download: Download): Promise<void> {
    const isInline = download.url().split('#')[0] === this.#inlineUrl;
    this.#inlineUrl = undefined;
    if (isInline || this.#page.url() === 'about:blank') await this.#show(download, this.#page);
    else this.#latest = { download, at: performance.now() };
  }

  /** A popup that led to a download has no document. It shows the file if that is a PDF, and is closed otherwise. */
  async closeIfEmpty(popup: Page): Promise<boolean> {
    if (popup.url() !== '' && popup.url() !== ':') return false;
    const { download, at = Number.NEGATIVE_INFINITY } = this.#latest ?? {};
    this.#latest = undefined;
    this.#activity.start(popup, 'a new tab');
    const isShown = download && performance.now() - at < POPUP_MS && (await this.#show(download, popup));
    if (isShown) this.#activity.expect('popup');
    else void closePage(popup);
    this.#activity.finish(popup);
    return !isShown;
  }

  /** A PDF on its way is a navigation, and gets as long as one. Returns whether one was shown meanwhile. */
  async waitUntilShown(signal: AbortSignal): Promise<boolean> {
    const showing = this.#showing;
    this.#showing = undefined;
    return Boolean(
      showing && (await withTimeout(untilAborted(showing, signal), this.#limits.navigationTimeoutMs, ignore)),
    );
  }

  async #show(download: Download, page: Page): Promise<boolean> {
    const showing = showDownloadedPdf(download, page, this.#limits);
    if (/\.pdf$/i.test(download.suggestedFilename())) this.#showing = showing;
    const isShown = await showing;
    if (this.#showing === showing) this.#showing = undefined;
    return isShown;
  }
}
