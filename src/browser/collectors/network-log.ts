import { LRUCache } from 'lru-cache';
import { clip } from '../../common/text.js';
import { type HttpHeaders, MAX_BODY_BYTES, type TrackedRequest } from './request-tracker.js';

const ENTRIES = { max: 500, maxSize: 500_000 };
const DETAIL_CHARS = 3_000_000;
/** Past this many reads under way, a body is left in the browser until it is asked for. */
const MAX_BODY_READS = 16;
const DATA_TYPES = new Set(['document', 'fetch', 'xhr', 'eventsource', 'websocket', 'ping']);
const CREDENTIAL_HEADER =
  /cookie|authorization|authentication|token|secret|password|session|api-?key|[cx]srf|^x-auth|jwt/i;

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
}

/** A tab's latest requests. Assets, data and failures are capped apart, so that a flood of one pushes out no other. */
export class NetworkLog {
  readonly #assets = entryBuffer();
  readonly #data = entryBuffer();
  readonly #failures = entryBuffer();
  readonly #details = detailBuffer(DETAIL_CHARS);
  readonly #failureDetails = detailBuffer(DETAIL_CHARS / 3);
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
    buffer.set(entry.id, { ...this.detailsOf(entry), ...details });
  }

  /** Nothing once they have been dropped. */
  detailsOf({ id }: LoggedRequest): RequestDetails | undefined {
    return this.#failureDetails.peek(id) ?? this.#details.peek(id);
  }

  /** The browser forgets bodies when the page reloads, so those of data and of failures are copied at once. */
  async keepResponseBody({ request, id }: LoggedRequest): Promise<void> {
    const isWanted = this.#failures.has(id) || (DATA_TYPES.has(request.type) && this.#bodyReads < MAX_BODY_READS);
    if (!isWanted || request.redirectedTo || request.bytes === 0 || !isTextType(request.mimeType)) return;
    this.#bodyReads++;
    const responseBody = await readResponseBody(request).finally(() => this.#bodyReads--);
    if (responseBody !== undefined) this.addDetails(request, { responseBody });
  }

  /** Oldest first, with the number of those that no longer fit. */
  read(): { entries: LoggedRequest[]; dropped: number } {
    const kept = new Set([this.#assets, this.#data, this.#failures].flatMap((buffer) => [...buffer.values()]));
    return { entries: [...kept].sort((a, b) => a.id - b.id), dropped: this.#added - kept.size };
  }

  clear(): void {
    for (const buffer of [this.#assets, this.#data, this.#failures, this.#details, this.#failureDetails])
      buffer.clear();
    this.#byRequest = new WeakMap();
    this.#added = 0;
  }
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
    Object.entries(headers).map(([name, value]) => [clip(name, 200), isHidden(name) ? '[hidden]' : value]),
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
    sizeCalculation: ({ requestHeaders, responseHeaders, requestBody = '', responseBody = '' }) =>
      1000 + JSON.stringify([requestHeaders, responseHeaders]).length + requestBody.length + responseBody.length,
  });
}
