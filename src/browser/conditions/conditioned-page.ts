import { parseUrl } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import clockSource from '../../page/hooks/clock.js?bundle';
import { type CdpTarget, followChildTargets } from '../collectors/cdp-targets.js';
import { SECRET } from '../frames/isolated-world.js';
import type { MockedNetwork } from './mocked-network.js';

const LOOPBACK_ORIGIN = /^https?:\/\/(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?$/;

/** What all the pages under one set of conditions share. */
export interface SharedConditions {
  network: MockedNetwork;
  /** How far the pages' date is from the real one. Absent until it has been set. */
  offsetMs: number | undefined;
  /** Whether conditions may hold on a page at this URL. */
  appliesAt(url: string): boolean;
  isDenied(url: string): boolean;
  /** A frame under the conditions is about to load, or has loaded, this URL. */
  onDocument(url: string): void;
}

/** One page with its frames and workers, as the browser is told to treat them. */
export class ConditionedPage {
  readonly #shared: SharedConditions;
  readonly #id: string;
  readonly #targets = new Map<
    CdpTarget,
    { isWorker: boolean; contexts: Set<number>; script?: Promise<string | undefined> }
  >();
  #url: string;

  constructor(shared: SharedConditions, target: CdpTarget, id: string, url: string) {
    this.#shared = shared;
    this.#id = id;
    this.#url = url;
    this.#follow(target, false);
    followChildTargets(target, (child, { type }) => {
      this.#follow(child, type === 'worker');
      void this.#update(child, 0);
    });
  }

  /** Brings the browser in line with the shared conditions. */
  async update(advanceMs = 0): Promise<void> {
    await Promise.all([...this.#targets.keys()].map((target) => this.#update(target, advanceMs)));
  }

  #follow(target: CdpTarget, isWorker: boolean): void {
    const shared = this.#shared;
    const contexts = new Set<number>();
    this.#targets.set(target, { isWorker, contexts });
    target.on('close', () => this.#targets.delete(target));
    if (isWorker) {
      // A worker that is still fetching its script has no timers yet, so the clock cannot be set in it.
      target.on('Inspector.workerScriptLoaded', () => void this.#update(target, 0));
      return;
    }
    target.on('Fetch.requestPaused', (paused) => {
      const { requestId, request, frameId, resourceType } = paused;
      const pageUrl = frameId === this.#id && resourceType === 'Document' ? request.url : this.#url;
      // A denied host stays denied: its request goes on to the filter.
      if (shared.appliesAt(pageUrl) && !shared.isDenied(request.url)) shared.network.handle(target, paused);
      else target.send('Fetch.continueRequest', { requestId }).catch(ignore);
    });
    target.on('Page.frameNavigated', ({ frame }) => {
      const url = frame.unreachableUrl ?? frame.url;
      const isTop = frame.id === this.#id;
      const isOtherSite = isTop && parseUrl(url)?.origin !== parseUrl(this.#url)?.origin;
      if (isTop) this.#url = url;
      if (shared.appliesAt(this.#url)) shared.onDocument(url);
      if (isOtherSite) void this.update();
    });
    target.on(
      'Runtime.executionContextCreated',
      ({ context }) => context.auxData?.isDefault && contexts.add(context.id),
    );
    target.on('Runtime.executionContextDestroyed', ({ executionContextId }) => contexts.delete(executionContextId));
    target.on('Runtime.executionContextsCleared', () => contexts.clear());
    target.send('Page.enable').catch(ignore);
    target
      .send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 0 })
      .catch(ignore);
  }

  /** Each command is sent before any is awaited, since a new frame or worker starts as soon as this returns. */
  async #update(target: CdpTarget, advanceMs: number): Promise<void> {
    const { network, offsetMs, appliesAt } = this.#shared;
    const state = this.#targets.get(target);
    if (!state) return;
    const applies = appliesAt(this.#url);
    const offline = applies && network.isOffline;
    const patterns = network.patterns.map((urlPattern) => ({ urlPattern }));
    const clock = (advance: number): string =>
      `${clockSource}.setClock(${SECRET}, ${applies ? offsetMs : 0}, ${advance})`;
    const work: Promise<unknown>[] = [
      target.send('Network.emulateNetworkConditions', {
        offline,
        latency: 0,
        downloadThroughput: -1,
        uploadThroughput: -1,
      }),
    ];
    if (state.isWorker) {
      if (offsetMs !== undefined) work.push(target.send('Runtime.evaluate', { expression: clock(advanceMs) }));
    } else {
      // A service worker would answer, or fetch, without asking us.
      const bypass = applies && patterns.length > 0;
      work.push(
        patterns.length > 0 ? target.send('Fetch.enable', { patterns }) : target.send('Fetch.disable'),
        target.send('Network.setBypassServiceWorker', { bypass }),
      );
      if (offsetMs !== undefined) {
        const earlier = state.script;
        const adding = target.send('Page.addScriptToEvaluateOnNewDocument', {
          source: `if (${this.#isPermitted(applies)}) ${clock(0)}`,
        });
        state.script = adding.then(({ identifier }) => identifier, ignore);
        work.push(adding, this.#replaceClock(target, earlier, clock(advanceMs)));
      }
    }
    // A frame may go at any moment, and a worker knows only some of these commands.
    await Promise.allSettled(work);
  }

  /** A test for a new document to make of itself, since it starts before we hear where the page has gone. */
  #isPermitted(appliesHere: boolean): string {
    const here = JSON.stringify(appliesHere ? parseUrl(this.#url)?.origin : '');
    return `((top) => top === ${here} || ${LOOPBACK_ORIGIN}.test(top))([location.origin, ...location.ancestorOrigins].at(-1))`;
  }

  async #replaceClock(
    target: CdpTarget,
    earlier: Promise<string | undefined> | undefined,
    expression: string,
  ): Promise<void> {
    const identifier = await earlier;
    if (identifier) await target.send('Page.removeScriptToEvaluateOnNewDocument', { identifier });
    await target.send('Runtime.enable');
    const contexts = [...(this.#targets.get(target)?.contexts ?? [])];
    await Promise.allSettled(contexts.map((contextId) => target.send('Runtime.evaluate', { expression, contextId })));
    // While it is on, the browser keeps each logged object for this session too.
    await target.send('Runtime.disable');
    this.#targets.get(target)?.contexts.clear();
  }
}
