import { BlockList, isIP } from 'node:net';
import { unescape as decodeLeniently } from 'node:querystring';
import { parseUrl } from '../../common/url.js';
import { type Endpoint, endpointOf, parseDomainPattern } from '../../policy/domains.js';
import { argValue } from './browser-args.js';
import { isLoopback, withoutBrackets } from './direct.js';

/** A proxy through which the browser reaches the network. */
export interface ProxyOptions {
  /** An http, https or socks5 address, such as `http://proxy.example.com:3128`. */
  server: string;
  /** What is reached directly, separated by commas: `example.com`, `.example.com`, `10.0.0.0/8`. */
  bypass?: string;
  username?: string;
  password?: string;
}

export interface Login {
  username: string;
  password: string;
}

export interface Upstream extends Endpoint {
  protocol: 'http' | 'https' | 'socks5';
  login: Login | undefined;
  carries(endpoint: Endpoint): boolean;
}

export const LOGIN_REFUSED = 'the proxy wants a valid username and password (set them in browser.proxy)';

const PROTOCOLS: Readonly<Record<string, Upstream['protocol']>> = {
  'http:': 'http',
  'https:': 'https',
  'socks:': 'socks5',
  'socks5:': 'socks5',
  'socks5h:': 'socks5',
};
const DEFAULT_PORTS = { http: 80, https: 443, socks5: 1080 };
const VARIABLES = ['all_proxy', 'ALL_PROXY', 'https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];

function bypassRule(entry: string): (endpoint: Endpoint) => boolean {
  const family = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
  const [network = '', prefix] = entry.split('/');
  if (entry === '<local>') return ({ host }) => !/[.:]/.test(host);
  try {
    if (isIP(network) && prefix) {
      const range = new BlockList();
      range.addSubnet(network, Number(prefix), family(network));
      return ({ host }) => range.check(withoutBrackets(host), family(withoutBrackets(host)));
    }
    const isName = /^[\w.-]*[a-z][\w-]*(:\d+)?$/i.test(entry);
    return parseDomainPattern(isName ? `*.${entry.replace(/^\./, '')}` : entry).matches;
  } catch {
    // Each program has its own dialect of NO_PROXY. What is not understood goes through the proxy.
    return () => false;
  }
}

function parseUpstream(options: ProxyOptions, source: string, isAmbient: boolean): Upstream {
  const url = parseUrl(options.server.includes('://') ? options.server : `http://${options.server}`);
  const protocol = url && PROTOCOLS[url.protocol];
  const host = url && endpointOf(`http://${url.host}`)?.host;
  if (!url || !protocol || !host || /[=;,]/.test(host)) {
    // The value is not repeated, since it may hold a password.
    throw new TypeError(`${source} must be one http, https or socks5 address, such as http://proxy.example.com:3128.`);
  }
  const username = options.username ?? decodeLeniently(url.username);
  const password = options.password ?? decodeLeniently(url.password);
  const bypassed = (options.bypass?.match(/[^\s,;]+/g) ?? []).map(bypassRule);
  // To a proxy on another machine, loopback means that machine.
  const carriesLoopback = !isAmbient && isLoopback(host);
  return {
    protocol,
    host,
    port: url.port === '' ? DEFAULT_PORTS[protocol] : Number(url.port),
    login: username === '' ? undefined : { username, password },
    carries: (endpoint) => (carriesLoopback || !isLoopback(endpoint.host)) && !bypassed.some((rule) => rule(endpoint)),
  };
}

/** The proxy that the browser would have used without the gate: the option, its own argument, or the environment's. */
export function findUpstream(option: ProxyOptions | undefined, browserArgs: readonly string[]): Upstream | undefined {
  if (option) return parseUpstream(option, 'browser.proxy.server', false);
  if (browserArgs.includes('--no-proxy-server')) return undefined;
  if (argValue(browserArgs, '--proxy-pac-url')) {
    throw new TypeError('--proxy-pac-url is not supported. Name the proxy in browser.proxy.');
  }
  const server = argValue(browserArgs, '--proxy-server');
  if (server)
    return parseUpstream({ server, bypass: argValue(browserArgs, '--proxy-bypass-list') }, '--proxy-server', true);
  const { env } = process;
  const variable = VARIABLES.find((name) => env[name]);
  if (!variable) return undefined;
  return parseUpstream({ server: env[variable] ?? '', bypass: env.no_proxy ?? env.NO_PROXY }, variable, true);
}
