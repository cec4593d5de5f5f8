import { unescape as decoded } from 'node:querystring';
import type { Operation } from '../../browser/operation.js';
import { ignore, untilAborted } from '../../common/waiting.js';
import { swapStyles } from '../../preview/swap-styles.js';

/**
 * Loads the page's sheets afresh, in each of its own frames, from a world that its scripts cannot alter.
 * False if a saved sheet was not among them, as when a closed shadow root holds it.
 */
export async function restyle(operation: Operation, savedUrls: string[]): Promise<boolean> {
  const { page } = operation.tab;
  // Not the tab's own link, which would bring our engine into a tab that the person keeps private.
  const session = await untilAborted(page.context().newCDPSession(page), operation.signal);
  const fetched = new Set<string>();
  const note = (request: { url(): string }): void => void fetched.add(pathOf(request.url()));
  page.on('request', note);
  try {
    const { frameTree } = await operation.step(() => session.send('Page.getFrameTree'));
    const trees = [frameTree];
    for (const { childFrames = [] } of trees) trees.push(...childFrames);
    const swap = async ({ frame }: typeof frameTree): Promise<unknown> => {
      const world = await session.send('Page.createIsolatedWorld', {
        frameId: frame.id,
        worldName: 'tabwarden-styles',
      });
      const expression = `(${swapStyles})()`;
      return session.send('Runtime.evaluate', { expression, contextId: world.executionContextId, awaitPromise: true });
    };
    const own = trees.filter(({ frame }) => frame.securityOrigin === frameTree.frame.securityOrigin);
    await operation.step(() => Promise.all(own.map(swap)));
  } finally {
    page.off('request', note);
    session.detach().catch(ignore);
  }
  return savedUrls.every((url) => fetched.has(pathOf(url)));
}

function pathOf(url: string): string {
  return decoded(new URL(url).pathname);
}
