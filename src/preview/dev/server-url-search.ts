import { setMaxListeners } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { deferred, ignore } from '../../common/waiting.js';
import { listenersIn } from './listeners.js';
import { type PrintedUrl, urlsIn } from './printed-urls.js';
import { probe } from './probe.js';
import { socketsByInode } from './process-table.js';
import type { Project } from './project.js';
import { candidatesAmong, homePageOf } from './running-server.js';

const RETRY_MS = 100;
/** How long a URL that serves no page, such as a back end's, waits for a better one to be printed. */
const SECOND_BEST_MS = 5_000;
/** How often the server's sockets are looked for, and how long one waits for its URL to be printed after all. */
const SOCKET_POLL_MS = 1_000;
const MAX_URLS = 20;
const FATAL = /EADDRINUSE|build failed|app crashed|failed running/i;
/** How long a silence after such words means that nothing more will come. */
const STALL_MS = 8_000;

/** Finds a dev server among the URLs that it prints or else the ports that it opens, each confirmed over HTTP. None is guessed. */
export class ServerUrlSearch {
  readonly #project: Project;
  /** The inodes of the sockets that listened before the server started. */
  readonly #socketsBefore: Set<string>;
  readonly #portsBefore: Set<number>;
  readonly #seen = new Set<string>();
  readonly #ended = new AbortController();
  readonly #found = deferred<URL | 'stalled'>();
  /** `stalled`: the server failed, but its watcher lives on, so there is no exit to wait for. */
  readonly outcome = this.#found.promise;
  #stall: NodeJS.Timeout | undefined;
  #hasLabelled = false;

  private constructor(project: Project, socketsBefore: Set<string>, portsBefore: Set<number>) {
    this.#project = project;
    this.#socketsBefore = socketsBefore;
    this.#portsBefore = portsBefore;
    setMaxListeners(0, this.#ended.signal);
  }

  /** Call it before the server is started. */
  static async before(project: Project): Promise<ServerUrlSearch> {
    const [sockets, listeners] = await Promise.all([socketsByInode(), listenersIn(project.folder)]);
    return new ServerUrlSearch(project, new Set(sockets.keys()), new Set(listeners.map(({ port }) => port)));
  }

  /** For a server that prints no URL, as Vite does with `logLevel: 'warn'`. A printed one says more, so it has a head start. */
  async watchSockets(): Promise<void> {
    const { signal } = this.#ended;
    const firstSeen = new Map<number, number>();
    for (;;) {
      await pause(SOCKET_POLL_MS, undefined, { signal });
      if (this.#hasLabelled) return;
      const ours = (await listenersIn(this.#project.folder)).filter(
        ({ port, lineage }) => lineage.at(-1)?.parent === process.pid && !this.#portsBefore.has(port),
      );
      for (const candidate of candidatesAmong(ours, this.#project)) {
        const since = firstSeen.get(candidate.port) ?? Date.now();
        firstSeen.set(candidate.port, since);
        if (Date.now() - since < (candidate.isFramework ? SOCKET_POLL_MS / 2 : SECOND_BEST_MS)) continue;
        const home = await homePageOf(candidate, signal);
        if (home && !this.#hasLabelled) return this.#found.resolve(home);
      }
    }
  }

  read(line: string): void {
    if (this.#ended.signal.aborted) return;
    if (FATAL.test(line)) this.#stall ??= setTimeout(() => this.#found.resolve('stalled'), STALL_MS).unref();
    this.#stall?.refresh();
    for (const printed of urlsIn(line)) {
      // The first URL with a label is the main one; those after it are aliases and side panels.
      if (this.#hasLabelled && !printed.labelled) continue;
      // Of two names for one port the first counts, or the page's origin would depend on which answered sooner.
      const key = `${printed.labelled} ${printed.url.protocol}${printed.url.port}`;
      if (this.#seen.has(key) || this.#seen.size >= MAX_URLS) continue;
      this.#seen.add(key);
      this.#cancelStall();
      this.#hasLabelled ||= printed.labelled;
      this.#confirm(printed).catch(ignore);
    }
  }

  end(): void {
    this.#ended.abort();
    this.#cancelStall();
  }

  #cancelStall(): void {
    clearTimeout(this.#stall);
    this.#stall = undefined;
  }

  /** Whether all that listens on the URL's port did so before the server started, and so is another program. */
  async #wasTakenBefore(url: URL): Promise<boolean> {
    const sockets = [...(await socketsByInode())].filter(([, { port }]) => port === Number(url.port));
    return sockets.length > 0 && sockets.every(([inode]) => this.#socketsBefore.has(inode));
  }

  async #confirm({ url, labelled }: PrintedUrl): Promise<void> {
    const { signal } = this.#ended;
    for (; ; await pause(RETRY_MS, undefined, { signal })) {
      const answer = (await this.#wasTakenBefore(url)) ? undefined : await probe(url, signal);
      // 503 is a holding page, which Nuxt shows until it has built.
      if (!answer || answer.status === 503) continue;
      const isPage = answer.status !== 404 && !answer.type.includes('json');
      if (!labelled && (!isPage || this.#hasLabelled)) await pause(SECOND_BEST_MS, undefined, { signal });
      return this.#found.resolve(url);
    }
  }
}
