import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
// Unlike decodeURIComponent, it lets a stray "%" stand for itself, as in <img src="100%.png">.
import { unescape as decoded } from 'node:querystring';
import { LRUCache } from 'lru-cache';
import polka, { type Request, type Response } from 'polka';
import { slashed } from '../../common/confine.js';
import { ToolFailure } from '../../common/failure.js';
import { parseUrl } from '../../common/url.js';
import { encodePath, type Workspace } from '../paths.js';
import { routeUrl } from '../route.js';
import { SaveWatcher } from '../save-watcher.js';
import type { PreviewChange } from '../types.js';
import { LoadGraph } from './load-graph.js';
import { sendFile } from './send-file.js';
import { Site } from './site.js';

export interface StaticServerListeners {
  onChange(change: PreviewChange): void;
  /** Something that the page's author should know of how a request was answered. */
  onNotice(notice: { origin: string; text: string }): void;
}

/** One file has many spellings, as `/a.js` and `//a.js`. */
const MAX_PATHS_PER_FILE = 50;
const MAX_RECENT_PATHS = 100;

/** Serves the pages of one folder on loopback, and reports saves of what they loaded or failed to load. */
export class StaticServer {
  readonly #workspace: Workspace;
  readonly #site: Site;
  readonly #listeners: StaticServerListeners;
  readonly #server: Server;
  readonly #watcher: SaveWatcher;
  readonly #graph = new LoadGraph();
  /** The URL paths that each watched file answers, or would answer if it existed. */
  readonly #pathsByFile = new Map<string, string[]>();
  /** The file that each ambiguous path was last said to mean. */
  readonly #noticed = new LRUCache<string, string>({ max: MAX_RECENT_PATHS });
  /** Pages that were not found, until a tab arrives at the error. */
  readonly #missingPages = new LRUCache<string, true>({ max: MAX_RECENT_PATHS });
  readonly #pagePaths = new Set<string>();
  readonly #listening: Promise<void>;
  #port: number | undefined;

