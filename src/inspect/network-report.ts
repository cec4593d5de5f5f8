import type { LoggedRequest } from '../browser/collectors/network-log.js';
import { ABORTED, type TrackedRequest } from '../browser/collectors/request-tracker.js';
import { blockingRule, causeOf } from '../browser/tab/page-events.js';
import type { Tab } from '../browser/tab/tab.js';
import { invalidCall, ToolFailure } from '../common/failure.js';
import { clip, count, head } from '../common/text.js';
import { parseUrl } from '../common/url.js';
import { inertLine } from '../snapshot/escape.js';
import type { LogReport } from './console-report.js';
import { lastFitting, matcherOf, parseCursor, roomFor, summaryOf, withDocumentMark } from './latest-entries.js';
import { bodiesOf, describeRequest, sizeOf } from './request-details.js';

const LISTED_URL_CHARS = 300;
const PART_CHARS = 8000;
/** A development build loads hundreds of these, which would bury the requests that the app itself makes. */
const ASSET_TYPES = new Set(['script', 'stylesheet', 'image', 'font', 'media', 'manifest', 'worker']);
const MAX_LISTED_ASSETS = 20;

/** One request of a page. */
export interface NetworkEntry {
  /** Such as `r7`. */
  id: string;
  method: string;
  url: string;
  /** `document`, `fetch`, `xhr`, `script`, `stylesheet`, `image`, `websocket` and so on. */
  type: string;
  status?: number;
  /** Why it failed, or was blocked. */
  error?: string;
  mimeType?: string;
  /** The size of the response's body so far. */
  bytes: number;
  /** Missing while it is under way. */
  durationMs?: number;
  /** The name of a GraphQL or RPC call, from its body. */
  operation?: string;
  /** How many messages a socket or an event stream has carried. */
  messages?: number;
  /** What `set_conditions` did to it: `mocked`, `delayed` or `offline`. */
  mock?: TrackedRequest['mock'];
}

/** What `read_network` found. With an `id`, the headers and bodies are in the result's text. */
export interface NetworkData {
  /** Oldest first. */
  requests: NetworkEntry[];
  /** How many older requests the buffer has let go. */
  dropped: number;
  /** Pass it with the same arguments for earlier requests, or for the rest of one. */
  cursor?: string;
}

export function reportRequests(
  tab: Tab,
  { query, cursor }: { query?: string; cursor?: string },
): LogReport<NetworkData> {
  const before = parseCursor(cursor, 'n') ?? Number.POSITIVE_INFINITY;
  const matches = matcherOf(query);
  const { entries, dropped } = tab.logs.network.read();
  const all = entries
    .filter((logged) => mayShow(tab, logged))
    .map((logged) => ({ ...logged, entry: entryOf(tab, logged) }))
    .map((row) => ({ ...row, line: lineOf(tab, row, row.entry, LISTED_URL_CHARS) }));
  const assets = new Set(all.filter(({ entry }) => ASSET_TYPES.has(entry.type) && !hasFailed(entry)));
  const foldsAssets = !query && assets.size > MAX_LISTED_ASSETS;
  const isFound = (row: (typeof all)[number]): boolean => {
    const listed = `${row.line} ${row.entry.url} ${row.entry.type} ${hasFailed(row.entry) ? 'failed' : ''}`;
    if (matches(listed)) return true;
    const bodies = query?.trim() !== 'failed' && mayInspect(tab, row) ? bodiesOf(tab, row) : [];
    const holds = (texts: string[]): boolean => matches([listed, ...texts].join('\n'));
    // Only the redacted text counts, or a query could spell out a secret.
    return holds(bodies) && holds(bodies.map((body) => tab.environment.redactor.body(body, row.pageUrl)));
  };
  const found = all.filter((row) => row.id < before && !(foldsAssets && assets.has(row)) && isFound(row));
  const rows = lastFitting(found, roomFor(tab.environment.limits.resultChars), ({ line }) => line.length);
  const folded = foldsAssets
    ? ` ${assets.size} scripts, styles, images and fonts that loaded are listed only by query.`
    : '';
  return {
    text: summaryOf('request', rows.length, found.length, dropped) + folded,
    content: withDocumentMark(rows, tab.logs.document),
    data: {
      requests: rows.map(({ entry }) => entry),
      dropped,
      ...(rows.length < found.length && { cursor: `n${rows[0]?.id}` }),
    },
  };
}

