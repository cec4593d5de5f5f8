import { isIPv4, isIPv6, type Socket } from 'node:net';
import type { Endpoint } from '../../policy/domains.js';
import { fixedAddresses, lookUp, withoutBrackets } from './direct.js';
import { readByte, readBytes } from './read.js';
import { LOGIN_REFUSED, type Login, type Upstream } from './upstream.js';

// SOCKS5 is RFC 1928. Each length in it is one byte, so a handshake cannot exceed 519 bytes.
const VERSION = 5;
const CONNECT = 1;
const METHOD = { none: 0, password: 2 };
const ADDRESS = { ipv4: 1, name: 3, ipv6: 4 };
const SOCKS4_GRANTED = 90;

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

async function readEndpoint(socket: Socket): Promise<Endpoint> {
  return { host: await readHost(socket), port: (await readBytes(socket, 2)).readUInt16BE() };
}

/** Plays the server's part up to the request, and returns where the client wants to go. */
export async function acceptSocks(client: Socket): Promise<Endpoint> {
  if ((await readByte(client)) !== VERSION) throw new Error('not SOCKS5');
  const methods = await readBytes(client, await readByte(client));
  if (!methods.includes(METHOD.none)) throw new Error('no usable SOCKS method');
  client.write(Buffer.from([VERSION, METHOD.none]));
  const [version, command] = await readBytes(client, 3);
  if (version !== VERSION || command !== CONNECT) throw new Error('not a SOCKS5 connect request');
  const endpoint = await readEndpoint(client);
  // The name goes into a URL next, where these characters would make it read as another host.
  if (!/^(\[[\da-f:.]+\]|[^\0- /\\?#@:%[\]\x7f-\xff]+)$/i.test(endpoint.host)) throw new Error('not a host name');
  return endpoint;
}

function counted(text: string): Buffer {
  const bytes = Buffer.from(text);
  if (bytes.length > 255) throw new Error('a name or password is too long for SOCKS');
  return Buffer.concat([Buffer.from([bytes.length]), bytes]);
}

/** Plays the client's part. The proxy gets the name, so that it is the one to look it up. */
export async function requestSocks(proxy: Socket, { host, port }: Endpoint, login: Login | undefined): Promise<void> {
  proxy.write(Buffer.from(login ? [VERSION, 2, METHOD.none, METHOD.password] : [VERSION, 1, METHOD.none]));
  const [version, method] = await readBytes(proxy, 2);
  if (version !== VERSION) throw new Error('the proxy does not speak SOCKS5');
  if (login && method === METHOD.password) {
    proxy.write(Buffer.concat([Buffer.from([1]), counted(login.username), counted(login.password)]));
    if ((await readBytes(proxy, 2))[1] !== 0) throw new Error(LOGIN_REFUSED);
  } else if (method !== METHOD.none) {
    throw new Error(LOGIN_REFUSED);
  }
  const request = Buffer.from([VERSION, CONNECT, 0, ADDRESS.name]);
  proxy.write(Buffer.concat([request, counted(withoutBrackets(host)), Buffer.from([port >> 8, port & 255])]));
  const [, code] = await readBytes(proxy, 3);
  if (code !== 0) throw new Error(`the proxy could not or would not connect (SOCKS reply ${code})`);
  await readEndpoint(proxy);
}

/** Plays the client's part of SOCKS4, which takes only an IPv4 address, or of SOCKS4a, which takes a name too. */
export async function requestSocks4(proxy: Socket, { host, port }: Endpoint, upstream: Upstream): Promise<void> {
  const sendsName = upstream.protocol === 'socks4a' && !isIPv4(host);
  // An address of the form 0.0.0.x says that a name follows.
  const address = sendsName ? '0.0.0.1' : (fixedAddresses(host) ?? (await lookUp(host))).find((each) => isIPv4(each));
  if (!address) throw new Error('a SOCKS4 proxy cannot reach a host that has no IPv4 address');
  const request = Buffer.from([4, CONNECT, port >> 8, port & 255, ...address.split('.').map(Number)]);
  const names = `${upstream.login?.username ?? ''}\0${sendsName ? `${withoutBrackets(host)}\0` : ''}`;
  proxy.write(Buffer.concat([request, Buffer.from(names)]));
  const [, code] = await readBytes(proxy, 8);
  if (code !== SOCKS4_GRANTED) throw new Error(`the proxy could not or would not connect (SOCKS4 reply ${code})`);
}