  constructor(workspace: Workspace, folder: string, listeners: StaticServerListeners) {
    this.#workspace = workspace;
    this.#site = new Site(workspace, folder);
    this.#listeners = listeners;
    this.#watcher = new SaveWatcher(
      workspace.root,
      (saves) => this.#report(saves.map(({ file }) => file)),
      (file) => this.#pathsByFile.delete(file),
    );
    const app = polka({
      onError: (error, _request, response) =>
        error instanceof ToolFailure
          ? refuse(response, 403, 'This file is protected or outside the workspace.')
          : refuse(response, 500, 'This file cannot be read.'),
    }).use((request, response) => this.#answer(request, response));
    this.#server = createServer(app.handler as RequestListener);
    this.#listening = once(this.#server.listen(0, '127.0.0.1'), 'listening').then(() => {
      this.#port = (this.#server.address() as AddressInfo).port;
    });
  }

  get root(): string {
    return this.#workspace.root;
  }

  get origin(): string | undefined {
    return this.#port === undefined ? undefined : `http://127.0.0.1:${this.#port}`;
  }

  /** The URL of a page in this server's folder, or of a route. The page answers at a route that has no file. */
  async open(file: string, route?: string): Promise<string> {
    await this.#listening;
    const path = `/${slashed(this.root, file)}`;
    this.#pagePaths.add(path);
    this.#watch(file, path);
    const page = `${this.origin}${encodePath(path)}`;
    if (!route) return page;
    const url = routeUrl(route, new URL(page), new URL('/', page));
    // A route that names a file, and misses, is a mistake to report and not a view of the page.
    if (!/\.[a-z]\w{0,4}$/i.test(url.pathname)) this.#addRoute(url.href, file);
    return url.href;
  }

  /** The real path of the file that was last sent for a URL. */
  fileAt(url: string): string | undefined {
    return this.#site.fileAt(this.#pathOf(url) ?? '');
  }

  /** A tab that came to a URL without asking for it got there by `pushState`, and a reload must find its page there. */
  noteVisit(url: string, previousUrl = ''): void {
    const page = this.fileAt(previousUrl);
    const wasRequested = this.#missingPages.delete(this.#pathOf(url) ?? '') || this.fileAt(url) !== undefined;
    if (page && !wasRequested) this.#addRoute(url, page);
  }

  /** Tells the views of a page to reload, though nothing was saved. */
  reload(page: string): void {
    const affects = (url: string): boolean => this.#pathOf(url) !== undefined && (this.fileAt(url) ?? page) === page;
    this.#listeners.onChange({ action: 'reload', paths: [], urls: [], affects });
  }

  check(): void {
    this.#watcher.check();
  }

  sync(): Promise<void> {
    return this.#watcher.sync();
  }

  async close(): Promise<void> {
    this.#watcher.close();
    await Promise.allSettled([this.#listening]);
    this.#port = undefined;
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  async #answer(request: Request, response: Response): Promise<void> {
    response.setHeader('cache-control', 'no-store');
    // A site that points its own name at 127.0.0.1 must not be able to read the workspace.
    const path = this.#pathOf(`http://${request.headers.host}/`) && decoded(request.path);
    if (!path) return refuse(response, 403, 'The preview answers only to its own URL.');
    if (!['GET', 'HEAD'].includes(request.method)) {
      return refuse(response.setHeader('allow', 'GET, HEAD'), 405, 'The preview serves files only.');
    }
    if (this.#isHidden(path)) return refuse(response, 403, 'Hidden files are not served.');

    const destination = request.headers['sec-fetch-dest']?.toString();
    const load = { path, destination, referrer: this.#pathOf(request.headers.referer) };
    const { file, isIndex, isMoved, passedOver, tried } = await this.#site.locate(load);
    // The browser asks for this by itself, so its absence is no error of the page's.
    if (!file && path === '/favicon.ico') return void response.writeHead(204).end();
    if (isIndex && !path.endsWith('/')) {
      return void response
        .writeHead(302, { location: `${encodePath(path.replace(/^\/+/, '/'))}/${request.search}` })
        .end();
    }
    // The real file too, which a link may lead to.
    const areNew = [...tried, ...(file ? [file] : [])].map((candidate) => this.#watch(candidate, path));
    // A file created between the lookup and the start of its watch sends no event, so look again.
    if (!file && areNew.includes(true)) return this.#answer(request, response);
    if (!(isMoved && destination === 'document')) this.#graph.record(load);
    if (!file && request.headers.accept?.startsWith('text/html')) this.#missingPages.set(path, true);
    if (file && passedOver) this.#noteAmbiguity(path, file, passedOver);
    return file ? sendFile(file, request, response) : refuse(response, 404, 'Not found.');
  }

  #addRoute(url: string, page: string): void {
    const path = this.#pathOf(url);
    if (path === undefined) return;
    this.#site.addRoute(path, page);
    this.#graph.forgetPage(path);
  }

  #noteAmbiguity(path: string, file: string, passedOver: string): void {
    if (this.#noticed.get(path) === file) return;
    this.#noticed.set(path, file);
    const [chosen, other] = [file, passedOver].map((each) => slashed(this.root, each));
    this.#listeners.onNotice({
      origin: this.origin ?? '',
      text: `${path} was served from ${chosen}, not from ${other}`,
    });
  }

  /** Names that start with a dot, `..` among them, except those on the way to a page that was opened. */
  #isHidden(path: string): boolean {
    const hiddenPart = /^.*[\\/]\.(?!well-known\/)[^\\/]*/s.exec(path)?.[0];
    return hiddenPart !== undefined && ![...this.#pagePaths].some((page) => `${page}/`.startsWith(`${hiddenPart}/`));
  }

  /** The decoded path of a URL on this server. */
  #pathOf(text = ''): string | undefined {
    const url = parseUrl(text);
    const isOurs = url && ['127.0.0.1', 'localhost'].includes(url.hostname) && url.port === String(this.#port);
    return isOurs ? decoded(url.pathname) : undefined;
  }

  #watch(file: string, path: string): boolean {
    const others = this.#pathsByFile.get(file)?.filter((known) => known !== path) ?? [];
    this.#pathsByFile.set(file, [...others, path].slice(-MAX_PATHS_PER_FILE));
    return this.#watcher.add(file);
  }

  #report(files: string[]): void {
    // Sheets go apart from the rest, since a page that loaded only those can keep its state.
    const isSheet = (file: string): boolean => this.#pathsOf([file]).every((path) => this.#graph.isStyleSheet(path));
    for (const action of ['reload', 'swap-styles'] as const) {
      const saved = files.filter((file) => isSheet(file) === (action === 'swap-styles'));
      if (saved.length === 0) continue;
      const paths = this.#pathsOf(saved);
      this.#listeners.onChange({
        action,
        paths: saved.map((file) => slashed(this.#workspace.root, file)),
        urls: paths.map((path) => `${this.origin}${encodePath(path)}`),
        affects: (pageUrl) => {
          const page = this.#pathOf(pageUrl);
          return page !== undefined && this.#graph.mayHaveLoaded(page, paths);
        },
      });
    }
  }

  #pathsOf(files: string[]): string[] {
    return files.flatMap((file) => this.#pathsByFile.get(file) ?? []);
  }
}

function refuse(response: Response, status: number, message: string): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(message);
}
