import type { Socket } from 'node:net';
import type { Endpoint } from '../../policy/domains.js';
import { readHead, startsWithTls } from './read.js';
import { forward, relay } from './relay.js';
import { LOGIN_REFUSED, type Login } from './upstream.js';

function writeHead(socket: Socket, lines: readonly string[]): void {
  socket.write(`${lines.join('\r\n')}\r\n\r\n`, 'latin1');
}

function authorization(login: Login | undefined): string[] {
  if (!login) return [];
  return [`Proxy-Authorization: Basic ${Buffer.from(`${login.username}:${login.password}`).toString('base64')}`];
}

function closing(headers: readonly string[]): string[] {
  return [...headers.filter((header) => !/^(proxy-)?connection:/i.test(header)), 'Connection: close'];
}

async function readAnswer(proxy: Socket): Promise<{ status: number; head: string[] }> {
  const head = await readHead(proxy);
  const status = Number(/^HTTP\/\S+ (\d{3})/.exec(head[0] ?? '')?.[1]);
  if (status === 407) throw new Error(LOGIN_REFUSED);
  if (Number.isNaN(status)) throw new Error('the proxy does not speak HTTP');
  return { status, head };
}

async function openTunnel(proxy: Socket, { host, port }: Endpoint, login: Login | undefined): Promise<void> {
  writeHead(proxy, [`CONNECT ${host}:${port} HTTP/1.1`, `Host: ${host}:${port}`, ...authorization(login)]);
  const { status } = await readAnswer(proxy);
  if (status < 200 || status > 299) throw new Error(`the proxy could not or would not connect (HTTP ${status})`);
}

/**
 * Carries a browser's connection through an HTTP proxy. Most proxies tunnel only to port 443, so a plain request is
 * passed on as a request, one to a connection: the bytes after its head then need no parsing.
 */
export async function relayThroughHttp(
  client: Socket,
  connectToProxy: () => Promise<Socket>,
  endpoint: Endpoint,
  login: Login | undefined,
): Promise<void> {
  const head = (await startsWithTls(client)) ? undefined : await readHead(client);
  const proxy = await connectToProxy();
  if (!head || head.some((header) => /^upgrade:/i.test(header))) {
    await openTunnel(proxy, endpoint, login);
    if (head) writeHead(proxy, head);
    relay(client, proxy);
    return;
  }
  const [requestLine = '', ...headers] = head;
  const [, method, path] = /^(\S+) (\/\S*) HTTP\/1\.[01]$/.exec(requestLine) ?? [];
  if (!method) throw new Error('only HTTP and TLS can go through an HTTP proxy');
  const origin = new URL(`http://${endpoint.host}:${endpoint.port}`).origin;
  writeHead(proxy, [`${method} ${origin}${path} HTTP/1.1`, ...closing(headers), ...authorization(login)]);
  forward(client, proxy);
  let answer = await readAnswer(proxy);
  while (answer.status < 200) answer = await readAnswer(proxy);
  writeHead(client, closing(answer.head));
  forward(proxy, client);
}
