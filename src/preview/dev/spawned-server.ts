import { setTimeout as pause } from 'node:timers/promises';
import type { ProcessExit } from '../../common/process-tree.js';
import { ignore, untilAborted, withTimeout } from '../../common/waiting.js';
import { isOn } from '../paths.js';
import type { PreviewProblem } from '../types.js';
import { type DevServer, ERROR_REPORTED } from './dev-server.js';
import type { Launch, ProcessPlan } from './launch.js';
import { listenersIn } from './listeners.js';
import { loopbackUrl } from './named-servers.js';
import type { OutputBuffer } from './output-buffer.js';
import { acceptsConnections } from './probe.js';
import { frameworkName, type Project, projectIn, topFolder } from './project.js';
import { ServerProcess } from './server-process.js';
import { type Endpoint, ServerUrlSearch } from './server-url-search.js';
import { diagnose, quoted, StartFailure } from './start-failure.js';

export interface SpawnedServerOptions {
  root: string;
  startTimeoutMs: number;
  passEnv: readonly string[] | undefined;
  output: OutputBuffer;
  onProgress(line: string): void;
  onProblem(problem: PreviewProblem): void;
}

interface Exit {
  process: ServerProcess;
  exit: ProcessExit;
}

/** A problem is printed in several writes; it is reported once they have had this long to arrive. */
const GATHER_MS = 150;
/** How long a closed port may be a restart, and not yet a part that has died. */
const RESTART_MS = 3_000;

/** One run of a project's processes. */
export class SpawnedServer implements DevServer {
  readonly project: Project;
  readonly source: DevServer['source'];
  readonly ready: Promise<URL>;
  folder: string;
  framework: string | undefined;
  readonly #options: SpawnedServerOptions;
  readonly #ended = new AbortController();
  #processes: ServerProcess[] = [];
  /** The one that is opened comes first. */
  #endpoints: Endpoint[] = [];
  /** Those that are still to be reported. */
  readonly #exits: Exit[] = [];
  #hasLostPart = false;
  #gathering: NodeJS.Timeout | undefined;

  constructor(project: Project, launch: Launch, options: SpawnedServerOptions) {
    this.project = project;
    this.folder = project.folder;
    this.framework = frameworkName(project);
    this.source = { command: launch.processes.map(({ command }) => command).join(' & ') };
    this.#options = options;
    this.ready = this.#start(launch);
    this.ready.catch(ignore);
  }

  get origin(): string | undefined {
    return this.#endpoints[0]?.url.origin;
  }

  get urls(): URL[] {
    return this.#endpoints.map(({ url }) => url);
  }

  get hasEnded(): boolean {
    return this.#ended.signal.aborted;
  }

  get compilingSince(): number | undefined {
    return this.#processes.find(({ plan }) => plan === this.#endpoints[0]?.plan)?.compilingSince;
  }

  /** A front end may call its API by any name of loopback. */
  has(url: string): boolean {
    if (isOn(this.origin, url)) return true;
    const port = loopbackUrl(url.replace(/^ws/, 'http'))?.port;
    return this.#endpoints.slice(1).some((each) => each.url.port === port);
  }

  /** The home page of another process than the front end, by the folder that it works in. */
  homeOfPart(folder: string): URL | undefined {
    return folder === this.project.folder ? undefined : this.#endpoints.find(({ plan }) => plan.cwd === folder)?.url;
  }

