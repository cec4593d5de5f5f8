import type { Page } from 'playwright-core';
import { clip, head } from '../../common/text.js';
import { withTimeout } from '../../common/waiting.js';
import { trafficOf } from '../../site-data/traffic.js';
import { type CdpTarget, followChildTargets } from '../collectors/cdp-targets.js';
import { type ConsoleListener, collectConsole } from '../collectors/console-collector.js';
import { type ConsoleMessage, isProblem } from '../collectors/console-log.js';
import { isCodeType, readRequestBody, withoutCredentials } from '../collectors/network-log.js';
import { operationIn } from '../collectors/operation-name.js';
import { PlaywrightHistory } from '../collectors/playwright-history.js';
import {
  type HttpHeaders,
  MAX_BODY_BYTES,
  RequestTracker,
  type TrackedRequest,
} from '../collectors/request-tracker.js';
import { isOwnerContext } from '../launch/borrowed.js';
import { BlockedCookies } from './blocked-cookies.js';
import { isFailure, PageProblems } from './page-events.js';
import type { TabState } from './tab-state.js';

const MAX_MESSAGE_CHARS = 20_000;
const MAX_STREAM_MESSAGE_CHARS = 4000;
const MAX_URL_CHARS = 2000;
/** Longer than any secret that could straddle a cut. */
const CUT_MARGIN_CHARS = 4000;
/** In a flood, nested values are read for only this many messages at once, or twice as many for errors and warnings. */
const MAX_EXPANSIONS = 50;
const EXPANSION_MS = 5000;

/** Fills a tab's logs and events from one page, with its frames and workers. Nothing is kept while the tab is private. */
export class PageCollectors {
  readonly requests: RequestTracker;
  readonly #page: Page;
  readonly #tab: TabState;
  readonly #problems: PageProblems;
  #history: PlaywrightHistory | undefined;

