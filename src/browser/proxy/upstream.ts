import { unescape as decodeLeniently } from 'node:querystring';
import { parseUrl } from '../../common/url.js';
import { type Endpoint, endpointOf } from '../../policy/domains.js';
import { argValue } from './browser-args.js';
import { bypassMatcher } from './bypass.js';
import { isLoopback } from './direct.js';

/** A proxy through which the browser reaches the network. */
export interface ProxyOptions {
  /** An http, https, socks5 or socks4 URL, such as `http://proxy.example.com:3128`. */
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
  protocol: 'http' | 'https' | 'socks5' | 'socks4' | 'socks4a';
  login: Login | undefined;
}

/** The proxies for a connection without and with TLS. Where there is none, it is made directly. */
export interface Route {
  plain?: Upstream;
  secure?: Upstream;
}

export type Router = (endpoint: Endpoint) => Route;

export const LOGIN_REFUSED = 'the proxy wants a valid username and password (set them in browser.proxy)';

const PROTOCOLS: Readonly<Record<string, Upstream['protocol']>> = {
  'http:': 'http',
  'https:': 'https',
  'socks:': 'socks5',
  'socks5:': 'socks5',
  'socks5h:': 'socks5',
  'socks4:': 'socks4',
  'socks4a:': 'socks4a',
};
const DEFAULT_PORTS = { http: 80, https: 443, socks5: 1080, socks4: 1080, socks4a: 1080 };

/**
 * The proxies that the browser would have used by itself: the option's, its own argument's, or the environment's.
 * Throws, and names the setting, if one cannot be followed.
 */
export function routerFor(option: ProxyOptions | undefined, browserArgs: readonly string[]): Router {
  if (option) {
    const upstream = parseUpstream(option, 'browser.proxy.server');
    // To a proxy on another machine, loopback means that machine.
    const carriesLoopback = upstream !== undefined && isLoopback(upstream.host);
    return router({ plain: upstream, secure: upstream }, bypassMatcher(option.bypass), carriesLoopback);
  }
  if (browserArgs.includes('--no-proxy-server')) return () => ({});
  const script = browserArgs.find((arg) => /^--proxy-(pac-url=.|auto-detect)/.test(arg));
  if (script) throw new TypeError(`${script.split('=')[0]} is not supported. Name the proxy in browser.proxy.`);
  const rules = argValue(browserArgs, '--proxy-server');
  if (!rules) return router(environmentRoute(), bypassMatcher(variable('no_proxy')?.value), false);
  const bypass = argValue(browserArgs, '--proxy-bypass-list');
  const carriesLoopback = bypass?.includes('<-loopback>') ?? false;
  return router(argumentRoute(rules), bypassMatcher(bypass, { exactNames: true }), carriesLoopback);
}

function router(route: Route, isBypassed: (endpoint: Endpoint) => boolean, carriesLoopback: boolean): Router {
  return (endpoint) => (isBypassed(endpoint) || (isLoopback(endpoint.host) && !carriesLoopback) ? {} : route);
}

/** As in curl: lower case comes first, an empty variable is unset, and a scheme's own beats `all_proxy`. */
function environmentRoute(): Route {
  const [plain, secure] = ['http_proxy', 'https_proxy'].map((name) => {
    const found = variable(name) ?? variable('all_proxy');
    return found && parseUpstream({ server: found.value }, found.name);
  });
  return { plain, secure };
}

function variable(lowerCase: string): { name: string; value: string } | undefined {
  const variables = [lowerCase, lowerCase.toUpperCase()].map((name) => ({
    name,
    value: process.env[name]?.trim() ?? '',
  }));
  return variables.find(({ value }) => value !== '');
}

/** One proxy, or `http=a;https=b;socks=c`, where the last stands in for a scheme that has none. */
function argumentRoute(rules: string): Route {
  const parse = (server: string): Upstream | undefined => parseUpstream({ server }, '--proxy-server');
  if (!/^\s*\w+\s*=/.test(rules)) return { plain: parse(rules), secure: parse(rules) };
  const servers = new Map<string, string>();
  for (const rule of rules.split(';').filter((each) => each.trim() !== '')) {
    const [, scheme, server] = /^\s*(https?|ftp|socks)\s*=(.+)$/i.exec(rule) ?? [];
    if (!scheme || !server)
      throw new TypeError('--proxy-server must be one URL, or rules such as http=a:80;https=b:80.');
    const isSocks4 = scheme.toLowerCase() === 'socks' && !server.includes('://');
    servers.set(scheme.toLowerCase(), `${isSocks4 ? 'socks4://' : ''}${server.trim()}`);
  }
  const [plain, secure] = ['http', 'https'].map((scheme) =>
    parse(servers.get(scheme) ?? servers.get('socks') ?? 'direct://'),
  );
  return { plain, secure };
}

function parseUpstream({ server, ...given }: ProxyOptions, source: string): Upstream | undefined {
  if (server.toLowerCase() === 'direct://') return undefined;
  const url = parseUrl(server.includes('://') ? server : `http://${server}`);
  const protocol = url && PROTOCOLS[url.protocol];
  const host = url && endpointOf(`http://${url.host}`)?.host;
  if (!url || !protocol || !host || /[=;,]/.test(host)) {
    // The value is not repeated, since it may hold a password.
    throw new TypeError(
      `${source} must be one http, https, socks5 or socks4 URL, such as http://proxy.example.com:3128.`,
    );
  }
  const username = given.username ?? decodeLeniently(url.username);
  const password = given.password ?? decodeLeniently(url.password);
  const port = url.port === '' ? DEFAULT_PORTS[protocol] : Number(url.port);
  return { protocol, host, port, login: username === '' ? undefined : { username, password } };
}
