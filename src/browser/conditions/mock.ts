import { readingsOf } from '../../redaction/secret-forms.js';
import { withLowerCaseNames } from '../collectors/headers.js';

/** What happens to the requests that match. With only `delayMs`, they go on to the server. */
export interface Mock {
  /** A glob: `/api/items/*`. */
  url: string;
  /** Any method by default. */
  method?: string;
  /** 200 by default. */
  status?: number;
  body?: string;
  delayMs?: number;
  /** The request fails, as when the server cannot be reached. */
  abort?: boolean;
}

export interface Answer {
  responseCode: number;
  responseHeaders: { name: string; value: string }[];
  body: string;
}

/** Tags with no attribute that loads, links or runs anything. */
const INERT_TAG =
  /<(?:!doctype html|\/?(?!script|style)[a-z][a-z\d]*(?:\s+(?:class|id|role)=(?:"[\w -]*"|[\w-]+))*\s*\/?)>/gi;

export function isAnswered({ status, body }: Mock): boolean {
  return status !== undefined || body !== undefined;
}

/** Whether a page that takes the body for HTML could run a script of it, or be led elsewhere by it. */
export function holdsCode({ body = '' }: Mock): boolean {
  return readingsOf(body).some(
    ({ text }) => /<[a-z?!]/i.test(text.replace(INERT_TAG, '')) && /[=(]|<s(?:cript|tyle)/i.test(text),
  );
}

/** Never that of a script or a sheet, so a mock cannot stand in for the app's code. */
export function contentTypeOf(body = ''): string {
  if (/^\s*</.test(body)) return 'text/html';
  if (/^(?:data|event|id):/.test(body)) return 'text/event-stream';
  return /^\s*(?:[[{"]|$|(?:null|true|false|-?[\d.]+)\s*$)/.test(body) ? 'application/json' : 'text/plain';
}

/** `headers` are the request's. A mock has no headers of its own, so it sets no cookie and redirects nowhere. */
export function answerFor({ status = 200, body = '' }: Partial<Mock>, headers: Record<string, string>): Answer {
  const asked = withLowerCaseNames(headers);
  const all = {
    'content-type': `${contentTypeOf(body)}; charset=utf-8`,
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
    'access-control-allow-origin': asked.origin,
    'access-control-allow-credentials': asked.origin && 'true',
    'access-control-allow-methods': asked['access-control-request-method'],
    'access-control-allow-headers': asked['access-control-request-headers'],
    // Or the browser would go on trusting this answer to a preflight after the mock is gone.
    'access-control-max-age': asked['access-control-request-method'] && '0',
  };
  const responseHeaders = Object.entries(all).flatMap(([name, value]) => (value ? { name, value } : []));
  return { responseCode: status, responseHeaders, body: Buffer.from(body).toString('base64') };
}

export function describeMock(mock: Mock): string {
  const { method, url, status = 200, delayMs, abort } = mock;
  const outcome = abort ? 'fails' : isAnswered(mock) && status;
  return [outcome ? 'mocked' : 'delayed', method, url, outcome, delayMs && `${outcome ? 'after' : 'by'} ${delayMs} ms`]
    .filter(Boolean)
    .join(' ');
}
