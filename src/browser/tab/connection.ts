import type { CDPSession, Page } from 'playwright-core';
import { Disposables } from '../../common/disposables.js';
import { Emitter } from '../../common/emitter.js';
import { ignore, withTimeout } from '../../common/waiting.js';
import type { RequestTracker } from '../collectors/request-tracker.js';
import { FrameWorlds } from '../frames/frame-worlds.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import { BackgroundRendering } from './background-rendering.js';
import { PageActivity } from './page-activity.js';
import { PageCollectors } from './page-collectors.js';
import { listenersOn, type OnPageEvent } from './page-listeners.js';
import { SentForms } from './sent-forms.js';
import type { TabState } from './tab-state.js';

/** A page that is stuck never starts to report, and must still be left. */
const REPORTING_STARTS_MS = 1000;

export interface CdpLink {
  session: CDPSession;
  worlds: FrameWorlds;
  /** Also the id of the page's target. */
  mainFrameId: string;
}

interface ConnectionEvents {
  /** Our own session has begun to follow the page. */
  linked: CDPSession;
  /** Our engine has started in a document. */
  world: IsolatedWorld;
}

/** All that is tied to one Playwright page. A tab that is brought back after a crash gets a new one. */
export class Connection {
  readonly page: Page;
  readonly activity: PageActivity;
  /** Listen to this, and not to Playwright's request events, for which it keeps an object each. */
  readonly requests: RequestTracker;
  readonly backgroundRendering: BackgroundRendering;
  readonly events = new Emitter<ConnectionEvents>();
  readonly forms: SentForms;
  /** Undone when the tab lets go of the page. */
  readonly disposables = new Disposables();
  /** Listens to the page for as long as this connection lasts. */
  readonly on: OnPageEvent;
  readonly #collectors: PageCollectors;
  /** The id of the main frame, known once the page's requests are followed. */
  readonly #mainFrameId: Promise<string>;
  #reportsRequests: Promise<void> = Promise.resolve();
  #session: Promise<CDPSession> | undefined;
  #link: Promise<CdpLink> | undefined;

  constructor(page: Page, tab: TabState) {
    this.page = page;
    this.on = listenersOn(page, this.disposables);
    this.#collectors = new PageCollectors(page, tab);
    this.requests = this.#collectors.requests;
    this.forms = new SentForms(page, tab, this.disposables);
    this.#mainFrameId = this.#followRequests();
    this.#mainFrameId.catch(ignore);
    this.activity = new PageActivity(page, this.on, this.requests, tab.environment.limits.actionTimeoutMs / 2);
    this.backgroundRendering = new BackgroundRendering(page, () => this.#attach());
  }

  dispose(): void {
    this.disposables.dispose();
    this.#session?.then((session) => session.detach()).catch(ignore);
  }

  /** Made on first need, so that nothing of ours runs in a borrowed browser's private tabs. */
  link(): Promise<CdpLink> {
    this.#link ??= this.#connect();
    return this.#link;
  }

  /** A document that loads before this has resolved can make its first requests unheard. */
  async whenReportingRequests(): Promise<void> {
    await this.#mainFrameId;
    await withTimeout(this.#reportsRequests, REPORTING_STARTS_MS, ignore);
  }

  /** Starts our engine in this document and the next ones, so that it hears what is typed into password and card fields. */
  async followFields(): Promise<void> {
    await (await this.link()).worlds.main();
  }

  async title(): Promise<string> {
    const { currentIndex, entries } = await (await this.#attach()).send('Page.getNavigationHistory');
    // A popup can fail to load before anything listens to it, and only its history tells where it was going.
    if (this.page.url().startsWith('chrome-error:')) this.activity.unreachable ??= entries[currentIndex]?.url;
    return entries[currentIndex]?.title ?? '';
  }

  #attach(): Promise<CDPSession> {
    this.#session ??= this.page.context().newCDPSession(this.page);
    return this.#session;
  }

  async #followRequests(): Promise<string> {
    const session = await this.#attach();
    // A page's target and its main frame have one id, and the browser tells it even while the page is stuck.
    const mainFrameId = (await session.send('Target.getTargetInfo')).targetInfo.targetId;
    this.forms.follow(session, mainFrameId);
    this.#reportsRequests = this.requests.followPage(session, mainFrameId);
    return mainFrameId;
  }

  async #connect(): Promise<CdpLink> {
    const [session, mainFrameId] = await Promise.all([this.#attach(), this.#mainFrameId]);
    this.#collectors.start(session);
    const worlds = new FrameWorlds(this.page, session, mainFrameId, (world) => this.events.emit('world', world));
    this.activity.listen(session, mainFrameId);
    session.on('Page.domContentEventFired', () => worlds.main().catch(ignore));
    this.events.emit('linked', session);
    return { session, worlds, mainFrameId };
  }
}
