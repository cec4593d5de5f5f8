import { ensureResponsive, goTo, loadAgain, loadPrivateAgain, repeatableUrl } from '../../browser/tab/navigation.js';
import { Operation, PageUnresponsive } from '../../browser/tab/operation.js';
import { settle } from '../../browser/tab/settle.js';
import type { Tab } from '../../browser/tab/tab.js';
import type { Tabs } from '../../browser/tab/tabs.js';
import { slashed } from '../../common/confine.js';
import { isRunning } from '../../common/is-running.js';
import { clip, count } from '../../common/text.js';
import { ignore, untilAborted } from '../../common/waiting.js';
import type { WatchedServer } from '../dev/dev-servers.js';
import type { SourceSave } from '../dev/server-saves.js';
import type { PreviewChange } from '../types.js';
import { BrowserCache } from './browser-cache.js';
import { HotUpdates } from './hot-updates.js';
import { restyle } from './restyle.js';
import { NotShown, type Round, SaveQueue } from './save-queue.js';
import { type NotRestarted, ServerEnded } from './server-readiness.js';
import { type ServerOutcome, ServerUpdate } from './server-update.js';
import { refreshWorkerCaches } from './service-workers.js';

export interface TabServices {
  tabs: Tabs;
  /** The dev server that a URL is on, or was on until it ended. */
  serverAt(url: string): WatchedServer | undefined;
  /** The dev servers whose responses the browser's cache would keep past a save. */
  staleOrigins: Set<string>;
}

type Step = (operation: Operation) => Promise<unknown>;

/** Something that the tab is yet to show: a change of a static page, a save under a dev server, or a move to a new server. */
interface PendingUpdate {
  paths: string[];
  change?: PreviewChange;
  save?: SourceSave;
  move?: Step;
}

const MAX_NAMED = 5;

