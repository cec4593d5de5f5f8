import { LRUCache } from 'lru-cache';
import { clip } from '../../common/text.js';
import { ignore } from '../../common/waiting.js';
import { MessageLog, type StreamMessage } from './message-log.js';
import { type HttpHeaders, MAX_BODY_BYTES, type TrackedRequest } from './request-tracker.js';

const ENTRIES = { max: 500, maxSize: 500_000 };
const DETAIL_CHARS = 3_000_000;
/** Past this many reads under way, a body is left in the browser until it is asked for. */
const MAX_BODY_READS = 16;
const MAX_STREAMS = 20;
const DATA_TYPES = new Set(['document', 'fetch', 'xhr', 'eventsource', 'websocket', 'ping']);
const CREDENTIAL_HEADER =
  /cookie|authorization|authentication|token|secret|password|session|api-?key|[cx]srf|^x-auth|jwt/i;

export const HIDDEN_HEADER = '[hidden]';

export interface LoggedRequest {
  /** Rises with each request of the tab. */
  id: number;
  request: TrackedRequest;
  /** Where the tab was; for the tab's own document, where it was going. */
  pageUrl: string;
  document: number;
}

export interface RequestDetails {
  requestHeaders?: HttpHeaders;
  hasRequestBody?: boolean;
  requestBody?: string;
  responseHeaders?: HttpHeaders;
  responseBody?: string;
  requestCookies?: string[];
  responseCookies?: string[];
}

/** A tab's latest requests. Assets, data and failures are capped apart, so that a flood of one pushes out no other. */
export class NetworkLog {
  readonly #assets = entryBuffer();
  readonly #data = entryBuffer();
  readonly #failures = entryBuffer();
  readonly #details = detailBuffer(DETAIL_CHARS);
  readonly #failureDetails = detailBuffer(DETAIL_CHARS / 3);
  readonly #streams = new LRUCache<number, MessageLog>({ max: MAX_STREAMS });
  #byRequest = new WeakMap<TrackedRequest, LoggedRequest>();
  #lastId = 0;
  #added = 0;
  #bodyReads = 0;

