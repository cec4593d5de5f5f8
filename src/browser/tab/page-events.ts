import type { Page, Request } from 'playwright-core';
import { parseUrl } from '../../common/url.js';
import type { TabEnvironment } from './environment.js';
import type { NewEvent } from './event-log.js';
import { isForMainDocument } from './page-activity.js';
import type { OnPageEvent } from './page-listeners.js';

/** The browser's own echo of a failed request, which is reported in its own right. */
const ECHO = /^Failed to load resource: /;
/** Frames of our hooks, which have no file. */
const HOOK_FRAME = /^\s+at (?:.*\(<anonymous>:\d+:\d+\)|<anonymous>:\d+:\d+)\n?/gm;
const SENT_PASSWORD =
  /(?:pass(?:word|wd|phrase)|pwd|cv[cv]\d?|card[-_]?number)(?:%5D|\])?=(?!(?:true|false|[01])\b)([^&#]+)/gi;
const STACK_ADDRESS = /^\s+at .*?(https?:\/\/[^/\s]+)/m;

/** Reports what went wrong on a page, and nothing that went right. */
export function reportProblems(
  page: Page,
  on: OnPageEvent,
  environment: TabEnvironment,
  report: (event: NewEvent) => void,
): void {
  on('console', (message) => {
    const type = message.type() === 'assert' ? 'error' : message.type();
    if ((type !== 'error' && type !== 'warning') || ECHO.test(message.text())) return;
    if (mayBeFromHiddenFrame(message.location().url)) return;
    report({ kind: 'console', text: `console ${type}: ${message.text()}`, minor: type === 'warning' });
  });
  on('pageerror', ({ name, message, stack }) => {
    if (mayBeFromHiddenFrame(STACK_ADDRESS.exec(stack ?? '')?.[1] ?? '')) return;
    const text = stack?.includes(message) ? stack.replace(HOOK_FRAME, '') : `${name ? `${name}: ` : ''}${message}`;
    report({ kind: 'exception', text: `uncaught ${text}` });
  });
  on('response', (response) => {
    if (response.status() < 400 || isFromHiddenFrame(response.request())) return;
    report({ kind: 'request', text: `request failed: ${label(response.request())} HTTP ${response.status()}` });
  });
  on('requestfailed', (request) => {
    const error = request.failure()?.errorText ?? '';
    // The page gave the request up itself, or the call's own result tells of it.
    if (error === 'net::ERR_ABORTED' || isForMainDocument(request, page) || isFromHiddenFrame(request)) return;
    report(blocked(request.url(), label(request)) ?? failed(request, error));
  });
  on('request', (request) => {
    if (request.isNavigationRequest() && environment.protectsFields()) hideSentPasswords(request.url(), environment);
  });
  on('websocket', (socket) => {
    const event = blocked(socket.url(), `WebSocket ${socket.url()}`);
    if (event) report(event);
  });

  /** A frame goes on running after its host is denied, and must not speak through its errors. */
  function isHidden(url: string): boolean {
    return /^(?:https?|file):/.test(url) && !environment.mayShow(url);
  }

  /** An error names its script, if anything, and not its frame. */
  function mayBeFromHiddenFrame(script: string): boolean {
    const frames = page.frames().map((frame) => frame.url());
    const isOwnScript = (url: string): boolean => !isHidden(url) && parseUrl(url)?.host === parseUrl(script)?.host;
    return isHidden(script) || (frames.some(isHidden) && !frames.some(isOwnScript));
  }

  function isFromHiddenFrame(request: Request): boolean {
    return !request.isNavigationRequest() && !request.serviceWorker() && isHidden(request.frame().url());
  }

  function blocked(url: string, what: string): NewEvent | undefined {
    const { effect, rule } = environment.decideHost(url);
    const isBlocked = effect === 'deny' && /^(?:http|ws)s?:/.test(url);
    return isBlocked ? { kind: 'blocked', text: `request blocked: ${what} (${rule})` } : undefined;
  }

  function failed(request: Request, error: string): NewEvent {
    return { kind: 'request', text: `request failed: ${label(request)} ${causeOf(request.url(), error, environment)}` };
  }
}

/** A password that was sent by GET before its field was seen, as from a private tab, is known by its name alone. */
function hideSentPasswords(url: string, { redactor }: TabEnvironment): void {
  for (const [parameter, value = ''] of url.matchAll(SENT_PASSWORD)) {
    if (redactor.text(value) === value) redactor.track(parameter, parameter);
  }
}

/** The browser blames the gate for every connection that fails; the gate knows the true cause. */
export function causeOf(url: string, error: string, environment: TabEnvironment): string {
  return (/ERR_(?:SOCKS_|CONNECTION_|EMPTY_RESPONSE)/.test(error) && environment.failureFor(url)) || error;
}

function label(request: Request): string {
  return `${request.method()} ${request.url()}`;
}
