import { stat, utimes } from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';
import type { Operation } from '../../browser/tab/operation.js';
import { settle } from '../../browser/tab/settle.js';
import { ignore } from '../../common/waiting.js';
import type { WatchedServer } from '../dev/dev-servers.js';
import { isBackendFront } from '../dev/project.js';
import { DATA, SERVER_SOURCE, type SourceSave } from '../dev/server-saves.js';
import { CLOCK_SLACK_MS, type HotUpdates } from './hot-updates.js';
import { errorsOfDocument, isThrown } from './page-errors.js';
import { DELAYS, type Delay, type NotRestarted, ServerReadiness } from './server-readiness.js';

/** The state of a page once its server has handled some saves. */
export interface ServerOutcome {
  /** `current`: the saves do not concern the page. `updated`: the server has sent them. `errors`: with errors. */
  page: 'current' | 'updated' | 'errors' | 'reload';
  notRestarted: NotRestarted[];
}

/** How long an idle dev server may say nothing of a save before it is taken not to concern the page. */
const REACTION_MS = 2_000;
const MAX_BUILD_MS = 120_000;
const TICK_MS = 20;

/** Waits until a dev server has taken up some saves, and finds out whether one page shows them. */
export class ServerUpdate {
  readonly #operation: Operation;
  readonly #watched: WatchedServer;
  readonly #updates: HotUpdates;
  readonly #readiness: ServerReadiness;
  readonly #onDelay: (delay: Delay | undefined) => void;
  /** When the page's document was asked for. */
  #documentAt = 0;

  constructor(
    operation: Operation,
    watched: WatchedServer,
    updates: HotUpdates,
    onDelay: (delay: Delay | undefined) => void,
  ) {
    this.#operation = operation;
    this.#watched = watched;
    this.#updates = updates;
    this.#readiness = new ServerReadiness(watched, operation.signal, onDelay);
    this.#onDelay = onDelay;
  }

