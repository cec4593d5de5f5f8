import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
// Unlike decodeURIComponent, it lets a stray "%" stand for itself, as in <img src="100%.png">.
import { unescape as decoded } from 'node:querystring';
import polka, { type Request, type Response } from 'polka';
import { slashed } from '../../common/confine.js';
import { ToolFailure } from '../../common/failure.js';
import { parseUrl } from '../../common/url.js';
import { encodePath, type Workspace } from '../paths.js';
import { SaveWatcher } from '../save-watcher.js';
import type { PreviewChange } from '../types.js';
import { LoadGraph } from './load-graph.js';
import { locate } from './locate.js';
import { sendFile } from './send-file.js';

/** Serves the pages of one folder on loopback, and reports saves of what they loaded or failed to load. */
export class StaticServer {
  readonly #workspace: Workspace;
  readonly #folder: string;
  readonly #onChange: (change: PreviewChange) => void;
  readonly #server: Server;
  readonly #watcher = new SaveWatcher((files) => this.#report(files));
  readonly #graph = new LoadGraph();
  /** The URL paths that each watched file answers, or would answer if it existed. */
  readonly #pathsByFile = new Map<string, Set<string>>();
  readonly #pagePaths = new Set<string>();
  readonly #listening: Promise<void>;
  #port: number | undefined;

  constructor(workspace: Workspace, folder: string, onChange: (change: PreviewChange) => void) {
    this.#workspace = workspace;
    this.#folder = folder;
    this.#onChange = onChange;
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

  /** The address of a page in this server's folder. */
  async open(file: string): Promise<string> {
    await this.#listening;
    const path = `/${slashed(this.#workspace.root, file)}`;
    this.#pagePaths.add(path);
    this.#watch(file, path);
    return `${this.origin}${encodePath(path)}`;
  }

  check(): void {
    this.#watcher.check();
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#listening, this.#watcher.close()]);
    this.#port = undefined;
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  async #answer(request: Request, response: Response): Promise<void> {
    response.setHeader('cache-control', 'no-store');
    // A site that points its own name at 127.0.0.1 must not be able to read the workspace.
    const path = this.#pathOf(`http://${request.headers.host}/`) && decoded(request.path);
    if (!path) return refuse(response, 403, 'The preview answers only to its own address.');
    if (!['GET', 'HEAD'].includes(request.method)) {
      return refuse(response.setHeader('allow', 'GET, HEAD'), 405, 'The preview serves files only.');
    }
    if (this.#isHidden(path)) return refuse(response, 403, 'Hidden files are not served.');

    const { file, isIndex, tried } = await locate(this.#workspace, this.#folder, path);
    // The browser asks for this by itself, so its absence is no error of the page's.
    if (!file && path === '/favicon.ico') return void response.writeHead(204).end();
    if (isIndex && !path.endsWith('/')) {
      return void response
        .writeHead(302, { location: `${encodePath(path.replace(/^\/+/, '/'))}/${request.search}` })
        .end();
    }
    for (const candidate of tried) this.#watch(candidate, path);
    const destination = request.headers['sec-fetch-dest']?.toString();
    this.#graph.record({ path, destination, referrer: this.#pathOf(request.headers.referer) });
    return file ? sendFile(file, request, response) : refuse(response, 404, 'Not found.');
  }

  /** Names that start with a dot, `..` among them, except those on the way to a page that was opened. */
  #isHidden(path: string): boolean {
    const hiddenPart = /^.*[\\/]\.(?!well-known\/)[^\\/]*/s.exec(path)?.[0];
    return hiddenPart !== undefined && ![...this.#pagePaths].some((page) => `${page}/`.startsWith(`${hiddenPart}/`));
  }

  /** The decoded path of an address on this server. */
  #pathOf(address = ''): string | undefined {
    const url = parseUrl(address);
    const isOurs = url && ['127.0.0.1', 'localhost'].includes(url.hostname) && url.port === String(this.#port);
    return isOurs ? decoded(url.pathname) : undefined;
  }

  #watch(file: string, path: string): void {
    this.#pathsByFile.set(file, (this.#pathsByFile.get(file) ?? new Set()).add(path));
    this.#watcher.add(file);
  }

  #report(files: string[]): void {
    // Sheets go apart from the rest, since a page that loaded only those can keep its state.
    const isSheet = (file: string): boolean => this.#pathsOf([file]).every((path) => this.#graph.isStyleSheet(path));
    for (const action of ['reload', 'swap-styles'] as const) {
      const saved = files.filter((file) => isSheet(file) === (action === 'swap-styles'));
      if (saved.length === 0) continue;
      const paths = this.#pathsOf(saved);
      this.#onChange({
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
    return files.flatMap((file) => [...(this.#pathsByFile.get(file) ?? [])]);
  }
}

function refuse(response: Response, status: number, message: string): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(message);
}
