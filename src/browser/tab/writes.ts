import { LRUCache } from 'lru-cache';
import { digest } from '../../common/digest.js';
import { clip } from '../../common/text.js';
import { parseUrl } from '../../common/url.js';
import { siteOf } from '../../redaction/common-values.js';
import { inertLine } from '../../snapshot/escape.js';
import type { LoggedRequest } from '../collectors/network-log.js';
import { isDevTraffic, mayChangeData } from '../collectors/request-kinds.js';
import { ABORTED, type TrackedRequest } from '../collectors/request-tracker.js';
import type { Operation } from './operation.js';
import type { Tab } from './tab.js';

/** Analytics that an app serves from its own host. A page's own `/api/events` may be a calendar's, and `/track/7` is a record. */
const ANALYTICS_PATH =
  /\/(?:analytics|telemetry|collect|track|beacon|rum|vitals|web-vitals|pageviews?|ingest|csp-report|_vercel|cdn-cgi|matomo\.php|piwik\.php|\d+\/envelope)(?:\/(?!\d|[\da-f]{8})|$)/i;
const MAX_LISTED = 5;

/** Tells the writes that an action sent to the app's own servers from the page's background traffic. */
export class Writes {
  readonly #tab: Tab;
  /** How much speaks for each kind of request being a poll. Two is enough. */
  readonly #unprompted = new LRUCache<string, number>({ max: 200 });
  readonly #polls = new WeakSet<TrackedRequest>();
  #operation: Operation | undefined;
  #actedIn: number | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
    tab.onEachPage(({ requests }) => requests.on('sent', ({ request, body }) => this.#onSent(request, body)));
  }

  onOperation(operation: Operation): () => void {
    this.#operation = operation;
    const { document } = this.#tab;
    return () => {
      if (operation.trace.url === undefined) this.#actedIn = document;
      this.#operation = undefined;
    };
  }

  isWrite({ request, pageUrl }: LoggedRequest): boolean {
    const { method, type, url, operation } = request;
    const parsed = parseUrl(url);
    if (!parsed || !mayChangeData(method, operation) || type === 'ping' || this.#polls.has(request)) return false;
    const { isLocal } = this.#tab.environment;
    const isOwn = siteOf(url) === siteOf(pageUrl) || (isLocal(url) && isLocal(pageUrl));
    const isAnalytics = method === 'POST' && ANALYTICS_PATH.test(parsed.pathname);
    return isOwn && (type === 'document' || !(isDevTraffic(parsed) || isAnalytics));
  }

  /** Such as a heartbeat, or the autosave of an earlier action. Each is named as `POST <url>`. */
  noteUnprompted(names: string[], since: number): void {
    for (const { request } of names.length > 0 ? this.#tab.logs.network.dataSince(since) : []) {
      if (names.includes(`${request.method} ${request.url}`)) this.#polls.add(request);
    }
  }

  /** `! sent POST /api/tasks 201 (×2), DELETE /api/tasks/7 204`, or nothing. */
  describe(writes: LoggedRequest[]): string {
    const counts = new Map<string, number>();
    for (const text of writes.map((write) => this.#textOf(write))) counts.set(text, (counts.get(text) ?? 0) + 1);
    const parts = [...counts].map(([text, times]) => (times > 1 ? `${text} (×${times})` : text));
    const more = parts.length > MAX_LISTED ? ` and ${parts.length - MAX_LISTED} more` : '';
    return parts.length > 0 ? `! sent ${parts.slice(0, MAX_LISTED).join(', ')}${more}` : '';
  }

  #textOf({ request, pageUrl }: LoggedRequest): string {
    const { redactor, mayInspect } = this.#tab.environment;
    const { method, url, status, error, operation, mock } = request;
    const { host, pathname = '' } = parseUrl(url) ?? {};
    const place = (host === parseUrl(pageUrl)?.host ? '' : host) + pathname;
    const name = operation && mayInspect(pageUrl) && `(${operation.name})`;
    const outcome = status ?? (error === undefined ? '(no answer yet)' : error === ABORTED ? 'canceled' : 'failed');
    return [method, clip(inertLine(redactor.text(place)), 100), name, outcome, mock].filter(Boolean).join(' ');
  }

  /** A poll is the same request, from the same code, that the page has also sent when nothing was done to it. */
  #onSent(request: TrackedRequest, body = ''): void {
    if (!mayChangeData(request.method) || request.type === 'document') return;
    const key = digest(`${request.method} ${request.caller} ${`${request.url} ${body}`.replace(/\d+/g, '0')}`);
    const weight = this.#unprompted.get(key) ?? 0;
    if (weight >= 2) this.#polls.add(request);
    const operation = this.#operation;
    if (operation?.progress.hasStarted && operation.trace.url === undefined) return;
    // After an action, a single late request may still be that action's.
    this.#unprompted.set(key, weight + (this.#actedIn === this.#tab.document ? 1 : 2));
  }
}
