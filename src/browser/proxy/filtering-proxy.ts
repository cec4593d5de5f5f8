import { once } from 'node:events';
import { type AddressInfo, createServer, isIP, isIPv6, type Server, type Socket } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { errorCode, messageOf } from '../../common/failure.js';
import { ignore, withTimeout } from '../../common/waiting.js';
import { type Endpoint, endpointOf } from '../../policy/domains.js';
import type { Decision } from '../../policy/index.js';
import { DENIED_LIST_RULE, PREVIEW_RULE } from '../../policy/network.js';
import { type HostMap, hostMap } from './browser-args.js';
import { connectToAny, fixedAddresses, lookUp, withoutBrackets } from './direct.js';
import { relayThroughHttp } from './http-proxy.js';
import { LOCAL_NETWORK_DENIED, type LocalNetworkGuard } from './local-network.js';
import { peekHead, startsWithTls } from './read.js';
import { relay } from './relay.js';
import { acceptSocks, requestSocks, SOCKS_REPLY } from './socks.js';
import { type ProxyOptions, type Route, type Router, routerFor, type Upstream } from './upstream.js';

export interface FilteringProxyOptions {
  /** Is given `http://host:port/`, whatever the scheme, before the name is looked up. */
  decide(url: string): Decision;
  upstream?: ProxyOptions;
  /** The user's own arguments for the browser, of which this takes over those about proxies and names. */
  browserArgs?: readonly string[];
  localNetwork?: LocalNetworkGuard;
}

interface Connection {
  client: Socket;
  /** Aborts when the connection is over, and ends whatever was opened for it. */
  ended: AbortController;
  endpoint?: Endpoint;
  /** What a look-up of its host gave. */
  addresses: readonly string[];
  remote?: Socket;
  /** The client has been told that it is connected, so SOCKS can no longer carry a failure. */
  isConfirmed?: boolean;
}

const HANDSHAKE_MS = 30_000;
const MAX_FAILURES = 200;
/** After a failed TLS handshake Chromium asks this host whether it is behind a captive portal. No switch stops that. */
const CAPTIVE_PORTAL_PROBE = 'http://connectivitycheck.gstatic.com:80/';
const NOT_FOUND = 'the host name was not found (net::ERR_NAME_NOT_RESOLVED)';
const UNREACHABLE = 'there is no route to the host (net::ERR_ADDRESS_UNREACHABLE)';
const IN_PLAIN_WORDS: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'the connection was refused, so nothing listens on that port (net::ERR_CONNECTION_REFUSED)',
  ECONNRESET: 'the connection was reset (net::ERR_CONNECTION_RESET)',
  ETIMEDOUT: 'the host did not answer (net::ERR_CONNECTION_TIMED_OUT)',
  ENOTFOUND: NOT_FOUND,
  EAI_AGAIN: NOT_FOUND,
  EHOSTUNREACH: UNREACHABLE,
  ENETUNREACH: UNREACHABLE,
};

function explain(error: unknown): string {
  return IN_PLAIN_WORDS[errorCode(error) ?? ''] ?? messageOf(error);
}

