import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Tab } from '../../browser/tab/tab.js';
import { withoutHash } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import { namesIn } from '../paths.js';

/** How long after a write a reload may still be its result. */
const RECENT_MS = 5_000;
/** How long after the server's message its page reloads. */
const REACTION_MS = 2_000;

/**
 * Cancels the reloads that a task's worktree causes in a preview of the working copy. Worktrees lie inside the project,
 * so its dev server watches them too, and Vite reloads every page when any tsconfig.json comes or goes.
 * `takeReloadAskedAt` tells, once, when the server last asked the page to reload with no save to explain it.
 */
export async function cancelWorktreeReloads(tab: Tab, project: string, takeReloadAskedAt: () => number): Promise<void> {
  const { page, connection } = tab;
  // A session has one set of patterns, so this one is not shared.
  const session = await page.context().newCDPSession(page);
  connection.disposables.add(() => void session.detach().catch(ignore));
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    const isReload = request.method === 'GET' && request.url === withoutHash(tab.url);
    const isNeedless = isReload && Date.now() - takeReloadAskedAt() < REACTION_MS && hasWorktreeChanged(project);
    const answer = isNeedless
      ? session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
      : session.send('Fetch.continueRequest', { requestId });
    answer.catch(ignore);
  });
  await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
}

function hasWorktreeChanged(project: string): boolean {
  const list = join(project, '.tabwarden', 'worktrees');
  const configs = namesIn(list).map((name) => join(list, name, 'tsconfig.json'));
  return [list, ...configs].some((path) => existsSync(path) && Date.now() - statSync(path).ctimeMs < RECENT_MS);
}