  async isUsable(): Promise<boolean> {
    for (const deadline = Date.now() + RESTART_MS; !this.hasEnded && !this.#hasLostPart; await pause(GATHER_MS)) {
      if ((await Promise.all(this.#endpoints.map(({ url }) => acceptsConnections(url)))).every(Boolean)) return true;
      if (Date.now() > deadline) break;
    }
    return false;
  }

  /** Reports at once a problem whose lines are still being gathered. */
  check(): void {
    const { origin } = this;
    if (!origin) return;
    for (const { process, exit } of this.#exits.splice(0)) {
      const what = this.hasEnded ? 'The dev server crashed' : 'A part of the dev server crashed';
      const message = `${what}: ${quoted(process.plan.command)} ${describeExit(exit)}.${process.describeHeldBack()}`;
      process.takeError();
      this.#options.onProblem({ kind: 'crash', origin, message, logTail: process.logTail });
    }
    for (const process of this.hasEnded ? [] : this.#processes) {
      const logTail = process.takeError();
      if (!logTail) continue;
      const message = this.#nameOf(process.plan)
        ? `The dev server's ${quoted(process.plan.name)} reported an error.`
        : ERROR_REPORTED;
      this.#options.onProblem({
        kind: 'compile-error',
        origin,
        message: message + process.describeHeldBack(logTail),
        logTail,
      });
    }
  }

  async stop(): Promise<void> {
    this.#ended.abort();
    clearTimeout(this.#gathering);
    await Promise.all(this.#processes.map((process) => process.stop()));
  }

  async #start({ processes: plans, notes }: Launch): Promise<URL> {
    const { startTimeoutMs, onProgress } = this.#options;
    const search = await ServerUrlSearch.before(this.project);
    this.#ended.signal.throwIfAborted();

    this.#processes = plans.map((plan) => this.#spawn(plan, search));
    const [front] = this.#processes as [ServerProcess];
    search.start(this.#processes);
    const start = withTimeout(Promise.race([search.outcome, front.exited]), startTimeoutMs, ignore);
    const outcome = await untilAborted(start, this.#ended.signal).finally(() => search.end());
    if (Array.isArray(outcome) && outcome[0]) {
      const [{ url }] = outcome;
      await this.#identify(url);
      this.#endpoints = outcome;
      const late = search.unanswered.map(
        ({ command }) => `${quoted(command)} may have a server that is not up yet: see its log.`,
      );
      if (outcome.length > 1) this.source.otherUrls = outcome.slice(1).map((each) => each.url.href);
      if (notes.length + late.length > 0) this.source.notes = [...notes, ...late];
      for (const process of this.#processes) void process.exited.then((exit) => this.#noteExit({ process, exit }));
      this.check();
      onProgress(`Ready at ${url.href}`);
      return url;
    }

    await this.stop();
    const { plan, logTail } = front;
    const [command, heldBack] = [quoted(plan.command), front.describeHeldBack()];
    if (outcome && !Array.isArray(outcome)) {
      const ending = outcome === 'stalled' ? 'failed' : describeExit(outcome);
      throw diagnose(plan.install, logTail, `${command} ${ending} before it served anything.${heldBack}`);
    }
    const message = `${command} timed out: it served no page within ${startTimeoutMs / 1000} s.${heldBack}`;
    throw new StartFailure('start_timeout', message, logTail);
  }

  #spawn(plan: ProcessPlan, search: ServerUrlSearch): ServerProcess {
    const { root, passEnv, output, onProgress } = this.#options;
    onProgress(`Starting ${quoted(plan.command)}`);
    const onLine = (line: string): void => {
      output.add(line, this.#nameOf(plan));
      if (this.origin) return;
      search.read(line, plan);
      onProgress(line);
    };
    return new ServerProcess(plan, { root, passEnv, onLine, onErrorLine: () => this.#checkSoon() });
  }

  #nameOf({ name }: ProcessPlan): string | undefined {
    return this.#processes.length > 1 ? name : undefined;
  }

  /** A monorepo's script starts its apps in their own folders. */
  async #identify(home: URL): Promise<void> {
    const listener = (await listenersIn(topFolder(this.project))).find(({ port }) => port === Number(home.port));
    const cwd = listener?.lineage[0]?.cwd;
    if (cwd === undefined || cwd === this.project.folder) return;
    const project = await projectIn(cwd);
    if (project.manifest || project.backend) [this.folder, this.framework] = [cwd, frameworkName(project)];
  }

  #noteExit(ended: Exit): void {
    const isFront = ended.process.plan === this.#endpoints[0]?.plan;
    const hasServed = this.#endpoints.some(({ plan }) => plan === ended.process.plan);
    // A build or a migration beside the servers ends when it is done.
    if (this.hasEnded || (!hasServed && ended.exit.code === 0)) return;
    this.#exits.push(ended);
    this.#hasLostPart = true;
    if (isFront) void this.stop();
    this.#gathering = setTimeout(() => this.check(), GATHER_MS);
  }

  #checkSoon(): void {
    if (this.hasEnded) return;
    clearTimeout(this.#gathering);
    this.#gathering = setTimeout(() => this.check(), GATHER_MS);
  }
}

function describeExit({ code, signal, error }: ProcessExit): string {
  if (error) return `could not be run (${error.message})`;
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}
