import type { BrowserContext, Request, Route, WebSocketRoute } from 'playwright-core';
import { operationIn } from '../../browser/collectors/operation-name.js';
import { isDevTraffic, mayChangeData } from '../../browser/collectors/request-kinds.js';
import type { TabEnvironment } from '../../browser/tab/environment.js';
import { groupBy } from '../../common/group-by.js';
import { ignore } from '../../common/waiting.js';
import type { Answer } from '../flows/flow.js';
import { repeatFact } from '../flows/repeats.js';
import { isLocalUrl, isSocketPoll, requestName } from '../flows/requests.js';
import { shapeFacts, valuesOf } from './body-facts.js';
import { RecordedAnswers } from './recorded-answers.js';
import { faultsOfRead } from './recorded-reads.js';
import type { ServedRead } from './served-content.js';

/** Equal reads this close together were sent by one cause. Further apart, they may be a poll. */
const BURST_MS = 100;
const MAX_BODY_BYTES = 1_000_000;
const OF_TRANSPORT = /^(?::|if-|host$|connection$|content-length$|accept-encoding$)/;
/** What only opens a socket or keeps it open: Socket.IO's own packets, and a ping or pong. */
const KEEPS_OPEN = /^(?:\d|2probe|4[01](?:[/{].*)?|\W*(?:type\W+)?p[io]ng\W*)$/i;
const PACKET_SEPARATOR = '\x1e';
const DATA = new Set(['document', 'fetch', 'xhr']);

export interface NetworkOptions {
  answers: Answer[];
  readsAreRecorded: boolean;
  /** Which writes reach the app's server. */
  sends: 'none' | 'sign-in' | 'all';
  signal: AbortSignal;
  environment: Pick<TabEnvironment, 'redactor' | 'decideHost'>;
}

interface SeenRequest {
  request: Request;
  name: string;
  isWrite: boolean;
  isServed: boolean;
  /** What the page got in place of the server's answer. */
  recorded: Answer | undefined;
  at: number;
}

/** Stands between a replay and the network: it keeps writes from the server, and notes what each step sent. */
export class ReplayNetwork {
  /** Writes and socket messages that the server did not get. */
  heldBack = 0;
  /** Whether something came from the server that a second request would not show, such as a socket's message. */
  hasStreams = false;
  /** While a page loads, what it sends over a socket is a greeting or a subscription, and is let through. */
  isLoading = true;
  /** The data that the server gave, from which a later replay can be answered. */
  readonly answers: Answer[] = [];
  readonly reads: ServedRead[] = [];
  readonly #options: NetworkOptions;
  readonly #recorded: RecordedAnswers;
  readonly #ended = new WeakSet<Request>();
  #seen: SeenRequest[] = [];
  #messages: Promise<string[]>[] = [];

  constructor(options: NetworkOptions) {
    this.#options = options;
    this.#recorded = new RecordedAnswers(options.answers);
  }

  async attach(context: BrowserContext): Promise<void> {
    context.on('requestfinished', (request) => this.#ended.add(request));
    await Promise.all([
      context.route('**/*', (route) => this.#route(route).catch(ignore)),
      context.routeWebSocket(
        (url) => !isDevTraffic(url),
        (socket) => this.#routeSocket(socket),
      ),
    ]);
  }

  /** What has been sent since the last call, in an order that does not depend on timing. */
  async takeFacts(): Promise<{ requests: string[]; sockets: string[] }> {
    const seen = this.#seen.splice(0);
    const byName = [...groupBy(seen, ({ name }) => name).values()];
    const requests = await Promise.all(byName.map((repeats) => this.#describe(repeats[0] as SeenRequest, repeats)));
    for (const each of seen) await this.#keep(each);
    const sockets = await Promise.all(this.#messages.splice(0));
    return {
      requests: requests.sort((a, b) => String(a[0]).localeCompare(String(b[0]))).flat(),
      sockets: sockets.flat(),
    };
  }

  async #route(route: Route): Promise<void> {
    const request = route.request();
    const url = new URL(request.url());
    const body = request.postData() ?? undefined;
    if (isSocketPoll(url)) {
      const isHeld = body?.split(PACKET_SEPARATOR).filter((message) => !this.#letsThrough(url, message)).length;
      this.hasStreams = true;
      return isHeld ? route.fulfill({ body: 'ok' }) : route.fallback();
    }
    const name = requestName(request.method(), url, body);
    const isOwn = isLocalUrl(url.href);
    const isWrite = mayChangeData(request.method(), operationIn(body)) || (isOwn && this.#recorded.isWrite(name));
    // Another site is no part of the app, and gets no write from a replay.
    if (!isOwn) return isWrite ? route.fulfill({ status: 204 }) : route.fallback();
    if (isWrite && url.pathname.startsWith('/__nextjs')) return route.fallback();
    const { sends, readsAreRecorded } = this.#options;
    // A server that missed a write would answer later reads as if it had not been made.
    const isBehind = readsAreRecorded || this.heldBack > 0;
    const answer = isWrite ? this.#recorded.forWrite(name) : isBehind ? this.#recorded.forRead(name) : undefined;
    const isServed = sends === 'all' || (isWrite ? sends === 'sign-in' && answer?.isSignIn === true : !answer);
    const recorded = isServed ? undefined : answer;
    this.#seen.push({ request, name, isWrite, isServed, recorded, at: performance.now() });
    if (request.resourceType() === 'eventsource') this.hasStreams = true;
    if (isServed) return route.fallback();
    if (isWrite) this.heldBack++;
    const { status = 204, type, headers, body: answerBody } = answer ?? {};
    return route.fulfill({ status, contentType: type, body: answerBody, headers });
  }

  #routeSocket(socket: WebSocketRoute): void {
    const server = socket.connectToServer();
    // Vite's own socket has no path that tells it from an app's.
    if (socket.protocols().some((name) => name.startsWith('vite-'))) return;
    this.hasStreams = true;
    socket.onMessage((message) => {
      if (this.#letsThrough(new URL(socket.url()), String(message))) server.send(message);
    });
  }

  /** Notes a socket's message, and says whether its server may have it. */
  #letsThrough({ href, pathname }: URL, message: string): boolean {
    if (this.isLoading || KEEPS_OPEN.test(message)) return true;
    const isOwn = isLocalUrl(href);
    if (isOwn) {
      // Socket.IO puts a packet's type and serial number before its JSON.
      const values = valuesOf(this.#options.environment.redactor.body(message.replace(/^\d+(?=\[)/, '')));
      this.#messages.push(values.then((lines) => lines.map((line) => `sent to ${pathname}: ${line}`)));
    }
    if (isOwn && this.#options.sends === 'all') return true;
    this.heldBack++;
    return false;
  }

  async #describe(
    { request, name, isWrite, isServed, recorded, at }: SeenRequest,
    repeats: SeenRequest[],
  ): Promise<string[]> {
    if (!isWrite && (!DATA.has(request.resourceType()) || isDevTraffic(new URL(request.url())))) return [];
    const response = request.existingResponse();
    const type = response?.headers()['content-type']?.split(';')[0] ?? '';
    const isHeld = isWrite && !isServed;
    const answered = response
      ? `${response.status()} ${type}`.trim()
      : (request.failure()?.errorText ?? 'has no answer');
    const times = repeats.length;
    const facts = [`${name} ${isHeld ? 'was sent' : answered}${isWrite && times > 1 ? ` ×${times}` : ''}`];
    if (!isWrite && times > 1)
      facts.push(repeatFact(name, times, repeats.filter((each) => each.at - at < BURST_MS).length));
    for (const body of new Set(repeats.flatMap((each) => each.request.postData() ?? []))) {
      const values = await valuesOf(this.#options.environment.redactor.body(body), request.headers()['content-type']);
      facts.push(...values.map((value) => `${name} sends ${value}`));
    }
    const answer = !isHeld && type.includes('json') ? await this.#textOf(request) : undefined;
    facts.push(...shapeFacts(answer ?? '').map((field) => `${name} answers ${field}`));
    const read = recorded?.isRead && (await this.#asRead(request));
    return read ? [...facts, ...(await faultsOfRead(read, recorded, this.#options.signal))] : facts;
  }

  async #keep({ request, name, isWrite, isServed }: SeenRequest): Promise<void> {
    const response = request.existingResponse();
    if (isWrite) {
      this.answers.push({ request: name, status: 204 });
      return;
    }
    for (let hop: Request | null = request; hop; hop = hop.redirectedTo()) {
      const read = await this.#asRead(hop);
      if (read) this.reads.push(read);
    }
    if (!isServed || !response || !['fetch', 'xhr'].includes(request.resourceType())) return;
    const type = response.headers()['content-type'];
    const text = type?.includes('json') ? await this.#textOf(request) : undefined;
    if (text) this.answers.push({ request: name, status: response.status(), type, body: text, isRead: true });
  }

  /** Nothing for a request that may not be sent from outside the browser, where no filter stands. */
  async #asRead(request: Request): Promise<ServedRead | undefined> {
    const url = request.url();
    if (!isLocalUrl(url) || this.#options.environment.decideHost(url).effect === 'deny') return undefined;
    // A server may answer by the cookies.
    const sent = (request.existingResponse() && (await request.allHeaders().catch(ignore))) || request.headers();
    const headers = Object.fromEntries(Object.entries(sent).filter(([header]) => !OF_TRANSPORT.test(header)));
    // A preview learns from this header which page loaded what, and the browser adds it only after routing.
    headers['sec-fetch-dest'] ??= destinationOf(request);
    return { url, method: request.method(), headers, body: request.postData() ?? undefined };
  }

  async #textOf(request: Request): Promise<string | undefined> {
    const body = this.#ended.has(request) ? await request.existingResponse()?.body().catch(ignore) : undefined;
    return body && body.length <= MAX_BODY_BYTES ? body.toString() : undefined;
  }
}

/** As in https://fetch.spec.whatwg.org/#concept-request-destination */
function destinationOf(request: Request): string {
  const type = request.resourceType();
  if (type === 'document') return isInFrame(request) ? 'iframe' : 'document';
  return type === 'stylesheet' ? 'style' : ['script', 'image', 'font'].includes(type) ? type : 'empty';
}

function isInFrame(request: Request): boolean {
  try {
    return request.frame().parentFrame() !== null;
  } catch {
    // A popup's first request has no frame yet.
    return false;
  }
}
