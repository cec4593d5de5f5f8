import type { Operation } from '../../browser/tab/operation.js';

const bypassing = new WeakSet<object>();

/**
 * Whether the browser could go on using this response after its file is saved. Parcel, for one, compares dates in
 * whole seconds, and so calls the second build of a second unchanged.
 */
export function mayGoStale(headers: Record<string, string | undefined>): boolean {
  const control = headers['cache-control'] ?? '';
  // A server marks a file immutable when its URL changes with its content.
  if (/no-store|immutable/i.test(control)) return false;
  if (/max-age=0*[1-9]/i.test(control) && !/no-cache/i.test(control)) return true;
  const isRevalidated = /no-cache|max-age=0/i.test(control);
  return headers['last-modified'] !== undefined && !(isRevalidated && headers.etag !== undefined);
}

/**
 * Makes this tab fetch every file afresh. It is only for servers that need it: every request then says `no-cache`,
 * which a server may act on, as Next.js does by turning off `"use cache"`.
 */
export async function bypassCache(operation: Operation): Promise<void> {
  const { session } = await operation.link();
  if (bypassing.has(session)) return;
  bypassing.add(session);
  await operation.step(() =>
    Promise.all([
      // The setting holds only while the domain is on. We read no bodies, so none need be kept.
      session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      session.send('Network.setCacheDisabled', { cacheDisabled: true }),
    ]),
  );
}
