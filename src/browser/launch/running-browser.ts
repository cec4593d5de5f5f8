import type { Browser, BrowserContext, Page } from 'playwright-core';
import { denial, messageOf, ToolFailure } from '../../common/failure.js';
import { ignore, withTimeout } from '../../common/waiting.js';
import { ContextSiteData } from '../../site-data/context-site-data.js';
import { isHiddenPage } from '../../site-data/hidden-page.js';
import type { LargeRestore } from '../../site-data/origin-restorer.js';
import { SiteDataSync } from '../../site-data/site-data-sync.js';
import type { SiteIndex, SiteStore } from '../../site-data/site-store.js';
import { visitsOf } from '../../site-data/visited-origins.js';
import { StorageError } from '../../storage/errors.js';
import { FilteringProxy } from '../proxy/filtering-proxy.js';
import { LocalNetworkGuard } from '../proxy/local-network.js';
import { type BrowserCapabilities, capabilitiesOf, newSessionContext, ownerContexts } from './borrowed.js';
import { type BrowserProcess, closeBrowser, processOf } from './close-browser.js';
import { closePage } from './close-page.js';
import { BrowserFrozen, whileAnswering } from './liveness.js';
import { openBrowser } from './open-browser.js';
import { type BrowserHostOptions, contextOptionsFor, isBorrowed } from './options.js';
import { PageGuard, unfiltered } from './page-guard.js';
import { requireSupportedVersion } from './version.js';

const LAST_SAVE_MS = 8_000;
const MAX_IDENTITIES = 20;
const RELEASE_MS = 2_000;
/** A popup can be reported just after the tab that opened it has closed. */
const POPUP_GRACE_MS = 1_000;

export interface RunningBrowserOptions extends BrowserHostOptions {
  onLargeRestore(restore: LargeRestore): void;
}

/** Whose site data a new page has: that of `beside` while it lives, else the identity's, else the session's own. */
export interface PagePlace {
  beside?: Page;
  identity?: string;
}

interface Parts {
  browser: Browser;
  filteringProxy: FilteringProxy;
  localNetwork: LocalNetworkGuard | undefined;
  capabilities: BrowserCapabilities;
  store: SiteStore | undefined;
}

/** A session's share of one browser, from its start or attachment to its end. */
export class RunningBrowser {
  readonly browser: Browser;
  readonly filteringProxy: FilteringProxy;
  readonly guard: PageGuard;
  readonly #options: RunningBrowserOptions;
  readonly #capabilities: BrowserCapabilities;
  readonly #store: SiteStore | undefined;
  /** The contexts that the session made. */
  readonly #contexts = new Set<BrowserContext>();
  readonly #identities = new Map<string, Promise<BrowserContext>>();
  readonly #making = new Set<Promise<Page>>();
  readonly #cleanups: (() => unknown)[] = [];
  #kept: Promise<{ context: BrowserContext; sync: SiteDataSync }> | undefined;
  #process: BrowserProcess | undefined;
  #isClosed = false;

