import { isIP, isIPv6 } from 'node:net';
import picomatch from 'picomatch';
import { clip } from '../common/text.js';
import { parseUrl } from '../common/url.js';

/** Where a browser connects for a URL. */
export interface Endpoint {
  /** Lower case ASCII with no trailing dot; an IPv6 address is in brackets. */
  host: string;
  port: number;
}

export interface DomainPattern {
  /** The pattern in its normal spelling. */
  text: string;
  matches(endpoint: Endpoint): boolean;
}

const DEFAULT_PORTS: Readonly<Record<string, number>> = { 'http:': 80, 'ws:': 80, 'https:': 443, 'wss:': 443 };
const HOST_NAME = /^[a-z\d_-]+(\.[a-z\d_-]+)*$/;
const MAX_PATTERN = 2048;
const GRAMMAR = 'write a host (example.com), a host and its subdomains (*.example.com) or *, with an optional :port';

/** The URL parser has done the rest: case, international names, and the spellings of IP addresses. */
function canonicalHost({ hostname }: URL): string {
  const mapped = /^\[::ffff:([\da-f]{1,4}):([\da-f]{1,4})\]$/.exec(hostname);
  if (!mapped) return hostname.replace(/(?<=[^.])\.+$/, '');
  return mapped
    .slice(1)
    .map((group) => Number.parseInt(group, 16))
    .flatMap((pair) => [pair >> 8, pair & 255])
    .join('.');
}

/** Nothing for text that is not an http, https, ws or wss URL. */
export function endpointOf(url: string): Endpoint | undefined {
  const parsed = parseUrl(url);
  const defaultPort = parsed && DEFAULT_PORTS[parsed.protocol];
  if (!parsed || defaultPort === undefined) return undefined;
  return { host: canonicalHost(parsed), port: parsed.port === '' ? defaultPort : Number(parsed.port) };
}

/** Splits by hand, since the URL parser drops a default port that was typed on purpose. */
function splitPattern(pattern: string): { name: string; port: number | undefined } {
  if (pattern.length > MAX_PATTERN) throw new Error('it is too long');
  if (/[\s,;]/.test(pattern.replace(/(?<=[^/]\/)[^/\s]\S*$/, ''))) {
    throw new Error('it holds a space, a comma or a semicolon. Give each domain an entry of its own');
  }
  if (/^[\d.]+\/\d+$|^[\da-f:]*:[\da-f]*:[\da-f]*\/\d+$/i.test(pattern)) {
    throw new Error('address ranges are not supported. List each address');
  }
  const authority = pattern
    .replace(/^(?:(?:[a-z][a-z\d+-]*|\*):)?\/\//i, '')
    .replace(pattern.includes('//') ? /[/\\?#].*/s : /[/\\].*/s, '')
    .replace(/^.*@/s, '');
  if (isIPv6(authority)) return { name: `[${authority}]`, port: undefined };
  const [, name, port] = /^(\[.*\]|[^:]+)(?::(\d+|\*))?$/.exec(authority) ?? [];
  // Outside a URL, a question mark was meant as a wildcard.
  if (name === undefined || /[?#]/.test(name) || /^https?\/\//i.test(pattern)) throw new Error(GRAMMAR);
  if (port === undefined || port === '*') return { name, port: undefined };
  if (Number(port) < 1 || Number(port) > 65_535) throw new Error('a port is a number from 1 to 65535');
  return { name, port: Number(port) };
}

function hostPattern(name: string): { text: string; matches(host: string): boolean } {
  if (name === '*') return { text: name, matches: () => true };
  const withSubdomains = name.startsWith('*.');
  const host = endpointOf(`http://${withSubdomains ? name.slice(2) : name}`)?.host ?? '';
  const isAddress = host.startsWith('[') || isIP(host) !== 0;
  if (isAddress ? withSubdomains : !HOST_NAME.test(host)) throw new Error(GRAMMAR);
  if (!withSubdomains) return { text: host, matches: (other) => other === host };
  // Only letters, digits, dots, hyphens and underscores are left, so nothing else can read as glob syntax.
  const glob = picomatch([host, `*.${host}`], { dot: true });
  return { text: `*.${host}`, matches: (other) => glob(other) };
}

/** Throws on anything outside the grammar: a pattern that quietly matched nothing would leave a door open. */
export function parseDomainPattern(pattern: string): DomainPattern {
  try {
    const { name, port } = splitPattern(pattern.trim());
    const host = hostPattern(name);
    return {
      text: port === undefined ? host.text : `${host.text}:${port}`,
      matches: (endpoint) => (port === undefined || port === endpoint.port) && host.matches(endpoint.host),
    };
  } catch (error) {
    throw new TypeError(`${JSON.stringify(clip(pattern, 200))} is not a domain pattern: ${(error as Error).message}`);
  }
}
