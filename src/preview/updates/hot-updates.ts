import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { unescape as decoded } from 'node:querystring';
import { LRUCache } from 'lru-cache';
import type { TrackedRequest } from '../../browser/collectors/request-tracker.js';
import type { Connection } from '../../browser/tab/connection.js';
import type { Tab } from '../../browser/tab/tab.js';
import { Builds } from '../dev/builds.js';
import type { WatchedServer } from '../dev/dev-servers.js';
import { readMessage } from '../dev/hot-messages.js';
import { suffixesOf } from '../paths.js';

/** How a tab has loaded one file under its own name. Times are by `Date.now()`. */
export interface FileLoad {
  type: string;
  firstAt: number;
  lastAt: number;
  /** Vite's `t`: when the server took up the change that the page has. */
  version: number;
  isInDocument: boolean;
}

/** An update is a chain of messages and requests; a gap this long is its end. */
const QUIET_MS = 200;
const CODE = new Set(['document', 'script', 'stylesheet']);
/** Updates that webpack and Next.js fetch as data. */
const UPDATE_DATA = /\.hot-update\.|[?&]_rsc\b/;
const MAX_LOADS = 10_000;
const MAX_APP_REQUESTS = 50;
/** A file's time comes from a coarser clock than a request's. */
export const CLOCK_SLACK_MS = 10;

/** What passes between a page and its dev server, as seen from outside the page. It decides nothing. */
export class HotUpdates {
  readonly builds = new Builds();
  activeAt = 0;
  /** When the tab last asked for a document. */
  navigatedAt = 0;
  /** When a request to the server last failed with a status of 500 or more. */
  failedAt = 0;
  /** The server has sent this tab updates, or greeted it as one that does. */
  isHot = false;
  /** The document's socket for updates has closed, as when the server restarts. */
  isCutOff = false;
  /** The page has loaded Vite's client, as under the frameworks that are built on Vite. */
  hasVite = false;
  readonly #underway = new Set<object>();
  /** By the path of the URL. */
  readonly #loads = new LRUCache<string, FileLoad>({ max: MAX_LOADS });
  /** The latest requests that the app itself answered. */
  #appRequests: TrackedRequest[] = [];
  #reloadAskedAt = 0;

  constructor(tab: Tab, { page, requests }: Connection, serverAt: (url: string) => WatchedServer | undefined) {
    requests.on('started', (request) => {
      const watched = serverAt(request.url);
      if (request.isMainDocument) this.#beginDocument();
      if (!watched) return;
      if (/^(?:document|fetch|xhr)$/.test(request.type))
        this.#appRequests = [...this.#appRequests.slice(-MAX_APP_REQUESTS), request];
      // Vite's socket has the path of the home page, and is no load of it.
      if (request.type !== 'websocket') this.#noteLoad(request, watched);
      if (!CODE.has(request.type) && !UPDATE_DATA.test(request.url)) return;
      this.#underway.add(request);
      this.activeAt = Date.now();
    });
    requests.on('ended', (request) => {
      if (this.#underway.delete(request)) this.activeAt = Date.now();
    });
    requests.on('responded', ({ request: { url, status = 0 } }) => {
      if (status >= 500 && serverAt(url)) this.failedAt = Date.now();
    });
    page.on('websocket', (socket) => {
      const server = serverAt(page.url())?.server;
      if (!server) return;
      const { navigatedAt } = this;
      let isForUpdates = false;
      socket.on('close', () => {
        this.isCutOff ||= isForUpdates && navigatedAt === this.navigatedAt;
      });
      socket.on('framereceived', ({ payload }) => {
        const message = typeof payload === 'string' ? readMessage(payload) : undefined;
        if (!message) return;
        // An app's own socket may use the same words for anything but a greeting or the end of a build.
        isForUpdates ||= message.kind === 'greeting' || message.kind === 'built';
        if (isForUpdates) [this.isHot, this.isCutOff] = [true, false];
        if (message.kind === 'greeting') return;
        this.activeAt = Date.now();
        if (message.kind === 'reload') this.#reloadAskedAt = this.activeAt;
        // What the server printed before this message must be judged before it.
        if (!('text' in message)) server.check();
        if (this.builds.hear(message)) tab.events.dropProblems();
      });
    });
  }

  get isQuiet(): boolean {
    return !this.builds.isBuilding && this.#underway.size === 0 && Date.now() - this.activeAt > QUIET_MS;
  }

  /** How the document loaded a file, by the longest URL path that is a suffix of the file's path. */
  loadOf(file: string): FileLoad | undefined {
    const loads = suffixesOf(file, sep).map((suffix) => this.#loads.peek(`/${suffix}`));
    return loads.find((load) => load?.isInDocument);
  }

  /** Whether the app was answering the page at that time, so that a file written then is likely its own doing. */
  wasAnswering(at: number): boolean {
    const now = at + performance.now() - Date.now();
    return this.#appRequests.some(
      ({ startedAt, durationMs = Infinity, mimeType }) =>
        mimeType !== 'text/event-stream' && now >= startedAt - CLOCK_SLACK_MS && now <= startedAt + durationMs,
    );
  }

  /** When the server last asked the page to reload. Each request is told once. */
  takeReloadAskedAt(): number {
    const at = this.#reloadAskedAt;
    this.#reloadAskedAt = 0;
    return at;
  }

  /** Forgets requests and builds that never ended, so that they do not delay the next save too. */
  stopWaiting(): void {
    this.#underway.clear();
    this.builds.isBuilding = false;
  }

  #noteLoad({ url, type }: TrackedRequest, { server, saves }: WatchedServer): void {
    const { pathname, searchParams } = new URL(url);
    const base = server.urls[0]?.pathname.replace(/\/[^/]*$/, '') ?? '';
    const inApp = decoded(pathname.startsWith(`${base}/`) ? pathname.slice(base.length) : pathname);
    const path = inApp.replace(/^\/@fs(?=\/)/, '').replace(/\/$/, '/index.html');
    this.hasVite ||= path.endsWith('/@vite/client') && server.framework !== 'Angular';
    if (path.includes('/node_modules/')) return;
    const known = this.#loads.get(path);
    const now = Date.now();
    const version = Math.max(Number(searchParams.get('t')) || 0, known?.isInDocument ? known.version : 0);
    this.#loads.set(path, { type, firstAt: known?.firstAt ?? now, lastAt: now, version, isInDocument: true });
    if (known || type !== 'script' || (server.framework !== 'Vite' && !this.hasVite)) return;
    const file = inApp.startsWith('/@fs/') ? path.replace(/^\/(?=\w:)/, '') : join(server.folder, path);
    if (existsSync(file)) saves.noteLoaded(file);
  }

  #beginDocument(): void {
    this.navigatedAt = Date.now();
    this.isCutOff = false;
    for (const load of this.#loads.values()) load.isInDocument = false;
    this.stopWaiting();
  }
}
