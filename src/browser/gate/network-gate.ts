import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { messageOf } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import { type Endpoint, endpointOf } from '../../policy/domains.js';
import type { Decision } from '../../policy/index.js';
import { acceptSocks, SOCKS_REPLY } from './socks.js';

/** A proxy through which the browser reaches the network. */
export interface ProxyOptions {
  /** Such as `http://proxy.example.com:3128` or `socks5://127.0.0.1:1080`. */
  server: string;
  /** Hosts that are reached directly, separated by commas. */
  bypass?: string;
  username?: string;
  password?: string;
}

export interface GateOptions {
  decide(url: string): Decision;
  upstream?: ProxyOptions;
}

/** A proxy carries TCP only, so whatever would go round it is turned off. */
export const GATE_BROWSER_ARGS: readonly string[] = [
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

function addressOf({ host, port }: Endpoint): string {
  return `http://${host}:${port}/`;
}

/** A loopback SOCKS5 relay under the browser, which connects only where the domain rules allow. */
export class NetworkGate {
  readonly #options: GateOptions;
  readonly #server: Server = createServer({ noDelay: true }, (client) => void this.#serve(client));
  readonly #clients = new Map<Socket, Endpoint | undefined>();
  readonly #failures = new Map<string, string>();

  private constructor(options: GateOptions) {
    this.#options = options;
  }

  static async start(options: GateOptions): Promise<NetworkGate> {
    const gate = new NetworkGate(options);
    await once(gate.#server.listen(0, '127.0.0.1').unref(), 'listening');
    return gate;
  }

  get proxy(): { server: string; bypass: string } {
    const { port } = this.#server.address() as AddressInfo;
    return { server: `socks5://127.0.0.1:${port}`, bypass: '<-loopback>' };
  }

  enforce(): void {
    for (const [client, endpoint] of this.#clients) {
      if (endpoint && this.#options.decide(addressOf(endpoint)).effect === 'deny') client.destroy();
    }
  }

  failureFor(url: string): string | undefined {
    const endpoint = endpointOf(url);
    return endpoint && this.#failures.get(addressOf(endpoint));
  }

  async close(): Promise<void> {
    for (const client of this.#clients.keys()) client.destroy();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async #serve(client: Socket): Promise<void> {
    this.#clients.set(client, undefined);
    client.on('error', ignore).on('close', () => this.#clients.delete(client));
    const target = await acceptSocks(client).catch(ignore);
    const endpoint = target && endpointOf(addressOf(target));
    if (!endpoint || client.destroyed) return void client.destroy();
    if (this.#options.decide(addressOf(endpoint)).effect === 'deny') return void client.end(SOCKS_REPLY.denied);
    this.#clients.set(client, endpoint);
    const host = endpoint.host.replace(/^\[|\]$|^.*\.(?=localhost$)/g, '');
    const remote = connect({ host, port: endpoint.port, noDelay: true }).on('error', ignore);
    client.on('close', () => remote.destroy());
    try {
      await once(remote, 'connect');
      this.#failures.delete(addressOf(endpoint));
      client.write(SOCKS_REPLY.connected);
      remote.on('error', () => client.destroy());
      client.pipe(remote).pipe(client);
    } catch (error) {
      this.#failures.set(addressOf(endpoint), messageOf(error));
      client.end(SOCKS_REPLY.failed);
    }
  }
}
