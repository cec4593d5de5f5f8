import { setMaxListeners } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { parseUrl } from '../../common/url.js';
import { deferred, ignore } from '../../common/waiting.js';
import type { ProcessPlan } from './launch.js';
import { listenersIn } from './listeners.js';
import { commandEchoedIn, mayOpenPort } from './parallel-parts.js';
import { urlsIn } from './printed-urls.js';
import { type Answer, probe } from './probe.js';
import { socketsByInode } from './process-table.js';
import { type Project, topFolder } from './project.js';
import { candidatesAmong, homePageOf } from './running-server.js';
import type { ServerProcess } from './server-process.js';

/** A port of a dev server that answers over HTTP. */
export interface Endpoint {
  url: URL;
  plan: ProcessPlan;
  /** `front`: it is labelled as a dev server's own, or sends a document. `page`: text. `api`: JSON, or nothing at its root. */
  serves: 'front' | 'page' | 'api';
  /** The highest is opened. */
  rank: number;
}

/** A URL that the server was given, has printed or has opened, and that may not answer yet. */
interface Candidate {
  url: URL;
  plan: ProcessPlan;
  labelled: boolean;
  line?: string;
}

const TICK_MS = 100;
/** How long a URL that serves no document, such as a back end's, waits for a better one that nothing has announced. */
const SECOND_BEST_MS = 5_000;
/** How long the parts of a command that should open a port are waited for: beside a front end, and for one. */
const OTHER_PARTS_MS = { withFront: 15_000, withoutFront: 60_000 };
/** How often the server's sockets are looked for. A printed URL says more, so each port waits one round for that. */
const SOCKET_POLL_MS = 1_000;
const MAX_URLS = 20;
const FATAL = /EADDRINUSE|build failed|app crashed|failed running|^\w*(?:Error|Configured): |^django\.[\w.]+: /i;
/** A server that prints nothing for this long after a `FATAL` line has failed. */
const STALL_MS = 8_000;

/** Finds a dev server's ports among those that it was given, prints or opens, each confirmed over HTTP. None is guessed. */
export class ServerUrlSearch {
  readonly #project: Project;
  /** The inodes of the sockets that listened before the server started. */
  readonly #socketsBefore: Set<string>;
  readonly #candidates = new Map<string, Candidate>();
  readonly #answers = new Map<string, Answer>();
  /** How many ports each process that still runs should open. */
  readonly #expected = new Map<ProcessPlan, number>();
  readonly #echoing = new Set<ProcessPlan>();
  readonly #ended = new AbortController();
  readonly #found = deferred<Endpoint[] | 'stalled'>();
  /** The endpoints, best first. `stalled`: the server failed, but its watcher lives on, so there is no exit to wait for. */
  readonly outcome = this.#found.promise;
  #stall: NodeJS.Timeout | undefined;
  #answeredAt = 0;

