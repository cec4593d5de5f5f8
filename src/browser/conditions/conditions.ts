import type { CDPSession } from 'playwright-core';
import { Disposables } from '../../common/disposables.js';
import { ToolFailure } from '../../common/failure.js';
import { ignore, withTimeout } from '../../common/waiting.js';
import { trafficOf } from '../../site-data/traffic.js';
import { attachToTargets, type CdpTarget } from '../collectors/cdp-targets.js';
import type { TabFeature } from '../tab/feature.js';
import type { Tab } from '../tab/tab.js';
import type { Tabs } from '../tab/tabs.js';
import { ConditionedPage, type SharedConditions } from './conditioned-page.js';
import { answerFor, isAnswered, type Mock } from './mock.js';
import { type ActiveMock, MockedNetwork, type PausedRequest } from './mocked-network.js';

/** What `set_conditions` changes. What is left out stays as it is. */
export interface ConditionChanges {
  mocks?: Mock[];
  offline?: boolean;
  time?: string;
  advanceMs?: number;
  reset?: boolean;
}

/** The conditions that hold for a tab. */
export interface ConditionsState {
  mocks: ActiveMock[];
  offline: boolean;
  /** The page's date now, if it is not the real one. */
  time?: string;
}

interface BrowserLink {
  session: CDPSession;
  attach(targetId: string): Promise<CdpTarget>;
}

/** A popup's commands are answered only once it has a document, so this is all that its first request waits. */
const POPUP_HOLD_MS = 300;

/** The clock is set too late for a popup's first document, so the popup first gets this one, which loads the real one. */
const LOAD_AGAIN = '<script>location.reload()</script>';

export function conditionsOf(tab: Tab): Conditions | undefined {
  return tab.features.find((feature) => feature instanceof Conditions);
}

/**
 * The mocks, the offline mode and the clock of a tab and its popups. Playwright's own hold for a whole context, which
 * has the person's tabs in it, and its routing of one page misses a popup's first requests. So each page gets a CDP
 * session for this, which `reset` ends.
 */
export class Conditions implements TabFeature, SharedConditions {
  readonly network = new MockedNetwork();
  offsetMs: number | undefined;
  readonly #root: Tab;
  readonly #tabs = new Set<Tab>();
  /** By target id. */
  readonly #pages = new Map<string, ConditionedPage>();
  readonly #disposables = new Disposables();
  #browser: Promise<BrowserLink> | undefined;
  /** The document that was open when mocks that had answered it were taken off. */
  #mockedDocument: number | undefined;

