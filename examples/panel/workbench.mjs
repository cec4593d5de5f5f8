// All that the panel does with Tabwarden: one session, the state to show, and what each control calls.
import { randomUUID } from 'node:crypto';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BrowserSession, memoryStorage, summarizeActivity } from 'tabwarden';
import { workspaceTools } from 'tabwarden/workspace';
import { runAgent } from './agent.mjs';
import { startSupplier } from './supplier.mjs';

export async function startWorkbench({ pauseMs = 900 } = {}) {
  // The agent edits a copy of the project, and the store is in memory, so the example leaves nothing behind.
  const root = await mkdtemp(join(tmpdir(), 'tabwarden-panel-'));
  await cp(new URL('project', import.meta.url), root, { recursive: true });
  const supplier = await startSupplier();

  const watchers = new Set();
  const questions = new Map();
  const views = new Map();
  /** Each message, with the calls that came after it. */
  const feed = [];
  let agent;
  let agentPageId;
  let paused;
  let resume;

  const session = await BrowserSession.launch({
    workspace: { root },
    storage: memoryStorage(),
    browser: { viewport: { width: 960, height: 700 } },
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
    feed.at(-1)?.calls.set(event.id, event);
    if (event.status === 'ok') agentPageId = event.pageId ?? agentPageId;
    publish();
  });
  session.on('error', (error) => say(error.message, 'error'));
  session.on('pages', publish);

  function say(text, kind = 'message') {
    feed.push({ text, kind, calls: new Map() });
    publish();
  }

  async function publish() {
    const grants = await session.permissions.list();
    const { mode, browserAccess } = session.policy.config;
    const state = {
      ...{ mode, browserAccess, grants, inControl: session.isTakenOver, agentPageId, running: agent !== undefined },
      pages: session.pages(),
      questions: [...questions].map(([id, { request }]) => ({ id, ...request })),
      feed: feed.map(({ text, kind, calls }) => ({
        ...{ text, kind, summary: summarizeActivity(calls.values()) },
        calls: [...calls.values()].map(({ label, status, durationMs }) => ({ label, status, durationMs })),
      })),
    };
    for (const watcher of watchers) watcher(state);
  }

  const actions = {
    run() {
      if (agent) return;
      agent = new AbortController();
      runAgent({ session, say, supplierUrl: supplier.url, pauseMs, whilePaused: () => paused, signal: agent.signal })
        .catch((error) => say(error.message, 'error'))
        .finally(() => {
          agent = undefined;
          publish();
        });
    },
    stop: () => agent?.abort(),
    answer: ({ id, allow, remember, domainOnly }) => questions.get(id)?.answer({ allow, remember, domainOnly }),
    revoke: ({ id }) => session.permissions.revoke(id),
    setPolicy: ({ mode, browserAccess }) => session.policy.update({ mode, browserAccess }),
    openTab: ({ url }) => session.openUserPage(url || supplier.url),
    closeTab: ({ pageId }) => session.page(pageId).close(),
    share: ({ pageId, shared }) => (shared ? session.share(pageId) : session.unshare(pageId)),
    takeOver() {
      // A takeover holds browser calls only. The scripted agent also edits files, so it is paused as a whole.
      paused ??= new Promise((resolve) => {
        resume = resolve;
      });
      return session.takeOver();
    },
    handBack() {
      session.handBack();
      resume?.();
      paused = undefined;
    },
    async retryPreview() {
      const { kind, reason } = await session.preview.restart('index.html');
      say(reason ?? `The preview was restarted (${kind}).`, reason ? 'error' : 'notice');
    },
  };

  const commands = {
    async input({ pageId, input }) {
      // Two pairs of hands on one page would undo each other's work.
      const page = session.pages().find((one) => one.pageId === pageId);
      if (page?.shared && !session.isTakenOver && input?.type !== 'release')
        throw new Error('Take over to use this tab.');
      const sent = [...views].find(([, viewed]) => viewed === pageId)?.[0].input(input);
      // The view keeps their order, so a slow page need not hold up the panel. Bad input is refused at once.
      await Promise.race([sent, new Promise(setImmediate)]);
    },
  };
  for (const [name, action] of Object.entries(actions)) {
    commands[name] = async (args) => {
      await action(args);
      await publish();
    };
  }

  return {
    session,
    commands,
    /** Both watchers return a function that stops them. */
    watchState(watcher) {
      watchers.add(watcher);
      publish();
      return () => watchers.delete(watcher);
    },
    async watchPage(pageId, send, onClose) {
      const view = await session.liveView(pageId, {
        onFrame: (frame) => send({ frame }),
        onPrompt: (prompt) => send({ prompt }),
        onCopy: (copied) => send({ copied }),
        onClose,
        quality: 90,
      });
      views.set(view, pageId);
      return () => views.delete(view) && view.close();
    },
    async close() {
      agent?.abort();
      await session.close();
      supplier.close();
      await rm(root, { recursive: true, force: true });
    },
  };
}
