import { LRUCache } from 'lru-cache';
import type { Page } from 'playwright-core';
import { Emitter } from '../../common/emitter.js';
import { denial, ToolFailure } from '../../common/failure.js';
import { KeyedMutex } from '../../common/mutex.js';
import { CallHalted } from '../../common/progress.js';
import { ignore, untilAborted } from '../../common/waiting.js';
import { isOwnerContext } from '../launch/borrowed.js';
import type { BrowserHost } from '../launch/browser-host.js';
import { closePage } from '../launch/close-page.js';
import type { PagePlace } from '../launch/running-browser.js';
import { Downloads } from './downloads.js';
import type { TabEnvironment } from './environment.js';
import { askFeatures, featuresOf } from './feature.js';
import { Tab } from './tab.js';
import { TypedSecrets } from './typed-secrets.js';
import { Writes } from './writes.js';

const REMEMBERED_CLOSED = 200;

/** A session's tabs: the agent's, and the person's, of which the agent sees only those that are shared. */
export class Tabs extends Emitter<{ change: undefined; added: Tab }> {
  /** Calls that open one URL take turns, so that each finds the tab of the one before. */
  readonly openings = new KeyedMutex();
  readonly #host: BrowserHost;
  readonly #environment: TabEnvironment;
  readonly #tabs = new Map<string, Tab>();
  /** For each tab that the agent knew and that has closed, whether it went with the browser. */
  readonly #closed = new LRUCache<string, () => boolean>({ max: REMEMBERED_CLOSED });
  /** Borrowed tabs take a moment to share, and an unshare in that moment must win. */
  readonly #sharing = new WeakSet<Tab>();
  readonly #idSuffix: string;
  #made = 0;
  #opening = 0;

  constructor(host: BrowserHost, environment: TabEnvironment, idSuffix = '') {
    super();
    this.#idSuffix = idSuffix;
    this.#host = host;
    this.#environment = environment;
  }

