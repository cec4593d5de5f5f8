import type { BrowserContext, Page, Route } from 'playwright-core';
import { ignore } from '../../common/waiting.js';

/** Undoes something that was done to a page or a context that outlives the session. */
export type Undo = () => Promise<unknown>;

type IsDenied = (url: string) => boolean;

/** Stops HTTP requests from pages, frames and dedicated workers. It sees only the first URL of a redirect. */
export async function filterRequests(target: Page | BrowserContext, isDenied: IsDenied): Promise<Undo> {
  const matches = (url: URL): boolean => isDenied(url.href);
  const block = (route: Route): Promise<void> => route.abort('blockedbyclient').catch(ignore);
  await target.route(matches, block);
  return () => target.unroute(matches, block);
}

/** Stops each further URL of a redirect, in the page and in those of its frames that share its process. */
export async function filterRedirects(page: Page, isDenied: IsDenied): Promise<Undo> {
  const session = await page.context().newCDPSession(page);
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    const answer = isDenied(request.url)
      ? session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' })
      : session.send('Fetch.continueRequest', { requestId });
    answer.catch(ignore);
  });
  await session.send('Fetch.enable');
  return () => session.detach();
}
