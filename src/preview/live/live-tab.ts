import { acceptCertificates } from '../../browser/prompts/certificates.js';
import type { Connection } from '../../browser/tab/connection.js';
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
import { bypassCache, mayGoStale } from './browser-cache.js';
import { HotUpdates } from './hot-updates.js';
import { restyle } from './restyle.js';
import { refreshWorkerCaches } from './service-workers.js';
import { cancelWorktreeReloads } from './worktree-reloads.js';

export interface LiveTabServices {
  tabs: Tabs;
  devServerAt(url: string): DevServer | undefined;
  /** The dev servers whose responses the browser's cache would keep past a save. */
  staleOrigins: Set<string>;
}

type Step = (operation: Operation) => Promise<unknown>;

/** Keeps one tab current with the files that it shows. The page itself holds nothing of ours. */
export class LiveTab {
  readonly tab: Tab;
  /** One opening at a time. The pipeline cannot order them, since they name a path and not a page. */
  readonly openings = new Mutex();
  readonly #tabs: Tabs;
  readonly #devServerAt: (url: string) => DevServer | undefined;
  readonly #staleOrigins: Set<string>;
  #updates: HotUpdates | undefined;
  #ignoresWorktreesOn: Connection | undefined;
  #documentStatus: number | undefined;
  #shown: { url: string; server: DevServer | undefined } | undefined;
  #work: Promise<unknown> = Promise.resolve();
  #superseded = new AbortController();
  /** Saves that came while a dialog held the page. */
  #held: PreviewChange[] = [];
  /** Whether a save has reached the page since the last `catchUp`. */
  #hasNewSave = false;

  constructor(tab: Tab, { tabs, devServerAt, staleOrigins }: LiveTabServices) {
    this.tab = tab;
    this.#tabs = tabs;
    this.#devServerAt = devServerAt;
    this.#staleOrigins = staleOrigins;
  }

  /** The HTTP status of the tab's document. */
  get documentStatus(): number | undefined {
    return this.#documentStatus;
  }

