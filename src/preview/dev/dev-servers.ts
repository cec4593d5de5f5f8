import { timeoutSignal } from '../../common/deadline.js';
import { Mutex } from '../../common/mutex.js';
import { displayPath, type Workspace } from '../paths.js';
import type { PreviewManagerOptions, PreviewProblem, PreviewProgress } from '../types.js';
import type { DevServer } from './dev-server.js';
import { ExternalServer } from './external-server.js';
import { planLaunch } from './launch.js';
import type { DeclaredProcess } from './launch-files.js';
import { OutputBuffer, type ServerOutput } from './output-buffer.js';
import { acceptsConnections } from './probe.js';
import type { Project } from './project.js';
import { findRunningServer } from './running-server.js';
import { ServerSaves, type SourceSave } from './server-saves.js';
import { SpawnedServer } from './spawned-server.js';
import { StartFailure } from './start-failure.js';

export interface DevServersOptions extends PreviewManagerOptions {
  startTimeoutMs: number;
  /** Aborted when the manager closes. */
  closed: AbortSignal;
  onProgress(progress: PreviewProgress): void;
  onProblem(problem: PreviewProblem): void;
  onSaved(watched: WatchedServer, saves: SourceSave[]): void;
}

/** A dev server that a tab is on, with the saves in its project. */
export interface WatchedServer {
  /** The workspace's real path. */
  root: string;
  server: DevServer;
  saves: ServerSaves;
}

/** What one call asks of a project's server. */
export interface ServerRequest {
  restart?: boolean | undefined;
  /** A server that is said to run already. */
  url?: URL | undefined;
  /** Resolves if a command that is not the project's own script may run. */
  permit(command: string): Promise<void>;
}

interface ProjectState {
  /** Choosing a server takes a few steps, and calls that race must share one. */
  choosing: Mutex;
  output: OutputBuffer;
  server?: DevServer;
  watched?: WatchedServer | undefined;
  /** The `command` and `url` that it was chosen by. */
  chosenBy?: string;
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
  async open(
    workspace: Workspace,
    project: Project,
    request: ServerRequest,
  ): Promise<{ server: DevServer; home: URL }> {
    const part = request.restart || commandOfCall(project) ? undefined : this.#partOfRunning(project, request.url);
    if (part) return part;
    const state: ProjectState = this.#projects.get(project.folder) ?? {
      choosing: new Mutex(),
      output: new OutputBuffer(),
    };
    this.#projects.set(project.folder, state);
    const chosenBy = JSON.stringify([request.url, commandOfCall(project)]);
    const server = await state.choosing.run(async () => {
      const isSame = !request.restart && state.chosenBy === chosenBy && !state.watched?.saves.code.isOutdated;
      if (state.server && isSame && (await state.server.isUsable())) return state.server;
      const chosen = await this.#replace(workspace, project, state, request);
      state.chosenBy = chosenBy;
      return chosen;
    });
    const home = await server.ready.catch((error: unknown) => {
      if (!(error instanceof Error && error.name === 'AbortError')) throw error;
    });
    if (home && this.#options.watchesSaves && state.server === server)
      await this.#watch(workspace, state, server).saves.ready;
    // A restart replaced the server while it started, so its successor is the one to wait for.
    return home ? { server, home } : this.open(workspace, project, { ...request, restart: false });
  }

  /** The running server that a URL is on. */
  at(url: string): DevServer | undefined {
    return this.#all.find((server) => server.has(url) && !server.hasEnded);
  }

