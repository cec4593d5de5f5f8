import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { parseUrl } from '../../common/url.js';

const LOOPBACK = /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|\[::1\])$/;

/** An http or https URL on loopback. Nothing for any other text. */
export function loopbackUrl(text: string): URL | undefined {
  const url = parseUrl(text);
  return url && /^https?:$/.test(url.protocol) && LOOPBACK.test(url.hostname) ? url : undefined;
}

/** Throws unless each URL is on loopback: a preview's server is exempt from the allowed domains, and from certificate checks. */
export function requireNamedServers(servers: unknown): void {
  if (typeof servers !== 'object' || servers === null || Array.isArray(servers)) {
    throw new TypeError(`"servers" maps a project's folder to its URL, as in { ".": "http://localhost:3000" }.`);
  }
  for (const [folder, text] of Object.entries(servers)) {
    if (loopbackUrl(String(text))) continue;
    throw new TypeError(`"servers" needs an http or https URL on localhost for "${folder}". Forward its port there.`);
  }
}

/** The home page of each server, by the real path of its folder. */
export async function namedServersIn(root: string, servers: Record<string, string> = {}): Promise<Map<string, URL>> {
  const entries = Object.entries(servers).map(async ([folder, url]) => {
    const path = resolve(root, folder);
    return [await realpath(path).catch(() => path), new URL(url)] as const;
  });
  return new Map(await Promise.all(entries));
}
