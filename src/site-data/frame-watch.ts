import type { CDPSession, Frame } from 'playwright-core';
import { ignore, withTimeout } from '../common/waiting.js';
import { resultOf } from './hidden-page.js';
import type { StoragePoll } from './in-page/poll-storage.js';
import pollScript from './in-page/poll-storage.js?bundle';
import { originOf } from './live-data.js';

const PATIENCE_MS = 1_000;

export interface Sighting extends StoragePoll {
  /** In a tab's own document. A frame inside it may have a partition of the origin's data to itself. */
  top: boolean;
  /** Its databases or files may have changed since the last look. */
  dirty: boolean;
}

interface FrameTree {
  frame: { id: string; url: string };
  childFrames?: FrameTree[];
}

/** Looks for changes of site data in one frame and those under it in the same process. */
export class FrameWatch {
  readonly #frame: Frame;
  readonly #stamps = new Map<string, string>();
  #session: CDPSession | undefined;
  #busy = false;

  constructor(frame: Frame) {
    this.#frame = frame;
  }

  /** Nothing, if the frame is busy, shows a dialog, has crashed, or runs in its parent's process. */
  async look(): Promise<Sighting[]> {
    if (this.#busy) return [];
    this.#busy = true;
    const looking = this.#look().finally(() => {
      this.#busy = false;
    });
    const sightings = await withTimeout(looking.catch(ignore), PATIENCE_MS, ignore);
    // What a failed or late look saw is lost, so the next one starts afresh.
    if (!sightings) looking.finally(() => this.reset()).catch(ignore);
    return sightings ?? [];
  }

  /** Makes the next look report everything. */
  reset(): void {
    this.#stamps.clear();
  }

  async #look(): Promise<Sighting[]> {
    const session = this.#session ?? (await this.#attach());
    const { frameTree } = await session.send('Page.getFrameTree');
    const frameIds = new Map<string, string>();
    const collect = ({ frame, childFrames }: FrameTree): void => {
      const origin = originOf(frame.url);
      if (origin && !frameIds.has(origin)) frameIds.set(origin, frame.id);
      childFrames?.forEach(collect);
    };
    collect(frameTree);
    const sightings = await Promise.all(
      [...frameIds].map(async ([origin, frameId]) => {
        const top = frameId === frameTree.frame.id && !this.#frame.parentFrame();
        // A sandboxed document has no storage, and throws.
        const seen = await this.#glance(session, origin, frameId).catch(() => void this.#stamps.delete(origin));
        return seen ? [{ ...seen, top }] : [];
      }),
    );
    return sightings.flat();
  }

  async #glance(session: CDPSession, origin: string, frameId: string): Promise<Omit<Sighting, 'top'>> {
    const first = !this.#stamps.has(origin);
    if (first) await session.send('Storage.trackIndexedDBForStorageKey', { storageKey: `${origin}/` });
    const world = await session.send('Page.createIsolatedWorld', { frameId, worldName: 'tabwarden-site-data' });
    const glance = resultOf<StoragePoll>(
      await session.send('Runtime.evaluate', {
        expression: `${pollScript}.pollStorage(${first})`,
        contextId: world.executionContextId,
        awaitPromise: true,
        returnByValue: true,
      }),
    );
    if (glance.origin !== origin) throw new Error('The frame has moved on.');
    const dirty = glance.stamp !== (this.#stamps.get(origin) ?? '');
    this.#stamps.set(origin, glance.stamp);
    return { ...glance, dirty };
  }

  async #attach(): Promise<CDPSession> {
    const session = await this.#frame.page().context().newCDPSession(this.#frame);
    session.on('Storage.indexedDBContentUpdated', ({ origin }) => this.#stamps.set(origin, 'written to'));
    session.on('close', () => {
      this.#session = undefined;
    });
    this.#session = session;
    return session;
  }
}