  /** The server that a URL is on, or was on until it ended. */
  watchedAt(url: string): WatchedServer | undefined {
    const all = [...this.#projects.values()].flatMap(({ watched }) => (watched?.server.has(url) ? watched : []));
    return all.find(({ server }) => !server.hasEnded) ?? all[0];
  }

  async sync(): Promise<void> {
    await Promise.all([...this.#projects.values()].map(({ watched }) => watched?.saves.sync()));
  }

  /** The output of the server that a URL is on, or was on until it ended, if we started that server. */
  outputAt(url: string): ServerOutput | undefined {
    const server = this.at(url) ?? this.#all.find((each) => each.has(url));
    return server instanceof SpawnedServer ? this.#projects.get(server.project.folder)?.output.read() : undefined;
  }

  check(): void {
    for (const server of this.#all) server.check();
  }

  async close(): Promise<void> {
    for (const { watched } of this.#projects.values()) watched?.saves.close();
    await Promise.all(this.#all.map((server) => server.stop()));
  }

  get #all(): DevServer[] {
    return [...this.#projects.values()].flatMap(({ server }) => server ?? []);
  }

  /** A server of ours that the call means: by its URL, or as one process of a launch file's. */
  #partOfRunning({ folder, declared }: Project, url: URL | undefined): { server: DevServer; home: URL } | undefined {
    for (const server of this.#all) {
      if (!(server instanceof SpawnedServer) || server.hasEnded) continue;
      const home = url ? server.has(url.href) && url : declared && server.homeOfPart(folder);
      if (home) return { server, home };
    }
    return undefined;
  }

  #watch({ root }: Workspace, state: ProjectState, server: DevServer): WatchedServer {
    this.#options.closed.throwIfAborted();
    if (state.watched?.server === server) return state.watched;
    state.watched?.saves.close();
    const watched: WatchedServer = {
      root,
      server,
      saves: new ServerSaves(root, server, (saves) => this.#options.onSaved(watched, saves)),
    };
    state.watched = watched;
    return watched;
  }

  async #replace(
    workspace: Workspace,
    project: Project,
    state: ProjectState,
    request: ServerRequest,
  ): Promise<DevServer> {
    const { closed, startTimeoutMs, passEnv, onProblem } = this.#options;
    const { root } = workspace;
    const givenCommand = commandOfCall(project);
    let external: ExternalServer | undefined;
    // A command that is refused, or a wrong URL, must not cost the server that runs.
    if (givenCommand) {
      if (this.#options.trusted !== false) await request.permit(givenCommand.command);
    } else {
      if (!request.url) await state.server?.stop();
      external = await this.#findNamed(workspace, project, request.url);
    }
    await state.server?.stop();
    closed.throwIfAborted();
    if (!givenCommand) external ??= await this.#findRunning(project);
    const launch =
      external ?? (await planLaunch(project, { ...this.#options, root, signal: closed, permit: request.permit }));
    // Nothing is awaited from here on, so `close` either sees the new server or has prevented it.
    closed.throwIfAborted();
    const onProgress = (line: string): void =>
      this.#options.onProgress({ project: displayPath(root, project.folder), line });
    const options = { root, startTimeoutMs, passEnv, output: state.output, onProgress, onProblem };
    state.server = launch instanceof ExternalServer ? launch : new SpawnedServer(project, launch, options);
    return state.server;
  }

  async #findNamed(
    { namedServers }: Workspace,
    project: Project,
    url: URL | undefined,
  ): Promise<ExternalServer | undefined> {
    const home = url ?? namedServers.get(project.folder);
    if (!home) return undefined;
    const { onProblem } = this.#options;
    if (await acceptsConnections(home))
      return new ExternalServer({ project, home, runBy: url ? 'person' : 'host', onProblem });
    const advice = url
      ? '. Check "url", or give "command" to start it.'
      : ', where the host says that this project is served. Ask the user to start that server.';
    throw new StartFailure('server_unreachable', `Nothing answers at ${home.origin}${advice}`);
  }

  async #findRunning(project: Project): Promise<ExternalServer | undefined> {
    const { closed, startTimeoutMs, onProblem } = this.#options;
    const running = await findRunningServer(project, timeoutSignal(Math.min(startTimeoutMs, MAX_FIND_MS), closed));
    return running && new ExternalServer({ project, ...running, runBy: 'person', onProblem });
  }
}

/** The process that a call's `command` asks for, if it gave one. */
function commandOfCall({ declared }: Project): DeclaredProcess | undefined {
  return declared?.processes.find(({ isArgument }) => isArgument);
}
