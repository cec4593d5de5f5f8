import type { Download, Page } from 'playwright-core';
import { withoutHash } from '../../common/url.js';
import { untilAborted, withTimeout } from '../../common/waiting.js';
import { Downloads } from '../tab/downloads.js';
import type { FeatureCall, TabFeature } from '../tab/feature.js';
import type { Operation } from '../tab/operation.js';
import type { Tab } from '../tab/tab.js';
import { showDownloadedPdf } from './text-page.js';

/** A new tab is announced right after the download that it was opened for. */
const POPUP_MS = 2000;

/** Decides which of a tab's downloads a browser with a PDF viewer would have shown, and shows those. */
export class DownloadedPdfs implements TabFeature {
  readonly #tab: Tab;
  #showing: Promise<boolean> | undefined;
  #inlineUrl: string | undefined;
  #latest: { download: Download; at: number } | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
    tab.onEachPage(({ requests }) => {
      requests.on('responded', ({ request, headers }) => {
        if (!request.isMainDocument) return;
        const isAttachment = /^\s*attachment/i.test(headers['content-disposition'] ?? '');
        this.#inlineUrl = request.mimeType === 'application/pdf' && !isAttachment ? request.url : undefined;
      });
    });
    tab.feature(Downloads).on('started', ({ download, waitUntil }) => {
      const isInline = withoutHash(download.url()) === this.#inlineUrl;
      this.#inlineUrl = undefined;
      // A blank tab shows an attachment too, since opening its URL is the agent's only way to read one.
      if (isInline || tab.page.url() === 'about:blank') waitUntil(this.#show(download, tab.page));
      else this.#latest = { download, at: performance.now() };
    });
  }

  async fillEmptyPopup(popup: Page): Promise<boolean> {
    const latest = this.#latest;
    this.#latest = undefined;
    return latest !== undefined && performance.now() - latest.at < POPUP_MS && this.#show(latest.download, popup);
  }

  /** A PDF on its way is a navigation, and gets as long as one. */
  async afterSettling({ signal, limits }: Operation, _call: FeatureCall, error: unknown): Promise<boolean> {
    const showing = this.#showing;
    if (!showing || error) return false;
    this.#showing = undefined;
    return withTimeout(untilAborted(showing, signal), limits.navigationTimeoutMs, () => false);
  }

  async #show(download: Download, page: Page): Promise<boolean> {
    const showing = showDownloadedPdf(download, page, this.#tab.environment.limits);
    if (/\.pdf$/i.test(download.suggestedFilename())) this.#showing = showing;
    const isShown = await showing;
    if (this.#showing === showing) this.#showing = undefined;
    return isShown;
  }
}
