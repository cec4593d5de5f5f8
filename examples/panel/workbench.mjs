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
  const dialogs = new Map();
  const views = new Map();
  const followed = new WeakSet();
  /** Each message, with the calls that came after it. */
  const feed = [];
  let agent;
  let agentPageId;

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
  session.on('pages', () => {
    for (const { pageId } of session.pages()) followDialogs(pageId);
    publish();
  });

  /** A dialog is not part of a frame, so the panel has to draw it. */
  function followDialogs(pageId) {
    const page = session.page(pageId);
    if (followed.has(page)) return;
    followed.add(page);
    page.on('dialog', (dialog) => publish(dialogs.set(pageId, dialog)));
    page.on('dialogclosed', () => publish(dialogs.delete(pageId)));
  }

  function say(text, kind = 'message') {
    feed.push({ text, kind, calls: new Map() });
    publish();
  }

  async function publish() {
    const grants = await session.permissions.list();
    const { mode, browserAccess } = session.policy.config;
    const state = {
      ...{ mode, browserAccess, grants, inControl: session.isTakenOver, agentPageId, running: agent !== undefined },
      pages: session.pages().map((page) => {
        const dialog = dialogs.get(page.pageId);
        return { ...page, dialog: dialog && { type: dialog.type(), message: dialog.message() } };
      }),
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
      runAgent({ session, say, supplierUrl: supplier.url, pauseMs, signal: agent.signal })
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
    takeOver: () => session.takeOver(),
    handBack: () => session.handBack(),
    async retryPreview() {
      const { kind, reason } = await session.preview.restart('index.html');
      say(reason ?? `The preview was restarted (${kind}).`, reason ? 'error' : 'notice');
    },
    answerDialog: ({ pageId, accept, text }) =>
      accept ? dialogs.get(pageId)?.accept(text) : dialogs.get(pageId)?.dismiss(),
  };

  const commands = {
    async input({ pageId, input }) {
      // Two pairs of hands on one page would undo each other's work.
      const page = session.pages().find((one) => one.pageId === pageId);
      if (page?.shared && !session.isTakenOver) throw new Error('Take over to use this tab.');
      await [...views].find(([, viewed]) => viewed === pageId)?.[0].input(input);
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
    async watchPage(pageId, onFrame, onClose) {
      const view = await session.liveView(pageId, { onFrame, onClose, quality: 90 });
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
