import { unescape as decoded } from 'node:querystring';
import type { CdpLink } from '../../browser/tab/connection.js';
import type { Operation } from '../../browser/tab/operation.js';
import type { Page, Tab } from '../../browser/tab/tab.js';
import { swapStyles } from '../swap-styles.js';

interface Channel {
  session: CdpLink['session'];
  mainFrameId: string;
  /** Our world in each frame's document, kept since a round trip is a good part of a swap's time. */
  worlds: Map<string, number>;
}

/** A CDP session for swapping styles. The tab's own would bring our engine into a tab that the person keeps private. */
class StyleChannel {
  #channel: Promise<Channel> | undefined;

  constructor(tab: Tab) {
    tab.on('replaced', () => {
      this.#channel = undefined;
    });
  }

  open(page: Page): Promise<Channel> {
    this.#channel ??= connect(page);
    return this.#channel;
  }
}

/**
 * Loads the page's sheets afresh, in each of its own frames, from a world that its scripts cannot alter.
 * False if a saved sheet was not among them, as when a closed shadow root holds it.
 */
export async function restyle(operation: Operation, savedUrls: string[]): Promise<boolean> {
  const { tab } = operation;
  const { page } = tab;
  const { session, mainFrameId, worlds } = await operation.step(() => tab.feature(StyleChannel).open(page));
  const swapIn = async (frameId: string): Promise<unknown> => {
    const contextId =
      worlds.get(frameId) ??
      (await session.send('Page.createIsolatedWorld', { frameId, worldName: 'tabwarden-styles' })).executionContextId;
    worlds.set(frameId, contextId);
    return session.send('Runtime.evaluate', { expression: `(${swapStyles})()`, contextId, awaitPromise: true });
  };
  const swapInChildren = async (): Promise<unknown> => {
    const { frameTree } = await session.send('Page.getFrameTree');
    const trees = [...(frameTree.childFrames ?? [])];
    for (const { childFrames = [] } of trees) trees.push(...childFrames);
    const own = trees.filter(({ frame }) => frame.securityOrigin === frameTree.frame.securityOrigin);
    return Promise.all(own.map(({ frame }) => swapIn(frame.id)));
  };

  const fetched = new Set<string>();
  const stopListening = tab.connection.requests.on('started', ({ url }) => fetched.add(pathOf(url)));
  try {
    await operation.step(() => Promise.all([swapIn(mainFrameId), page.frames().length > 1 && swapInChildren()]));
  } finally {
    stopListening();
  }
  return savedUrls.every((url) => fetched.has(pathOf(url)));
}

async function connect(page: Page): Promise<Channel> {
  const session = await page.context().newCDPSession(page);
  const worlds = new Map<string, number>();
  page.on('framenavigated', () => worlds.clear());
  return { session, worlds, mainFrameId: (await session.send('Target.getTargetInfo')).targetInfo.targetId };
}

function pathOf(url: string): string {
  return decoded(new URL(url).pathname);
}
