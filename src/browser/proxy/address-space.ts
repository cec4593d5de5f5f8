import { isIP } from 'node:net';
import { argValue } from './browser-args.js';
import { addressRange } from './bypass.js';
import { withoutBrackets } from './direct.js';

/** The loopback and local address spaces of https://wicg.github.io/local-network-access/ */
const LOCAL_RANGES = [
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12', '192.168.0.0/16'],
  ...['198.18.0.0/15', '::/127', 'fc00::/7', 'fe80::/10', 'fec0::/10'],
].map(rangeOf);

/** Patterns for `Fetch.enable` that match at least the URLs whose host is written as local. */
export const LOCAL_URL_PATTERNS = [
  ...['*localhost', '*@', '[', '0.', '10.', '100.', '127.', '169.254.', '172.', '192.168.', '198.18.', '198.19.'],
].map((start) => `*://${start}*`);

export type IsLocal = (address: string, port: number) => boolean;

/** Tells this machine and its network from the internet. It follows Chromium's `--ip-address-space-overrides`. */
export function localAddressTest(browserArgs: readonly string[]): IsLocal {
  const overrides = (argValue(browserArgs, '--ip-address-space-overrides') ?? '').split(',').flatMap((entry) => {
    const [, where, port = '0', space] = /^(.+?)(?::(\d+))?=(\w+)$/.exec(entry.trim()) ?? [];
    return where ? [{ contains: rangeOf(where), port: Number(port), isLocal: space !== 'public' }] : [];
  });
  return (address, port) => {
    const override = overrides.find((each) => each.contains(address) && [0, port].includes(each.port));
    return override?.isLocal ?? LOCAL_RANGES.some((contains) => contains(address));
  };
}

function rangeOf(text: string): (address: string) => boolean {
  const [bracketed = '', prefix] = text.split('/');
  const network = withoutBrackets(bracketed);
  return addressRange(network, Number(prefix ?? (isIP(network) === 6 ? 128 : 32)));
}
