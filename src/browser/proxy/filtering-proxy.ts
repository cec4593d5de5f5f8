import { once } from 'node:events';
import { type AddressInfo, createServer, isIP, isIPv6, type Server, type Socket } from 'node:net';
import { errorCode, messageOf } from '../../common/failure.js';
import { ignore, withTimeout } from '../../common/waiting.js';
import { type Endpoint, endpointOf } from '../../policy/domains.js';
import type { Decision } from '../../policy/index.js';
import { DENIED_LIST_RULE, PREVIEW_RULE } from '../../policy/network.js';
import { type HostMap, hostMap } from './browser-args.js';
import { connectToAny, fixedAddresses, lookUp, withoutBrackets } from './direct.js';
import { relayThroughHttp } from './http-proxy.js';
import { acceptSocks, requestSocks, SOCKS_REPLY } from './socks.js';
import { findUpstream, type ProxyOptions, type Upstream } from './upstream.js';

export { GATE_BROWSER_ARGS } from './browser-args.js';
export type { ProxyOptions } from './upstream.js';

export interface FilteringProxyOptions {
  /** Is given `http://host:port/`, whatever the scheme, before the name is looked up. */
  decide(url: string): Decision;
  upstream?: ProxyOptions;
  /** The user's own arguments for the browser, of which the gate takes over those about proxies and names. */
  browserArgs?: readonly string[];
}

interface Connection {
  client: Socket;
  /** Aborts when the connection is over, and ends whatever was opened for it. */
  ended: AbortController;
  endpoint?: Endpoint;
  /** What a look-up of its host gave. */
  addresses: readonly string[];
}

const HANDSHAKE_MS = 30_000;
const MAX_FAILURES = 200;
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

function addressOf({ host, port }: Endpoint): string {
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}/`;
}

/** A reset, so that the browser does not take a response that was cut short for a whole one. */
function cut({ client, ended }: Connection): void {
  if (client.writableEnded) client.destroy();
  else if (!client.destroyed) client.resetAndDestroy();
  ended.abort();
}

/**
 * A loopback SOCKS5 relay under the browser, which connects only where the domain rules allow.
 * Every route out of a page ends in a connection, so none needs a hook of its own, and no request is parsed.
 */
export class FilteringProxy {
  readonly #decide: FilteringProxyOptions['decide'];
  readonly #upstream: Upstream | undefined;
  readonly #hostMap: HostMap;
  readonly #server: Server = createServer({ noDelay: true }, (client) => void this.#serve(client));
  readonly #connections = new Set<Connection>();
  readonly #failures = new Map<string, string>();

  private constructor({ decide, upstream, browserArgs = [] }: FilteringProxyOptions) {
    this.#decide = decide;
    this.#upstream = findUpstream(upstream, browserArgs);
    this.#hostMap = hostMap(browserArgs);
  }

  static async start(options: FilteringProxyOptions): Promise<FilteringProxy> {
    const gate = new FilteringProxy(options);
    await once(gate.#server.listen(0, '127.0.0.1').unref(), 'listening');
    // A failed accept, as when file descriptors run out, costs one request and must not end the host.
    gate.#server.on('error', ignore);
    return gate;
  }

  /** Playwright's `proxy` option for a context. Without that `bypass`, loopback would go round the gate. */
  get proxy(): { server: string; bypass: string } {
    const { port } = this.#server.address() as AddressInfo;
    return { server: `socks5://127.0.0.1:${port}`, bypass: '<-loopback>' };
  }

  /** Cuts every connection that the rules now deny. */
  enforce(): void {
    for (const connection of this.#connections) {
      const { endpoint, addresses } = connection;
      if (!endpoint) continue;
      if (this.#decide(addressOf(endpoint)).effect === 'deny' || this.#denial(addresses, endpoint)) cut(connection);
    }
  }

  /** Why the last connection to this address failed. The browser is told only that SOCKS failed. */
  failureFor(url: string): string | undefined {
    const endpoint = endpointOf(url);
    return endpoint && this.#failures.get(addressOf(endpoint));
  }

  async close(): Promise<void> {
    for (const connection of this.#connections) cut(connection);
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async #serve(client: Socket): Promise<void> {
    const connection: Connection = { client, ended: new AbortController(), addresses: [] };
    this.#connections.add(connection);
    client.on('error', ignore).on('close', () => {
      this.#connections.delete(connection);
      connection.ended.abort();
    });
    const target = await withTimeout(acceptSocks(client), HANDSHAKE_MS, ignore).catch(ignore);
    // From here on only the normal spelling is used, so that what is judged is what is contacted.
    const endpoint = target && endpointOf(addressOf(target));
    if (!endpoint) return void client.destroy();
    connection.endpoint = endpoint;
    const address = addressOf(endpoint);
    const { bytesWritten } = client;
    try {
      const decision = this.#decide(address);
      if (decision.effect === 'deny') return void client.end(SOCKS_REPLY.denied, () => client.destroy());
      const upstream = decision.rule !== PREVIEW_RULE && this.#upstream?.carries(endpoint) && this.#upstream;
      await this.#relay(connection, endpoint, upstream || undefined);
      this.#failures.delete(address);
    } catch (error) {
      if (client.destroyed || client.readableEnded) return;
      this.#failures.set(address, explain(error));
      if (this.#failures.size > MAX_FAILURES) this.#failures.delete(this.#failures.keys().next().value ?? '');
      if (client.bytesWritten > bytesWritten) cut(connection);
      else client.end(SOCKS_REPLY.failed, () => client.destroy());
    }
  }

  async #relay(connection: Connection, endpoint: Endpoint, upstream: Upstream | undefined): Promise<void> {
    const { client } = connection;
    if (upstream && upstream.protocol !== 'socks5') {
      client.write(SOCKS_REPLY.connected);
      return relayThroughHttp(client, () => this.#connectToProxy(connection, upstream), endpoint, upstream.login);
    }
    const remote = await (upstream ? this.#connectToProxy(connection, upstream) : this.#connect(connection, endpoint));
    if (upstream) await requestSocks(remote, endpoint, upstream.login);
    client.write(SOCKS_REPLY.connected);
    client.pipe(remote).pipe(client);
  }

  async #connect(connection: Connection, endpoint: Endpoint): Promise<Socket> {
    const mapped = this.#hostMap(endpoint);
    if (mapped === 'not-found') throw new Error(NOT_FOUND);
    const { host, port } = mapped ?? endpoint;
    const fixed = fixedAddresses(host);
    if (!fixed) connection.addresses = await lookUp(host);
    const denial = this.#denial(connection.addresses, endpoint);
    if (denial) throw new Error(`its name leads to a denied address (${denial.rule})`);
    const remote = await connectToAny(fixed ?? connection.addresses, port, connection.ended.signal);
    return remote.on('error', () => cut(connection));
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
      return socket.on('error', () => cut(connection));
    } catch (cause) {
      throw new Error(`the proxy at ${host}:${port} cannot be reached: ${explain(cause)}`, { cause });
    }
  }

  /** An IP address on the denied list is denied under any name that leads to it. */
  #denial(addresses: readonly string[], { port }: Endpoint): Decision | undefined {
    return addresses
      .map((host) => this.#decide(addressOf({ host, port })))
      .find(({ effect, rule }) => effect === 'deny' && rule.startsWith(DENIED_LIST_RULE));
  }
}
