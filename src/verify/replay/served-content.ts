import { createHash } from 'node:crypto';
import { timeoutSignal } from '../../common/deadline.js';

const TIMEOUT_MS = 5000;

/** A request that reached the app's server and changed nothing, as it can be sent again. */
export interface ServedRead {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
}

/**
 * A digest of what the server answers to these requests now. A replay is deterministic, so it need not run again while
 * the digest is the same as when it last passed. This needs no browser, and works with any framework.
 */
export async function servedContent(reads: ServedRead[], signal: AbortSignal): Promise<string | undefined> {
  const unique = new Map(reads.map((read) => [keyOf(read), read]));
  const hash = createHash('sha256');
  try {
    for (const [key, read] of [...unique].sort(([a], [b]) => a.localeCompare(b))) {
      const response = await sendAgain(read, signal);
      const head = [key, response.status, ...['content-type', 'location'].map((name) => response.headers.get(name))];
      const cookies = response.headers.getSetCookie();
      hash.update(JSON.stringify([head, cookies])).update(new Uint8Array(await response.arrayBuffer()));
    }
    return hash.digest('hex');
  } catch {
    return undefined;
  }
}

export function sendAgain({ url, ...request }: ServedRead, signal: AbortSignal): Promise<Response> {
  return fetch(url, { ...request, redirect: 'manual', signal: timeoutSignal(TIMEOUT_MS, signal) });
}

export function isCoveredBy(reads: ServedRead[], others: ServedRead[]): boolean {
  const keys = new Set(others.map(keyOf));
  return reads.every((read) => keys.has(keyOf(read)));
}

function keyOf({ method, url, body, headers }: ServedRead): string {
  return JSON.stringify([method, url, body, headers.cookie, headers.authorization]);
}