  private constructor(
    options: RunningBrowserOptions,
    { browser, filteringProxy, localNetwork, capabilities, store }: Parts,
  ) {
    this.#options = options;
    this.browser = browser;
    this.filteringProxy = filteringProxy;
    this.#capabilities = capabilities;
    this.#store = store;
    this.guard = new PageGuard(options, capabilities, this.#contexts);
    localNetwork?.guard({ browser, contexts: () => [...this.#contexts] });
    this.#cleanups.push(() => localNetwork?.release());
  }

  /** With no `store`, each tab gets a context of its own. */
  static async start(options: RunningBrowserOptions, store: SiteStore | undefined): Promise<RunningBrowser> {
    const {
      proxy: upstream,
      args: browserArgs,
      instance,
      wsEndpoint,
      allowPartialFilter,
      permissions,
    } = options.browser;
    const localNetwork = permissions?.includes('local-network-access') ? undefined : new LocalNetworkGuard(browserArgs);
    const filteringProxy = await FilteringProxy.start({ decide: options.decide, upstream, browserArgs, localNetwork });
    let browser: Browser | undefined;
    try {
      browser = await openBrowser(options.browser);
      requireSupportedVersion(browser);
      const capabilities = isBorrowed(options.browser) ? await whileAnswering(browser, capabilitiesOf(browser)) : {};
      if (capabilities.whyUnfiltered && options.filtering() && !allowPartialFilter) {
        throw denial('filter_unenforceable', unfiltered(capabilities.whyUnfiltered));
      }
      if (capabilities.whyUnfiltered && wsEndpoint) {
        // It runs on another machine, and needs a way back to previews on this one.
        await closeBrowser(browser);
        browser = await openBrowser(options.browser, true);
      }
      const running = new RunningBrowser(options, { browser, filteringProxy, localNetwork, capabilities, store });
      if (isBorrowed(options.browser)) for (const context of await ownerContexts(browser)) running.#follow(context);
      else running.#learnProcess().catch(ignore);
      return running;
    } catch (error) {
      await Promise.all([filteringProxy.close(), browser && !instance && closeBrowser(browser)]);
      throw error;
    }
  }

  async newPage({ beside, identity }: PagePlace): Promise<Page> {
    const context = beside?.context();
    const isUsable = context?.browser() === this.browser && !context.isClosed();
    const making = isUsable ? this.#pageIn(context) : identity ? this.#pageAs(identity) : this.#pageInScope();
    const page = await whileAnswering(this.browser, making).catch(async (error: unknown) => {
      making.then(closePage).catch(ignore);
      // Its pages are as good as lost, and another browser can take its place.
      if (error instanceof BrowserFrozen && this.#process) await closeBrowser(this.browser, this.#process);
      throw error;
    });
    await this.guard.adopt(page);
    return page;
  }

  async clearStorage(): Promise<void> {
    const kept = await this.#kept?.catch(ignore);
    if (kept) return kept.sync.clear();
    await this.#store?.clear();
    for (const context of this.#contexts) {
      const [page] = context.pages();
      if (page) await (await ContextSiteData.of(this.browser, page)).clear(visitsOf(context).origins);
    }
  }

  async close(): Promise<void> {
    if (this.#kept && this.browser.isConnected()) {
      const saving = this.#kept.then(({ sync }) => sync.finish()).catch(ignore);
      await withTimeout(saving, LAST_SAVE_MS, () => {
        const late = `Site data was still being saved after ${LAST_SAVE_MS / 1000} s, so the latest changes may be lost.`;
        this.#options.onError(new StorageError(late));
      });
    }
    this.#isClosed = true;
    if (isBorrowed(this.#options.browser)) {
      const closing = [...this.#contexts].map((context) => context.close());
      const cleanups = this.#cleanups.map(async (cleanup) => cleanup());
      await withTimeout(Promise.allSettled([this.guard.release(), ...cleanups, ...closing]), RELEASE_MS, ignore);
    }
    if (!this.#options.browser.instance) await closeBrowser(this.browser, this.#process);
    await this.filteringProxy.close();
  }

  async #learnProcess(): Promise<void> {
    this.#process = await processOf(this.browser);
  }

  async #pageInScope(): Promise<Page> {
    if (this.#capabilities.singleContext) return this.#pageAmongOwners();
    if (!this.#store) return this.#ephemeralPage();
    if (this.#kept) return this.#pageIn((await this.#kept).context);
    const first = this.#firstKeptPage(this.#store);
    this.#kept = first;
    try {
      return (await first).page;
    } catch (error) {
      this.#kept = undefined;
      throw error;
    }
  }

  /** An identity's site data lasts as long as the browser, and is never stored. */
  async #pageAs(identity: string): Promise<Page> {
    if (this.#capabilities.singleContext) {
      throw new ToolFailure('browser_unavailable', 'This browser cannot keep users apart. Leave out "identity".');
    }
    if (!this.#identities.has(identity) && this.#identities.size >= MAX_IDENTITIES) {
      const names = [...this.#identities.keys()].join(', ');
      throw new ToolFailure(
        'too_many_pages',
        `There are ${MAX_IDENTITIES} identities, which is the limit. Use one of: ${names}.`,
      );
    }
    const making = this.#identities.get(identity) ?? this.#newContext();
    this.#identities.set(identity, making);
    making.catch(() => this.#identities.delete(identity));
    return this.#pageIn(await making);
  }

  async #firstKeptPage(store: SiteStore): Promise<{ context: BrowserContext; sync: SiteDataSync; page: Page }> {
    const reading: Promise<SiteIndex | undefined> = store.readIndex();
    reading.catch(ignore);
    const context = await this.#newContext();
    const page = await this.#pageIn(context);
    const sync = new SiteDataSync(await ContextSiteData.of(this.browser, page), store, this.#options);
    await sync.start(reading);
    context.on('close', () => {
      this.#kept = undefined;
    });
    return { context, sync, page };
  }

  async #ephemeralPage(): Promise<Page> {
    const context = await this.#newContext();
    const closeIfEmpty = (): void => {
      if (context.pages().length === 0) context.close().catch(ignore);
    };
    context.on('page', (page) => page.on('close', () => setTimeout(closeIfEmpty, POPUP_GRACE_MS).unref()));
    return this.#pageIn(context);
  }

  async #pageAmongOwners(): Promise<Page> {
    try {
      const [context] = await ownerContexts(this.browser);
      if (!context) throw new Error('it has no context');
      const page = await this.#pageIn(context);
      this.#cleanups.push(() => closePage(page));
      return page;
    } catch (error) {
      throw new ToolFailure(
        'browser_unavailable',
        `This browser cannot open a tab (${messageOf(error)}). Ask the person to share one of its own.`,
      );
    }
  }

  async #newContext(): Promise<BrowserContext> {
    const { proxy } = this.#options.browser;
    const context = await newSessionContext(this.browser, {
      proxy: this.#capabilities.whyUnfiltered ? proxy : this.filteringProxy.proxy,
      ...contextOptionsFor(this.#options.browser),
    });
    if (this.#isClosed) {
      await context.close();
      throw new ToolFailure('session_closed', 'The session is closed.');
    }
    this.#contexts.add(context);
    context.on('close', () => this.#contexts.delete(context));
    // Starts to record the origins that are visited, since clearing site data needs them.
    visitsOf(context);
    this.#follow(context);
    await this.guard.equip(context);
    return context;
  }

  #pageIn(context: BrowserContext): Promise<Page> {
    const making = context.newPage();
    this.#making.add(making);
    return making.finally(() => this.#making.delete(making));
  }

  #follow(context: BrowserContext): void {
    const announce = async (page: Page): Promise<void> => {
      if (isHiddenPage(page.url())) return;
      // A page is announced before `newPage` resolves, so only that can tell whose it is.
      const making = [...this.#making].map((one) => one.catch(ignore));
      if (making.length === 0 || !(await Promise.all(making)).includes(page)) this.#options.onPage(page);
    };
    const onPage = (page: Page): void => void announce(page).catch(this.#options.onError);
    // With no listener, Playwright would dismiss the person's dialogs.
    const leaveDialog = (): void => undefined;
    context.on('page', onPage).on('dialog', leaveDialog).pages().forEach(onPage);
    if (!this.#contexts.has(context)) this.#cleanups.push(() => context.off('page', onPage).off('dialog', leaveDialog));
  }
}
