import type { Browser, Page } from 'playwright-core';
import { Emitter } from '../../common/emitter.js';
import { ToolFailure } from '../../common/failure.js';
import { ignore, withTimeout } from '../../common/waiting.js';
import type { LargeRestore } from '../../site-data/origin-restorer.js';
import { SiteStore } from '../../site-data/site-store.js';
import { StorageError } from '../../storage/errors.js';
import { routerFor } from '../proxy/upstream.js';
import { whileAnswering } from './liveness.js';
import { type BrowserHostOptions, isBorrowed } from './options.js';
import { type PagePlace, RunningBrowser, type RunningBrowserOptions } from './running-browser.js';
import { acceptsNoSandbox, wasSandboxRefused } from './sandbox.js';

/** How long close() waits for a browser that is still starting. One that starts later is closed then. */
const STARTING_MS = 5_000;

/** Supplies pages: from a browser that it starts or borrows, behind the filtering proxy, with the kept site data. */
export class BrowserHost {
  /** `progress` explains a wait that a running call cannot see the cause of. */
  readonly events = new Emitter<{ progress: string }>();
  readonly #options: RunningBrowserOptions;
  readonly #store: SiteStore | undefined;
  #starting: Promise<RunningBrowser> | undefined;
  #running: RunningBrowser | undefined;
  #stopListening: () => void = ignore;
  /** The tidying up after browsers that have died. */
  #cleanup: Promise<unknown> = Promise.resolve();
  #died = false;
  #relaunched = false;
  #storageTrouble: string | undefined;
  #restores = 0;
  #restoredAt = 0;
  #restoreNotice: string | undefined;
  #closing: Promise<void> | undefined;

  constructor(options: BrowserHostOptions) {
    const { storage, scope, workspaceRoot } = options;
    const onError = (error: Error): void => {
      if (error instanceof StorageError) this.#storageTrouble = error.message;
      options.onError(error);
    };
    const onLargeRestore = ({ megabytes, ended }: LargeRestore): void => {
      this.#restores++;
      void ended.then(() => {
        this.#restores--;
        this.#restoredAt = performance.now();
      });
      this.events.emit('progress', `Restoring ${megabytes} MB of a site's stored data`);
      this.#restoreNotice = `The page first waited for ${megabytes} MB of its site's stored data to be restored, which happens once.`;
    };
    this.#options = { ...options, onError, onLargeRestore };
    this.#store = scope === 'ephemeral' ? undefined : new SiteStore(storage, scope, workspaceRoot);
  }

  /** Makes a wrong setting fail at once, and attaches to a borrowed browser, so that its tabs are known. */
  async prepare(): Promise<void> {
    routerFor(this.#options.browser.proxy, this.#options.browser.args ?? []);
    if (isBorrowed(this.#options.browser)) await this.#start();
  }

  /** Starts the browser on first need, and again after it has died. */
  async newPage(place: PagePlace): Promise<Page> {
    const running = await this.#start();
    try {
      return await running.newPage(place);
    } catch (error) {
      // It died a moment ago, and this call was the first to find out.
      if (running.browser.isConnected()) throw error;
      this.#forget(running);
      return (await this.#start()).newPage(place);
    }
  }

  /** For a session that makes contexts of its own in this browser. */
  async browser(): Promise<Browser> {
    return (await this.#start()).browser;
  }

  /** Call before the agent is given a page that `newPage` did not make. Most need nothing, and give no promise. */
  adopt(page: Page): Promise<void> | undefined {
    return this.#running?.guard.adopt(page);
  }

  /** Why the agent may not use this page under the present domain rules, if it may not. */
  unfilteredReason(page: Page): string | undefined {
    return this.#running?.guard.unfilteredReason(page);
  }

  /** Whether the browser runs without the sandbox that it should have, and the host has not accepted that. */
  get lacksSandbox(): boolean {
    return !!this.#running && wasSandboxRefused(this.#running.browser) && !acceptsNoSandbox(this.#options.browser);
  }

  /** True once after a browser has taken the place of one that died. */
  takeRelaunchNotice(): boolean {
    const relaunched = this.#relaunched;
    this.#relaunched = false;
    return relaunched;
  }

  /** Once after a long restore, or after the store has failed: a host need not be listening for errors. */
  takeStorageNotice(): string | undefined {
    const trouble = this.#storageTrouble;
    const notices = [this.#restoreNotice, trouble && `Logins may not be kept, which the user should know: ${trouble}`];
    this.#storageTrouble = undefined;
    this.#restoreNotice = undefined;
    return notices.filter(Boolean).join(' ') || undefined;
  }

  /** The last moment at which a navigation was held for a long restore of site data, which is now during one. */
  lastHeldAt(): number {
    return this.#restores > 0 ? performance.now() : this.#restoredAt;
  }

  /** Call when the policy has changed. */
  enforce(): void {
    this.#running?.filteringProxy.enforce();
    this.#running?.guard.enforce();
  }

  failureFor(url: string): string | undefined {
    return this.#running?.filteringProxy.failureFor(url);
  }

  async clearStorage(): Promise<void> {
    await this.#closing;
    await this.#starting?.catch(ignore);
    if (this.#running) await whileAnswering(this.#running.browser, this.#running.clearStorage());
    else await this.#store?.clear();
  }

  /** Saves, and lets the browser go. It never rejects, and every step has a deadline. */
  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    const starting = this.#starting?.catch(ignore);
    const closed = starting?.then(async (running) => {
      this.#stopListening();
      await running?.close().catch(this.#options.onError);
      this.#running = undefined;
    });
    if (starting && (await withTimeout(starting, STARTING_MS, ignore))) await closed;
    await this.#cleanup;
  }

  async #start(): Promise<RunningBrowser> {
    if (!this.#closing) this.#starting ??= this.#open();
    const running = await this.#starting;
    if (this.#closing || !running) throw new ToolFailure('session_closed', 'The session is closed.');
    return running;
  }

  async #open(): Promise<RunningBrowser> {
    const running = await RunningBrowser.start(this.#options, this.#store).catch((error: unknown) => {
      this.#starting = undefined;
      throw error;
    });
    const onDeath = (): void => this.#forget(running);
    running.browser.once('disconnected', onDeath);
    this.#stopListening = (): void => void running.browser.off('disconnected', onDeath);
    this.#relaunched ||= this.#died;
    this.#running = running;
    return running;
  }

  #forget(dead: RunningBrowser): void {
    if (this.#running !== dead) return;
    this.#died = true;
    this.#starting = undefined;
    this.#running = undefined;
    this.#cleanup = Promise.allSettled([this.#cleanup, dead.close()]);
  }
}
