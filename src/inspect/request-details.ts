import {
  isCodeType,
  isTextType,
  type LoggedRequest,
  type RequestDetails,
  readResponseBody,
  readUnfinishedBody,
} from '../browser/collectors/network-log.js';
import { type HttpHeaders, MAX_BODY_BYTES } from '../browser/collectors/request-tracker.js';
import type { Tab } from '../browser/tab/tab.js';
import { clip, count } from '../common/text.js';
import { ignore, withTimeout } from '../common/waiting.js';
import { inert, inertLine } from '../snapshot/escape.js';

const HEADER_CHARS = 300;
const BODY_WAIT_MS = 2000;
/** The browser adds these to every request. Cookies have lines of their own. */
const ROUTINE_HEADER =
  /^(?::|sec-(?:ch|fetch)-|(?:host|user-agent|upgrade-insecure-requests|accept-(?:language|encoding)|keep-alive|connection|(?:set-)?cookie)$)/i;
const NOT_TEXT = /[^\P{Cc}\t\n\r]|\uFFFD/u;

/** The lines that tell what a request sent and what came back, redacted. */
export async function describeRequest(tab: Tab, logged: LoggedRequest): Promise<string[]> {
  const details = tab.logs.network.detailsOf(logged);
  const { status, messages } = logged.request;
  const sent = details
    ? sentOf(tab, logged, details)
    : ['Its headers and what it sent have been dropped from the buffer.'];
  if (status === undefined) return sent;
  const headers = headerLines(tab, logged, 'Response', details?.responseHeaders, details?.responseCookies);
  return [...sent, ...headers, ...(messages ? messageLines(tab, logged) : await receivedOf(tab, logged, details))];
}

/** The data that is kept of a request, not yet redacted. A page or a script would match most queries. */
export function bodiesOf({ logs: { network } }: Tab, logged: LoggedRequest): string[] {
  const { requestBody = '', responseBody = '' } = network.detailsOf(logged) ?? {};
  const { mimeType, status = 0 } = logged.request;
  const messages = network.messagesOf(logged)?.messages.map(({ text }) => text) ?? [];
  return [requestBody, isCodeType(mimeType) && status < 400 ? '' : responseBody, ...messages].filter(Boolean);
}

export function sizeOf(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

function sentOf(tab: Tab, logged: LoggedRequest, details: RequestDetails): string[] {
  const { requestHeaders, requestCookies, hasRequestBody, requestBody } = details;
  const size = logged.request.sentBytes ?? (requestBody && Buffer.byteLength(requestBody));
  const isText = requestBody && !NOT_TEXT.test(requestBody);
  const described = `Request body: ${size ? `${sizeOf(size)}, ` : ''}not shown because it is large, binary or a file.`;
  const body = isText ? ['Request body:', bodyText(tab, logged, requestBody)] : [described];
  return [...headerLines(tab, logged, 'Request', requestHeaders, requestCookies), ...(hasRequestBody ? body : [])];
}

async function receivedOf(tab: Tab, logged: LoggedRequest, details?: RequestDetails): Promise<string[]> {
  const { request } = logged;
  const { bytes, mimeType, durationMs, redirectedTo, error } = request;
  const described = (why: string): string[] => [`Response body: ${why}.`];
  const shown = (title: string, body: string): string[] => [title, bodyText(tab, logged, body, isCodeType(mimeType))];
  if (redirectedTo || request.type === 'websocket') return [];
  if (error?.includes('CORS')) return described('CORS kept it from the page');
  if (bytes > MAX_BODY_BYTES)
    return described(`${sizeOf(bytes)}, more than the ${sizeOf(MAX_BODY_BYTES)} that are shown`);
  if (durationMs === undefined) {
    const part = isTextType(mimeType) && (await withTimeout(readUnfinishedBody(request), BODY_WAIT_MS, ignore));
    return part ? shown('Response body so far:', part) : described('it is still arriving, or the page has not read it');
  }
  const body = details?.responseBody ?? (await withTimeout(readResponseBody(request), BODY_WAIT_MS, ignore));
  const isBinary = !isTextType(mimeType) && (body === undefined ? bytes > 0 : NOT_TEXT.test(body));
  if (isBinary) return described(`${sizeOf(bytes)} of binary data`);
  if (body === undefined) return described(bytes > 0 ? 'the browser has not kept it' : 'none was read');
  return body === '' ? described('empty') : shown('Response body:', body);
}

/** The latest come first, since a result may hold only a part. */
function messageLines(tab: Tab, logged: LoggedRequest): string[] {
  const messages = tab.logs.network.messagesOf(logged)?.messages ?? [];
  const dropped = (logged.request.messages ?? 0) - messages.length;
  const lines = messages.toReversed().map(({ direction, kind, text }) => {
    const label = kind ? `${direction} (${kind})` : direction;
    return `  ${inertLine(`${label}: ${tab.environment.redactor.body(text, logged.pageUrl)}`)}`;
  });
  return [`Messages, latest first${dropped > 0 ? `; ${count(dropped, 'earlier one')} not kept` : ''}:`, ...lines];
}

function headerLines(
  tab: Tab,
  { pageUrl }: LoggedRequest,
  side: string,
  headers: HttpHeaders = {},
  cookies: string[] = [],
): string[] {
  const { redactor } = tab.environment;
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${side} ${title}:`, ...lines.map((line) => `  ${clip(inertLine(line), HEADER_CHARS)}`)] : [];
  const shownHeaders = Object.entries(headers).filter(([name]) => !ROUTINE_HEADER.test(name));
  return [
    ...section(
      'headers',
      shownHeaders.map(([name, value]) => redactor.body(`${name}: ${value}`, pageUrl)),
    ),
    ...section(
      'cookies',
      cookies.map((line) => redactor.text(line, pageUrl)),
    ),
  ];
}

function bodyText(
  { environment: { redactor } }: Tab,
  { pageUrl }: LoggedRequest,
  body: string,
  isCode = false,
): string {
  return inert(isCode ? redactor.text(body, pageUrl) : redactor.body(body, pageUrl)).replace(/^/gm, '  ');
}
