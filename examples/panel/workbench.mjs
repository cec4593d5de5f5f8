// One session, the state to show, and what each of the panel's controls calls.
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BrowserSession, memoryStorage } from 'tabwarden';
import { workspaceTools } from 'tabwarden/workspace';
import { replyToPick, runAgent } from './agent.mjs';
import { createFeed } from './feed.mjs';
import { startSupplier } from './supplier.mjs';
import { createWindow } from './window.mjs';

/** The rest of `options` goes to the session. */
export async function startWorkbench({ pauseMs = 900, ...options } = {}) {
  // The agent edits a copy of the project, and the store is in memory, so the example leaves nothing behind.
  const root = await mkdtemp(join(tmpdir(), 'tabwarden-panel-'));
  await cp(new URL('project', import.meta.url), root, { recursive: true });
  const supplier = await startSupplier();

  const windows = new Map();
  const questions = new Map();
  const updates = new EventEmitter();
  const feed = createFeed(publish);
  let agent;
  let agentPageId;
  let pick;

  const session = await BrowserSession.launch({
    ...options,
    workspace: { root },
    storage: memoryStorage(),
    browser: { viewport: { width: 960, height: 700 }, ...options.browser },
    tools: [workspaceTools({ terminal: false })],
    confirm: ({ signal, ...request }) =>
      new Promise((resolve) => {
        const id = randomUUID();
        const answer = (reply) => {
          questions.delete(id);
          resolve(reply);
          publish();
        };
        questions.set(id, { request, answer });
        signal.addEventListener('abort', () => answer({ allow: false }));
        publish();
      }),
  });

  session.on('activity', (event) => {
    if (event.status === 'ok') agentPageId = event.pageId ?? agentPageId;
    feed.note(event);
  });
  session.on('error', (error) => feed.say(error.message, 'error'));
  session.on('pages', publish);
  // They hold pictures, so they do not go out with every state.
  session.on('changes', async () => broadcast({ changes: await session.verifyChanges() }));

  function broadcast(message) {
    for (const window of windows.values()) window.send(message);
  }

  async function publish() {
    updates.emit('update');
    const grants = await session.permissions.list();
    const { mode, browserAccess } = session.policy.config;
    const state = {
      ...{ mode, browserAccess, grants, inControl: session.isTakenOver, agentPageId, running: agent !== undefined },
      pick: pick && { windowId: pick.windowId, pageId: pick.pageId },
      pages: session.pages(),
      questions: [...questions].map(([id, { request }]) => ({ id, ...request })),
      feed: feed.list(),
    };
    broadcast({ state });
  }

  /** A takeover holds browser calls only. The scripted agent also edits files, so it waits as a whole. */
  async function whilePersonIsBusy(signal) {
    while (session.isTakenOver || pick) await once(updates, 'update', { signal });
  }

  function stopPointing({ windowId }) {
    if (pick?.windowId === windowId) pick.ending.abort();
  }

  const actions = {
    run() {
      if (agent) return;
      agent = new AbortController();
      const { signal } = agent;
      runAgent({ session, say: feed.say, supplierUrl: supplier.url, pauseMs, whilePersonIsBusy, signal })
        .catch((error) => (signal.aborted ? feed.say('Stopped.', 'notice') : feed.say(error.message, 'error')))
        .finally(() => {
          agent = undefined;
          publish();
        });
    },
    stop: () => agent?.abort(),
    answer: ({ id, allow, remember, domainOnly }) => questions.get(id)?.answer({ allow, remember, domainOnly }),
    revoke: ({ id }) => session.permissions.revoke(id),
    setMode: ({ value }) => session.policy.update({ mode: value }),
    setBrowserAccess: ({ value }) => session.policy.update({ browserAccess: value }),
    openTab: ({ url }) => session.openUserPage(url || supplier.url),
    closeTab: ({ pageId }) => session.page(pageId).close(),
    share: ({ pageId, shared }) => (shared ? session.share(pageId) : session.unshare(pageId)),
    takeOver: () => session.takeOver(),
    handBack: () => session.handBack(),
    stopPointing,
    point({ windowId, pageId }) {
      pick?.ending.abort();
      const mine = { windowId, pageId, ending: new AbortController() };
      const { signal } = mine.ending;
      pick = mine;
      session
        .pickElement(pageId, { signal })
        .then((picked) => {
          if (!picked) return;
          feed.say('I mean this element.', 'person');
          feed.say(replyToPick(picked), 'reply');
        })
        .catch((error) => signal.aborted || feed.say(`Nothing was picked. ${error.message}`, 'error'))
        .finally(() => {
          if (pick === mine) pick = undefined;
          publish();
        });
    },
    async acceptChange({ id }) {
      await session.acceptChange(id);
      feed.say('You accepted a change. It is now the baseline.', 'notice');
    },
    async retryPreview() {
      // A restart reloads the tabs that show the preview, and opens none.
      const shown = session.pages().findLast(({ url }) => session.preview.serves(url));
      const { url, reason } = await session.preview.restart('index.html');
      const { pageId } = shown ?? (await session.openUserPage(url));
      const outcome = shown ? 'The preview was restarted.' : 'The preview was opened in a private tab.';
      feed.say(reason ?? outcome, reason ? 'error' : 'notice');
      return { pageId };
    },
  };

  const commands = {
    watch({ windowId, pageId }) {
      if (pageId !== pick?.pageId) stopPointing({ windowId });
      return windows.get(windowId)?.watch(pageId);
    },
    input({ windowId, pageId, input }) {
      // Two pairs of hands on one page would undo each other's work. Letting go does no harm.
      const page = session.pages().find((one) => one.pageId === pageId);
      const isPersons = !page?.shared || session.isTakenOver || (pick?.windowId === windowId && pick.pageId === pageId);
      if (isPersons || ['up', 'keyup', 'release'].includes(input?.type))
        return windows.get(windowId)?.input(pageId, input);
      if (input?.type !== 'move') throw new Error('Take over to use this tab.');
    },
  };
  for (const [name, action] of Object.entries(actions)) {
    commands[name] = async (args) => {
      const outcome = await action(args);
      await publish();
      return { pageId: outcome?.pageId };
    };
  }

  return {
    session,
    commands,
    /** Returns a function that closes it. */
    async openWindow(send) {
      const windowId = randomUUID();
      const window = createWindow(session, send);
      windows.set(windowId, window);
      send({ windowId });
      await publish();
      send({ changes: await session.verifyChanges() });
      return () => {
        windows.delete(windowId);
        stopPointing({ windowId });
        window.close();
      };
    },
    async close() {
      agent?.abort();
      await session.close();
      supplier.close();
      await rm(root, { recursive: true, force: true });
    },
  };
}
