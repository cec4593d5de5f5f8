import picomatch from 'picomatch';
import type { Endpoint } from '../../policy/domains.js';

/** The filtering proxy carries TCP only, so every way round it is turned off: QUIC, WebRTC over UDP, and the browser's DNS. */
export const PROXY_BROWSER_ARGS: readonly string[] = [
  '--disable-quic',
  // Chrome reads the first of these, and the headless shell the second.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export function argValue(args: readonly string[], name: string): string | undefined {
  return args
    .findLast((arg) => arg.startsWith(`${name}=`))
    ?.slice(name.length + 1)
    .replace(/^(["'])(.*)\1$/, '$2');
}

/** Where a name leads, if a rule says so. */
export type HostMap = (endpoint: Endpoint) => Endpoint | 'not-found' | undefined;

/** The filtering proxy looks names up in the browser's place, so it is the one to follow a user's `--host-resolver-rules`. */
export function hostMap(args: readonly string[]): HostMap {
  const rules = (argValue(args, '--host-resolver-rules') ?? '').split(',').flatMap((rule) => {
    const [verb, pattern, target = ''] = rule.trim().toLowerCase().split(/\s+/);
    return pattern ? [{ verb, matches: picomatch(pattern, { dot: true }), target }] : [];
  });
  return ({ host, port }) => {
    const matching = rules.filter(({ matches }) => matches(host) || matches(`${host}:${port}`));
    if (!matching[0] || matching.some(({ verb }) => verb === 'exclude')) return undefined;
    const [, newHost = '', newPort = port] = /^(.*?)(?::(\d+))?$/.exec(matching[0].target) ?? [];
    return /^[~^]notfound$/.test(newHost) ? 'not-found' : { host: newHost, port: Number(newPort) };
  };
}
