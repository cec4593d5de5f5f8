import { BlockList, isIP } from 'node:net';
import picomatch from 'picomatch';
import { type Endpoint, endpointOf } from '../../policy/domains.js';
import { withoutBrackets } from './direct.js';

type Matcher = (endpoint: Endpoint) => boolean;

/**
 * Reads a list of hosts that are reached without the proxy. In `NO_PROXY` a name covers its subdomains. In Chromium's
 * `--proxy-bypass-list` it does not, which is what `exactNames` is for.
 */
export function bypassMatcher(list: string | undefined, { exactNames = false } = {}): Matcher {
  const matchers = (list?.toLowerCase().match(/[^\s,;]+/g) ?? []).map((entry) => matcherFor(entry, exactNames));
  return (endpoint) => matchers.some((matches) => matches(endpoint));
}

/** Each program has its own dialect. What is not understood matches nothing, and so goes through the proxy. */
function matcherFor(entry: string, exactNames: boolean): Matcher {
  if (entry === '<local>') return ({ host }) => !/[.:]/.test(host);
  const authority = entry.replace(/^\w+:\/\//, '').replace(/\/$/, '');
  const [network = '', prefix] = authority.split('/');
  if (prefix !== undefined) return rangeMatcher(withoutBrackets(network), Number(prefix));
  const [, name, port] = /^(\[.*\]|[^:]+)(?::(\d+))?$/.exec(isIP(authority) === 6 ? `[${authority}]` : authority) ?? [];
  if (!name) return () => false;
  const matchesHost = hostMatcher(name, exactNames);
  return (endpoint) => matchesHost(endpoint.host) && (port === undefined || Number(port) === endpoint.port);
}

function hostMatcher(name: string, exactNames: boolean): (host: string) => boolean {
  const domain = name.replace(/^\*?\./, '');
  if (domain.includes('*')) {
    const matches = picomatch(name.replace(/^\./, '*.'), { dot: true, nobrace: true, nonegate: true });
    return (host) => matches(host);
  }
  const normal = endpointOf(`http://${domain}`)?.host;
  if (!normal) return () => false;
  const isSuffix = domain !== name;
  return (host) =>
    host === normal ? !(exactNames && isSuffix) : host.endsWith(`.${normal}`) && (isSuffix || !exactNames);
}

function rangeMatcher(network: string, prefix: number): Matcher {
  const contains = addressRange(network, prefix);
  return ({ host }) => contains(withoutBrackets(host));
}

/** Tells whether an IP address is in a CIDR block. A block that is not valid holds none. */
export function addressRange(network: string, prefix: number): (address: string) => boolean {
  const family = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
  const range = new BlockList();
  try {
    range.addSubnet(network, prefix, family(network));
  } catch {
    return () => false;
  }
  return (address) => range.check(address, family(address));
}