  private constructor(project: Project, socketsBefore: Set<string>) {
    this.#project = project;
    this.#socketsBefore = socketsBefore;
    setMaxListeners(0, this.#ended.signal);
  }

  /** Call it before the server is started. */
  static async before(project: Project): Promise<ServerUrlSearch> {
    return new ServerUrlSearch(project, new Set((await socketsByInode()).keys()));
  }

  /** The processes that have opened fewer ports than they seemed to have. */
  get unanswered(): ProcessPlan[] {
    const endpoints = this.#endpoints;
    return [...this.#expected]
      .filter(([plan, count]) => endpoints.filter((each) => each.plan === plan).length < count)
      .map(([plan]) => plan);
  }

  start(processes: ServerProcess[]): void {
    for (const { plan, exited } of processes) {
      this.#expected.set(plan, plan.expectedPorts);
      void exited.then(() => this.#expected.delete(plan));
      if (plan.url) this.#addCandidate({ url: plan.url, plan, labelled: false });
    }
    this.#watchSockets(processes).catch(ignore);
    this.#decide().catch(ignore);
  }

  read(line: string, plan: ProcessPlan): void {
    if (this.#ended.signal.aborted) return;
    if (FATAL.test(line)) this.#stall ??= setTimeout(() => this.#giveUp(), STALL_MS).unref();
    this.#stall?.refresh();
    const echoed = commandEchoedIn(line);
    if (echoed !== undefined) {
      const known = this.#echoing.has(plan) ? (this.#expected.get(plan) ?? 0) : 0;
      this.#echoing.add(plan);
      this.#expected.set(plan, known + Number(mayOpenPort(echoed)));
    } else for (const printed of urlsIn(line)) this.#addCandidate({ ...printed, plan, line });
  }

  end(): void {
    this.#ended.abort();
    clearTimeout(this.#stall);
  }

  get #endpoints(): Endpoint[] {
    const endpoints = [...this.#candidates].flatMap(([port, { url, plan, labelled, line = '' }]): Endpoint[] => {
      const answer = this.#answers.get(port);
      if (!answer) return [];
      const isPage = answer.status !== 404 && !answer.type.includes('json');
      const isDocument = isPage && (answer.location !== undefined || /<[a-z!]/i.test(answer.body));
      const isNamedFront = /^\S*\b(?:web|frontend|client)\b/.test(line);
      // Each criterion outweighs all those after it. Vite beside Laravel or Rails is labelled, but has no page.
      const criteria = [plan.role === 'chosen', isDocument, labelled, plan.role === 'front', isPage, isNamedFront];
      const rank = criteria.reduce((sum, isMet) => sum * 2 + Number(isMet), 0);
      return [{ url, plan, rank, serves: labelled || isDocument ? 'front' : isPage ? 'page' : 'api' }];
    });
    return endpoints.sort((a, b) => b.rank - a.rank);
  }

  async #decide(): Promise<void> {
    for (; ; await pause(TICK_MS / 5, undefined, { signal: this.#ended.signal })) {
      const endpoints = this.#endpoints;
      if (endpoints.length > 0 && Date.now() - this.#answeredAt >= this.#graceMs(endpoints)) {
        return this.#found.resolve(endpoints);
      }
    }
  }

  /** How long after the latest answer another is still waited for. */
  #graceMs(endpoints: Endpoint[]): number {
    const hasFront = endpoints.some(({ serves }) => serves === 'front');
    const { unanswered } = this;
    if (unanswered.length > 0) {
      const lacksFront = !hasFront || unanswered.some(({ role }) => role && !endpoints.some(({ plan }) => plan.role));
      return lacksFront ? OTHER_PARTS_MS.withoutFront : OTHER_PARTS_MS.withFront;
    }
    const [best] = endpoints;
    const isAllThereIs = endpoints.length > 1 || best?.plan.url !== undefined || !this.#project.framework;
    return hasFront || (isAllThereIs && (best?.serves === 'page' || best?.plan.url)) ? 0 : SECOND_BEST_MS;
  }

  #giveUp(): void {
    const endpoints = this.#endpoints;
    this.#found.resolve(endpoints.length > 0 ? endpoints : 'stalled');
  }

  /** For a server that prints no URL, as Vite does with `logLevel: 'warn'`. */
  async #watchSockets(processes: ServerProcess[]): Promise<void> {
    const { signal } = this.#ended;
    const seen = new Set<number>();
    for (;;) {
      await pause(SOCKET_POLL_MS, undefined, { signal });
      const listeners = await listenersIn(topFolder(this.#project));
      const ofFramework = candidatesAmong(listeners, this.#project).filter(({ isFramework }) => isFramework);
      for (const { host, port, lineage } of listeners) {
        const plan = processes.find(({ pid }) => lineage.some((each) => each.pid === pid))?.plan;
        const isNew = !seen.has(port);
        seen.add(port);
        if (!plan || isNew || this.#candidates.has(String(port))) continue;
        const labelled = ofFramework.some((each) => each.port === port);
        const home = await homePageOf({ host, isFramework: labelled }, signal);
        const url = home ?? new URL(`http://${host}/`);
        // A socket for updates, or a debugger's, refuses a plain request.
        const isHttp = home !== undefined || ![400, 426, undefined].includes((await probe(url, signal))?.status);
        if (isHttp) this.#addCandidate({ url, plan, labelled: labelled && home !== undefined });
      }
    }
  }

  #addCandidate(candidate: Candidate): void {
    const { port } = candidate.url;
    const known = this.#candidates.get(port);
    // Of two names for one port the first counts, or the page's origin would depend on which answered sooner.
    if (known ? known.labelled || !candidate.labelled : this.#candidates.size >= MAX_URLS) return;
    const keepsPath = known && known.url.pathname !== '/';
    this.#candidates.set(
      port,
      keepsPath ? { ...candidate, url: parseUrl(known.url.pathname, candidate.url.href) ?? candidate.url } : candidate,
    );
    if (candidate.line !== undefined) {
      clearTimeout(this.#stall);
      this.#stall = undefined;
    }
    if (!known) this.#confirm(port).catch(ignore);
  }

  /** Whether all that listens on the port did so before the server started, and so is another program. */
  async #wasTakenBefore(port: string): Promise<boolean> {
    const sockets = [...(await socketsByInode())].filter(([, socket]) => socket.port === Number(port));
    return sockets.length > 0 && sockets.every(([inode]) => this.#socketsBefore.has(inode));
  }

  async #confirm(port: string): Promise<void> {
    const { signal } = this.#ended;
    for (; ; await pause(TICK_MS, undefined, { signal })) {
      const url = this.#candidates.get(port)?.url;
      const answer = !url || (await this.#wasTakenBefore(port)) ? undefined : await probe(url, signal);
      // 503 is a holding page, which Nuxt shows until it has built.
      if (!answer || answer.status === 503 || url !== this.#candidates.get(port)?.url) continue;
      this.#answers.set(port, answer);
      this.#answeredAt = Date.now();
      return;
    }
  }
}
