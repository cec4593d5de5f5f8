import { isIPv4, isIPv6, type Socket } from 'node:net';
import { messageOf } from '../../common/failure.js';
import type { Endpoint } from '../../policy/domains.js';
import { fixedAddresses, lookUp, withoutBrackets } from './direct.js';
import { readByte, readBytes } from './read.js';
import { LOGIN_REFUSED, type Upstream } from './upstream.js';

// SOCKS5 is RFC 1928. Each length in it is one byte, so a handshake cannot exceed 519 bytes.
const VERSION = 5;
const CONNECT = 1;
const NO_AUTHENTICATION = 0;
const ADDRESS = { ipv4: 1, name: 3, ipv6: 4 };

function reply(code: number): Buffer {
  return Buffer.from([VERSION, code, 0, ADDRESS.ipv4, 0, 0, 0, 0, 0, 0]);
}

export const SOCKS_REPLY = { connected: reply(0), failed: reply(1), denied: reply(2) };

async function readHost(socket: Socket): Promise<string> {
  const type = await readByte(socket);
  if (type === ADDRESS.ipv4) return (await readBytes(socket, 4)).join('.');
  if (type === ADDRESS.ipv6) return `[${(await readBytes(socket, 16)).toString('hex').replace(/.{4}(?!$)/g, '$&:')}]`;
  if (type !== ADDRESS.name) throw new Error('unknown SOCKS address type');
  const name = (await readBytes(socket, await readByte(socket))).toString('latin1');
  return isIPv6(name) ? `[${name}]` : name;
}

/** Plays the server's part up to the request, and returns where the client wants to go. */
export async function acceptSocks(client: Socket): Promise<Endpoint> {
  if ((await readByte(client)) !== VERSION) throw new Error('not SOCKS5');
  const methods = await readBytes(client, await readByte(client));
  if (!methods.includes(NO_AUTHENTICATION)) throw new Error('no usable SOCKS method');
  client.write(Buffer.from([VERSION, NO_AUTHENTICATION]));
  const [version, command] = await readBytes(client, 3);
  if (version !== VERSION || command !== CONNECT) throw new Error('not a SOCKS5 connect request');
  const endpoint = { host: await readHost(client), port: (await readBytes(client, 2)).readUInt16BE() };
  // The name goes into a URL next, where these characters would make it read as another host.
  if (!/^(\[[\da-f:.]+\]|[^\0- /\\?#@:%[\]\x7f-\xff]+)$/i.test(endpoint.host)) throw new Error('not a host name');
  return endpoint;
}

/** Plays the client's part. The proxy gets the name and looks it up, but for plain SOCKS4, which takes only IPv4. */
export async function requestSocks(proxy: Socket, { host, port }: Endpoint, upstream: Upstream): Promise<void> {
  const { protocol, login } = upstream;
  const address =
    protocol === 'socks4'
      ? (fixedAddresses(host) ?? (await lookUp(host))).find((each) => isIPv4(each))
      : withoutBrackets(host);
  if (!address) throw new Error('a SOCKS4 proxy cannot reach a host that has no IPv4 address');
  const { SocksClient } = (await import('socks')).default;
  const type = protocol === 'socks5' ? 5 : 4;
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: proxy,
    proxy: { host: upstream.host, port: upstream.port, type, userId: login?.username, password: login?.password },
    destination: { host: address, port },
  }).catch((error: unknown) => {
    // The library's errors carry its options, with the password.
    const message = messageOf(error);
    throw new Error(/authentication/i.test(message) ? LOGIN_REFUSED : `the proxy did not connect (${message})`);
  });
}
