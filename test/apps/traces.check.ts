import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { test } from 'vitest';
import { SECRET } from '../../src/browser/frames/isolated-world.js';
import { hash } from '../../src/page/hash.js';
import type { Fact } from '../../src/page/waiting/facts.js';
import { saveResult, startSignedIn } from './support/start.js';
import { runTask } from './support/task.js';
import { SUITES } from './tasks/index.js';

/** Where to write the traces that test/waiting/traces.test.ts replays. Without it, nothing is recorded. */
const FOLDER = process.env.TABWARDEN_APPS_TRACES ?? '';
const TASKS_PER_APP = 2;

/** Listens beside the engine in each top document, and hands its facts over as each call begins and ends. */
const TAP = `if (window === top) {
  const facts = [];
  const id = Math.random();
  const flush = () => facts.length && tap(id, facts.splice(0));
  performance.addEventListener(${SECRET} + ':fact', ({ detail }) => facts.push(detail) > 500 || /action|rest/.test(detail.type) ? flush() : 0);
  addEventListener('beforeunload', flush);
}`;

/** A stack is kept as its hash and that of its innermost frame, which is all that the decision uses. */
function compact(key: string, value: unknown) {
  if (key === 'stack' && value) return `://${hash(/.*:\/\/.*/.exec(String(value))?.[0] ?? '')}\n${hash(String(value))}`;
  return typeof value === 'number' ? Math.round(value * 10) / 10 : value === false ? undefined : value;
}

test.runIf(FOLDER).for(SUITES.map((suite) => [suite.app.name, suite] as const))(
  'record %s',
  { timeout: 20 * 60_000 },
  async ([name, { app, tasks }], { onTestFinished }) => {
    const started = await startSignedIn(app);
    onTestFinished(started.stop);
    const { pageId } = await started.session.openBrowserPage({ url: 'about:blank' });
    const context = started.session.page(pageId).context();
    const documents = new Map<number, Fact[]>();
    await context.exposeFunction('tap', (id: number, facts: Fact[]) => {
      documents.set(id, [...(documents.get(id) ?? []), ...facts]);
    });
    await context.addInitScript(TAP);
    await started.session.closePage({ pageId });
    mkdirSync(FOLDER, { recursive: true });
    for (const task of tasks.slice(0, TASKS_PER_APP)) {
      const page = started.newTab();
      await runTask(task, { ...started, page }).finally(() => {
        saveResult(`${name}/${task.name.replace(/\W+/g, '-')}.txt`, page.transcript());
        const json = JSON.stringify([...documents.values()], compact).replaceAll(started.url, 'http://app');
        writeFileSync(join(FOLDER, `${name}.json.gz`), gzipSync(json));
      });
    }
  },
);