  constructor(page: Page, tab: TabState) {
    this.#page = page;
    this.#tab = tab;
    this.requests = new RequestTracker((url) => this.#shorten(url, MAX_URL_CHARS));
    this.#problems = new PageProblems(page, tab);
    this.#logRequests();
    const traffic = trafficOf(page.context());
    this.requests.on('started', (request) => traffic.emit('request', request));
    this.requests.on('responded', ({ request }) => traffic.emit('response', request));
  }

  /** Adds the console, the frames and the workers to the page's own requests, which are followed from the start. */
  start(session: CdpTarget): void {
    // What the owner's tab logged before it was shared is not the agent's to read.
    const skipsBacklog = isOwnerContext(this.#page.context());
    const listener: ConsoleListener = {
      onMessage: (...message) => this.#logMessage(...message),
      onEarlyFailure: (url, reason) => this.#problems.onEarlyFailure(url, reason),
    };
    this.#history = new PlaywrightHistory(this.#page);
    session.on('Page.frameNavigated', ({ frame }) => frame.parentId ?? this.#tab.logs.document++);
    collectConsole(session, listener, { skipsBacklog });
    const cookies = new BlockedCookies(this.#tab.report);
    cookies.followRequests(session);
    followChildTargets(session, (target, info) => {
      cookies.followRequests(target);
      if (info.type === 'iframe') cookies.followScripts(target);
      this.requests.followChild(target, info);
      collectConsole(target, listener, { skipsBacklog: skipsBacklog && !info.isNew });
    });
  }

  #logRequests(): void {
    const { network } = this.#tab.logs;
    const { redactor, mayInspect } = this.#tab.environment;
    const learn = (request: TrackedRequest, headers: HttpHeaders, body = ''): void => {
      if (!network.entryOf(request)) return;
      redactor.learn(JSON.stringify(headers), 'body');
      redactor.learn(body, isCodeType(request.mimeType) ? 'text' : 'body');
    };
    this.requests.on('started', (request) => {
      if (!this.#tab.isVisible) return;
      redactor.learn(request.url, 'text');
      if (request.isMainDocument) network.add(request, request.frameUrl, this.#tab.logs.document + 1);
      else network.add(request, this.#pageUrl, this.#tab.logs.document);
    });
    this.requests.on('sent', ({ request, headers, hasBody, body }) => {
      this.#history?.grow(body?.length ?? (hasBody ? 4 * MAX_BODY_BYTES : 0));
      learn(request, headers, body);
      network.addDetails(request, {
        requestHeaders: withoutCredentials(headers),
        hasRequestBody: hasBody,
        requestBody: body,
      });
    });
    this.requests.on('wire', async ({ request, detail: { side, headers, cookies } }) => {
      const shown = withoutCredentials(headers);
      if (side === 'response') return network.addDetails(request, { responseHeaders: shown, responseCookies: cookies });
      network.addDetails(request, { requestHeaders: shown, requestCookies: cookies });
      // Only now is the body's size known.
      const entry = network.entryOf(request);
      const details = entry && mayInspect(entry.pageUrl) ? network.detailsOf(entry) : undefined;
      if (!details?.hasRequestBody || details.requestBody !== undefined) return;
      const requestBody = await readRequestBody(request);
      request.operation ??= operationIn(requestBody);
      learn(request, {}, requestBody);
      network.addDetails(request, { requestBody });
    });
    this.requests.on('message', ({ request, message }) => {
      const entry = network.entryOf(request);
      if (!entry || !mayInspect(entry.pageUrl)) return;
      redactor.learn(head(message.text, MAX_STREAM_MESSAGE_CHARS), 'body');
      const kind = message.kind && clip(message.kind, 100);
      network.addMessage(entry, { ...message, kind, text: this.#shorten(message.text, MAX_STREAM_MESSAGE_CHARS) });
    });
    this.requests.on('responded', ({ request, headers }) => {
      learn(request, headers);
      network.addDetails(request, { responseHeaders: withoutCredentials(headers) });
      if ((request.status ?? 0) >= 400) this.#logFailure(request);
    });
    this.requests.on('ended', (request) => {
      const entry = network.entryOf(request);
      if (request.error) this.#logFailure(request);
      else if (entry && mayInspect(entry.pageUrl)) {
        void network.keepResponseBody(entry).then((body) => learn(request, {}, body));
      }
    });
  }

  #logFailure(request: TrackedRequest): void {
    const entry = this.#tab.logs.network.entryOf(request);
    if (!entry || !isFailure(request)) return;
    this.#tab.logs.network.markFailed(entry);
    this.#problems.onRequestFailed(entry);
  }

  #logMessage(message: ConsoleMessage, expand?: () => Promise<string>): void {
    this.#history?.grow(message.text.length);
    if (!this.#tab.isVisible || this.#problems.mayBeFromHiddenFrame(message.frameUrl)) return;
    const { console, expansions, document } = this.#tab.logs;
    const pageUrl = this.#pageUrl;
    const roomForLogs = this.#tab.environment.mayInspect(pageUrl) ? MAX_EXPANSIONS : 0;
    const room = isProblem(message) ? 2 * MAX_EXPANSIONS : roomForLogs;
    const expanding = expansions.size < room ? expand?.() : undefined;
    const [text = '', callStack = '', frameUrl = ''] = [message.text, message.callStack, message.frameUrl].map((each) =>
      this.#shorten(each, MAX_MESSAGE_CHARS),
    );
    const entry = console.add({ ...message, text, callStack, frameUrl }, pageUrl, document, !expanding);
    if (!expanding) {
      this.#problems.onMessage(entry);
      return;
    }
    const expansion = withTimeout(expanding, EXPANSION_MS, () => text).then((whole) => {
      expansions.delete(expansion);
      console.update(entry, this.#shorten(whole, MAX_MESSAGE_CHARS));
      this.#problems.onMessage(entry);
    });
    expansions.add(expansion);
  }

  get #pageUrl(): string {
    return this.#shorten(this.#page.url(), MAX_URL_CHARS);
  }

  /** Redacts before it cuts, or half a secret would get through. The copy lets go of the long string behind a slice. */
  #shorten(text: string, length: number): string {
    if (text.length <= length) return text;
    const redacted = this.#tab.environment.redactor.text(head(text, length + CUT_MARGIN_CHARS));
    return Buffer.from(clip(`${redacted}…`, length)).toString();
  }
}
