import { get as getHttp, type IncomingMessage } from 'node:http';
import { get as getHttps } from 'node:https';
import { connect, type LookupFunction } from 'node:net';
import { ignore } from '../../common/waiting.js';

export interface Answer {
  status: number;
  type: string;
  body: string;
  /** Where it redirects to. */
  location: string | undefined;
}

const MAX_BODY_CHARS = 200_000;
const BODY_MS = 2_000;

/** As in a browser, `localhost` is both loopback addresses, whatever the hosts file says. */
const lookup: LookupFunction = (_name, _options, callback) =>
  callback(null, [
    { address: '127.0.0.1', family: 4 },
    { address: '::1', family: 6 },
  ]);

/** Asks a loopback URL for a page. Resolves to nothing if no HTTP server answers. */
export async function probe(url: URL, signal: AbortSignal, method = 'GET'): Promise<Answer | undefined> {
  const options = {
    method,
    agent: false,
    headers: { accept: 'text/html' },
    lookup,
    autoSelectFamily: true,
    // Dev servers sign their own certificates, and nothing secret is sent.
    rejectUnauthorized: false,
    signal,
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    (url.protocol === 'https:' ? getHttps : getHttp)(url, options, resolve).on('error', reject);
  }).catch(ignore);
  if (!response) return undefined;

  let body = '';
  const timer = setTimeout(() => response.destroy(), BODY_MS);
  response.setEncoding('utf8').on('error', ignore);
  response.on('data', (chunk: string) => {
    body += chunk;
    if (body.length > MAX_BODY_CHARS) response.destroy();
  });
  await new Promise((resolve) => response.on('close', resolve));
  clearTimeout(timer);
  const { statusCode: status = 0, headers } = response;
  return { status, type: headers['content-type'] ?? '', body, location: headers.location };
}

/** Whether something listens at a loopback URL. Unlike a request, this does not make a dev server compile a page. */
export function acceptsConnections({ protocol, hostname, port }: URL): Promise<boolean> {
  const host = hostname.replace(/^\[|\]$/g, '');
  const socket = connect({
    host,
    port: Number(port || (protocol === 'https:' ? 443 : 80)),
    lookup,
    autoSelectFamily: true,
  });
  return new Promise<boolean>((resolve) => {
    socket.on('connect', () => resolve(true)).on('error', () => resolve(false));
    socket.setTimeout(BODY_MS, () => resolve(false));
  }).finally(() => socket.destroy());
}