function urlOf({ host, port }: Endpoint): string {
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}/`;
}

/** A reset, so that the browser does not take a response that was cut short for a whole one. */
function cut({ client, ended }: Connection): void {
  if (client.writableEnded) client.destroy();
  else if (!client.destroyed) client.resetAndDestroy();
  ended.abort();
}

function confirm(connection: Connection): void {
  if (!connection.isConfirmed) connection.client.write(SOCKS_REPLY.connected);
  connection.isConfirmed = true;
}

/**
 * A loopback SOCKS5 relay under the browser, which connects only where the domain rules allow.
 * Every route out of a page ends in a connection, so none needs a hook of its own.
 */
export class FilteringProxy {
  readonly #decide: FilteringProxyOptions['decide'];
  readonly #router: Router;
  readonly #localNetwork: LocalNetworkGuard | undefined;
  readonly #hostMap: HostMap;
  readonly #server: Server = createServer({ noDelay: true, allowHalfOpen: true }, (client) => void this.#serve(client));
  readonly #connections = new Set<Connection>();
  readonly #failures = new Map<string, string>();

  private constructor({ decide, upstream, browserArgs = [], localNetwork }: FilteringProxyOptions) {
    this.#decide = decide;
    this.#router = routerFor(upstream, browserArgs);
    this.#localNetwork = localNetwork;
    localNetwork?.events.on('denied', (endpoint) => this.#recordFailure(endpoint, LOCAL_NETWORK_DENIED));
    this.#hostMap = hostMap(browserArgs);
  }

  static async start(options: FilteringProxyOptions): Promise<FilteringProxy> {
    const proxy = new FilteringProxy(options);
    await once(proxy.#server.listen(0, '127.0.0.1').unref(), 'listening');
    // A failed accept, as when file descriptors run out, costs one request and must not end the host.
    proxy.#server.on('error', ignore);
    return proxy;
  }

  /** Playwright's `proxy` option for a context. Without that `bypass`, loopback would go round it. */
  get proxy(): { server: string; bypass: string } {
    const { port } = this.#server.address() as AddressInfo;
    return { server: `socks5://127.0.0.1:${port}`, bypass: '<-loopback>' };
  }

  /** Cuts every connection that the rules now deny. */
  enforce(): void {
    for (const connection of this.#connections) {
      const { endpoint, addresses } = connection;
      if (!endpoint) continue;
      if (this.#decide(urlOf(endpoint)).effect === 'deny' || this.#denial(addresses, endpoint)) cut(connection);
    }
  }

  /** Why the last connection for this URL failed. The browser is told only that SOCKS failed. */
  failureFor(url: string): string | undefined {
    const endpoint = endpointOf(url);
    return endpoint && this.#failures.get(urlOf(endpoint));
  }

  async close(): Promise<void> {
    for (const connection of this.#connections) cut(connection);
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async #serve(client: Socket): Promise<void> {
    const connection: Connection = { client, ended: new AbortController(), addresses: [] };
    this.#connections.add(connection);
    connection.ended.signal.addEventListener('abort', () => this.#connections.delete(connection));
    client.on('error', ignore).on('close', (hadError) => {
      const { remote, ended } = connection;
      // After an orderly end, the last of what the client sent may still be on its way.
      if (!hadError && client.readableEnded && remote?.writableEnded && !remote.destroyed) {
        remote.on('close', () => ended.abort());
      } else ended.abort();
    });
    const target = await withTimeout(acceptSocks(client), HANDSHAKE_MS, ignore).catch(ignore);
    // From here on only the normal spelling is used, so that what is judged is what is contacted.
    const endpoint = target && endpointOf(urlOf(target));
    if (!endpoint) return void client.destroy();
    connection.endpoint = endpoint;
    try {
      const decision = this.#decide(urlOf(endpoint));
      if (decision.effect === 'deny') return void client.end(SOCKS_REPLY.denied, () => client.destroy());
      if (urlOf(endpoint) === CAPTIVE_PORTAL_PROBE)
        throw new Error("the browser's check for a captive portal is turned off");
      await this.#relay(connection, endpoint, decision.rule === PREVIEW_RULE ? {} : this.#router(endpoint));
      this.#failures.delete(urlOf(endpoint));
    } catch (error) {
      if (client.destroyed || client.readableEnded) return cut(connection);
      this.#recordFailure(endpoint, explain(error));
      if (connection.isConfirmed) cut(connection);
      else client.end(SOCKS_REPLY.failed, () => client.destroy());
    }
  }

  #recordFailure(endpoint: Endpoint, reason: string): void {
    this.#failures.set(urlOf(endpoint), reason);
    if (this.#failures.size > MAX_FAILURES) this.#failures.delete(this.#failures.keys().next().value ?? '');
  }

  async #relay(connection: Connection, endpoint: Endpoint, { plain, secure }: Route): Promise<void> {
    const { client } = connection;
    let upstream = plain;
    if (!isDeepStrictEqual(plain, secure)) {
      // SOCKS does not tell the scheme, but the first byte does.
      confirm(connection);
      if (await startsWithTls(client)) upstream = secure;
    }
    const direct = upstream ? undefined : await this.#connect(connection, endpoint);
    if (await this.#localNetwork?.noteConnection(endpoint, direct)) {
      confirm(connection);
      const head = await peekHead(client);
      if (head && this.#localNetwork?.deniesFirstRequest(endpoint, head)) throw new Error(LOCAL_NETWORK_DENIED);
    }
    if (upstream) return this.#relayThrough(upstream, connection, endpoint);
    confirm(connection);
    if (direct) relay(client, direct);
  }

  async #relayThrough(upstream: Upstream, connection: Connection, endpoint: Endpoint): Promise<void> {
    const connect = (): Promise<Socket> => this.#connectToProxy(connection, upstream);
    if (upstream.protocol === 'http' || upstream.protocol === 'https') {
      confirm(connection);
      return relayThroughHttp(connection.client, connect, endpoint, upstream.login);
    }
    const remote = await connect();
    await requestSocks(remote, endpoint, upstream);
    confirm(connection);
    relay(connection.client, remote);
  }

  async #connect(connection: Connection, endpoint: Endpoint): Promise<Socket> {
    const mapped = this.#hostMap(endpoint);
    if (mapped === 'not-found') throw new Error(NOT_FOUND);
    const { host, port } = mapped ?? endpoint;
    const fixed = fixedAddresses(host);
    if (!fixed) connection.addresses = await lookUp(host);
    const denial = this.#denial(connection.addresses, endpoint);
    if (denial) throw new Error(`its name leads to a denied address (${denial.rule})`);
    connection.remote = await connectToAny(fixed ?? connection.addresses, port, connection.ended.signal);
    return connection.remote.on('error', () => cut(connection));
  }

  async #connectToProxy(connection: Connection, { protocol, host, port }: Upstream): Promise<Socket> {
    try {
      let socket = await connectToAny(fixedAddresses(host) ?? (await lookUp(host)), port, connection.ended.signal);
      if (protocol === 'https') {
        const name = withoutBrackets(host);
        const tls = await import('node:tls');
        socket = tls.connect({ socket, host: name, ...(isIP(name) === 0 && { servername: name }) });
        await once(socket.on('error', ignore), 'secureConnect', { signal: connection.ended.signal });
      }
      connection.remote = socket;
      return socket.on('error', () => cut(connection));
    } catch (cause) {
      throw new Error(`the proxy at ${host}:${port} cannot be reached: ${explain(cause)}`, { cause });
    }
  }

  /** An IP address on the denied list is denied under any name that leads to it. */
  #denial(addresses: readonly string[], { port }: Endpoint): Decision | undefined {
    return addresses
      .map((host) => this.#decide(urlOf({ host, port })))
      .find(({ effect, rule }) => effect === 'deny' && rule.startsWith(DENIED_LIST_RULE));
  }
}
