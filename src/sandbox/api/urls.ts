import type { Frame, Page, Response } from 'playwright-core';
import { denial } from '../../common/failure.js';
import { parseUrl } from '../../common/url.js';
import type { Guards } from '../guards.js';
import type { Call } from './call.js';

/** Whether the agent may look into a document at this URL. A frame that has loaded nothing yet has none. */
export function isOpenAddress(guards: Guards, address: string): boolean {
  return !parseUrl(address) || guards.mayShow(address);
}

export function isOpenFrame(guards: Guards, frame: Frame | null): boolean {
  return frame === null || (isOpenAddress(guards, frame.url()) && isOpenFrame(guards, frame.parentFrame()));
}

export function closedFrames(guards: Guards, page: Page): Frame[] {
  return page.frames().filter((frame) => !isOpenFrame(guards, frame));
}

/** The URL in full, if the code may send a request to it. */
export function checkAddress(guards: Guards, address: unknown, base?: string): string {
  const url = typeof address === 'string' ? parseUrl(address, base) : undefined;
  if (!url) throw new TypeError(`${JSON.stringify(address)} is not a full URL. Start it with http:// or https://.`);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw denial('denied_scheme', `Code cannot use ${url.protocol} URLs, only http and https.`);
  }
  if (!guards.allows(url.href)) {
    throw denial('denied_domain', `The domain rules deny ${url.host}. Only the user can change them.`);
  }
  return url.href;
}

export function goto({ scope, args: [address], proceed }: Call): unknown {
  return proceed([address === 'about:blank' ? address : checkAddress(scope.guards, address)]);
}

type LoadOptions = { waitUntil?: 'load' };

function frameOf(target: Page | Frame): Frame {
  return 'mainFrame' in target ? target.mainFrame() : target;
}

/**
 * Playwright's own waits match URLs on the host's thread and at once, so these two ask the code instead.
 * `orNow` also accepts the URL that the frame has already.
 */
async function untilAddress(
  { scope, target, args: [test], options }: Call<Page | Frame>,
  orNow: boolean,
): Promise<void> {
  const frame = frameOf(target);
  const matches = async (): Promise<boolean> => Boolean(await scope.invoke(test, [frame.url()]));
  const done = new AbortController();
  const cancel = (): void => done.abort();
  (options.signal as AbortSignal).addEventListener('abort', cancel);
  const navigated = scope.page.waitForEvent('framenavigated', {
    predicate: (moved) => moved === frame && matches(),
    timeout: 0,
    signal: done.signal,
  });
  try {
    await (orNow ? Promise.race([navigated, matches().then((already) => (already ? frame : navigated))]) : navigated);
  } finally {
    cancel();
  }
  await frame.waitForLoadState((options as LoadOptions).waitUntil, options);
}

export function waitForURL(call: Call<Page | Frame>): Promise<void> {
  return untilAddress(call, true);
}

export async function waitForNavigation(call: Call<Page | Frame>): Promise<Response | null> {
  const frame = frameOf(call.target);
  let last: Response | undefined;
  const note = (response: Response): void => {
    if (response.request().isNavigationRequest() && frameOfRequest(response) === frame) last = response;
  };
  call.scope.page.on('response', note);
  try {
    await untilAddress(call, false);
    return last ?? null;
  } finally {
    call.scope.page.off('response', note);
  }
}

/** Null for a service worker's request, and for one made before its frame exists. */
export function frameOfRequest(request: { frame(): Frame }): Frame | null {
  try {
    return request.frame();
  } catch {
    return null;
  }
}
