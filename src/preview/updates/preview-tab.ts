import { Certificates } from '../../browser/prompts/certificates.js';
import type { Connection } from '../../browser/tab/connection.js';
import { goTo, loadAgain } from '../../browser/tab/navigation.js';
import type { Operation } from '../../browser/tab/operation.js';
import type { Tab } from '../../browser/tab/tab.js';
import { Mutex } from '../../common/mutex.js';
import { withoutHash } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import type { DevServer } from '../dev/dev-server.js';
import type { Preview } from '../types.js';
import { ServerProblems } from './server-problems.js';
import { refreshWorkerCaches } from './service-workers.js';
import { TabSaves, type TabServices } from './tab-saves.js';
import { cancelWorktreeReloads } from './worktree-reloads.js';

/** A tab that has been on a preview's server. The page itself holds nothing of ours. */
export class PreviewTab {
  readonly tab: Tab;
  readonly saves: TabSaves;
  readonly problems: ServerProblems;
  /** One opening at a time. The pipeline cannot order them, since they name a path and not a page. */
  readonly openings = new Mutex();
  /** The HTTP status of the tab's document. */
  documentStatus: number | undefined;
  /** Where it last was on a preview's server, and the copy of the workspace that this serves. */
  lastVisit: { url: string; root: string } | undefined;
  readonly #services: TabServices;
  #ignoresWorktreesOn: Connection | undefined;
  #shown: { url: string; server: DevServer | undefined } | undefined;

  constructor(tab: Tab, services: TabServices) {
    this.tab = tab;
    this.#services = services;
    this.saves = new TabSaves(tab, services);
    this.problems = new ServerProblems(tab, this.saves);
    tab.onEachPage(({ requests }) =>
      requests.on('responded', ({ request }) => {
        if (request.isMainDocument) this.documentStatus = request.status;
      }),
    );
  }

  /** Keeps the page from being reloaded for what happens in the worktrees inside its project. */
  ignoreWorktrees(project: string): void {
    if (this.#ignoresWorktreesOn === this.tab.connection) return;
    this.#ignoresWorktreesOn = this.tab.connection;
    const takeUnexplainedReloadAt = (): number => {
      const at = this.saves.updates.takeReloadAskedAt();
      return this.#services.serverAt(this.tab.url)?.saves.recent.length ? 0 : at;
    };
    cancelWorktreeReloads(this.tab, project, takeUnexplainedReloadAt).catch(ignore);
  }

  /** Whether the tab is at this preview, as the server that now runs gave it. A route's hash is part of the route. */
  shows({ url }: Preview, isRoute: boolean): boolean {
    const { state, connection, opened } = this.tab;
    const here = isRoute ? this.tab.url : withoutHash(this.tab.url);
    const isThere = here === url || (opened?.asked === url && here === opened.landed);
    return (
      isThere && state === 'open' && !connection.activity.unreachable && this.#shown?.server === this.#serverAt(url)
    );
  }

  /** Takes the tab to a preview, within the caller's operation. */
  async go(operation: Operation, url: string): Promise<void> {
    const server = this.#serverAt(url);
    // Going to a hash of the same page loads nothing.
    const needsReload = server !== this.#shown?.server && url.startsWith(`${withoutHash(this.tab.url)}#`);
    this.#shown = { url, server };
    this.tab.events.dropProblems();
    if (url.startsWith('https:')) {
      await this.tab.feature(Certificates).accept(operation, (address) => this.#serverAt(address) !== undefined);
    }
    await refreshWorkerCaches(this.tab.page, url);
    await this.saves.cache.bypassIfStale(operation, url);
    await goTo(operation, url);
    if (needsReload) await loadAgain(operation);
    await operation.waitForNavigation();
    await this.saves.loaded(operation, url);
  }

  /** Moves to the same route on a preview's new server, unless the agent has since taken the tab elsewhere. */
  follow(preview: Preview): void {
    const [shown, server] = [this.#shown, this.#serverAt(preview.url)];
    if (!shown || shown.server === server) return;
    const start = shown.server ? `${shown.server.origin}/` : shown.url;
    if (!this.tab.url.startsWith(start)) return;
    const url = shown.server && server ? `${server.origin}/${this.tab.url.slice(start.length)}` : preview.url;
    this.saves.moveBy((operation) => this.go(operation, url));
  }

  #serverAt(url: string): DevServer | undefined {
    const server = this.#services.serverAt(url)?.server;
    return server?.hasEnded ? undefined : server;
  }
}