/** Keeps one tab current with the files that it shows, or has a call say that it is not. */
export class TabSaves {
  readonly cache: BrowserCache;
  /** Replaced with the tab's page. */
  updates!: HotUpdates;
  readonly #tab: Tab;
  readonly #services: TabServices;
  readonly #queue = new SaveQueue<PendingUpdate>(async (round) => {
    await this.#show(round);
    round.markShown();
    await this.#settleLoad(round.superseded);
  });
  readonly #warnings: string[] = [];
  #watched: WatchedServer | undefined;
  #notRestarted: NotRestarted[] = [];
  /** The document that a reload could not replace. */
  #keptDocument: number | undefined;
  /** Whether a save has come, and whether one has reached the page, since the last call. */
  #sinceLastCall = { isSaved: false, isShown: false };
  /** Saves are queued that the current call did not wait for: a dialog was open, or the tab came to the server later. */
  #isDeferred = false;
  /** A save has reloaded the page, which has not settled yet. */
  #isLoading = false;
  /** The document that the call under way was told to be out of date. */
  #outdatedDocument: number | undefined;

  constructor(tab: Tab, services: TabServices) {
    this.#tab = tab;
    this.#services = services;
    this.cache = new BrowserCache(tab, services.staleOrigins, (url) => services.serverAt(url)?.server.origin);
    tab.onEachPage((connection) => {
      this.updates = new HotUpdates(tab, connection, services.serverAt);
    });
    tab.on('closed', () => this.#queue.clear());
  }

  /** Whether an error that the server logs now may come from an edit that is not yet complete. */
  get isMidEdit(): boolean {
    return this.#sinceLastCall.isSaved || this.updates.builds.isUnsettled;
  }

  /** Whether the call under way should catch up again, because its action may have let waiting saves through. */
  get needsCatchUp(): boolean {
    return this.#isDeferred || (this.#outdatedDocument !== undefined && this.#outdatedDocument !== this.#tab.document);
  }

  /** Call it when the tab's URL has changed. A server that the tab comes to may not have its latest saves yet. */
  noteVisit(): void {
    const watched = this.#services.serverAt(this.#tab.url);
    if (watched === this.#watched) return;
    this.#watched = watched;
    this.#notRestarted = [];
    if (this.#queue.items.some(({ save }) => save)) this.#queue.clear();
    if (!watched || watched.saves.recent.length === 0) return;
    this.#isDeferred = true;
    this.addSaves(watched, watched.saves.recent);
  }

  addChange(change: PreviewChange): void {
    this.#queue.add([{ paths: change.paths, change }]);
  }

  addSaves({ root }: WatchedServer, saves: SourceSave[]): void {
    this.#sinceLastCall.isSaved = true;
    this.#queue.add(saves.map((save) => ({ paths: [slashed(root, save.file)], save })));
  }

  /** Loads another document, in place of all that waits. */
  moveBy(move: Step): void {
    this.#queue.clear();
    this.#queue.add([{ paths: [], move }]);
  }

  /** Resolves when the page shows every save made so far, or has said that it does not. True if one has reached it. */
  async catchUp(signal: AbortSignal): Promise<boolean> {
    const tab = this.#tab;
    if (this.#queue.failure?.mayRetry === false && tab.document !== this.#keptDocument) this.#queue.clear();
    for (const text of this.#warnings.splice(0)) tab.events.withdraw(text);
    this.#requeueRestarted();
    const reason = await this.#queue.catchUp(signal);
    if (reason) this.#warn(pathsOf(this.#queue.items), `not shown yet, because ${reason}. This page is out of date`);
    this.#reportNotRestarted();
    this.#outdatedDocument = reason ? tab.document : undefined;
    this.#isDeferred = reason !== undefined && tab.dialog !== undefined;
    const isShown = this.#sinceLastCall.isShown && !reason && !this.updates.builds.isUnsettled;
    this.#sinceLastCall = { isSaved: reason !== undefined, isShown: this.#sinceLastCall.isShown && !isShown };
    return isShown;
  }

  /** Waits for the code of a page that has just been loaded from `url`. */
  async loaded(operation: Operation, url: string): Promise<void> {
    const watched = this.#services.serverAt(url);
    if (!watched || watched.server.hasEnded) return;
    await new ServerUpdate(operation, watched, this.updates, ignore).loaded().catch((error: unknown) => {
      if (!(error instanceof ServerEnded)) throw error;
    });
    await this.cache.bypassIfStale(operation, url);
  }

  async #show(round: Round<PendingUpdate>): Promise<void> {
    const tab = this.#tab;
    const { items, cancelled } = round;
    if (tab.dialog) throw new NotShown('a dialog is open');
    const move = items.findLast((item) => item.move)?.move;
    if (move) return this.#load(round, move);
    const changes = items.flatMap(({ change }) => (change?.affects(tab.url) ? change : []));
    const urls = changes.flatMap((change) => change.urls);
    if (changes.length > 0) {
      await refreshWorkerCaches(tab.page, tab.url, urls);
      const maySwap = changes.every(({ action }) => action === 'swap-styles');
      const isSwapped =
        maySwap && (await this.#withOperation(cancelled, (operation) => restyle(operation, urls)).catch(ignore));
      if (!isSwapped) return this.#reload(round);
      this.#sinceLastCall.isShown = true;
      return void this.#report(pathsOf(items), 'styles swapped');
    }
    const saves = items.flatMap(({ save }) => save ?? []);
    if (this.#watched && saves.length > 0) await this.#showFromServer(round, this.#watched, saves);
  }

  async #showFromServer(round: Round<PendingUpdate>, watched: WatchedServer, saves: SourceSave[]): Promise<void> {
    const tab = this.#tab;
    const { page, notRestarted } = await this.#withOperation(round.cancelled, async (operation) => {
      await this.cache.bypassIfStale(operation, tab.url);
      return new ServerUpdate(operation, watched, this.updates, round.onDelay).finish(saves);
    }).catch((error: unknown): ServerOutcome => {
      if (error instanceof ServerEnded) throw new NotShown('the dev server has stopped');
      if (tab.dialog) throw new NotShown('a dialog is open');
      // The save may be the fix for a script that hung or crashed the page.
      if (error instanceof PageUnresponsive || tab.state === 'crashed') return { page: 'reload', notRestarted: [] };
      throw error;
    });
    round.onDelay(undefined);
    this.#notRestarted.push(...notRestarted);
    const wasCached = await refreshWorkerCaches(tab.page, tab.url);
    if (page === 'updated') this.#sinceLastCall.isShown = true;
    if (page !== 'reload' && page !== 'errors' && !wasCached) return;
    // What the server logged before the last save is logged again, if it still holds.
    this.updates.builds.forgetBefore(Math.max(...saves.map(({ at }) => at)));
    await this.#reload(round, page === 'errors' ? 'reloaded, since the hot update did not apply cleanly' : undefined);
  }

  async #reload(round: Round<PendingUpdate>, what = 'reloaded'): Promise<void> {
    const tab = this.#tab;
    if (!tab.isVisible) return loadPrivateAgain(tab);
    await this.#load(round, async (operation, lostUrl) => {
      // A reload would cancel a navigation that is on its way, and bring back the page before it.
      await operation.waitForNavigation();
      // The requests of a load that is cut short would count against the browser's limit for the next.
      if (this.#isLoading)
        await operation.step(async () => (await tab.connection.link()).session.send('Page.stopLoading'));
      const { activity } = tab.connection;
      const before = tab.document;
      tab.events.dropProblems();
      await (lostUrl ? goTo(operation, lostUrl) : loadAgain(operation)).catch((error: unknown) => {
        if (tab.document === before) throw error;
      });
      // Until its document is there, the browser would take another reload for the same one.
      for (const deadline = Date.now() + operation.limits.actionTimeoutMs; tab.document === before; ) {
        if (Date.now() > deadline) throw new NotShown('the page did not reload');
        await untilAborted(activity.changed(deadline - Date.now()), operation.signal).catch((error: unknown) => {
          if (tab.document === before) throw error;
        });
        if (tab.document === before) await operation.waitForNavigation();
      }
      if (activity.unreachable) throw new NotShown('its server could not be reached');
      this.#report(pathsOf(round.items), what);
    });
  }

  /** Loads a document. The save may be the fix for a script that hung the page. */
  async #load(
    round: Round<PendingUpdate>,
    start: (operation: Operation, lostUrl?: string) => Promise<unknown>,
  ): Promise<void> {
    const tab = this.#tab;
    const { cancelled } = round;
    const isLost = !(await ensureResponsive(tab, cancelled));
    const lostUrl = isLost ? await repeatableUrl(tab) : undefined;
    if (isLost) await this.#services.tabs.revive(tab, cancelled);
    await this.#withOperation(cancelled, (operation) => start(operation, lostUrl)).catch((error: unknown) => {
      if (tab.dialog?.type() !== 'beforeunload') throw error;
      this.#keptDocument = tab.document;
      throw new NotShown('the page asked whether to leave it', false);
    });
    this.#sinceLastCall.isShown = this.#isLoading = true;
  }

  /** A later save aborts this wait. That save's round then resumes it, even if it loads nothing itself. */
  async #settleLoad(signal: AbortSignal): Promise<void> {
    if (!this.#isLoading) return;
    await this.#withOperation(signal, async (operation) => {
      await this.loaded(operation, this.#tab.url);
      await settle(operation);
    }).finally(() => {
      this.#isLoading = signal.aborted;
    });
  }

  async #withOperation<Result>(signal: AbortSignal, step: (operation: Operation) => Promise<Result>): Promise<Result> {
    const operation = new Operation(this.#tab, { signal, despiteTakeover: true });
    return step(operation).finally(operation.end);
  }

  /** Queues saves again once the process that lacked them has been restarted. */
  #requeueRestarted(): void {
    const restarted = this.#notRestarted.filter(({ runner }) => !isRunning(runner.pid));
    this.#notRestarted = this.#notRestarted.filter((each) => !restarted.includes(each));
    if (this.#watched && restarted.length > 0)
      this.addSaves(
        this.#watched,
        restarted.flatMap(({ saves }) => saves),
      );
  }

  #reportNotRestarted(): void {
    const watched = this.#watched;
    if (!watched || this.#notRestarted.length === 0) return;
    const paths = this.#notRestarted.flatMap(({ saves }) => saves.map(({ file }) => slashed(watched.root, file)));
    // A reloader ignores files that the app does not import, so a process that has one is reported only once.
    this.#notRestarted = this.#notRestarted.filter(({ runner }) => !runner.isWatched);
    watched.saves.code.isOutdated = watched.server.source.command !== undefined && this.#notRestarted.length > 0;
    const remedy = watched.server.source.command ? 'open_local_preview restarts it' : 'Ask the user to restart it';
    const advice = this.#notRestarted.length > 0 ? `. ${remedy}` : '';
    const what = `the server has not restarted, so if it uses that code, this page is out of date${advice}`;
    if (advice) this.#warn(paths, what);
    else this.#report(paths, what);
  }

  /** Some tools report no events, so a warning may outlive its cause. The next `catchUp` withdraws it. */
  #warn(paths: string[], what: string): void {
    this.#warnings.push(this.#report(paths, what));
  }

  #report(paths: string[], what: string): string {
    const all = [...new Set(paths)];
    const rest = all.length > MAX_NAMED ? ` and ${count(all.length - MAX_NAMED, 'more file')}` : '';
    const cause = all.length > 0 ? `saved ${clip(all.slice(0, MAX_NAMED).join(', '), 200)}${rest}` : 'restarted';
    const text = `${cause}: ${what}`;
    this.#tab.report({ kind: 'preview', text });
    return text;
  }
}

function pathsOf(items: readonly PendingUpdate[]): string[] {
  return items.flatMap(({ paths }) => paths);
}
