import { ensureResponsive, goTo, reload } from '../../browser/tab/navigation.js';
import { Operation } from '../../browser/tab/operation.js';
import { settle } from '../../browser/tab/settle.js';
import type { Tab } from '../../browser/tab/tab.js';
import type { Tabs } from '../../browser/tab/tabs.js';
import { Mutex } from '../../common/mutex.js';
import { clip } from '../../common/text.js';
import { ignore, untilAborted } from '../../common/waiting.js';
import { type DevServer, ERROR_REPORTED } from '../dev/dev-server.js';
import type { Preview, PreviewChange, PreviewProblem } from '../types.js';
import { bypassCache } from './browser-cache.js';
import { acceptCertificates } from './certificates.js';
import { HotUpdates } from './hot-updates.js';
import { restyle } from './restyle.js';

type Step = (operation: Operation) => Promise<unknown>;

/** Keeps one tab current with the files that it shows. The page itself holds nothing of ours. */
export class LiveTab {
  readonly tab: Tab;
  /** One opening at a time. The pipeline cannot order them, since they name a file and not a page. */
  readonly openings = new Mutex();
  readonly #tabs: Tabs;
  readonly #devServerAt: (url: string) => DevServer | undefined;
  #updates: HotUpdates | undefined;
  #shown: { url: string; server: DevServer | undefined } | undefined;
  #work: Promise<unknown> = Promise.resolve();
  #superseded = new AbortController();
  /** Saves that came while a dialog held the page. */
  #held: PreviewChange[] = [];
  /** Whether a save has reached the page since the last `catchUp`. */
  #hasNewSave = false;

  constructor(tab: Tab, tabs: Tabs, devServerAt: (url: string) => DevServer | undefined) {
    this.tab = tab;
    this.#tabs = tabs;
    this.#devServerAt = devServerAt;
  }

  /** Starts following a dev server's updates. A tab that was brought back after a crash has a new page to follow. */
  listen(): HotUpdates {
    if (this.#updates?.page !== this.tab.page) this.#updates = new HotUpdates(this.tab, this.#devServerAt);
    return this.#updates;
  }

  /** Whether the tab is at this preview, as the server that now runs gave it. */
  shows({ url }: Preview): boolean {
    const { state, connection, opened } = this.tab;
    const [here] = this.tab.url.split('#');
    const isThere = here === url || (opened?.asked === url && here === opened.landed);
    return (
      isThere && state === 'open' && !connection.activity.unreachable && this.#shown?.server === this.#devServerAt(url)
    );
  }

  /** Takes the tab to a preview, within the caller's operation. */
  async go(operation: Operation, { url }: Preview): Promise<void> {
    const server = this.#devServerAt(url);
    this.#shown = { url, server };
    this.tab.events.dropProblems();
    const updates = this.listen();
    if (url.startsWith('https:'))
      await acceptCertificates(operation, (address) => this.#devServerAt(address) !== undefined);
    if (server) {
      await bypassCache(operation);
      updates.startFrom(server);
    }
    await goTo(operation, url);
    if (!server) return;
    await operation.waitForNavigation();
    await updates.loaded(operation);
    this.#reportErrors(server);
  }

  /** Moves to a preview that has a new server, unless the agent has since taken the tab elsewhere. */
  follow(preview: Preview): void {
    const shown = this.#shown;
    if (!shown || !this.tab.url.startsWith(shown.url.startsWith('file:') ? shown.url : new URL('/', shown.url).href))
      return;
    if (shown.url === preview.url && shown.server === this.#devServerAt(preview.url)) return;
    this.#load((operation) => this.go(operation, preview));
  }

  apply(change: PreviewChange): void {
    if (this.tab.dialog) {
      this.#held = [...this.#held.slice(-1), { ...change, action: 'reload' }];
    } else if (change.action === 'reload') {
      this.#reload(change.paths);
    } else {
      this.#enqueue(async (signal) => {
        const isSwapped = await this.#operate(signal, (operation) => restyle(operation, change.urls)).catch(ignore);
        this.#hasNewSave ||= isSwapped === true;
        if (isSwapped) this.#say('styles swapped', change.paths);
        else if (!signal.aborted) this.apply({ ...change, action: 'reload' });
      });
    }
  }

  noteProblem({ kind, origin, message, logTail }: PreviewProblem): void {
    const [server, updates] = [this.#devServerAt(origin), this.listen()];
    if (kind === 'compile-error' && server && updates.isMidEdit(server)) updates.builds.hold(logTail);
    else this.tab.report({ kind: 'preview', text: `${message}\n${logTail}` });
  }

  /**
   * Resolves when the page shows every save made so far, or has had its time to. True if a save has reached the page
   * since the last call; false while the build is broken or late.
   */
  async catchUp(signal: AbortSignal): Promise<boolean> {
    await this.#applySaves(signal);
    const hasNewSave = this.#hasNewSave && !this.#updates?.builds.isUnsettled;
    if (hasNewSave) this.#hasNewSave = false;
    return hasNewSave;
  }

  async #applySaves(signal: AbortSignal): Promise<void> {
    for (const change of this.#held.splice(0)) if (change.affects(this.tab.url)) this.apply(change);
    await this.#idle(signal);
    const server = this.#devServerAt(this.tab.url);
    if (!server || this.tab.blocker) return;
    await this.#operate(signal, (operation) => this.#awaitUpdate(operation, server)).catch(ignore);
    await this.#idle(signal);
    this.#reportErrors(server);
  }

  async #awaitUpdate(operation: Operation, server: DevServer): Promise<void> {
    // A tab that was brought back after a crash has lost the setting.
    await bypassCache(operation);
    const { outcome, paths } = await this.listen().afterSaves(server, operation);
    if (outcome === 'missed') this.#reload(paths);
    if (outcome === 'late') this.#say('the dev server is still building, so this may be out of date', paths);
    if (outcome !== 'updated') return;
    await settle(operation);
    this.#hasNewSave = true;
  }

  #reportErrors(server: DevServer): void {
    server.check();
    for (const error of this.listen().builds.takeErrors()) {
      this.tab.report({ kind: 'preview', text: `${ERROR_REPORTED}\n${error}` });
    }
  }

