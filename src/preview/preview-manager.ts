import { realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { slashed } from '../common/confine.js';
import { Emitter } from '../common/emitter.js';
import { ToolFailure } from '../common/failure.js';
import { protectedFileMatcher } from '../common/protected-files.js';
import { parseUrl } from '../common/url.js';
import { untilAborted } from '../common/waiting.js';
import { DevServer } from './dev/dev-server.js';
import { planLaunch } from './dev/launch.js';
import type { ServerOutput } from './dev/output-buffer.js';
import { pageAddress } from './dev/page-address.js';
import { findProject, type Project } from './dev/project.js';
import { StartFailure } from './dev/start-failure.js';
import { pageFile } from './page-file.js';
import type { Workspace } from './paths.js';
import type { PlainFile } from './plain-file.js';
import type { StaticServer } from './static/static-server.js';
import type { Preview, PreviewChange, PreviewEvents, PreviewManagerOptions, PreviewOpenOptions } from './types.js';

const START_TIMEOUT_MS = 120_000;

/**
 * Makes a page of the workspace viewable: by a static server, by the project's own dev server, or failing that as a
 * plain file. It needs no browser; a view keeps itself current by listening to `change`.
 */
export class PreviewManager {
  readonly #options: PreviewManagerOptions;
  readonly #events = new Emitter<PreviewEvents>();
  /** By the folder of their pages. */
  readonly #staticServers = new Map<string, StaticServer>();
  /** By the project's folder. */
  readonly #devServers = new Map<string, DevServer>();
  /** By the page's file. */
  readonly #plainFiles = new Map<string, PlainFile>();
  readonly #onChange = (change: PreviewChange): void => this.#events.emit('change', change);
  #closing: Promise<void> | undefined;

  constructor(options: PreviewManagerOptions) {
    if (typeof options?.root !== 'string') throw new TypeError('PreviewManager needs "root", the workspace folder.');
    const { startTimeoutMs } = options;
    if (startTimeoutMs !== undefined && !(startTimeoutMs > 0)) {
      throw new RangeError(`"startTimeoutMs" must be a positive number, not ${startTimeoutMs}.`);
    }
    this.#options = { ...options, root: resolve(options.root) };
  }

  /**
   * Gives the address of an `.html` or `.htm` file, starting a server if none runs for it. After a fallback or a
   * crash, it tries again. Rejects with a `ToolFailure` if `path` is not such a file in the workspace.
   */
  open(path: string, options: PreviewOpenOptions = {}): Promise<Preview> {
    return this.#openUnlessAborted(path, false, options);
  }

  /** As `open`, but first ends the project's dev server, if one runs. */
  restart(path: string, options: PreviewOpenOptions = {}): Promise<Preview> {
    return this.#openUnlessAborted(path, true, options);
  }

  /** Whether an address (http, https, ws or wss) is on the server of a running preview. */
  serves(url: string): boolean {
    return [...this.#staticServers.values(), ...this.#devServers.values()].some(({ origin }) => isOn(origin, url));
  }

  /** Emits, before it returns, the events for saves and errors that have happened but are not yet reported. */
  flush(): void {
    for (const sources of [this.#staticServers, this.#devServers, this.#plainFiles]) {
      for (const source of sources.values()) source.check();
    }
  }

  /** Returns a function that removes the listener. */
  on<Name extends keyof PreviewEvents>(name: Name, listener: (event: PreviewEvents[Name]) => unknown): () => void {
    return this.#events.on(name, listener);
  }

  /** Removes a listener. */
  off<Name extends keyof PreviewEvents>(name: Name, listener: (event: PreviewEvents[Name]) => unknown): void {
    this.#events.off(name, listener);
  }

  /** Ends every server, with all the processes that it started. */
  close(): Promise<void> {
    this.#closing ??= Promise.all([
      ...[...this.#staticServers.values(), ...this.#plainFiles.values()].map((source) => source.close()),
      ...[...this.#devServers.values()].map((server) => server.stop()),
    ]).then(() => undefined);
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal The running dev server that an address is on. */
  devServerAt(url: string): DevServer | undefined {
    return [...this.#devServers.values()].find(({ origin }) => isOn(origin, url));
  }

  /** @internal The output of the dev server that a URL is on, or was on until that server ended. */
  serverOutput(url: string): ServerOutput | undefined {
    const ended = [...this.#devServers.values()].find(({ lastOrigin }) => isOn(lastOrigin, url));
    return (this.devServerAt(url) ?? ended)?.output.read();
  }

  /** @internal The real path of the folder that the paths of a preview's URLs start from. */
  folderOf(url: string): string | undefined {
    const server = [...this.#staticServers.values()].find(({ origin }) => isOn(origin, url));
    return server?.root ?? this.devServerAt(url)?.launch.folder;
  }

  async #openUnlessAborted(path: string, restart: boolean, { signal }: PreviewOpenOptions): Promise<Preview> {
    signal?.throwIfAborted();
    const opening = this.#open(path, restart).then((preview) => {
      this.#events.emit('open', preview);
      return preview;
    });
    return signal ? untilAborted(opening, signal) : opening;
  }

  async #open(path: string, restart: boolean): Promise<Preview> {
    const workspace = await this.#workspace();
    const page = await pageFile(workspace, path);
    const project = await findProject(workspace.root, page);
    const known = { path: slashed(workspace.root, page), ...(project && { framework: project.framework.name }) };
    if (!project) return { ...known, kind: 'static', url: await this.#serveStatic(workspace, page) };
    try {
      return { ...known, kind: 'dev-server', ...(await this.#serveProject(workspace, project, page, restart)) };
    } catch (error) {
      if (!(error instanceof StartFailure)) throw error;
      const { message: reason, code, logTail } = error;
      const url = await this.#watchPlainFile(workspace, page);
      return { ...known, kind: 'file', url, reason, code, ...(logTail !== undefined && { logTail }) };
    }
  }

  async #serveStatic(workspace: Workspace, page: string): Promise<string> {
    const { StaticServer } = await import('./static/static-server.js');
    this.#assertOpen();
    const folder = dirname(page);
    const server = this.#staticServers.get(folder) ?? new StaticServer(workspace, folder, this.#onChange);
    this.#staticServers.set(folder, server);
    return server.open(page);
  }

  async #serveProject(
    workspace: Workspace,
    project: Project,
    page: string,
    restart: boolean,
  ): Promise<Pick<Preview, 'url' | 'command' | 'homeInstead'>> {
    const server = this.#devServer(workspace, project, restart);
    const home = await server.ready.catch((error: unknown) => {
      if (!(error instanceof Error && error.name === 'AbortError')) throw error;
    });
    // A restart replaced the server while it started, so its successor is the one to wait for.
    if (!home) return this.#serveProject(workspace, project, page, false);
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), Math.min(this.#startTimeoutMs, START_TIMEOUT_MS));
    const url = await pageAddress(home, project.folder, page, patience.signal).finally(() => clearTimeout(timer));
    this.#assertOpen();
    return { url: (url ?? home).href, command: server.launch.command, ...(!url && { homeInstead: true }) };
  }

  /** Synchronous, so that calls that race share one server. */
  #devServer(workspace: Workspace, project: Project, restart: boolean): DevServer {
    this.#assertOpen();
    const current = this.#devServers.get(project.folder);
    if (current && !current.hasEnded && !restart) return current;
    void current?.stop();
    const name = slashed(workspace.root, project.folder) || '.';
    const server = new DevServer(planLaunch(project, this.#options), {
      startTimeoutMs: this.#startTimeoutMs,
      replaces: current,
      onProgress: (line) => this.#events.emit('progress', { project: name, line }),
      onProblem: (problem) => this.#events.emit('problem', problem),
    });
    this.#devServers.set(project.folder, server);
    return server;
  }

  async #watchPlainFile(workspace: Workspace, page: string): Promise<string> {
    const { PlainFile } = await import('./plain-file.js');
    this.#assertOpen();
    const file = this.#plainFiles.get(page) ?? new PlainFile(workspace, page, this.#onChange);
    this.#plainFiles.set(page, file);
    await file.watchReferences();
    return file.url;
  }

  async #workspace(): Promise<Workspace> {
    const { root, policy } = this.#options;
    return {
      root: await realpath(root).catch((cause: unknown) => {
        throw new ToolFailure('not_found', `The workspace folder ${JSON.stringify(root)} does not exist.`, { cause });
      }),
      isProtected: policy ? (path) => policy.isProtectedFile(path) : protectedFileMatcher(),
    };
  }

  get #startTimeoutMs(): number {
    return this.#options.startTimeoutMs ?? START_TIMEOUT_MS;
  }

  #assertOpen(): void {
    if (this.#closing) throw new ToolFailure('closed', 'This PreviewManager is closed. Make a new one.');
  }
}

function isOn(origin: string | undefined, url: string): boolean {
  return origin !== undefined && parseUrl(url)?.host === new URL(origin).host;
}