  add(request: TrackedRequest, pageUrl: string, document: number): void {
    const entry = { id: ++this.#lastId, request, pageUrl, document };
    this.#added++;
    this.#byRequest.set(request, entry);
    (DATA_TYPES.has(request.type) ? this.#data : this.#assets).set(entry.id, entry);
  }

  /** Nothing for a request that began while the tab was private. */
  entryOf(request: TrackedRequest): LoggedRequest | undefined {
    return this.#byRequest.get(request);
  }

  markFailed(entry: LoggedRequest): void {
    const details = this.detailsOf(entry);
    this.#failures.set(entry.id, entry);
    this.#details.delete(entry.id);
    if (details) this.#failureDetails.set(entry.id, details);
  }

  addDetails(request: TrackedRequest, details: RequestDetails): void {
    const entry = this.entryOf(request);
    if (!entry) return;
    const buffer = this.#failures.has(entry.id) ? this.#failureDetails : this.#details;
    const known = this.detailsOf(entry);
    // The page and the network process each know some of the headers.
    const requestHeaders = { ...known?.requestHeaders, ...details.requestHeaders };
    const responseHeaders = { ...known?.responseHeaders, ...details.responseHeaders };
    buffer.set(entry.id, { ...known, ...details, requestHeaders, responseHeaders });
  }

  addMessage({ id }: LoggedRequest, message: StreamMessage): void {
    const log = this.#streams.get(id) ?? new MessageLog();
    this.#streams.set(id, log);
    log.add(message);
  }

  messagesOf({ id }: LoggedRequest): MessageLog | undefined {
    return this.#streams.peek(id);
  }

  /** Nothing once they have been dropped. */
  detailsOf({ id }: LoggedRequest): RequestDetails | undefined {
    return this.#failureDetails.peek(id) ?? this.#details.peek(id);
  }

  /** The browser forgets bodies when the page reloads, so those of data and of failures are copied at once. */
  async keepResponseBody({ request, id }: LoggedRequest): Promise<string | undefined> {
    const isWanted = this.#failures.has(id) || (DATA_TYPES.has(request.type) && this.#bodyReads < MAX_BODY_READS);
    if (!isWanted || request.redirectedTo || request.bytes === 0 || !isTextType(request.mimeType)) return undefined;
    this.#bodyReads++;
    const responseBody = await readResponseBody(request).finally(() => this.#bodyReads--);
    if (responseBody !== undefined) this.addDetails(request, { responseBody });
    return responseBody;
  }

  /** The requests for documents and data that began after a time, oldest first. */
  dataSince(time: number): LoggedRequest[] {
    return [...this.#data.values()].filter(({ request }) => request.startedAt >= time).reverse();
  }

  /** Oldest first, with the number of those that no longer fit. */
  read(): { entries: LoggedRequest[]; dropped: number } {
    const kept = new Set([this.#assets, this.#data, this.#failures].flatMap((buffer) => [...buffer.values()]));
    return { entries: [...kept].sort((a, b) => a.id - b.id), dropped: this.#added - kept.size };
  }

  clear(): void {
    for (const buffer of [this.#assets, this.#data, this.#failures, this.#details, this.#failureDetails])
      buffer.clear();
    this.#streams.clear();
    this.#byRequest = new WeakMap();
    this.#added = 0;
  }
}

/** In a page, a script or a sheet, a name such as `password` is seldom that of a password's value. */
export function isCodeType(mimeType = ''): boolean {
  return /html|script|css/i.test(mimeType);
}

export function isTextType(mimeType = ''): boolean {
  return /^text\/|json|xml|javascript|urlencoded|graphql|yaml/i.test(mimeType);
}

/** Nothing if it is too large, or if the browser no longer has it. */
export async function readResponseBody({ source, bytes }: TrackedRequest): Promise<string | undefined> {
  if (bytes > MAX_BODY_BYTES) return undefined;
  try {
    const { body, base64Encoded } = await source.target.send('Network.getResponseBody', {
      requestId: source.requestId,
    });
    if (body === '' && bytes > 0) return undefined;
    return base64Encoded ? Buffer.from(body, 'base64').toString() : body;
  } catch {
    return undefined;
  }
}

/** A body that was given as a `Blob` or a stream is not in the request's event. */
export async function readRequestBody({ source, sentBytes = 0 }: TrackedRequest): Promise<string | undefined> {
  if (sentBytes > MAX_BODY_BYTES) return undefined;
  const asking = source.target.send('Network.getRequestPostData', { requestId: source.requestId });
  const { postData, base64Encoded } = (await asking.catch(ignore)) ?? {};
  if (postData === undefined || postData.length > 2 * MAX_BODY_BYTES) return undefined;
  return base64Encoded ? Buffer.from(postData, 'base64').toString() : postData;
}

/** What has come so far. A response that may not be stored stays unfinished for as long as the page does not read it. */
export async function readUnfinishedBody(request: TrackedRequest): Promise<string | undefined> {
  const { target, requestId } = request.source;
  try {
    const { bufferedData } = await target.send('Network.streamResourceContent', { requestId });
    return Buffer.from(bufferedData, 'base64').toString();
  } catch {
    // It has finished meanwhile.
    return readResponseBody(request);
  }
}

/** Credentials are dropped before they are stored, so no later mistake can show them. */
export function withoutCredentials(headers: HttpHeaders): HttpHeaders {
  const isHidden = (name: string): boolean => CREDENTIAL_HEADER.test(name) && !/^access-control-/i.test(name);
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [clip(name, 200), isHidden(name) ? HIDDEN_HEADER : value]),
  );
}

function entryBuffer(): LRUCache<number, LoggedRequest> {
  return new LRUCache({
    ...ENTRIES,
    sizeCalculation: ({ request, pageUrl }) => 1 + request.url.length + request.frameUrl.length + pageUrl.length,
  });
}

function detailBuffer(maxSize: number): LRUCache<number, RequestDetails> {
  return new LRUCache({
    maxSize,
    sizeCalculation: ({ requestBody = '', responseBody = '', ...rest }) =>
      1000 + JSON.stringify(rest).length + requestBody.length + responseBody.length,
  });
}
