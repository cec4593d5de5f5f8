import type { Browser, BrowserContext, Page } from 'playwright-core';
import { ToolFailure } from '../../common/failure.js';
import { ignore, within } from '../../common/waiting.js';
import type { Decision } from '../../policy/index.js';
import type { StorageAdapter } from '../../storage/adapter.js';
import type { StorageScope } from '../../storage/scope.js';
import { NetworkGate } from '../gate/network-gate.js';
import { openBrowser } from './open-browser.js';
import { type BrowserOptions, isBorrowed } from './options.js';

export interface BrowserHostOptions {
  browser: BrowserOptions;
  storage: StorageAdapter;
  scope: StorageScope;
  workspaceRoot: string;
  decide(url: string): Decision;
  /** Whether the domain filter is on. */
  filtering(): boolean;
  /** Runs first in every document of the contexts that the host makes. */
  initScript: string;
  /** Hears of each page that `newPage` did not make. */
  onPage(page: Page): void;
  onError(error: Error): void;
}

/** Supplies pages: from a browser that it starts or borrows, behind the network gate, with the kept site data. */
export class BrowserHost {
  readonly #options: BrowserHostOptions;
  #running: Promise<{ browser: Browser; gate: NetworkGate; context: BrowserContext }> | undefined;
  #gate: NetworkGate | undefined;
  #died = false;
  #closed = false;
  readonly #making = new Set<Promise<Page>>();

  constructor(options: BrowserHostOptions) {
    this.#options = options;
  }

  async prepare(): Promise<void> {
    if (isBorrowed(this.#options.browser)) await this.#start();
  }

  async newPage(): Promise<Page> {
    const making = (await this.#start()).context.newPage();
    this.#making.add(making);
    return making.finally(() => this.#making.delete(making));
  }

  /** Call before the agent is given a page that `newPage` did not make, such as one that the person shares. */
  async adopt(_page: Page): Promise<void> {}

  /** Why the agent may not use this page under the present domain rules, if it may not. */
  unfilteredReason(_page: Page): string | undefined {
    return undefined;
  }

  takeRelaunchNotice(): boolean {
    const died = this.#died;
    this.#died = false;
    return died;
  }

  enforce(): void {
    this.#gate?.enforce();
  }

  failureFor(url: string): string | undefined {
    return this.#gate?.failureFor(url);
  }

  async clearStorage(): Promise<void> {
    await (await this.#running)?.context.clearCookies();
  }

  async close(): Promise<void> {
    this.#closed = true;
    const running = await this.#running?.catch(ignore);
    const owned = this.#options.browser.instance ? running?.context : running?.browser;
    if (owned) await within(owned.close().catch(ignore), 5_000, ignore);
    await running?.gate.close();
  }

  #start(): Promise<{ browser: Browser; gate: NetworkGate; context: BrowserContext }> {
    if (this.#closed) throw new ToolFailure('session_closed', 'The session is closed.');
    this.#running ??= this.#open().catch((error: unknown) => {
      this.#running = undefined;
      throw error;
    });
    return this.#running;
  }

  async #open(): Promise<{ browser: Browser; gate: NetworkGate; context: BrowserContext }> {
    const { browser: options, decide, initScript, onPage } = this.#options;
    const browser = await openBrowser(options);
    const gate = await NetworkGate.start({ decide, upstream: options.proxy });
    this.#gate = gate;
    browser.on('disconnected', () => {
      if (this.#closed) return;
      this.#died = true;
      this.#running = undefined;
      void gate.close();
    });
    const { viewport, deviceScaleFactor } = options;
    const context = await browser.newContext({ proxy: gate.proxy, viewport, deviceScaleFactor });
    await context.addInitScript(initScript);
    context.on('page', async (page) => {
      const made = await Promise.all([...this.#making].map((making) => making.catch(ignore)));
      if (!made.includes(page)) onPage(page);
    });
    return { browser, gate, context };
  }
}