  /** Starts following a dev server's updates. A tab that was brought back after a crash has a new page to follow. */
  listen(): HotUpdates {
    const { page, connection } = this.tab;
    if (this.#updates?.page === page) return this.#updates;
    connection.requests.on('responded', ({ request, headers }) => {
      if (request.isMainDocument) this.#documentStatus = request.status;
      const origin = /^(?:document|script|stylesheet)$/.test(request.type) && this.#devServerAt(request.url)?.origin;
      if (origin && mayGoStale(headers)) this.#staleOrigins.add(origin);
    });
    this.#updates = new HotUpdates(this.tab, this.#devServerAt);
    return this.#updates;
  }

  /** Keeps the page from being reloaded for what happens in the worktrees inside its project. */
  ignoreWorktrees(project: string): void {
    if (this.#ignoresWorktreesOn === this.tab.connection) return;
    this.#ignoresWorktreesOn = this.tab.connection;
    cancelWorktreeReloads(this.tab, project, () => this.listen().takeReloadAskedAt()).catch(ignore);
  }

  /** Whether the tab is at this preview, as the server that now runs gave it. A route's hash is part of the route. */
  shows({ url }: Preview, isRoute: boolean): boolean {
    const { state, connection, opened } = this.tab;
    const here = isRoute ? this.tab.url : withoutHash(this.tab.url);
    const isThere = here === url || (opened?.asked === url && here === opened.landed);
    return (
      isThere && state === 'open' && !connection.activity.unreachable && this.#shown?.server === this.#devServerAt(url)
    );
  }

  /** Takes the tab to a preview, within the caller's operation. */
  async go(operation: Operation, url: string): Promise<void> {
    const server = this.#devServerAt(url);
    // Going to a hash of the same page loads nothing.
    const needsReload = server !== this.#shown?.server && url.startsWith(`${withoutHash(this.tab.url)}#`);
    this.#shown = { url, server };
    this.tab.events.dropProblems();
    const updates = this.listen();
    if (url.startsWith('https:'))
      await acceptCertificates(operation, (address) => this.#devServerAt(address) !== undefined);
    await refreshWorkerCaches(this.tab.page, url);
    if (server) {
      await this.#bypassStaleCache(operation, server);
      updates.startFrom(server);
    }
    await goTo(operation, url);
    if (needsReload) await reload(operation);
    await operation.waitForNavigation();
    if (!server) return;
    await updates.loaded(operation);
    await this.#bypassStaleCache(operation, server);
    this.#reportErrors(server);
  }

  /** Moves to the same route on a preview's new server, unless the agent has since taken the tab elsewhere. */
  follow(preview: Preview): void {
    const [shown, server] = [this.#shown, this.#devServerAt(preview.url)];
    if (!shown || shown.server === server) return;
    const start = shown.server ? `${shown.server.origin}/` : shown.url;
    if (!this.tab.url.startsWith(start)) return;
    const url = shown.server && server ? `${server.origin}/${this.tab.url.slice(start.length)}` : preview.url;
    this.#load((operation) => this.go(operation, url));
  }

  apply(change: PreviewChange): void {
    if (this.tab.dialog) {
      this.#held = [...this.#held.slice(-1), { ...change, action: 'reload', urls: [] }];
    } else if (change.action === 'reload') {
      this.#reload(change.paths, change.urls);
    } else {
      this.#enqueue(async (signal) => {
        await refreshWorkerCaches(this.tab.page, this.tab.url, change.urls);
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
    else this.tab.report({ kind: 'preview', text: `${message}\n${logTail}`.trimEnd() });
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
    await this.#bypassStaleCache(operation, server);
    const { outcome, paths } = await this.listen().afterSaves(server, operation);
    const wasCached = paths.length > 0 && (await refreshWorkerCaches(this.tab.page, this.tab.url));
    if (outcome === 'missed' || wasCached) return this.#reload(paths);
    if (outcome === 'late') this.#say('the dev server is still building, so this may be out of date', paths);
    if (outcome !== 'updated') return;
    await settle(operation);
    this.#hasNewSave = true;
  }

  async #bypassStaleCache(operation: Operation, { origin = '' }: DevServer): Promise<void> {
    if (this.#staleOrigins.has(origin)) await bypassCache(operation);
  }

  #reportErrors(server: DevServer): void {
    server.check();
    for (const error of this.listen().builds.takeErrors()) {
      this.tab.report({ kind: 'preview', text: `${ERROR_REPORTED}\n${error}` });
    }
  }

  #reload(paths: string[], savedUrls: string[] = []): void {
    const { url, page, isVisible } = this.tab;
    if (!isVisible) {
      // Our engine stays out of a tab that the person keeps private, and no one waits to read it.
      refreshWorkerCaches(page, url, savedUrls)
        .then(() => page.reload({ waitUntil: 'commit' }))
        .catch(ignore);
      return;
    }
    // Outside the load, which a later save may supersede.
    const refreshing = refreshWorkerCaches(page, url, savedUrls);
    this.#work = Promise.all([this.#work, refreshing]);
    this.#load(async (operation, isRevived) => {
      this.tab.events.dropProblems();
      this.#say('reloaded', paths);
      // A reload would cancel a navigation that is on its way, and bring back the page before it.
      await operation.waitForNavigation();
      await (isRevived ? goTo(operation, url) : reload(operation));
      this.#hasNewSave = true;
    });
  }

  /** Loads a document, in place of any work under way. The save may be the fix for a script that hung the page. */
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
    const cause = paths.length > 0 ? `saved ${clip(paths.join(', '), 200)}` : 'restarted';
    this.tab.report({ kind: 'preview', text: `${cause}: ${what}` });
  }
}

function withoutHash(url: string): string {
  return url.replace(/#.*/s, '');
}