  #reload(paths: string[]): void {
    const { url, page, isVisible } = this.tab;
    if (!isVisible) {
      // Our engine stays out of a tab that the person keeps private, and no one waits to read it.
      page.reload({ waitUntil: 'commit' }).catch(ignore);
      return;
    }
    this.#load(async (operation, isRevived) => {
      this.tab.events.dropProblems();
      this.#say('reloaded', paths);
      // A reload would cancel a navigation that is on its way, and bring back the page before it.
      await operation.waitForNavigation();
      await (isRevived ? goTo(operation, url) : reload(operation));
      this.#hasNewSave = true;
    });
  }

  /** Loads a document, in place of any work under way. The save may be the mending of a script that hung the page. */
  #load(start: (operation: Operation, isRevived: boolean) => Promise<void>): void {
    this.#superseded.abort();
    this.#superseded = new AbortController();
    this.#enqueue(async (signal) => {
      const isLost = !(await ensureResponsive(this.tab, signal));
      if (isLost) await this.#tabs.revive(this.tab, signal);
      await this.#operate(signal, async (operation) => {
        await start(operation, isLost);
        await settle(operation);
      });
    });
  }

  /** What fails here shows in the page, which the next call reports. */
  #enqueue(work: (signal: AbortSignal) => Promise<void>): void {
    const { signal } = this.#superseded;
    this.#work = this.#work.then(() => (signal.aborted ? undefined : work(signal))).catch(ignore);
  }

  async #idle(signal: AbortSignal): Promise<void> {
    // Twice, since a swap that fails adds a reload; no more, since a file may be saved without end.
    await untilAborted(this.#work, signal);
    await untilAborted(this.#work, signal);
  }

  async #operate(signal: AbortSignal, step: Step): Promise<unknown> {
    const operation = new Operation(this.tab, { signal, despiteTakeover: true });
    return step(operation).finally(operation.end);
  }

  #say(what: string, paths: string[]): void {
    this.tab.report({ kind: 'preview', text: `saved ${clip(paths.join(', '), 200)}: ${what}` });
  }
}
