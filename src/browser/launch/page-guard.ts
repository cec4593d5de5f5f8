import type { BrowserContext, Page } from 'playwright-core';
import { ignore, withTimeout } from '../../common/waiting.js';
import { type BrowserCapabilities, NO_WEBRTC, runInFrames } from './borrowed.js';
import type { BrowserHostOptions } from './options.js';
import { filterRedirects, filterRequests, type Undo } from './partial-filter.js';

const OWNERS_TAB = "this tab belongs to the borrowed browser's own context, which cannot be put behind the filter";

export function unfiltered(reason: string): string {
  return (
    `The domain filter cannot be enforced in full: ${reason}. ` +
    'Set browser.allowPartialFilter to accept a weaker filter, or let the session start its own browser.'
  );
}

/** Gives pages the session's script, and what the filtering proxy leaves undone in a borrowed browser. */
export class PageGuard {
  readonly #options: BrowserHostOptions;
  readonly #capabilities: BrowserCapabilities;
  readonly #contexts: ReadonlySet<BrowserContext>;
  readonly #adopted = new WeakMap<Page, Promise<void>>();
  readonly #withoutWebRtc = new WeakSet<BrowserContext>();
  readonly #undos: Undo[] = [];

  /** `contexts` are those that the session has made and that are still open. */
  constructor(options: BrowserHostOptions, capabilities: BrowserCapabilities, contexts: ReadonlySet<BrowserContext>) {
    this.#contexts = contexts;
    this.#options = options;
    this.#capabilities = capabilities;
  }

  /** For a context that the session made. */
  async equip(context: BrowserContext): Promise<void> {
    await Promise.all([context.addInitScript(this.#options.initScript), this.#closeUdp(context)]);
    if (this.#capabilities.whyUnfiltered && this.#options.browser.allowPartialFilter)
      await filterRequests(context, this.#isDenied);
  }

  adopt(page: Page): Promise<void> | undefined {
    if (this.#contexts.has(page.context()) && !this.#capabilities.whyUnfiltered) return undefined;
    const adoption = this.#adopted.get(page) ?? this.#adopt(page);
    this.#adopted.set(page, adoption);
    return adoption;
  }

  unfilteredReason(page: Page): string | undefined {
    if (page.isClosed() || !this.#options.filtering() || this.#options.browser.allowPartialFilter) return undefined;
    const reason = this.#contexts.has(page.context()) ? this.#capabilities.whyUnfiltered : OWNERS_TAB;
    return reason && unfiltered(reason);
  }

  enforce(): void {
    for (const context of this.#contexts) this.#closeUdp(context).catch(ignore);
  }

  /** Leaves the owner's tabs as they were. */
  async release(): Promise<void> {
    await Promise.allSettled(this.#undos.splice(0).map((undo) => undo()));
  }

  async #adopt(page: Page): Promise<void> {
    const isOwners = !this.#contexts.has(page.context());
    const steps: Promise<Undo>[] = [];
    if (this.#options.browser.allowPartialFilter) {
      steps.push(filterRedirects(page, this.#isDenied));
      if (isOwners) steps.push(filterRequests(page, this.#isDenied));
    }
    if (isOwners) steps.push(this.#addScript(page));
    // A tab that shows a dialog answers nothing until the dialog is gone, and then does all this first.
    await withTimeout(Promise.all(steps.map(async (step) => this.#undos.push(await step))), 3_000, ignore);
  }

  async #addScript(page: Page): Promise<Undo> {
    const { initScript } = this.#options;
    const [script] = await Promise.all([page.addInitScript(initScript), runInFrames(page, initScript)]);
    return () => script.dispose();
  }

  async #closeUdp(context: BrowserContext): Promise<void> {
    if (!this.#capabilities.sendsUdp || !this.#options.filtering() || this.#withoutWebRtc.has(context)) return;
    this.#withoutWebRtc.add(context);
    await Promise.all([
      context.addInitScript(NO_WEBRTC),
      ...context.pages().map((page) => runInFrames(page, NO_WEBRTC)),
    ]);
  }

  readonly #isDenied = (url: string): boolean => /^https?:/.test(url) && this.#options.decide(url).effect === 'deny';
}
