import type { Socket } from 'node:net';
import type { Browser, BrowserContext, CDPSession } from 'playwright-core';
import { Emitter } from '../../common/emitter.js';
import { parseUrl } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import { type Endpoint, endpointOf } from '../../policy/domains.js';
import { isHiddenPage } from '../../site-data/hidden-page.js';
import { type IsLocal, LOCAL_URL_PATTERNS, localAddressTest } from './address-space.js';
import { fixedAddresses } from './direct.js';

export const LOCAL_NETWORK_DENIED =
  "a page from the internet may not reach this machine or its network (Local Network Access; the host can grant 'local-network-access' in browser.permissions)";

const MAX_ALLOWED_URLS = 1_000;

/** The browser whose requests are judged, and the contexts in it that are the session's. */
export interface GuardedBrowser {
  browser: Browser;
  contexts(): BrowserContext[];
}

interface PausedRequest {
  request: { url: string; headers: Record<string, string> };
  frameId: string;
  resourceType: string;
}

/**
 * Stops pages from the internet from reaching this machine and its network. Chromium does that itself, but not behind a
 * proxy, where it sees no addresses. The proxy knows the addresses and the browser knows who asks, so this joins the two.
 * Nothing is intercepted until the session first connects to a public address.
 */
export class LocalNetworkGuard {
  readonly events = new Emitter<{ denied: Endpoint }>();
  readonly #isLocalAddress: IsLocal;
  // What `host:port` has led to. A name that was rebound is in both, so its pages cannot reach its new address.
  readonly #public = new Set<string>();
  readonly #local = new Set<string>();
  readonly #localNames = new Set<string>();
  /** Requests that the interception let through, and that the proxy need not judge again. */
  readonly #allowedUrls = new Set<string>();
  #guarded: GuardedBrowser | undefined;
  #session: Promise<CDPSession> | undefined;
  #intercepting: Promise<unknown> | undefined;

  constructor(browserArgs: readonly string[] = []) {
    this.#isLocalAddress = localAddressTest(browserArgs);
  }

  guard(guarded: GuardedBrowser): void {
    this.#guarded = guarded;
  }

  async release(): Promise<void> {
    await this.#session?.then((session) => session.detach()).catch(ignore);
  }