  all(): Tab[] {
    return [...this.#tabs.values()];
  }

  find(id: string): Tab | undefined {
    return this.#tabs.get(id);
  }

  /** A tab for the agent. A private tab fails exactly as one that never existed. */
  get(id: string): Tab {
    const tab = this.#tabs.get(id);
    if (tab?.isVisible) return tab;
    const open = this.all().flatMap((each) => (each.isVisible ? each.id : []));
    const next = open.length > 0 ? `The open pages are: ${open.join(', ')}.` : 'No page is open.';
    if (this.#closed.peek(id)?.()) {
      throw new CallHalted('browser_crashed', `Page ${id} was lost when the browser quit. Open it again.`);
    }
    if (this.#closed.has(id)) throw new ToolFailure('page_closed', `Page ${id} is closed. ${next}`);
    throw new ToolFailure('unknown_page', `There is no page with that pageId. ${next}`);
  }

  async open(owner: Tab['owner'], signal: AbortSignal, identity?: string): Promise<Tab> {
    const { openPages } = this.#environment.limits;
    if (owner === 'agent' && this.#agentPages() + this.#opening >= openPages) {
      throw new ToolFailure('too_many_pages', `${openPages} pages are open, which is the limit. Close one first.`);
    }
    this.#opening++;
    try {
      return this.#add(await this.#newPage(signal, { identity }), owner, undefined, identity);
    } finally {
      this.#opening--;
    }
  }

  /** Gives a crashed or hung tab a fresh page. */
  async revive(tab: Tab, signal: AbortSignal): Promise<void> {
    // A closed tab is no longer listed, so a page given to it could never be used or closed.
    const isClosed = (): boolean => tab.state === 'closed';
    const fresh = isClosed() ? undefined : await this.#newPage(signal, { beside: tab.page, identity: tab.identity });
    if (!fresh || isClosed()) {
      if (fresh) void closePage(fresh);
      throw tab.blocker;
    }
    const viewport = tab.page.viewportSize();
    void closePage(tab.replace(fresh));
    if (viewport) await untilAborted(fresh.setViewportSize(viewport), signal);
    await untilAborted(Promise.all(featuresOf(tab).map((feature) => feature.restore?.())), signal);
  }

  /** Takes in a page that someone else opened. A popup belongs to whoever has its opener. */
  async admit(page: Page): Promise<void> {
    const openerPage = await page.opener();
    const opener = this.all().find((tab) =>
      openerPage ? tab.page === openerPage : tab.connection.activity.expectsPopupAt(page.url()),
    );
    if (opener?.isVisible && (await closeIfEmpty(page, opener))) return opener.connection.activity.met('popup');
    if (opener?.owner === 'agent' && this.#agentPages() >= this.#environment.limits.openPages) {
      opener.report({ kind: 'tab', text: 'a new tab was closed, because too many pages are open' });
      void closePage(page);
    } else if (page.isClosed()) {
      opener?.report({ kind: 'tab', text: 'a new tab opened and closed itself' });
    } else {
      const tab = this.#add(page, opener?.owner ?? 'person', opener);
      if (opener?.isVisible) {
        await this.share(tab).catch(ignore);
        await tab.refreshTitle();
        const { mayShow, decideHost } = this.#environment;
        const address = mayShow(tab.url) ? ` ${tab.url}` : ` blocked (${decideHost(tab.url).rule})`;
        opener.report({ kind: 'tab', text: `new tab: pageId ${tab.id}${address}`, pageId: tab.id });
      }
    }
    opener?.connection.activity.met('popup');
  }

  async share(tab: Tab): Promise<void> {
    this.requireFiltered(tab);
    const adopting = this.#host.adopt(tab.page);
    if (adopting) {
      this.#sharing.add(tab);
      await adopting;
      if (!this.#sharing.has(tab)) return;
    }
    tab.setShared(true);
    tab.connection.followFields().catch(ignore);
    this.emit('change', undefined);
  }

  /** Its popups were shared because it was. */
  unshare(tab: Tab): void {
    if (tab.owner === 'agent') {
      throw new Error(`Page ${tab.id} is the agent's own, and cannot be made private. Close it, or take over.`);
    }
    const descends = (each: Tab | undefined): boolean => each !== undefined && (each === tab || descends(each.opener));
    for (const each of this.all().filter(descends)) {
      this.#sharing.delete(each);
      each.setShared(false);
    }
    this.emit('change', undefined);
  }

  canShare(tab: Tab): boolean {
    return tab.state === 'open' && this.#host.unfilteredReason(tab.page) === undefined;
  }

  requireFiltered(tab: Tab): void {
    const reason = this.#host.unfilteredReason(tab.page);
    if (reason) throw denial('unfiltered_page', reason);
  }

  async close(tab: Tab): Promise<void> {
    tab.forgetOpener();
    await closePage(tab.page);
    tab.markClosed();
  }

  /** Lets go of the tabs that are left once the browser has been: those of its owner. */
  release(): void {
    for (const tab of this.all()) tab.release();
    this.#tabs.clear();
  }

  async #newPage(signal: AbortSignal, place: PagePlace): Promise<Page> {
    const making = this.#host.newPage(place);
    return untilAborted(making, signal).catch((error: unknown) => {
      making.then(closePage).catch(ignore);
      throw error;
    });
  }

  #agentPages(): number {
    return this.all().filter(({ owner }) => owner === 'agent').length;
  }

  #add(page: Page, owner: Tab['owner'], opener?: Tab, identity = opener?.identity): Tab {
    const tab = new Tab(`p${++this.#made}${this.#idSuffix}`, page, owner, this.#environment, opener, identity);
    this.#tabs.set(tab.id, tab);
    tab.on('closed', () => this.#remove(tab));
    tab.attach(new TypedSecrets(tab));
    tab.attach(new Downloads(tab));
    tab.attach(new Writes(tab));
    this.emit('added', tab);
    tab.refreshTitle();
    // People log in first and share afterwards, when a field may no longer show that it held a password.
    if (owner === 'person' && !isOwnerContext(page.context())) tab.connection.followFields().catch(ignore);
    tab.on('changed', () => this.emit('change', undefined));
    this.emit('change', undefined);
    return tab;
  }

  #remove(tab: Tab): void {
    if (!this.#tabs.delete(tab.id)) return;
    if (tab.isVisible) {
      this.#closed.set(tab.id, diedWith(tab.page));
      tab.opener?.report({ kind: 'tab', text: `tab closed: pageId ${tab.id}`, pageId: tab.id });
    }
    this.emit('change', undefined);
  }
}

/** A popup that led to a download has no document. Returns whether it was closed for that. */
async function closeIfEmpty(popup: Page, opener: Tab): Promise<boolean> {
  if (popup.url() !== '' && popup.url() !== ':') return false;
  const { activity } = opener.connection;
  activity.start(popup, 'a new tab');
  const isFilled = await askFeatures(opener, (feature) => feature.fillEmptyPopup?.(popup));
  if (isFilled) activity.expect('popup');
  else void closePage(popup);
  activity.finish(popup);
  return !isFilled;
}

/** Asked later, because pages close a moment before their browser is known to be gone. */
function diedWith(page: Page): () => boolean {
  const browser = page.context().browser();
  return () => browser?.isConnected() === false;
}
