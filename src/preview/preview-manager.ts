import { realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { timeoutSignal } from '../common/deadline.js';
import { Emitter } from '../common/emitter.js';
import { invalidCall, ToolFailure } from '../common/failure.js';
import { protectedFileMatcher } from '../common/protected-files.js';
import { untilAborted } from '../common/waiting.js';
import { findDeclaredProject } from './dev/declared-project.js';
import { DevServers, type WatchedServer } from './dev/dev-servers.js';
import { loopbackUrl, namedServersIn, requireNamedServers } from './dev/named-servers.js';
import { pageUrl } from './dev/page-url.js';
import { frameworkName, type Project, projectIn } from './dev/project.js';
import type { SourceSave } from './dev/server-saves.js';
import { StartFailure } from './dev/start-failure.js';
import type { FileUrlPage } from './file-url-page.js';
import { displayPath, isOn, type Workspace } from './paths.js';
import { refuseProtectedRoute, requireRoute, routeUrl } from './route.js';
import type { StaticServer } from './static/static-server.js';
import { findPath, findTarget, refuseFolder, type Target } from './target.js';
import type { Preview, PreviewChange, PreviewEvents, PreviewManagerOptions, PreviewOpenOptions } from './types.js';

/** @internal */
export interface OpenedPreview {
  preview: Preview;
  /** The real path of its project, or of its page if it has none. Previews with the same one share a tab. */
  subject: string;
}

interface OpenRequest extends PreviewOpenOptions {
  restart?: boolean;
  /** Judges a command as one for a terminal, and asks the person if need be. Rejects with a `ToolFailure`. */
  permit?(command: string): Promise<void>;
}

/** A launch file that fails in one of these ways gives way to the project's own script or page. */
const UNUSABLE = new Set(['broken_launch_file', 'program_missing', 'denied', 'no_confirm', 'confirm_failed']);

const START_TIMEOUT_MS = 120_000;

/**
 * Makes a project or a page of the workspace viewable: by the project's dev server, by a static server, or failing
 * that as a plain file. It needs no browser; a view keeps itself current by listening to `change`.
 */
export class PreviewManager {
  /** @internal */
  readonly devServers: DevServers;
  /** @internal What a session needs to hear beyond the public events. */
  readonly sessionEvents = new Emitter<{
    openedByHost: OpenedPreview;
    notice: { origin: string; text: string };
    saved: { watched: WatchedServer; saves: SourceSave[] };
  }>();
  readonly #options: PreviewManagerOptions & { startTimeoutMs: number };
  readonly #events = new Emitter<PreviewEvents>();
  /** By the folder of their pages. */
  readonly #staticServers = new Map<string, StaticServer>();
  /** By the page's file. */
  readonly #plainFiles = new Map<string, FileUrlPage>();
  /** The `command` and `url` that each folder was last opened by. */
  readonly #given = new Map<string, Pick<OpenRequest, 'command' | 'url'>>();
  readonly #permitted = new Set<string>();
  readonly #onChange = (change: PreviewChange): void => this.#events.emit('change', change);
  readonly #closed = new AbortController();
  #closing: Promise<void> | undefined;

  constructor(options: PreviewManagerOptions) {
    if (typeof options?.root !== 'string') throw new TypeError('PreviewManager needs "root", the workspace folder.');
    const { startTimeoutMs = START_TIMEOUT_MS, servers = {}, redact = String } = options;
    if (!(startTimeoutMs > 0))
      throw new RangeError(`"startTimeoutMs" must be a positive number, not ${startTimeoutMs}.`);
    requireNamedServers(servers);
    this.#options = { ...options, root: resolve(options.root), startTimeoutMs };
    this.devServers = new DevServers({
      ...this.#options,
      closed: this.#closed.signal,
      onProgress: (progress) => this.#events.emit('progress', { ...progress, line: redact(progress.line) }),
      onSaved: (watched, saves) => this.sessionEvents.emit('saved', { watched, saves }),
      onProblem: (problem) => this.#events.emit('problem', { ...problem, logTail: redact(problem.logTail) }),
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

  /** @internal As `flush`, but it looks only at the files that the system's events name. */
  async sync(): Promise<void> {
    await Promise.all(this.#sources.map((source) => source.sync()));
    this.devServers.check();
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
    const { signal, route, url, command } = request;
    signal?.throwIfAborted();
    if (route !== undefined) requireRoute(route);
    if (url !== undefined && !loopbackUrl(url)) throw invalidCall('"url" must be an http or https URL on localhost.');
    if (command !== undefined && !(typeof command === 'string' && command.trim()))
      throw invalidCall('"command" is empty.');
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
    const { real, isFolder } = await findPath(workspace, path);
    const folder = isFolder ? real : dirname(real);
    const { command, url } = request.command || request.url ? request : (this.#given.get(folder) ?? {});
    if (!command && !url) return this.#openDetected(workspace, real, isFolder, request);
    const processes = command ? [{ name: 'command', command, cwd: folder, url, isArgument: true }] : [];
    const project = { ...(await projectIn(folder)), ...(command && { declared: { top: folder, processes } }) };
    const target = { path: real, project, ...(!isFolder && { page: real }) };
    const opened = await this.#openTarget(workspace, target, { ...request, command, url }).catch((error: unknown) => {
      this.#given.delete(folder);
      throw error;
    });
    // A `url` on a server that we started only names a page, so it is not kept for later calls.
    if (command || opened.preview.runBy) this.#given.set(folder, { command, url });
    return opened;
  }

  /** With no `command` or `url`: by the project's launch file, or else by what its own files show. */
  async #openDetected(
    workspace: Workspace,
    real: string,
    isFolder: boolean,
    request: OpenRequest,
  ): Promise<OpenedPreview> {
    const target = await findTarget(workspace, real, isFolder);
    const home = target?.project?.folder ?? (isFolder ? real : undefined);
    let note: string | undefined;
    try {
      const mayUseLaunchFile =
        home !== undefined && !workspace.namedServers.has(home) && this.#options.trusted !== false;
      const project = mayUseLaunchFile ? await findDeclaredProject(workspace.root, home) : undefined;
      if (project) {
        const path = real === home ? project.folder : real;
        const { subject, preview } = await this.#openTarget(workspace, { path, page: target?.page, project }, request);
        return { subject, preview: { ...preview, path: displayPath(workspace.root, real) } };
      }
    } catch (error) {
      if (!(error instanceof StartFailure || error instanceof ToolFailure) || !UNUSABLE.has(error.code)) throw error;
      if (!target) throw error instanceof StartFailure ? new ToolFailure(error.code, error.message) : error;
      note = `The project's launch file was not used. ${error.message}`;
    }
    const opened = await this.#openTarget(workspace, target ?? (await refuseFolder(workspace, real)), request);
    if (note) opened.preview.notes = [note, ...(opened.preview.notes ?? [])];
    return opened;
  }

  async #openTarget(workspace: Workspace, target: Target, request: OpenRequest): Promise<OpenedPreview> {
    const known = { path: displayPath(workspace.root, target.path) };
    const asStatic = async (page: string, notes?: string[]): Promise<OpenedPreview> => {
      const url = await this.#serveStatic(workspace, page, request);
      return { subject: page, preview: { ...known, kind: 'static', url, ...(notes && { notes }) } };
    };
    if (!target.project) return asStatic(target.page);
    const { project, page } = target;
    try {
      return {
        subject: project.folder,
        preview: { ...known, ...(await this.#serveProject(workspace, project, target, request)) },
      };
    } catch (error) {
      if (!(error instanceof StartFailure) || (project.declared?.source && UNUSABLE.has(error.code))) throw error;
      const framework = frameworkName(project);
      // A page that needs no build can be served as it is when the project's server does not start.
      const isServerNamed = request.command || request.url || workspace.namedServers.has(project.folder);
      if (page && !project.framework && !project.script && !isServerNamed) {
        return asStatic(page, [`No ${framework ?? 'dev'} server runs, so this is the file as it is. ${error.message}`]);
      }
      const fallback = await this.#fallBack(workspace, page, error, request);
      return { subject: project.folder, preview: { ...known, ...(framework && { framework }), ...fallback } };
    }
  }

  /** With no one to ask, a launch file's command runs if the rules allow it, or if it was approved before. */
  async #permit(command: string, request: OpenRequest): Promise<void> {
    if (request.permit) {
      await request.permit(command);
      return void this.#permitted.add(command);
    }
    if (command === request.command || this.#permitted.has(command)) return;
    const decision = this.#options.policy?.decide({ tool: 'run_in_terminal', command });
    if (decision && decision.effect !== 'allow') {
      throw new ToolFailure(decision.effect === 'deny' ? 'denied' : 'no_confirm', decision.reason);
    }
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
    request: OpenRequest,
  ): Promise<Omit<Preview, 'path'>> {
    const { route, restart } = request;
    const { server, home } = await this.devServers.open(workspace, project, {
      restart,
      url: loopbackUrl(request.url ?? ''),
      permit: (command) => this.#permit(command, request),
    });
    const isHome = path === project.folder || (route !== undefined && /^[^?#]/.test(route));
    const timeoutMs = Math.min(this.#options.startTimeoutMs, START_TIMEOUT_MS);
    const found = isHome
      ? home
      : page && (await pageUrl(home, server.folder, page, timeoutSignal(timeoutMs, this.#closed.signal)));
    const url = route ? routeUrl(route, found || home, home) : found || home;
    for (const folder of route || request.url ? new Set([project.folder, server.folder]) : []) {
      await refuseProtectedRoute(workspace, folder, url);
    }
    this.#closed.signal.throwIfAborted();
    const { framework } = server;
    return {
      kind: 'dev-server',
      url: url.href,
      ...(framework && { framework }),
      ...server.source,
      ...(!found && { homeInstead: true }),
    };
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
    return {
      kind: 'file',
      url: file.url,
      reason,
      code,
      ...(logTail !== undefined && { logTail: this.#options.redact?.(logTail) ?? logTail }),
    };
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
