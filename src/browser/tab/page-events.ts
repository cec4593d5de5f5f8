import type { Page } from 'playwright-core';
import { isProblem, type LoggedMessage } from '../collectors/console-log.js';
import type { LoggedRequest } from '../collectors/network-log.js';
import { ABORTED, type TrackedRequest } from '../collectors/request-tracker.js';
import type { TabEnvironment } from './environment.js';
import type { TabState } from './tab-state.js';

const HAS_HOST = /^(?:https?|file):/;
const FAVICON = /\/favicon\.ico$/;

/** Reports a page's errors, warnings and failed requests as events. */
export class PageProblems {
  readonly #page: Page;
  readonly #tab: TabState;

  constructor(page: Page, tab: TabState) {
    this.#page = page;
    this.#tab = tab;
  }

  onMessage(message: LoggedMessage): void {
    if (!isProblem(message)) return;
    const kind = message.isException ? 'exception' : 'console';
    this.#tab.report({
      kind,
      text: `${labelOf(message)} ${message.text}`,
      minor: message.level === 'warning',
      message,
    });
  }

  onRequestFailed({ id, request }: LoggedRequest): void {
    const { url, method, type, error, status, isMainDocument, frameUrl, mock } = request;
    // A failed navigation is in the call's own result, and a failed preflight is in the console.
    if ((error && isMainDocument) || type === 'preflight') return;
    if (type !== 'document' && type !== 'websocket' && this.#isHidden(frameUrl)) return;
    const what = `${type === 'websocket' ? 'WebSocket' : method} ${url}`;
    const rule = error && blockingRule(url, this.#tab.environment);
    // The page's own document needs no id to look it up by, since its body is what the page shows.
    const requestId = isMainDocument ? undefined : `r${id}`;
    const isDecoration = /^(?:font|image|media|manifest|ping)$/.test(type);
    if (rule) {
      this.#tab.report({ kind: 'blocked', text: `request blocked: ${what} (${rule})`, requestId, isDecoration });
    } else if (type !== 'websocket') {
      const causes = [status && `HTTP ${status}`, error && causeOf(url, error, this.#tab.environment)];
      const cause = causes.filter(Boolean).join(', ') + (mock ? ` (${mock})` : '');
      this.#tab.report({ kind: 'request', text: `request failed: ${what} ${cause}`, requestId, isDecoration });
    }
  }

  onEarlyFailure(url: string, reason: string): void {
    if (FAVICON.test(url) || this.mayBeFromHiddenFrame('')) return;
    const rule = blockingRule(url, this.#tab.environment);
    if (rule) this.#tab.report({ kind: 'blocked', text: `request blocked: ${url} (${rule})` });
    else this.#tab.report({ kind: 'request', text: `request failed: ${url} ${reason}` });
  }

  /** A frame goes on running after its host is denied, and its errors could leak what it holds. */
  mayBeFromHiddenFrame(frameUrl: string): boolean {
    // A sandboxed frame does not say where it is from.
    if (!HAS_HOST.test(frameUrl)) return this.#page.frames().some((frame) => this.#isHidden(frame.url()));
    return this.#isHidden(frameUrl);
  }

  #isHidden(url: string): boolean {
    return HAS_HOST.test(url) && !this.#tab.environment.mayShow(url);
  }
}

/** A request that the page aborted itself has not failed, nor has the browser's own request for a favicon. */
export function isFailure({ error, url, type }: TrackedRequest): boolean {
  return (error !== ABORTED || type === 'websocket') && !(type === 'other' && FAVICON.test(url));
}

export function labelOf({ isException, level }: LoggedMessage): string {
  return isException ? 'uncaught' : `console ${level}:`;
}

export function blockingRule(url: string, environment: TabEnvironment): string | undefined {
  const { effect, rule } = environment.decideHost(url);
  return effect === 'deny' && /^(?:http|ws)s?:/.test(url) ? rule : undefined;
}

/** The browser blames the proxy for every connection that fails; the proxy knows the true cause. */
export function causeOf(url: string, error: string, environment: TabEnvironment): string {
  return (
    (/ERR_(?:SOCKS_|CONNECTION_|EMPTY_RESPONSE)/.test(error) && environment.failureFor(url)) || withoutProxy(error)
  );
}

/** The proxy is ours, and the user has set none. */
function withoutProxy(error: string): string {
  return error.replace('ERR_SOCKS_', 'ERR_');
}
