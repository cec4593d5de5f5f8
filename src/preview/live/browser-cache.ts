import type { Operation } from '../../browser/tab/operation.js';

const arranged = new WeakSet<object>();

/**
 * Makes this tab fetch every file afresh. A dev server's word on caching cannot be trusted: Parcel compares dates in
 * whole seconds, and so calls the second build of a second unchanged.
 */
export async function bypassCache(operation: Operation): Promise<void> {
  const { session } = await operation.link();
  if (arranged.has(session)) return;
  arranged.add(session);
  await operation.step(() =>
    Promise.all([
      // The setting holds only while the domain is on. We read no bodies, so none need be kept.
      session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      session.send('Network.setCacheDisabled', { cacheDisabled: true }),
    ]),
  );
}