  /**
   * Call before a connection carries anything, with its socket unless an upstream proxy makes it. True if its first
   * request must go through `deniesFirstRequest`.
   */
  async noteConnection(endpoint: Endpoint, direct: Socket | undefined): Promise<boolean> {
    const { remoteAddress, remotePort = 0 } = direct ?? {};
    const isLocal = remoteAddress ? this.#isLocalAddress(remoteAddress, remotePort) : this.#isWrittenAsLocal(endpoint);
    (isLocal ? this.#local : this.#public).add(keyOf(endpoint));
    const isNewName = isLocal && !this.#isWrittenAsLocal(endpoint) && !this.#localNames.has(endpoint.host);
    if (isNewName) this.#localNames.add(endpoint.host);
    if (this.#intercepting ? isNewName : !isLocal) this.#intercepting = this.#intercept();
    await this.#intercepting;
    return isLocal && this.#intercepting !== undefined;
  }

  /** Judges what the interception cannot see: a WebSocket, and a request to a name that was not yet known to be local. */
  deniesFirstRequest(endpoint: Endpoint, [requestLine = '', ...lines]: readonly string[]): boolean {
    const headers = Object.fromEntries(lines.map((line) => /^([^:]*):\s*(.*)$/.exec(line)?.slice(1) ?? []));
    if (!headerOf(headers, 'upgrade')) {
      const url = parseUrl(`http://${keyOf(endpoint)}${requestLine.split(' ')[1]}`)?.href ?? '';
      const isNavigation = headerOf(headers, 'upgrade-insecure-requests') !== undefined;
      if (this.#isWrittenAsLocal(endpoint) || this.#allowedUrls.has(url) || isNavigation) return false;
    }
    return this.#isPublic(initiatorIn(headers));
  }

  async #intercept(): Promise<void> {
    if (!this.#guarded) return;
    this.#session ??= this.#guarded.browser.newBrowserCDPSession().then((session) =>
      session.on('Fetch.requestPaused', async ({ requestId, ...paused }) => {
        const answer = (await this.#denies(session, paused))
          ? session.send('Fetch.failRequest', { requestId, errorReason: 'ConnectionAborted' })
          : session.send('Fetch.continueRequest', { requestId });
        answer.catch(ignore);
      }),
    );
    const session = await this.#session;
    const patterns = [...LOCAL_URL_PATTERNS, ...[...this.#localNames].map((name) => `*://${name}*`)];
    await session.send('Fetch.enable', { patterns: patterns.map((urlPattern) => ({ urlPattern })) });
  }

  async #denies(session: CDPSession, paused: PausedRequest): Promise<boolean> {
    const endpoint = endpointOf(paused.request.url);
    if (!endpoint || !this.#isLocal(endpoint)) return false;
    const isDenied = await this.#isFromPublicPage(session, paused);
    if (isDenied) this.events.emit('denied', endpoint);
    else if (this.#localNames.has(endpoint.host)) this.#allowedUrls.add(paused.request.url);
    if (this.#allowedUrls.size > MAX_ALLOWED_URLS)
      this.#allowedUrls.delete(this.#allowedUrls.keys().next().value ?? '');
    return isDenied;
  }

  async #isFromPublicPage(session: CDPSession, { request, frameId, resourceType }: PausedRequest): Promise<boolean> {
    const initiator = initiatorIn(request.headers);
    if (initiator && !this.#isPublic(initiator)) return false;
    // The browser process answers this. The page's own may be waiting for this very request.
    const target = (await session.send('Target.getTargetInfo', { targetId: frameId }).catch(ignore))?.targetInfo;
    const isNavigation = resourceType === 'Document';
    // A whole tab may go anywhere, as in Chromium. That is how a sign-in returns to a local app.
    if (isNavigation && target?.type === 'page') return false;
    const sender = initiator ?? (isNavigation ? undefined : endpointOf(target?.url ?? ''));
    return this.#isPublic(sender) && (!target || (await this.#isSessionContext(target.browserContextId)));
  }

  /** A page can hide that it is the sender. It is then taken to be public if any open document is. */
  #isPublic(sender: Endpoint | undefined): boolean {
    if (sender) return this.#public.has(keyOf(sender));
    const pages = this.#guarded?.contexts().flatMap((context) => context.pages()) ?? [];
    // The page through which a site's data is saved is at that site's origin, and asks for nothing.
    const frames = pages.flatMap((page) => (isHiddenPage(page.url()) ? [] : page.frames()));
    return frames.flatMap((frame) => endpointOf(frame.url()) ?? []).some((each) => this.#isPublic(each));
  }

  #isLocal(endpoint: Endpoint): boolean {
    return this.#local.has(keyOf(endpoint)) || (!this.#public.has(keyOf(endpoint)) && this.#isWrittenAsLocal(endpoint));
  }

  #isWrittenAsLocal({ host, port }: Endpoint): boolean {
    return fixedAddresses(host)?.some((address) => this.#isLocalAddress(address, port)) ?? false;
  }

  /** A borrowed browser has other people's tabs too, for which Chromium or another session answers. */
  async #isSessionContext(id: string | undefined): Promise<boolean> {
    const ids = await Promise.all((this.#guarded?.contexts() ?? []).map(idOf));
    return ids.includes(id) || ids.includes(undefined);
  }
}

const contextIds = new WeakMap<BrowserContext, string | undefined>();

/** Playwright does not tell a context's id, but any of its pages can. */
async function idOf(context: BrowserContext): Promise<string | undefined> {
  const [page] = context.pages();
  if (page && !contextIds.get(context)) {
    const session = await context.newCDPSession(page).catch(ignore);
    contextIds.set(context, (await session?.send('Target.getTargetInfo').catch(ignore))?.targetInfo.browserContextId);
    session?.detach().catch(ignore);
  }
  return contextIds.get(context);
}

function keyOf({ host, port }: Endpoint): string {
  return `${host}:${port}`;
}

function headerOf(headers: Record<string, string>, name: string): string | undefined {
  return Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1];
}

/** A page can leave these headers out, but cannot make them name another origin. */
function initiatorIn(headers: Record<string, string>): Endpoint | undefined {
  return endpointOf(headerOf(headers, 'origin') ?? '') ?? endpointOf(headerOf(headers, 'referer') ?? '');
}
