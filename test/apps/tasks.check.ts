import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Call } from './support/driver.js';
import { ranToLimit, sum, table } from './support/figures.js';
import { type SignedIn, saveResult, startSignedIn } from './support/start.js';
import { runTask } from './support/task.js';
import { SUITES } from './tasks/index.js';

const rows: ({ app: string; task: string; passed: boolean } & ReturnType<typeof count>)[] = [];
afterAll(() => saveResult('tasks.md', table(rows)));

/** A plain read never waits, so counting reads would flatter the share of calls that reach the limit. */
function count(calls: Call[]) {
  const actions = calls.filter(({ tool }) => tool !== 'read_page');
  return {
    actions: actions.length,
    atLimit: actions.filter(ranToLimit).length,
    stale: actions.filter(({ result }) => result.code === 'stale_ref').length,
    waits: calls.filter(({ args }) => 'waitFor' in args).length,
  };
}

describe.for(SUITES.map((suite) => [suite.app.name, suite] as const))('%s', ([name, { app, tasks }]) => {
  let started: SignedIn;
  beforeAll(async () => {
    started = await startSignedIn(app);
    return started.stop;
  });

  for (const task of tasks) {
    test(task.name, async ({ onTestFinished }) => {
      const page = started.newTab();
      let passed = false;
      onTestFinished(() => {
        saveResult(`${name}/${task.name.replace(/\W+/g, '-')}.txt`, page.transcript());
        rows.push({ app: name, task: task.name, passed, ...count(page.calls) });
      });
      await runTask(task, { ...started, page });
      passed = true;
    });
  }
});

test('under 3% of actions run to the settle limit', () => {
  expect(sum(rows, ({ atLimit }) => atLimit) / sum(rows, ({ actions }) => actions)).toBeLessThan(0.03);
});
