import { slashed } from '../../common/confine.js';
import { Mutex } from '../../common/mutex.js';
import { isOn, type Workspace } from '../paths.js';
import type { PreviewManagerOptions, PreviewProblem, PreviewProgress } from '../types.js';
import type { DevServer } from './dev-server.js';
import { ExternalServer } from './external-server.js';
import { planLaunch } from './launch.js';
import { OutputBuffer, type ServerOutput } from './output-buffer.js';
import { acceptsConnections, withDeadline } from './probe.js';
import type { Project } from './project.js';
import { findRunningServer } from './running-server.js';
import { SpawnedServer } from './spawned-server.js';
import { StartFailure } from './start-failure.js';

export interface DevServersOptions extends PreviewManagerOptions {
  startTimeoutMs: number;
  /** Aborted when the manager closes. */
  closed: AbortSignal;
  onProgress(progress: PreviewProgress): void;
  onProblem(problem: PreviewProblem): void;
}

interface ProjectState {
  /** Choosing a server takes a few steps, and calls that race must share one. */
  choosing: Mutex;
  output: OutputBuffer;
  server?: DevServer;
}

/** A server of the person's may still be compiling its home page, or may be suspended and never answer. */
const MAX_FIND_MS = 60_000;

/** One dev server for each project: the one that the host named, else the person's own, else one that we start. */
export class DevServers {
  readonly #options: DevServersOptions;
  /** By folder. */
  readonly #projects = new Map<string, ProjectState>();

  constructor(options: DevServersOptions) {
    this.#options = options;
  }

  /** The project's server once it answers, with its home page. Rejects with a {@link StartFailure}. */
  async open(workspace: Workspace, project: Project, restart: boolean): Promise<{ server: DevServer; home: URL }> {
    const state = this.#projects.get(project.folder) ?? { choosing: new Mutex(), output: new OutputBuffer() };
    this.#projects.set(project.folder, state);
    const server = await state.choosing.run(async () => {
      if (state.server && !restart && (await isUsable(state.server))) return state.server;
      await state.server?.stop();
      return this.#choose(workspace, project, state);
    });
    const home = await server.ready.catch((error: unknown) => {
      if (!(error instanceof Error && error.name === 'AbortError')) throw error;
    });
    // A restart replaced the server while it started, so its successor is the one to wait for.
    return home ? { server, home } : this.open(workspace, project, false);
  }

  /** The running server that a URL is on. */
  at(url: string): DevServer | undefined {
    return this.#all.find((server) => isOn(server.origin, url) && !server.hasEnded);
  }

  /** The output of the server that a URL is on, or was on until it ended, if we started that server. */
  outputAt(url: string): ServerOutput | undefined {
    const server = this.at(url) ?? this.#all.find(({ origin }) => isOn(origin, url));
    return server instanceof SpawnedServer ? this.#projects.get(server.folder)?.output.read() : undefined;
  }

  check(): void {
    for (const server of this.#all) server.check();
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((server) => server.stop()));
  }

  get #all(): DevServer[] {
    return [...this.#projects.values()].flatMap(({ server }) => server ?? []);
  }

  async #choose(workspace: Workspace, project: Project, state: ProjectState): Promise<DevServer> {
    const { closed, startTimeoutMs, onProblem } = this.#options;
    const { folder } = project;
    closed.throwIfAborted();
    const external = await this.#findExternal(workspace, project);
    const launch = external ?? (await planLaunch(project, this.#options));
    // Nothing is awaited from here on, so `close` either sees the new server or has prevented it.
    closed.throwIfAborted();
    const onProgress = (line: string): void =>
      this.#options.onProgress({ project: slashed(workspace.root, folder) || '.', line });
    state.server =
      launch instanceof ExternalServer
        ? launch
        : new SpawnedServer(project, launch, { startTimeoutMs, output: state.output, onProgress, onProblem });
    return state.server;
  }

  async #findExternal({ namedServers }: Workspace, project: Project): Promise<ExternalServer | undefined> {
    const { closed, startTimeoutMs, onProblem } = this.#options;
    const home = namedServers.get(project.folder);
    if (home) {
      if (await acceptsConnections(home)) return new ExternalServer({ project, home, runBy: 'host', onProblem });
      const message = `Nothing answers at ${home.origin}, where the host says that this project is served.`;
      throw new StartFailure('server_unreachable', `${message} Ask the user to start that server.`);
    }
    const running = await withDeadline(Math.min(startTimeoutMs, MAX_FIND_MS), (deadline) =>
      findRunningServer(project, AbortSignal.any([closed, deadline])),
    );
    return running && new ExternalServer({ project, ...running, runBy: 'person', onProblem });
  }
}

async function isUsable(server: DevServer): Promise<boolean> {
  if (server.hasEnded) return false;
  return server instanceof ExternalServer ? acceptsConnections(await server.ready) : true;
}
