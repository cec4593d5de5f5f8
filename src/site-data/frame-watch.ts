import type { CDPSession, Frame } from 'playwright-core';
import { ignore, withTimeout } from '../common/waiting.js';
import { resultOf } from './hidden-page.js';
import type { Diff } from './in-page/diff.js';
import type { PollRequest, StoragePoll } from './in-page/poll-storage.js';
import pollScript from './in-page/poll-storage.js?bundle';
import { originOf } from './visited-origins.js';

const POLL_TIMEOUT_MS = 1_000;

type Stamps = StoragePoll['stamps'];

export interface PollResult {
  origin: string;
  /** From a tab's own document. A frame inside it may have a partition of the origin's data to itself. */
  isTop: boolean;
  local: Diff | undefined;
  stamps: Stamps;
  /** The kinds of data whose stamp differs from the last poll's. */
  changed: (keyof Stamps)[];
}

interface FrameTree {
  frame: { id: string; url: string };
  childFrames?: FrameTree[];
}

/** The poll script, loaded into one document. */
interface Poller {
  origin: string;
  isTop: boolean;
  /** None in a document that has no storage. */
  objectId: string | undefined;
  stamps: Stamps;
}

/** Polls for changes of site data in one frame and those under it in the same process. */
export class FrameWatch {
  readonly #frame: Frame;
  #session: CDPSession | undefined;
  #pollers: Promise<Poller[]> | undefined;
  #isPolling = false;

  constructor(frame: Frame) {
    this.#frame = frame;
  }

  /** Nothing, if the frame is busy, shows a dialog, has crashed, or runs in its parent's process. */
  async poll(requestFor: (origin: string, isTop: boolean) => PollRequest): Promise<PollResult[]> {
    if (this.#isPolling) return [];
    this.#isPolling = true;
    const polling = this.#poll(requestFor).finally(() => {
      this.#isPolling = false;
    });
    const results = await withTimeout(polling.catch(ignore), POLL_TIMEOUT_MS, ignore);
    // What a failed or late poll saw is lost, so the next one starts afresh.
    if (!results) polling.finally(() => this.reset()).catch(ignore);
    return results ?? [];
  }

  /** Call when a frame of the page has navigated. */
  reset(): void {
    this.#pollers = undefined;
  }

  async #poll(requestFor: (origin: string, isTop: boolean) => PollRequest): Promise<PollResult[]> {
    this.#pollers ??= this.#install();
    const results = (await this.#pollers).map(async (poller): Promise<PollResult[]> => {
      const { origin, isTop, objectId } = poller;
      if (!objectId || !this.#session) return [];
      const reply = await this.#session
        .send('Runtime.callFunctionOn', {
          objectId,
          functionDeclaration: 'function (request) { return this.pollStorage(request) }',
          arguments: [{ value: requestFor(origin, isTop) }],
          awaitPromise: true,
          returnByValue: true,
        })
        // The document has gone.
        .catch(() => this.reset());
      // A sandboxed document has no storage, and throws.
      if (!reply || reply.exceptionDetails) return [];
      const { local, stamps } = resultOf<StoragePoll>(reply);
      const kinds = Object.keys(stamps) as (keyof Stamps)[];
      const changed = kinds.filter((kind) => stamps[kind] !== (poller.stamps[kind] ?? 0));
      Object.assign(poller.stamps, stamps);
      return [{ origin, isTop, local, stamps, changed }];
    });
    return (await Promise.all(results)).flat();
  }

  async #install(): Promise<Poller[]> {
    const isChild = this.#frame.parentFrame() !== null;
    const session = this.#session ?? (await (isChild ? this.#attach().catch(ignore) : this.#attach()));
    // It runs in its parent's process, whose watch covers it.
    if (!session) return [];
    const { frameTree } = await session.send('Page.getFrameTree');
    const frameIds = new Map<string, string>();
    const collect = ({ frame, childFrames }: FrameTree): void => {
      const origin = originOf(frame.url);
      if (origin && !frameIds.has(origin)) frameIds.set(origin, frame.id);
      childFrames?.forEach(collect);
    };
    collect(frameTree);
    await session.send('Runtime.releaseObjectGroup', { objectGroup: 'site-data' });
    const pollers = [...frameIds].map(async ([origin, frameId]): Promise<Poller> => {
      const world = await session.send('Page.createIsolatedWorld', { frameId, worldName: 'tabwarden-site-data' });
      const { result } = await session.send('Runtime.evaluate', {
        // The frame may have moved on since the tree was read.
        expression: `origin === ${JSON.stringify(origin)} ? ${pollScript} : undefined`,
        contextId: world.executionContextId,
        objectGroup: 'site-data',
      });
      return { origin, isTop: !isChild && frameId === frameTree.frame.id, objectId: result.objectId, stamps: {} };
    });
    return Promise.all(pollers);
  }

  async #attach(): Promise<CDPSession> {
    const session = await this.#frame.page().context().newCDPSession(this.#frame);
    session.on('close', () => {
      this.#session = undefined;
      this.reset();
    });
    this.#session = session;
    return session;
  }
}
