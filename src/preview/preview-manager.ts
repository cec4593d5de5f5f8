import { realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { slashed } from '../common/confine.js';
import { Emitter } from '../common/emitter.js';
import { ToolFailure } from '../common/failure.js';
import { protectedFileMatcher } from '../common/protected-files.js';
import { untilAborted } from '../common/waiting.js';
import { DevServers } from './dev/dev-servers.js';
import { namedServersIn, requireNamedServers } from './dev/named-servers.js';
import { pageUrl } from './dev/page-url.js';
import { withDeadline } from './dev/probe.js';
import type { Project } from './dev/project.js';
import { StartFailure } from './dev/start-failure.js';
import type { FileUrlPage } from './file-url-page.js';
import { isOn, type Workspace } from './paths.js';
import { refuseProtectedRoute, requireRoute, routeUrl } from './route.js';
import type { StaticServer } from './static/static-server.js';
import { findTarget, type Target } from './target.js';
import type { Preview, PreviewChange, PreviewEvents, PreviewManagerOptions, PreviewOpenOptions } from './types.js';

/** @internal */
export interface OpenedPreview {
  preview: Preview;
  /** The real path of its project, or of its page if it has none. Previews with the same one share a tab. */
  subject: string;
}

interface OpenRequest extends PreviewOpenOptions {
  restart?: boolean;
}

const START_TIMEOUT_MS = 120_000;

/**
 * Makes a project or a page of the workspace viewable: by the project's dev server, by a static server, or failing
 * that as a plain file. It needs no browser; a view keeps itself current by listening to `change`.
 */
export class PreviewManager {
  /** @internal */
  readonly devServers: DevServers;
  /** @internal What a session needs to hear beyond the public events. */
  readonly sessionEvents = new Emitter<{ openedByHost: OpenedPreview; notice: { origin: string; text: string } }>();
  readonly #options: PreviewManagerOptions & { startTimeoutMs: number };
  readonly #events = new Emitter<PreviewEvents>();
  /** By the folder of their pages. */
  readonly #staticServers = new Map<string, StaticServer>();
  /** By the page's file. */
  readonly #plainFiles = new Map<string, FileUrlPage>();
  readonly #onChange = (change: PreviewChange): void => this.#events.emit('change', change);
  readonly #closed = new AbortController();
  #closing: Promise<void> | undefined;

  constructor(options: PreviewManagerOptions) {
    if (typeof options?.root !== 'string') throw new TypeError('PreviewManager needs "root", the workspace folder.');
    const { startTimeoutMs = START_TIMEOUT_MS, servers = {} } = options;
    if (!(startTimeoutMs > 0))
      throw new RangeError(`"startTimeoutMs" must be a positive number, not ${startTimeoutMs}.`);
    requireNamedServers(servers);
    this.#options = { ...options, root: resolve(options.root), startTimeoutMs };
    this.devServers = new DevServers({
      ...this.#options,
      closed: this.#closed.signal,
      onProgress: (progress) => this.#events.emit('progress', progress),
      onProblem: (problem) => this.#events.emit('problem', problem),
    });
  }

  /**
   * Gives the URL of a project's folder, or of an `.html` or `.htm` file, starting a server if none runs for it. After a
   * fallback or a crash, it tries again. Rejects with a `ToolFailure` if `path` is neither of those in the workspace,
   * or if no server starts and there is no file to fall back on.
   */
  open(path: string, options: PreviewOpenOptions = {}): Promise<Preview> {
    return this.#openForHost(path, options);
  }

  /** As `open`, but first ends the project's dev server, if we started it. A page with no dev server is told to reload. */
  restart(path: string, options: PreviewOpenOptions = {}): Promise<Preview> {
    return this.#openForHost(path, { ...options, restart: true });
  }

  /** Whether a URL (http, https, ws or wss) is on the server of a running preview. */
  serves(url: string): boolean {
    return (this.staticServerAt(url) ?? this.devServers.at(url)) !== undefined;
  }

  /** Emits, before it returns, the events for saves and errors that have happened but are not yet reported. */
  flush(): void {
    for (const source of this.#sources) source.check();
  }

  /** Returns a function that removes the listener. */
  on<Name extends keyof PreviewEvents>(name: Name, listener: (event: PreviewEvents[Name]) => unknown): () => void {
    return this.#events.on(name, listener);
  }

  /** Removes a listener. */
  off<Name extends keyof PreviewEvents>(name: Name, listener: (event: PreviewEvents[Name]) => unknown): void {
    this.#events.off(name, listener);
  }

  /** Ends every server that it started, with all of their processes. */
  close(): Promise<void> {
    this.#closed.abort(new ToolFailure('closed', 'This PreviewManager is closed. Make a new one.'));
    this.#closing ??= Promise.all(this.#sources.map((source) => source.close())).then(() => undefined);
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  staticServerAt(url: string): StaticServer | undefined {
    return [...this.#staticServers.values()].find(({ origin }) => isOn(origin, url));
  }

  /** @internal As `open`, for a caller that takes a tab there itself. */
  async prepare(path: string, request: OpenRequest): Promise<OpenedPreview> {
    const { signal, route } = request;
    signal?.throwIfAborted();
    if (route !== undefined) requireRoute(route);
    const opening = this.#open(path, request).then((opened) => {
      this.#events.emit('open', opened.preview);
      return opened;
    });
    return signal ? untilAborted(opening, signal) : opening;
  }

  get #sources(): (StaticServer | FileUrlPage | DevServers)[] {
    return [...this.#staticServers.values(), ...this.#plainFiles.values(), this.devServers];
  }

  async #openForHost(path: string, request: OpenRequest): Promise<Preview> {
    const opened = await this.prepare(path, request);
    this.sessionEvents.emit('openedByHost', opened);
    return opened.preview;
  }

  async #open(path: string, request: OpenRequest): Promise<OpenedPreview> {
    const workspace = await this.#workspace();
    const target = await findTarget(workspace, path);
    const known = { path: slashed(workspace.root, target.path) || '.' };
    if (!target.project) {
      const url = await this.#serveStatic(workspace, target.page, request);
      return { subject: target.page, preview: { ...known, kind: 'static', url } };
    }
    const { project, page } = target;
    const served = await this.#serveProject(workspace, project, target, request).catch((error: unknown) => {
      if (!(error instanceof StartFailure)) throw error;
      return this.#fallBack(workspace, page, error, request);
    });
    const framework = project.framework && { framework: project.framework.name };
    return { subject: project.folder, preview: { ...known, ...framework, ...served } };
  }

  async #serveStatic(workspace: Workspace, page: string, { route, restart }: OpenRequest): Promise<string> {
    const { StaticServer } = await import('./static/static-server.js');
    this.#closed.signal.throwIfAborted();
    const folder = dirname(page);
    const server =
      this.#staticServers.get(folder) ??
      new StaticServer(workspace, folder, {
        onChange: this.#onChange,
        onNotice: (notice) => this.sessionEvents.emit('notice', notice),
      });
    this.#staticServers.set(folder, server);
    const url = await server.open(page, route);
    if (restart) server.reload(page);
    return url;
  }

  async #serveProject(
    workspace: Workspace,
    project: Project,
    { path, page }: Target,
    { route, restart = false }: OpenRequest,
  ): Promise<Omit<Preview, 'path'>> {
    const { server, home } = await this.devServers.open(workspace, project, restart);
    const isHome = path === project.folder || (route !== undefined && /^[^?#]/.test(route));
    const timeoutMs = Math.min(this.#options.startTimeoutMs, START_TIMEOUT_MS);
    const found = isHome
      ? home
      : page && (await withDeadline(timeoutMs, (signal) => pageUrl(home, project.folder, page, signal)));
    const url = route ? routeUrl(route, found || home, home) : found || home;
    if (route) await refuseProtectedRoute(workspace, project.folder, url);
    this.#closed.signal.throwIfAborted();
    return { kind: 'dev-server', url: url.href, ...server.source, ...(!found && { homeInstead: true }) };
  }

  async #fallBack(
    workspace: Workspace,
    page: string | undefined,
    { message: reason, code, logTail }: StartFailure,
    { restart }: OpenRequest,
  ): Promise<Omit<Preview, 'path'>> {
    if (page === undefined) throw new ToolFailure(code, `No dev server runs. ${reason}`, { content: logTail });
    const { FileUrlPage } = await import('./file-url-page.js');
    this.#closed.signal.throwIfAborted();
    const file = this.#plainFiles.get(page) ?? new FileUrlPage(workspace, page, this.#onChange);
    this.#plainFiles.set(page, file);
    await file.watchReferences();
    if (restart) file.reload();
    return { kind: 'file', url: file.url, reason, code, ...(logTail !== undefined && { logTail }) };
  }

  async #workspace(): Promise<Workspace> {
    const { policy, servers } = this.#options;
    const root = await realpath(this.#options.root).catch((cause: unknown) => {
      const message = `The workspace folder ${JSON.stringify(this.#options.root)} does not exist.`;
      throw new ToolFailure('not_found', message, { cause });
    });
    return {
      root,
      isProtected: policy ? (path) => policy.isProtectedFile(path) : protectedFileMatcher(),
      namedServers: await namedServersIn(root, servers),
    };
  }
}