  constructor(tab: Tab, tabs: Tabs) {
    this.#root = tab;
    const adopt = (each: Tab): void => {
      if (each === tab || (each.opener && this.#tabs.has(each.opener) && !conditionsOf(each))) this.#adopt(each);
    };
    for (const each of tabs.all()) adopt(each);
    this.#disposables.add(tabs.on('added', adopt));
  }

  get state(): ConditionsState {
    const time = this.offsetMs ? new Date(Date.now() + this.offsetMs).toISOString() : undefined;
    return { mocks: this.network.mocks, offline: this.network.isOffline, ...(time && { time }) };
  }

  appliesAt = (url: string): boolean => url === 'about:blank' || this.#root.environment.maySetConditions(url);

  isDenied = (url: string): boolean => this.#root.environment.decideHost(url).effect === 'deny';

  onDocument = (url: string): void => {
    if (this.#isFalsifying) trafficOf(this.#root.page.context()).emit('falsified', { url });
  };

  async change({ mocks, offline, time, advanceMs = 0, reset }: ConditionChanges): Promise<void> {
    const { network } = this;
    if (reset || mocks?.length === 0) {
      if (network.mocks.some((mock) => mock.matched > 0 && isAnswered(mock)))
        this.#mockedDocument = this.#root.document;
      await network.removeMocks();
    }
    if (time !== undefined || advanceMs > 0 || mocks?.some(isAnswered)) {
      const frames = [...this.#tabs].flatMap(({ page }) => page.frames());
      await Promise.all(frames.map((frame) => this.#stopSaving(frame.url())));
    }
    if (reset && this.offsetMs !== undefined) this.offsetMs = 0;
    network.isOffline = offline ?? (network.isOffline && !reset);
    for (const mock of mocks ?? []) network.add(mock);
    if (time !== undefined) this.offsetMs = Date.parse(time) - Date.now();
    if (advanceMs > 0) this.offsetMs = (this.offsetMs ?? 0) + advanceMs;
    for (const tab of this.#tabs) tab.emit('changed', undefined);
    await this.#update(advanceMs);
    if (!this.#isActive) await this.#letGo();
  }

  /** Every result names the conditions, so that the model does not take their effects for real ones. */
  standingRemark(tab: Tab): string | undefined {
    const { time } = this.state;
    const parts = [...this.network.describe(), ...(time ? [`clock at ${time.replace(/\.\d+/, '')}`] : [])];
    if (this.showsEarlierMocks(tab)) parts.push('earlier mocks have answered this page since it loaded');
    if (parts.length === 0) return undefined;
    return this.appliesAt(tab.url) ? `conditions: ${parts.join('; ')}` : 'conditions do not apply on this site';
  }

  /** Whether the tab's document still holds answers of mocks that have been taken off. */
  showsEarlierMocks(tab: Tab): boolean {
    return tab === this.#root && tab.document === this.#mockedDocument;
  }

  async restore(): Promise<void> {
    if (this.#isActive) await this.#update(0);
  }

  get #isActive(): boolean {
    return this.network.patterns.length > 0 || Boolean(this.offsetMs);
  }

  /** Whether a page may come to hold data that is not real. */
  get #isFalsifying(): boolean {
    return Boolean(this.offsetMs) || this.network.mocks.some(isAnswered);
  }

  #adopt(tab: Tab): void {
    this.#tabs.add(tab);
    tab.attach(this);
    tab.onEachPage(({ requests }) => {
      requests.mockOf = this.network.markOf;
    });
    tab.on('closed', () => {
      this.#tabs.delete(tab);
      if (this.#tabs.size > 0) return;
      this.#disposables.dispose();
      void this.network.removeMocks().then(() => this.#letGo());
    });
    // A blank popup has made no request by which it could have been found.
    if (this.#isActive) this.#pageOf(tab).then((page) => page.update(), ignore);
  }

  async #update(advanceMs: number): Promise<void> {
    await Promise.all([...this.#tabs].map((tab) => this.#pageOf(tab)));
    await Promise.all([...this.#pages.values()].map((page) => page.update(advanceMs)));
  }

  async #pageOf(tab: Tab): Promise<ConditionedPage> {
    const { mainFrameId } = await tab.connection.link();
    return this.#pageAt(mainFrameId, tab.url);
  }

  async #pageAt(id: string, url: string): Promise<ConditionedPage> {
    this.#browser ??= this.#connect();
    const { attach } = await this.#browser;
    const known = this.#pages.get(id);
    if (known) return known;
    const target = await attach(id);
    // Another call may have attached meanwhile.
    const page = this.#pages.get(id) ?? new ConditionedPage(this, target, id, url);
    this.#pages.set(id, page);
    target.on('close', () => this.#pages.get(id) === page && this.#pages.delete(id));
    // The frames and workers that it has already are announced before this is answered.
    await target.send('Target.getTargetInfo');
    return page;
  }

  /** Only the browser itself hears of a popup before its first request goes out. */
  async #connect(): Promise<BrowserLink> {
    const session = await this.#root.page.context().browser()?.newBrowserCDPSession();
    if (!session) throw new ToolFailure('browser_unavailable', 'Conditions cannot be set in this browser.');
    session.on('Fetch.requestPaused', async (paused) => {
      const { requestId, request } = paused;
      if (!(await this.#takesPopup(session, paused).catch(ignore))) {
        session.send('Fetch.continueRequest', { requestId }).catch(ignore);
      } else if (this.offsetMs && request.method === 'GET') {
        session.send('Fetch.fulfillRequest', { requestId, ...answerFor({ body: LOAD_AGAIN }, {}) }).catch(ignore);
      } else this.network.handle(session, paused);
    });
    await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    return { session, attach: attachToTargets(session) };
  }

  async #takesPopup(session: CDPSession, { frameId, request }: PausedRequest): Promise<boolean> {
    if (this.#pages.has(frameId)) return false;
    const { openerId = '' } = (await session.send('Target.getTargetInfo', { targetId: frameId })).targetInfo;
    if (!this.#pages.has(openerId)) return false;
    await withTimeout((await this.#pageAt(frameId, request.url)).update(), POPUP_HOLD_MS, ignore);
    return this.appliesAt(request.url) && !this.isDenied(request.url);
  }

  /** Ending the session undoes all that was set through it. */
  async #letGo(): Promise<void> {
    const browser = this.#browser;
    this.#browser = undefined;
    this.#pages.clear();
    await browser?.then(({ session }) => session.detach()).catch(ignore);
  }

  #stopSaving(url: string): Promise<unknown> {
    const saves: Promise<unknown>[] = [];
    trafficOf(this.#root.page.context()).emit('falsified', { url, waitUntil: (save) => void saves.push(save) });
    return Promise.all(saves);
  }
}
