import { BrowserSession, memoryStorage } from 'tabwarden';
import { expect, onTestFinished, test } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { runExported } from '../support/playwright-runner.js';
import { type App, PASSWORD, SESSION_OPTIONS, startApp } from './support/app.js';
import { Driver } from './support/driver.js';
import { saveResult } from './support/start.js';
import { runTask, type Task } from './support/task.js';
import { SUITES } from './tasks/index.js';

/** Tasks whose point is that the server stores something, which is the behaviour that is then broken. */
const FLOWS: Record<string, string[]> = {
  gitea: [
    'create a private repository with a licence',
    'file an issue with lists and a label',
    'tick a step of an issue and comment',
    'edit and commit a file',
    'commit a new file in a new folder',
    'merge a pull request and delete its branch',
    'create an organisation from the menu',
  ],
  wordpress: [
    'retitle and file a post with Quick Edit',
    'change the settings of the site',
    'upload a file to the media library',
    'answer one comment and mark another as spam',
  ],
  phpmyadmin: ['edit a cell of the grid', 'insert a row'],
  maildev: ['find and delete a message'],
  'node-red': ['rename a flow'],
};
const RUNS = 3;

/** Once the user has signed in, the server fails every request that would change something. */
const breakWrites = (app: App) => `
test.beforeEach(async ({ context }) => {
  let isSignedIn = ${!app.signIn};
  await context.route('**', (route) => {
    if (route.request().method() !== 'GET' && isSignedIn) return route.fulfill({ status: 500, body: '' });
    isSignedIn ||= route.request().postData()?.includes(process.env.PASSWORD) ?? false;
    return route.continue();
  });
});
`;

/** A new session each time, so that the flow begins with signing in. */
async function record(app: App, task: Task, { url, folder, backend }: Awaited<ReturnType<typeof startApp>>) {
  await using session = await BrowserSession.launch({
    ...SESSION_OPTIONS,
    storage: memoryStorage(),
    workspace: { root: folder },
    browser: { instance: await sharedBrowser() },
    limits: { actionTimeoutMs: 20_000, settleMs: 10_000, resultChars: Number.POSITIVE_INFINITY },
  });
  const page = new Driver(session, url);
  let source = '';
  await app.signIn?.(page);
  await runTask(task, {
    session,
    page,
    backend,
    async onEnd({ pageId }) {
      source = await session.exportTest(pageId, { title: task.name });
    },
  });
  saveResult(`exported/${app.name}/${task.name.replace(/\W+/g, '-')}.txt`, source);
  return source;
}

test.for(Object.keys(FLOWS))('exported flows on %s', { timeout: 60 * 60_000 }, async (name) => {
  const { app, tasks: all } = SUITES.find((suite) => suite.app.name === name);
  const tasks = FLOWS[name].map((flow) => all.find((task) => task.name === flow));
  const recorded = await startApp(app);
  onTestFinished(recorded.stop);
  const sources: string[] = [];
  for (const task of tasks) sources.push(await record(app, task, recorded));
  await recorded.stop();
  expect(sources.join()).not.toMatch(new RegExp(`Not exported|${PASSWORD}`));

  /** The app starts afresh, on another port. */
  const replay = async (more: string, timeoutMs: number) => {
    const fresh = await startApp(app);
    try {
      const files = sources.map((source, at) => [at, source.replaceAll(recorded.url, fresh.url) + more]);
      const outcomes = await runExported(Object.fromEntries(files), {
        cwd: fresh.folder,
        env: { PASSWORD },
        timeoutMs,
      });
      for (const [at, task] of tasks.entries())
        if (!more && outcomes[at] === 'passed') await task.judge(fresh.backend, undefined);
      return Object.fromEntries(tasks.map((task, at) => [task.name, outcomes[at]]));
    } finally {
      await fresh.stop();
    }
  };
  const each = (outcome: unknown) => Object.fromEntries(tasks.map((task) => [task.name, outcome]));
  for (let run = 0; run < RUNS; run++) expect(await replay('', 20_000)).toEqual(each('passed'));
  expect(await replay(breakWrites(app), 8000)).toEqual(each(expect.not.stringMatching(/^passed$/)));
});
