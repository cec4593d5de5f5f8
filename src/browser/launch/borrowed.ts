import { randomUUID } from 'node:crypto';
import type { Browser, BrowserContext, BrowserContextOptions, Page } from 'playwright-core';
import { ignore, withTimeout } from '../../common/waiting.js';
import { PROXY_BROWSER_ARGS } from '../proxy/browser-args.js';
import { FilteringProxy } from '../proxy/filtering-proxy.js';

/** How much of the domain filter a browser can take. */
export interface BrowserCapabilities {
  /** Why its pages cannot be put behind the filtering proxy, if they cannot. */
  whyUnfiltered?: string;
  /** It makes no contexts, as with Electron. */
  singleContext?: boolean;
  /** It was started without the switches that keep WebRTC from going round the filtering proxy. */
  sendsUdp?: boolean;
}

const examined = new WeakMap<Browser, Promise<BrowserCapabilities>>();
const sessionContexts = new WeakSet<BrowserContext>();
const making = new Set<Promise<unknown>>();

/** A context that no other session on the same browser will take for the person's. */
export function newSessionContext(browser: Browser, options: BrowserContextOptions): Promise<BrowserContext> {
  const made = browser.newContext(options).then((context) => {
    sessionContexts.add(context);
    return context;
  });
  making.add(made);
  return made.finally(() => making.delete(made));
}

/** Whether the browser's owner made this context, and not a session. */
export function isOwnerContext(context: BrowserContext): boolean {
  return !sessionContexts.has(context);
}

/** The contexts that the browser's owner made. */
export async function ownerContexts(browser: Browser): Promise<BrowserContext[]> {
  const contexts = browser.contexts();
  if (contexts.length > 0) await Promise.allSettled(making);
  return contexts.filter(isOwnerContext);
}

/** Found by trying, once for each browser: an address on loopback may well be a tunnel to another machine. */
export function capabilitiesOf(browser: Browser): Promise<BrowserCapabilities> {
  const capabilities = examined.get(browser) ?? examine(browser);
  examined.set(browser, capabilities);
  capabilities.catch(() => examined.delete(browser));
  return capabilities;
}

async function examine(browser: Browser): Promise<BrowserCapabilities> {
  const [capabilities, sendsUdp] = await Promise.all([tryProxy(browser), lacksSwitches(browser).catch(() => true)]);
  return { ...capabilities, sendsUdp };
}

async function tryProxy(browser: Browser): Promise<BrowserCapabilities> {
  const host = `${randomUUID()}.localhost`;
  let reached = false;
  const proxy = await FilteringProxy.start({
    decide(url) {
      reached ||= url.includes(host);
      return { effect: 'deny', reason: 'This is only a trial.', rule: 'trial' };
    },
  });
  const context = await newSessionContext(browser, { proxy: proxy.proxy }).catch(ignore);
  try {
    if (!context)
      return { singleContext: true, whyUnfiltered: 'this browser cannot make a context with a proxy of its own' };
    // If the browser ignores the proxy, the request goes to the same port all the same, and nowhere else.
    const page = await context.newPage();
    await page.goto(`http://${host}:${new URL(proxy.proxy.server).port}/`, { timeout: 15_000 }).catch(ignore);
    return reached
      ? {}
      : { whyUnfiltered: "this browser does not reach the filter, which listens on this machine's loopback" };
  } finally {
    await Promise.all([context?.close().catch(ignore), proxy.close()]);
  }
}

async function lacksSwitches(browser: Browser): Promise<boolean> {
  const session = await browser.newBrowserCDPSession();
  const { commandLine } = await session.send('SystemInfo.getInfo').finally(() => session.detach());
  return PROXY_BROWSER_ARGS.some((arg) => arg.includes('webrtc') && !commandLine.split(' ').includes(arg));
}

/** Takes WebRTC away from a document. Workers never have it. */
export const NO_WEBRTC = 'delete globalThis.RTCPeerConnection; delete globalThis.webkitRTCPeerConnection;';

/** Runs a script in the documents that are already there. One that is busy does it when it can. */
export function runInFrames(page: Page, script: string): Promise<unknown> {
  const runs = page.frames().map((frame) => frame.evaluate(`{${script}\n}; undefined`));
  return withTimeout(Promise.allSettled(runs), 1_000, ignore);
}
