import type { Page } from '../../browser/tab/tab.js';
import { parseUrl } from '../../common/url.js';
import { withTimeout } from '../../common/waiting.js';

const TIMEOUT_MS = 10_000;

/**
 * Replaces the copies that an origin's service worker has cached of `savedUrls`, or else of all its pages, scripts and
 * styles. True if one was out of date. Bypassing the worker would be simpler, but apps depend on theirs, as for mocks.
 */
export async function refreshWorkerCaches(page: Page, url: string, savedUrls: string[] = []): Promise<boolean> {
  const origin = parseUrl(url)?.origin;
  const worker = page
    .context()
    .serviceWorkers()
    .findLast((each) => each.url().startsWith(`${origin}/`));
  if (!worker) return false;
  const paths = savedUrls.map((saved) => new URL(saved).pathname);
  const refreshing = worker.evaluate(refreshInWorker, paths).catch(() => false);
  return withTimeout(refreshing, TIMEOUT_MS, () => false);
}

/** Runs in the worker, whose own requests do not pass through its fetch handler. */
async function refreshInWorker(paths: string[]): Promise<boolean> {
  let wasStale = false;
  for (const name of await caches.keys()) {
    const cache = await caches.open(name);
    await Promise.allSettled(
      (await cache.keys()).map(async (request) => {
        const { origin, pathname } = new URL(request.url);
        if (origin !== location.origin) return;
        if (paths.length > 0 && !paths.some((path) => decodeURIComponent(path) === decodeURIComponent(pathname)))
          return;
        const cached = await cache.match(request);
        if (paths.length === 0 && !/html|javascript|css/.test(cached?.headers.get('content-type') ?? '')) return;
        const fresh = await fetch(request.url, { headers: request.headers, cache: 'no-cache' });
        if (fresh.redirected || (await fresh.clone().text()) === (await cached?.text())) return;
        wasStale = true;
        await (fresh.ok ? cache.put(request, fresh) : cache.delete(request));
      }),
    );
  }
  return wasStale;
}