  async finish(all: SourceSave[]): Promise<ServerOutcome> {
    const { server } = this.#watched;
    const { code } = this.#watched.saves;
    const updates = this.#updates;
    const saves = all.filter((save) => this.#mayConcernPage(save));
    const isCode = ({ file }: SourceSave): boolean =>
      !updates.loadOf(file) && code.runners.some((runner) => runner.mayRun(file));
    const { readyAt, notRestarted } = await this.#readiness.awaitRestarts(saves.filter(isCode));
    const isBackend = isBackendFront(server.project) && server.framework !== 'Hugo';
    const hasBundler = !isBackend || updates.isHot || server.project.script !== undefined;
    const isBuilt = ({ file }: SourceSave): boolean =>
      hasBundler && !SERVER_SOURCE.test(file) && !(isBackend && /\.html?$/.test(file));
    const [built, rendered] = partition(
      saves.filter((save) => !isCode(save)),
      isBuilt,
    );

    const outcome = built.length > 0 ? await this.#awaitUpdate(built) : 'current';
    const neededAt = Math.max(
      readyAt,
      ...rendered.filter(({ isOwn }) => isOwn).map((save) => this.#readiness.uncachedAt(save)),
    );
    if (neededAt > 0) await this.#until(() => Date.now() > neededAt);
    if (outcome !== 'reload' && neededAt <= this.#documentAt) return { page: outcome, notRestarted };
    await this.#readiness.awaitAnswer(server.urls[0]);
    return { page: 'reload', notRestarted };
  }

  /** Waits for the page's code, which a cold dev server compiles as it is asked for. */
  async loaded(): Promise<void> {
    const deadline = Date.now() + DELAYS.building.ms;
    await this.#until(() => this.#updates.isQuiet || Date.now() > deadline);
  }

  #mayConcernPage({ file, at, isOwn }: SourceSave): boolean {
    const isLoaded = this.#updates.loadOf(file) !== undefined;
    if (DATA.test(file) && !/\.mdx?$/.test(file) && !isLoaded && this.#updates.wasAnswering(at)) return false;
    return isOwn || isLoaded || (this.#isHot && !SERVER_SOURCE.test(file) && !DATA.test(file));
  }

  get #isHot(): boolean {
    const { framework, project } = this.#watched.server;
    return this.#updates.isHot || (framework !== undefined && !isBackendFront(project));
  }

  async #awaitUpdate(saves: SourceSave[]): Promise<ServerOutcome['page']> {
    const { tab } = this.#operation;
    const updates = this.#updates;
    // No one waits to read a private tab, and we do not look into it.
    if (!tab.isVisible && this.#isHot) return 'current';
    const savedAt = Math.max(...saves.map(({ at }) => at));
    let hasReacted = await this.#awaitReaction(savedAt, saves);
    const behind = this.#modulesBehind(saves);
    if (behind.length > 0 && !updates.builds.isUnsettled) {
      const toldAt = Date.now();
      await Promise.all(behind.map(({ file }) => announceAgain(file)));
      hasReacted = await this.#awaitReaction(toldAt, []);
    }
    if (updates.isCutOff || tab.connection.activity.unreachable) return 'reload';
    if (updates.builds.isUnsettled) return 'updated';

    const isMissed = (save: SourceSave): boolean => {
      const { file, at, isOwn, needsLoad } = save;
      if (this.#documentAt >= at + CLOCK_SLACK_MS) return false;
      const load = updates.loadOf(file);
      if (!load) return isOwn && !hasReacted && this.#mayBeUsedUnannounced(file);
      // A bundle may have the name of one of its sources.
      const isBundled =
        hasReacted && load.type !== 'document' && this.#watched.server.framework !== 'Vite' && !isPublic(file);
      return needsLoad === true || (!isBundled && (load.type === 'document' || load.lastAt < at));
    };
    if (saves.some(isMissed) || this.#modulesBehind(saves).some(({ at }) => this.#documentAt < at)) return 'reload';
    if (!hasReacted) return 'current';
    if (!tab.isVisible) return 'updated';
    await settle(this.#operation);
    return this.#documentAt >= savedAt ? 'updated' : this.#judgeHotUpdate(Math.min(...saves.map(({ at }) => at)));
  }

  /** Whether the server may make the page from a file without telling the page of its saves. */
  #mayBeUsedUnannounced(file: string): boolean {
    const { framework } = this.#watched.server;
    // Plain Vite has no code on the server. A framework on top of it does, and sends no update for some of that.
    return !this.#isHot || (framework !== 'Vite' && (this.#updates.hasVite || file.endsWith('.json')));
  }

  /** A hot update can throw where a load would not, and leaves an error boundary as it was. */
  #judgeHotUpdate(since: number): ServerOutcome['page'] {
    const [fresh, earlier] = partition(errorsOfDocument(this.#operation.tab), ({ at }) => at >= since);
    if (fresh.some((error) => isThrown(error) || !earlier.some(({ text }) => text === error.text))) return 'errors';
    return earlier.some(isThrown) ? 'reload' : 'updated';
  }

  /** Vite's modules and sheets that the page has from before their save. */
  #modulesBehind(saves: SourceSave[]): SourceSave[] {
    if (this.#watched.server.framework !== 'Vite' && !this.#updates.hasVite) return [];
    return saves.filter(({ file, at }) => {
      const load = this.#updates.loadOf(file);
      const isModule = load?.type === 'script' || load?.type === 'stylesheet';
      return isModule && !isPublic(file) && load.firstAt < at && load.version < at;
    });
  }

  /** False if the server answers requests, but has ignored the saves. */
  async #awaitReaction(since: number, saves: SourceSave[]): Promise<boolean> {
    const { server } = this.#watched;
    const updates = this.#updates;
    const hasReacted = (): boolean => Math.max(updates.builds.begunAt, updates.navigatedAt) >= since;
    let dueFrom = since;
    const isIgnored = (): boolean => {
      // A page whose socket is not yet open misses the start of a build, which the log still shows.
      if ((server.compilingSince ?? 0) > since) dueFrom = Date.now();
      // Vite notifies the page before it compiles anything, so it gets less time.
      const isQuick = saves.length > 0 && this.#modulesBehind(saves).length === saves.length;
      return Date.now() > Math.max(dueFrom, updates.activeAt) + (isQuick ? REACTION_MS / 4 : REACTION_MS);
    };
    for (const deadline = Date.now() + MAX_BUILD_MS; ; dueFrom = Date.now()) {
      this.#onDelay(DELAYS.building);
      const stuckAt = Date.now() + REACTION_MS * 2;
      const isStuck = (): boolean =>
        Date.now() > stuckAt && !updates.builds.isBuilding && Date.now() - updates.activeAt > REACTION_MS;
      await this.#until(
        () => isStuck() || Date.now() > deadline || (updates.isQuiet && (hasReacted() || isIgnored())),
        isStuck,
      );
      if (Date.now() > deadline) {
        // The server never reported the end of its build, so the page must be reloaded.
        updates.stopWaiting();
        updates.isCutOff = true;
      }
      if (hasReacted() && updates.isQuiet) return true;
      // A server that hangs or restarts is silent too, so the wait starts again once it answers.
      if (!(await this.#readiness.awaitAnswer(server.urls[0])) && updates.isQuiet) return hasReacted();
    }
  }

  async #until(isOver: () => boolean, isPageStuck = (): boolean => false): Promise<void> {
    const operation = this.#operation;
    for (; ; await pause(TICK_MS, undefined, { signal: operation.signal })) {
      this.#readiness.requireRunning();
      if (!isOver()) continue;
      if (!operation.tab.isVisible || isPageStuck()) return;
      // A busy page also looks quiet. A round trip to it returns only after the requests that it was about to make.
      const { session } = await operation.link();
      const answer = await operation.step(() =>
        session.send('Runtime.evaluate', { expression: 'performance.timeOrigin' }).catch(ignore),
      );
      // We hear of a request late when the host is busy, and the browser's clock may be another machine's.
      this.#documentAt = Math.min(Number(answer?.result.value) || 0, this.#updates.navigatedAt || Infinity);
      if (isOver()) return;
    }
  }
}

/**
 * Vite's watcher drops a save that follows another of the same file within 50 ms, and Vite then serves the earlier one
 * for good. Another time of change makes it look again. Within the same millisecond, that is no save to our own watcher.
 */
async function announceAgain(file: string): Promise<void> {
  const stats = await stat(file).catch(ignore);
  if (!stats) return;
  const whole = Math.round(stats.mtimeMs);
  const seconds = (whole + (stats.mtimeMs > whole ? -0.25 : 0.25)) / 1000;
  // On a disk with coarse times, an access time before the last change does the same.
  await utimes(file, seconds - 1, seconds).catch(ignore);
}

function isPublic(file: string): boolean {
  return /[\\/](?:public|static)[\\/]/.test(file);
}

function partition<Item>(items: Item[], test: (item: Item) => boolean): [Item[], Item[]] {
  return [items.filter(test), items.filter((item) => !test(item))];
}
