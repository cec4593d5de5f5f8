import type { Page } from 'playwright-core';
import { isProblem, type LoggedMessage } from '../collectors/console-log.js';
import type { LoggedRequest } from '../collectors/network-log.js';
import { ABORTED, type TrackedRequest } from '../collectors/request-tracker.js';
import type { TabEnvironment } from './environment.js';
import type { NewEvent } from './event-log.js';

const HAS_HOST = /^(?:https?|file):/;
const FAVICON = /\/favicon\.ico$/;

/** Turns what went wrong on a page into events, and nothing that went right. */
export class PageProblems {
  readonly #page: Page;
  readonly #environment: TabEnvironment;
  readonly #report: (event: NewEvent) => void;

  constructor(page: Page, environment: TabEnvironment, report: (event: NewEvent) => void) {
    this.#page = page;
    this.#environment = environment;
    this.#report = report;
  }

  /** A request that the page gave up itself has not failed, and the browser asks for a favicon unbidden. */
  static isFailure({ error, url, type }: TrackedRequest): boolean {
    return (error !== ABORTED || type === 'websocket') && !(type === 'other' && FAVICON.test(url));
  }

  onMessage(message: LoggedMessage): void {
    if (!isProblem(message)) return;
    const kind = message.isException ? 'exception' : 'console';
    this.#report({ kind, text: `${labelOf(message)} ${message.text}`, minor: message.level === 'warning', message });
  }

  onRequestFailed({ id, request }: LoggedRequest): void {
    const { url, method, type, error, status, isMainDocument, frameUrl, mock } = request;
    // The call's own result tells of its document, and the console of a preflight.
    if ((error && isMainDocument) || type === 'preflight') return;
    if (type !== 'document' && type !== 'websocket' && this.#isHidden(frameUrl)) return;
    const what = `${type === 'websocket' ? 'WebSocket' : method} ${url}`;
    const rule = error && blockingRule(url, this.#environment);
    // The body of the page's own document is the page.
    const requestId = isMainDocument ? undefined : `r${id}`;
    const isDecoration = /^(?:font|image|media|manifest|ping)$/.test(type);
    if (rule) {
      this.#report({ kind: 'blocked', text: `request blocked: ${what} (${rule})`, requestId, isDecoration });
    } else if (type !== 'websocket') {
      const causes = [status && `HTTP ${status}`, error && causeOf(url, error, this.#environment)];
      const cause = causes.filter(Boolean).join(', ') + (mock ? ` (${mock})` : '');
      this.#report({ kind: 'request', text: `request failed: ${what} ${cause}`, requestId, isDecoration });
    }
  }

  onEarlyFailure(url: string, reason: string): void {
    if (FAVICON.test(url) || this.mayBeFromHiddenFrame('')) return;
    const rule = blockingRule(url, this.#environment);
    if (rule) this.#report({ kind: 'blocked', text: `request blocked: ${url} (${rule})` });
    else this.#report({ kind: 'request', text: `request failed: ${url} ${reason}` });
  }

  /** A frame goes on running after its host is denied, and must not speak through its errors. */
  mayBeFromHiddenFrame(frameUrl: string): boolean {
    // A sandboxed frame does not say where it is from.
    if (!HAS_HOST.test(frameUrl)) return this.#page.frames().some((frame) => this.#isHidden(frame.url()));
    return this.#isHidden(frameUrl);
  }

  #isHidden(url: string): boolean {
    return HAS_HOST.test(url) && !this.#environment.mayShow(url);
  }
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
