import { LRUCache } from 'lru-cache';
import { deferred, ignore, withTimeout } from '../../common/waiting.js';
import type { CdpTarget } from '../collectors/cdp-targets.js';
import { withLowerCaseNames } from '../collectors/headers.js';
import type { TrackedRequest } from '../collectors/request-tracker.js';
import { answerFor, describeMock, isAnswered, type Mock } from './mock.js';
import { UrlGlob } from './url-glob.js';

/** The parts of `Fetch.requestPaused` that are used. */
export interface PausedRequest {
  requestId: string;
  networkId?: string;
  frameId: string;
  request: { url: string; method: string; headers: Record<string, string> };
}

/** A mock in force. */
export interface ActiveMock extends Mock {
  /** How many requests it has met. */
  matched: number;
}

/** Decides what becomes of each request that the browser holds for us. */
export class MockedNetwork {
  isOffline = false;
  /** The latest first, since it wins. */
  #mocks: { mock: ActiveMock; glob: UrlGlob }[] = [];
  readonly #marks = new LRUCache<string, NonNullable<TrackedRequest['mock']>>({ max: 1000 });
  readonly #handling = new Set<Promise<unknown>>();
  #release = deferred();

  get mocks(): ActiveMock[] {
    return this.#mocks.map(({ mock }) => ({ ...mock })).reverse();
  }

  /** The URL patterns for which the browser must hold requests. */
  get patterns(): string[] {
    return this.isOffline ? ['*'] : [...new Set(this.#mocks.flatMap(({ glob }) => glob.patterns))];
  }

  /** One with the same URL and method is replaced. */
  add(mock: Mock): void {
    const others = this.#mocks.filter((each) => each.mock.url !== mock.url || each.mock.method !== mock.method);
    this.#mocks = [{ mock: { ...mock, matched: 0 }, glob: new UrlGlob(mock.url) }, ...others];
  }

  /** Requests that are being delayed get their answers now. If they were only released, they would reach the real server. */
  async removeMocks(): Promise<void> {
    this.#mocks = [];
    this.#release.resolve();
    this.#release = deferred();
    await Promise.all(this.#handling);
  }

  describe(): string[] {
    const uses = (matched: number): string => (matched === 0 ? 'has matched nothing' : `×${matched}`);
    return [
      ...this.mocks.map((mock) => `${describeMock(mock)} (${uses(mock.matched)})`),
      ...(this.isOffline ? ['offline'] : []),
    ];
  }

  readonly markOf = (requestId: string, error?: string): TrackedRequest['mock'] =>
    this.#marks.get(requestId) ?? (this.isOffline && error?.includes('INTERNET_DISCONNECTED') ? 'offline' : undefined);

  handle(target: CdpTarget, paused: PausedRequest): void {
    const handling = this.#handle(target, paused).catch(ignore);
    this.#handling.add(handling);
    void handling.then(() => this.#handling.delete(handling));
  }

  async #handle(target: CdpTarget, { requestId, networkId = '', request }: PausedRequest): Promise<unknown> {
    if (this.isOffline) return target.send('Fetch.failRequest', { requestId, errorReason: 'InternetDisconnected' });
    const preflightMethod = withLowerCaseNames(request.headers)['access-control-request-method'];
    const method = preflightMethod ?? request.method;
    const mock = this.#mocks.find(
      (each) => (each.mock.method ?? method) === method && each.glob.matches(request.url),
    )?.mock;
    const isReal = !mock || !(mock.abort || isAnswered(mock));
    if (mock && !(preflightMethod && isReal)) this.#marks.set(networkId, isReal ? 'delayed' : 'mocked');
    if (mock && !preflightMethod) {
      mock.matched++;
      if (mock.delayMs) await withTimeout(this.#release.promise, mock.delayMs, ignore);
    }
    if (isReal) return target.send('Fetch.continueRequest', { requestId });
    // The server may not exist yet, so its preflight is answered too.
    if (mock.abort && !preflightMethod) return target.send('Fetch.failRequest', { requestId, errorReason: 'Failed' });
    return target.send('Fetch.fulfillRequest', {
      requestId,
      ...answerFor(preflightMethod ? {} : mock, request.headers),
    });
  }
}
