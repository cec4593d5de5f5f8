import type { CDPSession, Frame, Page } from 'playwright-core';
import { ignore } from '../../common/waiting.js';
import type { Handle } from '../../page/protocol.js';
import { ContextDestroyed, IsolatedWorld } from './isolated-world.js';

interface RemoteFrame {
  session: CDPSession;
  frameId: string;
}

/** Finds the engine in each of a page's frames, and starts one where there is none. */
export class FrameWorlds {
  readonly #page: Page;
  readonly #session: CDPSession;
  readonly #mainFrameId: string;
  readonly #onCreated: (world: IsolatedWorld) => void;
  readonly #byFrameId = new Map<string, Promise<IsolatedWorld>>();
  /** A frame from another site lives in another process, and needs a session of its own. */
  readonly #remote = new WeakMap<Frame, Promise<RemoteFrame | undefined>>();
  /** The child frames of the last whole reading. */
  children: IsolatedWorld[] = [];

  constructor(page: Page, session: CDPSession, mainFrameId: string, onCreated: (world: IsolatedWorld) => void) {
    this.#page = page;
    this.#session = session;
    this.#mainFrameId = mainFrameId;
    this.#onCreated = onCreated;
    session.on('Page.frameDetached', ({ frameId }) => this.#lose(frameId));
    session.on('Page.frameNavigated', ({ frame }) => {
      for (const frameId of frame.parentId ? [frame.id] : [...this.#byFrameId.keys()]) this.#lose(frameId);
      if (!frame.parentId) this.children = [];
    });
  }

  main(): Promise<IsolatedWorld> {
    return this.#get(this.#mainFrameId, () => IsolatedWorld.create(this.#session, this.#mainFrameId));
  }

  async child(parent: IsolatedWorld, handle: Handle): Promise<IsolatedWorld> {
    const { frameId } = await parent.describe(handle);
    if (!frameId) throw new ContextDestroyed('document');
    const world = await this.#get(frameId, () =>
      IsolatedWorld.create(parent.session, frameId).catch(async () =>
        IsolatedWorld.create(await this.#sessionOf(frameId), frameId),
      ),
    );
    world.owner = { world: parent, handle };
    return world;
  }

  async #get(frameId: string, create: () => Promise<IsolatedWorld>): Promise<IsolatedWorld> {
    const known = this.#byFrameId.get(frameId);
    const world = known && (await known.catch(ignore));
    if (world && !world.isLost) return world;
    // Another caller may have started the replacement meanwhile.
    const current = this.#byFrameId.get(frameId);
    if (current && current !== known) return current;
    const created = create();
    this.#byFrameId.set(frameId, created);
    created.then(this.#onCreated, ignore);
    return created;
  }

  #lose(frameId: string): void {
    this.#byFrameId.get(frameId)?.then((world) => {
      world.isLost = true;
    }, ignore);
    this.#byFrameId.delete(frameId);
  }

  /** Asks all frames at once, so that one that hangs holds up no other. */
  #sessionOf(frameId: string): Promise<CDPSession> {
    const frames = this.#page.frames().filter((frame) => frame.parentFrame());
    const candidates = frames.map(async (frame) => {
      const remote = await this.#attach(frame);
      if (remote?.frameId !== frameId) throw new ContextDestroyed('document');
      return remote.session;
    });
    return Promise.any(candidates).catch(() => Promise.reject(new ContextDestroyed('document')));
  }

  #attach(frame: Frame): Promise<RemoteFrame | undefined> {
    const attach = async (): Promise<RemoteFrame> => {
      const session = await this.#page.context().newCDPSession(frame);
      session.on('close', () => this.#remote.delete(frame));
      return { session, frameId: (await session.send('Target.getTargetInfo')).targetInfo.targetId };
    };
    // It fails for a frame in its parent's process, which may move to its own later.
    const remote = this.#remote.get(frame) ?? attach().catch(() => void this.#remote.delete(frame));
    this.#remote.set(frame, remote);
    return remote;
  }
}
