import { LRUCache } from 'lru-cache';
import { clip } from '../../common/text.js';
import type { CdpTarget } from './cdp-targets.js';

/** What the network process knows of a request, or of its response, and the page does not. */
export interface WireDetail {
  side: 'request' | 'response';
  headers: Record<string, string>;
  /** A line for each cookie, with no value: `sid: not sent (SameSiteLax)`. */
  cookies: string[];
  status?: number;
}

interface Hops<Request> {
  requests: Request[];
  details: Record<WireDetail['side'], (WireDetail | undefined)[]>;
}

const MAX_COOKIES = 50;
const ATTRIBUTE = /^\s*(?:domain|path|expires|max-age|samesite|secure|httponly|partitioned)\b/i;

/**
 * Pairs the `ExtraInfo` events with their requests. Either may come first, and each hop of a redirect has the same id,
 * so they are paired by order.
 */
export class WireDetails<Request> {
  readonly #hops = new LRUCache<string, Hops<Request>>({ max: 1000 });
  readonly #onDetail: (request: Request, detail: WireDetail) => void;

  constructor(onDetail: (request: Request, detail: WireDetail) => void) {
    this.#onDetail = onDetail;
  }

  follow(target: CdpTarget): void {
    target.on('Network.requestWillBeSentExtraInfo', ({ requestId, headers, associatedCookies }) => {
      // The browser also lists the cookies of related hosts, which nobody expects to be sent.
      const cookies = associatedCookies
        .filter(({ blockedReasons }) => !blockedReasons.includes('DomainMismatch'))
        .map(({ cookie, blockedReasons }) => `${cookie.name}: ${outcome('sent', 'not sent', blockedReasons)}`);
      this.#add(requestId, { side: 'request', headers, cookies });
    });
    target.on('Network.responseReceivedExtraInfo', ({ requestId, headers, blockedCookies, statusCode }) => {
      const lines = Object.entries(headers).flatMap(([name, value]) =>
        /^set-cookie$/i.test(name) ? value.split('\n') : [],
      );
      const cookies = lines.map((line) => {
        const [pair = '', ...rest] = line.split(';');
        const reasons =
          blockedCookies.find(({ cookieLine }) => cookieLine.trim() === line.trim())?.blockedReasons ?? [];
        // With no equals sign, all of it is the value.
        const name = pair.slice(0, Math.max(pair.indexOf('='), 0)).trim() || '(no name)';
        return [`${name}: ${outcome('set', 'refused', reasons)}`, ...rest.filter((each) => ATTRIBUTE.test(each))].join(
          ';',
        );
      });
      this.#add(requestId, { side: 'response', headers, cookies, status: statusCode });
    });
  }

  /** A hop that the cache or an interceptor answered has no such events, which the next hop tells. */
  addHop(requestId: string, request: Request, hadPreviousDetails: boolean): void {
    const hops = this.#hopsOf(requestId);
    if (!hadPreviousDetails) hops.requests.pop();
    hops.requests.push(request);
    this.#pair(hops);
  }

  #add(requestId: string, detail: WireDetail): void {
    const hops = this.#hopsOf(requestId);
    const cookies = detail.cookies.slice(0, MAX_COOKIES).map((line) => clip(line, 300));
    hops.details[detail.side].push({ ...detail, cookies });
    this.#pair(hops);
  }

  #pair({ requests, details }: Hops<Request>): void {
    for (const side of [details.request, details.response]) {
      for (const [at, request] of requests.entries()) {
        const detail = side[at];
        if (!detail) continue;
        side[at] = undefined;
        this.#onDetail(request, detail);
      }
    }
  }

  #hopsOf(requestId: string): Hops<Request> {
    const hops = this.#hops.get(requestId) ?? { requests: [], details: { request: [], response: [] } };
    this.#hops.set(requestId, hops);
    return hops;
  }
}

function outcome(done: string, notDone: string, reasons: string[]): string {
  return reasons.length === 0 ? done : `${notDone} (${reasons.join(', ')})`;
}
