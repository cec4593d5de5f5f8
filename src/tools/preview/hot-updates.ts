import { basename } from 'node:path';
import { unescape as decoded } from 'node:querystring';
import { setTimeout as pause } from 'node:timers/promises';
import type { Tab } from '../../browser/tab.js';
import type { DevServer } from '../../preview/dev/dev-server.js';
import { readMessage } from '../../preview/dev/hot-messages.js';
import { sourceSaves } from '../../preview/dev/source-saves.js';
import { slashed } from '../../preview/paths.js';

export interface AfterSaves {
  /** `missed`: the page loaded a saved file and was sent no update. `late`: the build outlasted the wait. */
  outcome: 'current' | 'updated' | 'missed' | 'late';
  paths: string[];
}

/** How long a dev server may say nothing of a save before it is taken not to concern the page. */
const REACTION_MS = 2_000;
/** An update is a chain of messages and requests; a gap this long is its end. */
const QUIET_MS = 200;
const LONGEST_WAIT_MS = 30_000;
const TICK_MS = 20;
const CODE = new Set(['document', 'script', 'stylesheet']);
/** Updates that webpack and Next.js fetch as data. */
const UPDATE_DATA = /\.hot-update\.|[?&]_rsc\b/;

/** Follows, from outside the page, how far a dev server has got with sending it the latest saves. */
export class HotUpdates {
  readonly page: Tab['page'];
  readonly #underway = new Set<object>();
  readonly #loadedNames = new Set<string>();
  #saves: Map<string, number> | undefined;
  readonly #startedAt = Date.now();
  #activeAt = 0;
  #isBuilding = false;
  #error: string | undefined;
  #hasLoggedError = false;

  constructor(page: Tab['page'], devServerAt: (url: string) => DevServer | undefined) {
    this.page = page;
    page.on('request', (request) => {
      const url = request.url();
      if (!devServerAt(url) || !(CODE.has(request.resourceType()) || UPDATE_DATA.test(url))) return;
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) this.#forgetDocument();
      this.#underway.add(request);
      this.#loadedNames.add(decoded(new URL(url).pathname.split('/').at(-1) || 'index.html'));
      this.#activeAt = Date.now();
    });
    const finish = (request: object): void => {
      if (this.#underway.delete(request)) this.#activeAt = Date.now();
    };
    page.on('requestfinished', finish).on('requestfailed', finish);
    page.on('websocket', (socket) => {
      if (devServerAt(page.url())) socket.on('framereceived', ({ payload }) => this.#hear(payload));
    });
  }

  /** The page is about to be loaded, so the files as they are now need no update. */
  startFrom(server: DevServer): void {
    this.#saves = sourceSaves(server.launch.folder);
  }

  /** Waits for the page's code, which a cold dev server compiles as it is asked for. */
  async loaded(signal: AbortSignal): Promise<void> {
    await this.#until(() => this.#isQuiet, signal);
  }

  async afterSaves(server: DevServer, signal: AbortSignal): Promise<AfterSaves> {
    const { folder } = server.launch;
    const [before, saves] = [this.#saves, sourceSaves(folder)];
    const saved = [...saves].filter(([file, at]) => (before ? before.get(file) !== at : at > this.#startedAt));
    const paths = saved.map(([file]) => slashed(folder, file));
    this.#saves = saves;
    if (saved.length === 0) return { outcome: 'current', paths };

    // The clock of a network disk may run ahead of ours.
    const savedAt = Math.min(Math.max(...saved.map(([, at]) => at)), Date.now());
    const hasReacted = (): boolean => this.#activeAt > savedAt;
    const isIgnored = (): boolean => Date.now() > savedAt + REACTION_MS && (server.compilingSince ?? 0) < savedAt;
    const isOver = (): boolean => server.hasEnded || (hasReacted() ? this.#isQuiet : isIgnored());
    if (!(await this.#until(isOver, signal))) return { outcome: 'late', paths };
    if (hasReacted()) return { outcome: 'updated', paths };
    const isMissed = !server.hasEnded && saved.some(([file]) => this.#loadedNames.has(basename(file)));
    return { outcome: isMissed ? 'missed' : 'current', paths };
  }

  /** The server has printed an error, which is its answer to a save. */
  noteProblem(): void {
    this.#hasLoggedError = true;
    this.#activeAt = Date.now();
  }

  /** An error that the server sent to the page and kept out of its log, as SvelteKit does. */
  takeUnloggedError(): string | undefined {
    const error = this.#hasLoggedError ? undefined : this.#error;
    this.#error = undefined;
    this.#hasLoggedError = false;
    return error;
  }

  get #isQuiet(): boolean {
    return !this.#isBuilding && this.#underway.size === 0 && Date.now() - this.#activeAt > QUIET_MS;
  }

  #hear(payload: string | Buffer): void {
    const message = typeof payload === 'string' ? readMessage(payload) : undefined;
    if (!message) return;
    this.#activeAt = Date.now();
    if (message.phase !== 'update') this.#isBuilding = message.phase === 'building';
    this.#error = message.error;
  }

  #forgetDocument(): void {
    this.#underway.clear();
    this.#loadedNames.clear();
    this.#isBuilding = false;
  }

  async #until(isOver: () => boolean, signal: AbortSignal): Promise<boolean> {
    const deadline = Date.now() + LONGEST_WAIT_MS;
    while (!isOver()) {
      if (Date.now() > deadline) {
        // What never ended must not hold up the next look as well.
        this.#underway.clear();
        return false;
      }
      await pause(TICK_MS, undefined, { signal });
    }
    return true;
  }
}
