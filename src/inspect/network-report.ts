import {
  isTextType,
  type LoggedRequest,
  type RequestDetails,
  readResponseBody,
  readUnfinishedBody,
} from '../browser/collectors/network-log.js';
import { ABORTED, type HttpHeaders, MAX_BODY_BYTES } from '../browser/collectors/request-tracker.js';
import { blockingRule, causeOf } from '../browser/tab/page-events.js';
import type { Tab } from '../browser/tab/tab.js';
import { invalidCall, ToolFailure } from '../common/failure.js';
import { clip, head } from '../common/text.js';
import { parseUrl } from '../common/url.js';
import { ignore, withTimeout } from '../common/waiting.js';
import { withoutProtectedFields } from '../redaction/named-fields.js';
import { inert, inertLine } from '../snapshot/escape.js';
import { type LogReport, summaryOf } from './console-report.js';
import { lastFitting, lastOf, matcherOf, parseCursor, roomFor, withDocumentMark } from './latest-entries.js';

const LISTED_URL_CHARS = 300;
const HEADER_CHARS = 300;
const PART_CHARS = 8000;
const BODY_WAIT_MS = 2000;
/** A development build loads hundreds of these, which would bury the requests that the app itself makes. */
const ASSET_TYPES = new Set(['script', 'stylesheet', 'image', 'font', 'media', 'manifest', 'worker']);
const MAX_LISTED_ASSETS = 20;
/** The browser adds these to every request. */
const ROUTINE_HEADER = /^(?:sec-ch-|user-agent$|upgrade-insecure-requests$|accept-language$|keep-alive$|connection$)/i;
const NOT_TEXT = /[^\P{Cc}\t\n\r]|\uFFFD/u;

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
  const found = all.filter(
    (row) =>
      row.id < before &&
      !(foldsAssets && assets.has(row)) &&
      matches(`${row.line} ${row.entry.url} ${row.entry.type} ${hasFailed(row.entry) ? 'failed' : ''}`),
  );
  const rows = lastFitting(lastOf(found), roomFor(tab.environment.limits.resultChars), ({ line }) => line.length);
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
  const details = tab.logs.network.detailsOf(logged);
  const sections = [
    ...(details ? sentOf(tab, logged, details) : ['Its headers and what it sent have been dropped from the buffer.']),
    ...(entry.status === undefined ? [] : await receivedOf(tab, logged, details)),
  ];
  const whole = [line, ...sections].join('\n');
  const content = head(whole.slice(start), Math.min(roomFor(limits.resultChars), PART_CHARS));
  const end = start + content.length;
  return { text: '', content, data: { ...data, ...(end < whole.length && { cursor: `b${end}` }) } };
}

function sentOf(tab: Tab, { request, pageUrl }: LoggedRequest, details: RequestDetails): string[] {
  const { requestHeaders, hasRequestBody, requestBody } = details;
  const size = request.sentBytes ?? (requestBody && Buffer.byteLength(requestBody));
  const isText = requestBody !== undefined && !NOT_TEXT.test(requestBody);
  const described = `Request body: ${size ? `${sizeOf(size)}, ` : ''}not shown because it is large, binary or a file.`;
  const body = isText ? ['Request body:', bodyText(tab, requestBody, pageUrl)] : [described];
  return [...headerLines(tab, pageUrl, 'Request', requestHeaders), ...(hasRequestBody ? body : [])];
}

async function receivedOf(tab: Tab, { request, pageUrl }: LoggedRequest, details?: RequestDetails): Promise<string[]> {
  const { bytes, mimeType, durationMs, redirectedTo } = request;
  const headers = headerLines(tab, pageUrl, 'Response', details?.responseHeaders);
  const described = (why: string): string[] => [...headers, `Response body: ${why}.`];
  if (redirectedTo || request.type === 'websocket') return headers;
  if (bytes > MAX_BODY_BYTES)
    return described(`${sizeOf(bytes)}, more than the ${sizeOf(MAX_BODY_BYTES)} that are shown`);
  if (durationMs === undefined) {
    const part = isTextType(mimeType) && (await withTimeout(readUnfinishedBody(request), BODY_WAIT_MS, ignore));
    if (!part) return described('it is still arriving, or the page has not read it');
    return [...headers, 'Response body so far:', bodyText(tab, part, pageUrl)];
  }
  const body = details?.responseBody ?? (await withTimeout(readResponseBody(request), BODY_WAIT_MS, ignore));
  const isBinary =
    body === undefined ? bytes > 0 && !isTextType(mimeType) : !isTextType(mimeType) && NOT_TEXT.test(body);
  if (isBinary) return described(`${sizeOf(bytes)} of binary data`);
  if (body === undefined) return described(bytes > 0 ? 'the browser has not kept it' : 'none was read');
  return body === '' ? described('empty') : [...headers, 'Response body:', bodyText(tab, body, pageUrl)];
}

function headerLines({ environment }: Tab, pageUrl: string, title: string, headers: HttpHeaders = {}): string[] {
  const lines = Object.entries(headers)
    .filter(([name]) => !ROUTINE_HEADER.test(name))
    .map(
      ([name, value]) => `  ${clip(inertLine(environment.redactor.text(`${name}: ${value}`, pageUrl)), HEADER_CHARS)}`,
    );
  return lines.length > 0 ? [`${title} headers:`, ...lines] : [];
}

function bodyText({ environment }: Tab, body: string, pageUrl: string): string {
  const redacted = environment.redactor.text(body, pageUrl);
  return inert(environment.protectsFields() ? withoutProtectedFields(redacted) : redacted).replace(/^/gm, '  ');
}

function entryOf({ environment }: Tab, { id, request, pageUrl }: LoggedRequest): NetworkEntry {
  const { method, type, status, mimeType, bytes, durationMs } = request;
  const rule = request.error && blockingRule(request.url, environment);
  const error = rule ? `blocked (${rule})` : request.error && causeOf(request.url, request.error, environment);
  return {
    id: `r${id}`,
    method,
    url: environment.redactor.text(request.url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1'), pageUrl),
    type,
    bytes,
    ...(status !== undefined && { status }),
    ...(error && { error: error === ABORTED ? 'canceled' : error }),
    ...(mimeType && { mimeType }),
    ...(durationMs !== undefined && { durationMs: Math.round(durationMs) }),
  };
}

/** `r7 POST /api/signup 422 application/json 41 B 12 ms` */
function lineOf(tab: Tab, { request, pageUrl }: LoggedRequest, entry: NetworkEntry, urlChars: number): string {
  const { id, method, url, status, error, mimeType, bytes, durationMs } = entry;
  const origin = parseUrl(tab.url)?.origin;
  const short = (whole: string): string =>
    clip(whole.startsWith(`${origin}/`) ? whole.slice(origin?.length) : whole, urlChars);
  const outcome = request.redirectedTo
    ? [`to ${short(tab.environment.redactor.text(request.redirectedTo, pageUrl))}`]
    : [error, mimeType, bytes > 0 && sizeOf(bytes), request.servedBy && `from the ${request.servedBy}`];
  const time = durationMs === undefined ? request.type !== 'worker' && 'pending' : `${durationMs} ms`;
  return inertLine([id, method, short(url), status, ...outcome, time].filter(Boolean).join(' '));
}

function hasFailed({ status = 0, error }: NetworkEntry): boolean {
  return status >= 400 || (error !== undefined && error !== 'canceled');
}

function sizeOf(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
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
