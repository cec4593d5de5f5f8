import { createHash } from 'node:crypto';
import type { ServedRead } from './replay-network.js';

const TIMEOUT_MS = 5000;

/**
 * A digest of what the server answers to these requests now. A replay is steady, so while its server answers as it did
 * when the replay last passed, it would pass again. That costs no browser, and knows no framework.
 */
export async function servedContent(reads: ServedRead[], signal: AbortSignal): Promise<string | undefined> {
  const unique = new Map(reads.map((read) => [keyOf(read), read]));
  const hash = createHash('sha256');
  try {
    for (const [key, { url, ...request }] of [...unique].sort(([a], [b]) => a.localeCompare(b))) {
      const deadline = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
      const response = await fetch(url, { ...request, redirect: 'manual', signal: deadline });
      const head = [key, response.status, ...['content-type', 'location'].map((name) => response.headers.get(name))];
      const cookies = response.headers.getSetCookie();
      hash.update(JSON.stringify([head, cookies])).update(new Uint8Array(await response.arrayBuffer()));
    }
    return hash.digest('hex');
  } catch {
    return undefined;
  }
}

export function isCoveredBy(reads: ServedRead[], others: ServedRead[]): boolean {
  const keys = new Set(others.map(keyOf));
  return reads.every((read) => keys.has(keyOf(read)));
}

function keyOf({ method, url, body, headers }: ServedRead): string {
  return JSON.stringify([method, url, body, headers.cookie, headers.authorization]);
}
