import { isUtf8 } from 'node:buffer';
import { LRUCache } from 'lru-cache';
import { Emitter } from '../../common/emitter.js';
import { ignore } from '../../common/waiting.js';
import type { CdpTarget, ChildTargetInfo } from './cdp-targets.js';
import { withLowerCaseNames } from './headers.js';
import type { StreamMessage } from './message-log.js';
import { type OperationName, operationIn } from './operation-name.js';
import { type WireDetail, WireDetails } from './wire-details.js';

/** A larger request body stays in the browser. */
export const MAX_BODY_BYTES = 256 * 1024;
/** A page can leave any number of requests open. Past this many, the oldest is given up. */
const MAX_OPEN_REQUESTS = 5000;
const BROWSER_BUFFERS = {
  maxPostDataSize: MAX_BODY_BYTES,
  maxResourceBufferSize: 4 * MAX_BODY_BYTES,
  maxTotalBufferSize: 64 * MAX_BODY_BYTES,
};
const CALLER_FRAMES = 12;
const EMPTY_CHUNKED_BYTES = 5;
export const ABORTED = 'net::ERR_ABORTED';

/** The names are in lower case. */
export type HttpHeaders = Record<string, string>;

/** One request, filled in as it goes. Each hop of a redirect is a request of its own. */
export interface TrackedRequest {
  url: string;
  method: string;
  /** Chromium's resource type in lower case: `document`, `script`, `stylesheet`, `fetch`, `xhr`, `websocket`… A worker's own script is a `worker`. */
  type: string;
  isMainDocument: boolean;
  /** The document or worker that made it; for a document, its own URL. */
  frameUrl: string;
  /** By `performance.now()`. */
  startedAt: number;
  /** Set when it has ended. */
  durationMs?: number;
  status?: number;
  mimeType?: string;
  /** The size of the response's body, once decoded. */
  bytes: number;
  /** The size of the request's body, if it has one and the browser has told it. */
  sentBytes?: number;
  servedBy?: 'cache' | 'service worker';
  /** Why it failed, such as `net::ERR_CONNECTION_REFUSED`. */
  error?: string;
  redirectedTo?: string;
  operation?: OperationName;
  /** For a request with a body: the places in the page's scripts that sent it. */
  caller?: string;
  /** What `set_conditions` did to it. */
  mock?: 'mocked' | 'delayed' | 'offline';
  /** How many messages a socket or an event stream has carried. */
  messages?: number;
  /** Where to ask for its bodies. */
  source: { target: CdpTarget; requestId: string };
}

interface OpenRequest {
  request: TrackedRequest;
  loaderId: string;
  frameId?: string;
  /** By the browser's clock, in seconds. */
  timestamp?: number;
  headerBytes?: number;
}

/** Headers and bodies are passed to listeners and not kept here, so an open request costs little. */
interface RequestEvents {
  started: TrackedRequest;
  sent: { request: TrackedRequest; headers: HttpHeaders; hasBody: boolean; body: string | undefined };
  responded: { request: TrackedRequest; headers: HttpHeaders };
  wire: { request: TrackedRequest; detail: WireDetail };
  message: { request: TrackedRequest; message: StreamMessage };
  /** It finished, failed or was redirected. */
  ended: TrackedRequest;
}

/** A page's requests, from CDP. Playwright's own events would make it keep an object for each. */
export class RequestTracker extends Emitter<RequestEvents> {
  /** Asked when a request is answered or ends. */
  mockOf: ((requestId: string, error?: string) => TrackedRequest['mock']) | undefined;
  readonly #open = new Map<string, OpenRequest>();
  /** A socket's request ends with its handshake, and its messages come later. */
  readonly #sockets = new LRUCache<string, TrackedRequest>({ max: 500 });
  readonly #wire = new WireDetails<TrackedRequest>((request, detail) => this.#onWire(request, detail));
  /** The statuses of responses that the page has yet to hear of, or never will. */
  readonly #wireStatuses = new WeakMap<TrackedRequest, number>();
  readonly #shorten: (url: string) => string;

  constructor(shorten: (url: string) => string) {
    super();
    this.#shorten = shorten;
  }

  /** Resolves when the page has begun to report its requests, which a stuck page never does. */
  followPage(target: CdpTarget, mainFrameId: string): Promise<void> {
    // A document that is replaced does not always report the end of its requests.
    target.on('Page.frameNavigated', ({ frame }) => {
      for (const [id, { request, loaderId, frameId }] of this.#open) {
        const isLeft = frame.parentId ? frameId === frame.id && request.status !== undefined : !request.isMainDocument;
        if (isLeft && loaderId !== frame.loaderId) this.#end(id, ABORTED);
      }
    });
    return this.#follow(target, mainFrameId);
  }