/** What one request sent, and what came back. */
export async function reportRequest(tab: Tab, id: string, cursor?: string): Promise<LogReport<NetworkData>> {
  const { limits } = tab.environment;
  const start = parseCursor(cursor, 'b') ?? 0;
  const { entries, dropped } = tab.logs.network.read();
  const number = Number(/^\[?r?(\d{1,15})\]?$/i.exec(id.trim())?.[1]);
  if (Number.isNaN(number)) throw invalidCall('id must look like "r7". Call read_network without it for the list.');
  const logged = entries.find((each) => each.id === number && mayShow(tab, each));
  if (!logged) {
    const message = `Page ${tab.id} has no request r${number}${dropped > 0 ? ', or has dropped it' : ''}.`;
    throw new ToolFailure('not_found', `${message} Call read_network without id for the list.`);
  }
  const entry = entryOf(tab, logged);
  const line = lineOf(tab, logged, entry, PART_CHARS / 4);
  const data = { requests: [entry], dropped };
  if (!mayInspect(tab, logged)) {
    return { text: 'The inspect policy hides the headers and bodies of this request.', content: line, data };
  }
  const whole = [line, ...(await describeRequest(tab, logged))].join('\n');
  const content = head(whole.slice(start), Math.min(roomFor(limits.resultChars), PART_CHARS));
  const end = start + content.length;
  return { text: '', content, data: { ...data, ...(end < whole.length && { cursor: `b${end}` }) } };
}

function entryOf(tab: Tab, logged: LoggedRequest): NetworkEntry {
  const [{ environment }, { id, request, pageUrl }] = [tab, logged];
  const { method, type, status, mimeType, bytes, durationMs, operation, messages, mock } = request;
  const rule = request.error && blockingRule(request.url, environment);
  const error = rule ? `blocked (${rule})` : request.error && causeOf(request.url, request.error, environment);
  return {
    id: `r${id}`,
    method,
    url: environment.redactor.text(request.url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1'), pageUrl),
    type,
    bytes,
    ...(status !== undefined && { status }),
    // An answer that the page stopped reading, or left unread, was still an answer.
    ...(error && !(error === ABORTED && status) && { error: error === ABORTED ? 'canceled' : error }),
    ...(operation && mayInspect(tab, logged) && { operation: environment.redactor.text(operation.name, pageUrl) }),
    ...(messages && { messages }),
    ...(mock && { mock }),
    ...(mimeType && { mimeType }),
    ...(durationMs !== undefined && { durationMs: Math.round(durationMs) }),
  };
}

/** `r7 POST /api/signup 422 application/json 41 B 12 ms` */
function lineOf(tab: Tab, { request, pageUrl }: LoggedRequest, entry: NetworkEntry, urlChars: number): string {
  const { id, method, url, status, error, mimeType, bytes, operation, messages, mock } = entry;
  const origin = parseUrl(tab.url)?.origin;
  const short = (whole: string): string =>
    clip(whole.startsWith(`${origin}/`) ? whole.slice(origin?.length) : whole, urlChars);
  const outcome = request.redirectedTo
    ? [`to ${short(tab.environment.redactor.text(request.redirectedTo, pageUrl))}`]
    : [error, mimeType, bytes > 0 && sizeOf(bytes), request.servedBy && `from the ${request.servedBy}`];
  const what = [id, method, short(url), operation && `(${operation})`];
  const rest = [status, mock, ...outcome, messages && count(messages, 'message'), timeOf(entry)];
  return inertLine([...what, ...rest].filter(Boolean).join(' '));
}

/** The browser reports no end for a body that the page does not read. */
function timeOf({ durationMs, status, type, mimeType }: NetworkEntry): string | undefined {
  if (durationMs !== undefined) return `${durationMs} ms`;
  if (status === undefined) return type === 'worker' ? undefined : 'pending';
  return mimeType === 'text/event-stream' ? 'open' : 'body not read to its end';
}

function hasFailed({ status = 0, error }: NetworkEntry): boolean {
  return status >= 400 || (error !== undefined && error !== 'canceled');
}

/** A blob belongs to the site that made it. Any other frame is judged with its page. */
const HAS_SITE = /^(?:blob:)?https?:/;

/** A frame's document is asked for by the page around it, which may know that it was blocked. */
function mayShow({ environment }: Tab, { pageUrl, request: { frameUrl, type } }: LoggedRequest): boolean {
  const isFromFrame = type !== 'document' && type !== 'websocket' && HAS_SITE.test(frameUrl);
  return environment.mayShow(pageUrl) && (!isFromFrame || environment.mayShow(frameUrl));
}

function mayInspect({ environment }: Tab, { pageUrl, request: { frameUrl, url } }: LoggedRequest): boolean {
  const isDenied = blockingRule(url, environment) !== undefined;
  return (
    !isDenied &&
    environment.mayInspect(pageUrl) &&
    (!HAS_SITE.test(frameUrl) || environment.mayInspect(frameUrl.replace('blob:', '')))
  );
}
