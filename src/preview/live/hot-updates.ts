import { basename } from 'node:path';
import { unescape as decoded } from 'node:querystring';
import { setTimeout as pause } from 'node:timers/promises';
import type { Operation } from '../../browser/tab/operation.js';
import type { Tab } from '../../browser/tab/tab.js';
import { slashed } from '../../common/confine.js';
import { ignore } from '../../common/waiting.js';
import { Builds } from '../dev/builds.js';
import { DefaultExports } from '../dev/default-exports.js';
import type { DevServer } from '../dev/dev-server.js';
import { readMessage } from '../dev/hot-messages.js';
import { sourceSaves } from '../dev/source-saves.js';

export interface AfterSaves {
  /** `missed`: the page loaded a saved file and was sent no update that works. `late`: the build outlasted the wait. */
  outcome: 'current' | 'updated' | 'missed' | 'late';
  paths: string[];
}

/** How long an idle dev server may say nothing of a save before it is taken not to concern the page. */
const REACTION_MS = 2_000;
/** An update is a chain of messages and requests; a gap this long is its end. */
const QUIET_MS = 200;
const MAX_WAIT_MS = 30_000;
const TICK_MS = 20;
const CODE = new Set(['document', 'script', 'stylesheet']);
/** Updates that webpack and Next.js fetch as data. */
const UPDATE_DATA = /\.hot-update\.|[?&]_rsc\b/;

/** Follows, from outside the page, how far a dev server has got with sending it the latest saves. */
export class HotUpdates {
  readonly page: Tab['page'];
  readonly builds = new Builds();
  readonly #underway = new Set<object>();
  /** When the document last asked for a file of each name. */
  readonly #loads = new Map<string, number>();
  readonly #defaultExports = new DefaultExports();
  readonly #startedAt = Date.now();
  #saves: Map<string, number> | undefined;
  #activeAt = 0;
  #navigatedAt = 0;
  #reloadAskedAt = 0;

  constructor({ page, events, connection }: Tab, devServerAt: (url: string) => DevServer | undefined) {
    this.page = page;
    connection.requests.on('started', (request) => {
      const { url } = request;
      if (!devServerAt(url) || !(CODE.has(request.type) || UPDATE_DATA.test(url))) return;
      if (request.isMainDocument) this.#beginDocument();
      this.#underway.add(request);
      this.#activeAt = Date.now();
      this.#loads.set(decoded(new URL(url).pathname.split('/').at(-1) || 'index.html'), this.#activeAt);
    });
    const finish = (request: object): void => {
      if (this.#underway.delete(request)) this.#activeAt = Date.now();
    };
    connection.requests.on('ended', finish);
    page.on('websocket', (socket) => {
      const server = devServerAt(page.url());
      if (!server) return;
      socket.on('framereceived', ({ payload }) => {
        const message = typeof payload === 'string' ? readMessage(payload) : undefined;
        if (!message) return;
        this.#activeAt = Date.now();
        if (message.kind === 'reload') this.#reloadAskedAt = this.#activeAt;
        // What the server printed before this message must be judged before it.
        if (!('text' in message)) server.check();
        if (this.builds.hear(message)) events.dropProblems();
      });
    });
  }

  /** The page is about to be loaded, so the files as they are now need no update. */
  startFrom(server: DevServer): void {
    const saves = savesOf(server);
    this.#renamed(
      server,
      [...saves].filter(([file, at]) => this.#saves?.get(file) !== at),
    );
    this.#saves = saves;
  }

  /** When the server last asked the page to reload. Each request is told once. */
  takeReloadAskedAt(): number {
    const at = this.#reloadAskedAt;
    this.#reloadAskedAt = 0;
    return at;
  }

  /** Waits for the page's code, which a cold dev server compiles as it is asked for. */
  async loaded(operation: Operation): Promise<void> {
    await this.#until(() => this.#isQuiet, operation);
  }

  async afterSaves(server: DevServer, operation: Operation): Promise<AfterSaves> {
    const { folder } = server;
    const saves = savesOf(server);
    const saved = this.#unseen(saves);
    const paths = saved.map(([file]) => slashed(folder, file));
    if (saved.length === 0) return { outcome: 'current', paths };

    // The clock of a network disk may run ahead of ours.
    const savedAt = Math.min(Math.max(...saved.map(([, at]) => at)), Date.now());
    const hasReacted = (): boolean => Math.max(this.builds.begunAt, this.#navigatedAt) > savedAt;
    let dueFrom = savedAt;
    const isIgnored = (): boolean => {
      // A page whose socket is not yet open misses the start of a build, which the log still shows.
      if ((server.compilingSince ?? 0) > savedAt) dueFrom = Date.now();
      return Date.now() > Math.max(dueFrom, this.#activeAt) + REACTION_MS;
    };
    const isOver = (): boolean => server.hasEnded || (this.#isQuiet && (hasReacted() || isIgnored()));
    const isInTime = await this.#until(isOver, operation);
    this.#saves = saves;
    if (!isInTime) return { outcome: 'late', paths };
    const isRenamed = this.#renamed(server, saved).some((file) => this.#loads.has(basename(file)));
    if (isRenamed && this.#navigatedAt < savedAt) return { outcome: 'missed', paths };
    if (hasReacted()) return { outcome: 'updated', paths };
    // An unknown server may make the page from any file. JSON is left out, since an app may keep its data in that.
    const mayBeUsed = (file: string): boolean => !server.framework && !file.endsWith('.json');
    const isMissed = saved.some(([file, at]) => (this.#loads.get(basename(file)) ?? (mayBeUsed(file) ? 0 : at)) < at);
    return { outcome: isMissed && !server.hasEnded ? 'missed' : 'current', paths };
  }

  /** Whether an error that the server logs now may come from an edit that is not yet complete. */
  isMidEdit(server: DevServer): boolean {
    return this.builds.isUnsettled || this.#unseen(savesOf(server)).length > 0;
  }

  /** The saves made since the last call on the page. */
  #unseen(saves: Map<string, number>): [file: string, at: number][] {
    return [...saves].filter(([file, at]) => (this.#saves ? this.#saves.get(file) !== at : at > this.#startedAt));
  }

  #renamed({ framework }: DevServer, saves: [file: string, at: number][]): string[] {
    return framework === 'Vite' ? this.#defaultExports.update(saves.map(([file]) => file)) : [];
  }

  get #isQuiet(): boolean {
    return !this.builds.isBuilding && this.#underway.size === 0 && Date.now() - this.#activeAt > QUIET_MS;
  }

  #beginDocument(): void {
    this.#navigatedAt = Date.now();
    this.#loads.clear();
    this.#stopWaiting();
  }

  #stopWaiting(): void {
    this.#underway.clear();
    this.builds.isBuilding = false;
  }

  async #until(isOver: () => boolean, operation: Operation): Promise<boolean> {
    const { session } = await operation.link();
    for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline; ) {
      if (isOver()) {
        // A busy page is silent too. Its answer comes after the requests that it was about to make.
        await operation.step(() => session.send('Runtime.evaluate', { expression: '0' }).catch(ignore));
        if (isOver()) return true;
      }
      await pause(TICK_MS, undefined, { signal: operation.signal });
    }
    // What never ended must not hold up the next call as well.
    this.#stopWaiting();
    return false;
  }
}

function savesOf({ folder, framework }: DevServer): Map<string, number> {
  return sourceSaves(folder, framework === undefined);
}