  followChild(target: CdpTarget, { type, targetId }: ChildTargetInfo): void {
    target.on('close', () => {
      for (const [id, { request }] of this.#open) {
        if (request.source.target === target || id === targetId) this.#end(id, ABORTED);
      }
    });
    // A worker's script has the worker's id. Playwright may let the worker run before we hear that script arrive.
    void this.#follow(target).then(() => type === 'worker' && this.#end(targetId));
  }

  /** Requests are kept in one map, since a frame's document starts in its parent's target and ends in its own. */
  async #follow(target: CdpTarget, mainFrameId?: string): Promise<void> {
    target.on('Network.requestWillBeSent', (event) => {
      const { requestId, loaderId, frameId, timestamp, redirectResponse } = event;
      const { url, method, headers, hasPostData = false, postData } = event.request;
      if (redirectResponse) {
        this.#update(requestId, { redirectedTo: this.#shorten(url) });
        this.#respond(requestId, redirectResponse);
      }
      this.#end(requestId, undefined, timestamp);
      if (url.startsWith('data:')) return;
      const isWorkerScript = loaderId === '' && frameId !== undefined && /Script|Other/.test(event.type ?? '');
      const type = isWorkerScript ? 'worker' : (event.type?.toLowerCase() ?? 'other');
      const isMainDocument = type === 'document' && frameId === mainFrameId && requestId === loaderId;
      const known = { url, method, type, isMainDocument, frameUrl: event.documentURL, source: { target, requestId } };
      const frames = method === 'GET' ? undefined : event.initiator.stack?.callFrames.slice(0, CALLER_FRAMES);
      const caller = frames?.map(({ lineNumber, columnNumber }) => `${lineNumber}:${columnNumber}`).join();
      const request = this.#start(
        { ...known, caller, operation: operationIn(postData) },
        { loaderId, frameId, timestamp },
      );
      this.emit('sent', { request, headers: withLowerCaseNames(headers), hasBody: hasPostData, body: postData });
      this.#wire.addHop(requestId, request, !redirectResponse || event.redirectHasExtraInfo);
    });
    this.#wire.follow(target);
    target.on('Network.eventSourceMessageReceived', ({ requestId, eventName, data }) => {
      const kind = eventName === 'message' ? undefined : eventName;
      this.#onMessage(this.#open.get(requestId)?.request, { direction: 'received', kind, text: data });
    });
    target.on('Network.requestServedFromCache', ({ requestId }) => this.#update(requestId, { servedBy: 'cache' }));
    target.on('Network.responseReceived', ({ requestId, response }) => {
      const open = this.#open.get(requestId);
      if (open) open.headerBytes = response.encodedDataLength;
      if (response.fromDiskCache) this.#update(requestId, { servedBy: 'cache' });
      if (response.fromServiceWorker) this.#update(requestId, { servedBy: 'service worker' });
      this.#respond(requestId, response);
    });
    target.on('Network.dataReceived', ({ requestId, dataLength }) => {
      const open = this.#open.get(requestId);
      if (open) open.request.bytes += dataLength;
    });
    target.on('Network.loadingFinished', ({ requestId, timestamp, encodedDataLength }) => {
      const open = this.#open.get(requestId);
      // A body that the page reads as a blob passes by unreported, and only its size on the wire is known.
      const wireBytes = encodedDataLength - (open?.headerBytes ?? encodedDataLength);
      const bytes = open?.request.bytes || (wireBytes > EMPTY_CHUNKED_BYTES ? wireBytes : 0);
      this.#update(requestId, { bytes, source: { target, requestId } });
      this.#end(requestId, undefined, timestamp);
    });
    target.on('Network.loadingFailed', ({ requestId, errorText, blockedReason, corsErrorStatus, timestamp }) => {
      const request = this.#open.get(requestId)?.request;
      // Chromium aborts a response that has no body.
      const isEmpty = request?.status === 204 && request.type !== 'document';
      const cors = corsErrorStatus && `blocked by CORS (${corsErrorStatus.corsError})`;
      if (request && cors) request.status ??= this.#wireStatuses.get(request);
      const error = request && this.#isCutByNavigation(request) ? ABORTED : (cors ?? errorText);
      this.#end(requestId, isEmpty ? undefined : error || `blocked by ${blockedReason}`, timestamp);
    });
    this.#followWebSockets(target);
    await target.send('Network.enable', BROWSER_BUFFERS).catch(ignore);
  }

  /** A stream breaks off when its page is left, with whatever error the browser's teardown gives it. */
  #isCutByNavigation({ status, isMainDocument }: TrackedRequest): boolean {
    if (status === undefined || isMainDocument) return false;
    return [...this.#open.values()].some(({ request }) => request.isMainDocument && request.bytes === 0);
  }

  #onWire(request: TrackedRequest, detail: WireDetail): void {
    const headers = withLowerCaseNames(detail.headers);
    if (detail.side === 'request' && headers['content-length']) request.sentBytes = Number(headers['content-length']);
    if (detail.status && request.error?.includes('CORS')) request.status ??= detail.status;
    else if (detail.status) this.#wireStatuses.set(request, detail.status);
    this.emit('wire', { request, detail: { ...detail, headers } });
  }

  #onMessage(request: TrackedRequest | undefined, message: StreamMessage): void {
    if (!request) return;
    request.messages = (request.messages ?? 0) + 1;
    this.emit('message', { request, message });
  }

  #followWebSockets(target: CdpTarget): void {
    target.on('Network.webSocketCreated', ({ requestId, url }) => {
      const source = { target, requestId };
      const request = this.#start(
        { url, method: 'GET', type: 'websocket', isMainDocument: false, frameUrl: url.replace(/^ws/, 'http'), source },
        { loaderId: '' },
      );
      this.#sockets.set(requestId, request);
    });
    target.on('Network.webSocketFrameSent', ({ requestId, response }) =>
      this.#onMessage(this.#sockets.get(requestId), { direction: 'sent', ...contentOf(response) }),
    );
    target.on('Network.webSocketFrameReceived', ({ requestId, response }) =>
      this.#onMessage(this.#sockets.get(requestId), { direction: 'received', ...contentOf(response) }),
    );
    target.on('Network.webSocketHandshakeResponseReceived', ({ requestId, response }) => {
      this.#respond(requestId, response);
      this.#end(requestId);
    });
    target.on('Network.webSocketFrameError', ({ requestId, errorMessage }) => this.#end(requestId, errorMessage));
    target.on('Network.webSocketClosed', ({ requestId }) => this.#end(requestId, ABORTED));
  }

  #start(known: Omit<TrackedRequest, 'startedAt' | 'bytes'>, details: Omit<OpenRequest, 'request'>): TrackedRequest {
    const url = known.isMainDocument ? known.url : this.#shorten(known.url);
    const request: TrackedRequest = {
      ...known,
      url,
      frameUrl: this.#shorten(known.frameUrl),
      startedAt: performance.now(),
      bytes: 0,
    };
    this.#open.set(known.source.requestId, { ...details, request });
    if (this.#open.size > MAX_OPEN_REQUESTS) this.#end(this.#open.keys().next().value ?? '', ABORTED);
    this.emit('started', request);
    return request;
  }

  #update(requestId: string, changes: Partial<TrackedRequest>): void {
    Object.assign(this.#open.get(requestId)?.request ?? {}, changes);
  }

  #respond(requestId: string, response: { status: number; mimeType?: string; headers: HttpHeaders }): void {
    const request = this.#open.get(requestId)?.request;
    if (!request) return;
    request.mock ??= this.mockOf?.(requestId);
    request.status = response.status;
    request.mimeType = response.mimeType;
    this.emit('responded', { request, headers: withLowerCaseNames(response.headers) });
  }

  #end(requestId: string, error?: string, timestamp?: number): void {
    const open = this.#open.get(requestId);
    if (!open) return;
    const { request } = open;
    this.#open.delete(requestId);
    request.mock ??= this.mockOf?.(requestId, error);
    request.error = error;
    request.durationMs =
      timestamp && open.timestamp ? (timestamp - open.timestamp) * 1000 : performance.now() - request.startedAt;
    this.emit('ended', request);
  }
}

/** Any frame but one of text comes in base64. Many binary ones hold text too. */
function contentOf({
  opcode,
  payloadData,
}: {
  opcode: number;
  payloadData: string;
}): Pick<StreamMessage, 'kind' | 'text'> {
  if (opcode === 1) return { text: payloadData };
  const bytes = Buffer.from(payloadData, 'base64');
  const text = isUtf8(bytes) ? bytes.toString() : '\0';
  return { kind: 'binary', text: /[^\P{Cc}\t\n\r]/u.test(text) ? `${bytes.length} bytes` : text };
}
