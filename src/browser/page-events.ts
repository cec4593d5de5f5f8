import type { Page, Request } from 'playwright-core';
import type { Environment } from './environment.js';
import type { NewEvent } from './event-log.js';
import { isForMainDocument } from './traffic.js';

/** The browser's own echo of a failed request, which is reported in its own right. */
const ECHO = /^Failed to load resource: /;
/** Frames of our hooks, which have no file. */
const HOOK_FRAME = /^\s+at (?:.*\(<anonymous>:\d+:\d+\)|<anonymous>:\d+:\d+)\n?/gm;

/** Reports what went wrong on a page, and nothing that went right. */
export function reportProblems(page: Page, environment: Environment, report: (event: NewEvent) => void): void {
  page.on('console', (message) => {
    const type = message.type() === 'assert' ? 'error' : message.type();
    if ((type !== 'error' && type !== 'warning') || ECHO.test(message.text())) return;
    const { url } = message.location();
    if (/^https?:/.test(url) && !environment.mayShow(url)) return;
    report({ kind: 'console', text: `console ${type}: ${message.text()}`, minor: type === 'warning' });
  });
  page.on('pageerror', ({ name, message, stack }) => {
    const text = stack?.includes(message) ? stack.replace(HOOK_FRAME, '') : `${name ? `${name}: ` : ''}${message}`;
    report({ kind: 'exception', text: `uncaught ${text}` });
  });
  page.on('response', (response) => {
    if (response.status() < 400) return;
    report({ kind: 'request', text: `request failed: ${label(response.request())} HTTP ${response.status()}` });
  });
  page.on('requestfailed', (request) => {
    const error = request.failure()?.errorText ?? '';
    // The page gave the request up itself, or the call's own result tells of it.
    if (error === 'net::ERR_ABORTED' || isForMainDocument(request, page)) return;
    report(blocked(request.url(), label(request)) ?? failed(request, error));
  });
  page.on('websocket', (socket) => {
    const event = blocked(socket.url(), `WebSocket ${socket.url()}`);
    if (event) report(event);
  });

  function blocked(url: string, what: string): NewEvent | undefined {
    const { effect, rule } = environment.decideHost(url);
    const isBlocked = effect === 'deny' && /^(?:http|ws)s?:/.test(url);
    return isBlocked ? { kind: 'blocked', text: `request blocked: ${what} (${rule})` } : undefined;
  }

  function failed(request: Request, error: string): NewEvent {
    return { kind: 'request', text: `request failed: ${label(request)} ${causeOf(request.url(), error, environment)}` };
  }
}

/** The browser blames the gate for every connection that fails; the gate knows the true cause. */
export function causeOf(url: string, error: string, environment: Environment): string {
  return (/ERR_(?:SOCKS|PROXY|TUNNEL)_/.test(error) && environment.failureFor(url)) || error;
}

function label(request: Request): string {
  return `${request.method()} ${request.url()}`;
}
