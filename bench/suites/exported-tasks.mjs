import assert from 'node:assert/strict';
import { browse } from '../contenders/tabwarden.mjs';
import { APP_TASKS, perform } from '../support/app-tasks.mjs';
import { APPS, PASSWORD, runExported, SESSION_OPTIONS, withApp } from '../support/apps.mjs';
import { table } from '../support/format.mjs';
import { launchSession } from '../support/session.mjs';

const RUNS = 10;
const ID = 'n1x';

export const title = 'Exported tests of the real tasks';

export const method = `
Each [task](../support/app-tasks.mjs) is done once, from signing in, and exported. Playwright's runner then runs the test
${RUNS} times, each on a fresh start of the app, whose own data must show that the work was done. Last, each field that the
task fills in is emptied in turn between the browser and the server. The request that the test sees is still whole.`;

const dropping = (text) => `
test.beforeEach(async ({ context }) => {
  const forms = ${JSON.stringify([text, encodeURIComponent(text), String(new URLSearchParams({ '': text })).slice(1)])};
  await context.route('**', async (route) => {
    const sent = route.request().postData() ?? '';
    const postData = forms.reduce((body, form) => body.replaceAll(form, ''), sent);
    if (postData === sent) return route.continue();
    return route.fulfill({ response: await route.fetch({ postData, maxRedirects: 0 }) });
  });
});
`;

export async function run() {
  const rows = [];
  for (const [name, { signIn = [], tasks }] of Object.entries(APP_TASKS)) {
    const app = APPS.find((each) => each.name === name);
    const tests = await withApp(app, async ({ url }) => {
      const recorded = [];
      for (const [title, task] of Object.entries(tasks)) {
        const steps = task.steps(ID);
        recorded.push({ ...task, title, steps, url, source: await record(url, [...signIn, ...steps]), passes: 0 });
      }
      return recorded;
    });
    for (let run = 0; run < RUNS; run++) {
      await withApp(app, async (fresh) => {
        for (const [at, outcome] of Object.entries(await replay(tests, fresh))) {
          if (outcome !== 'passed') console.error(tests[at].source, outcome);
          else await tests[at].judge?.(fresh.backend, ID);
          tests[at].passes += outcome === 'passed';
        }
      });
    }
    for (const test of tests) {
      const fields = test.steps.flatMap(({ text }) => text ?? []);
      let noticed = 0;
      for (const text of fields) {
        const [outcome] = await withApp(app, (fresh) => replay([test], fresh, dropping(text)).then(Object.values));
        noticed += outcome.includes('expect(');
      }
      rows.push([
        `${name}: ${test.title}`,
        `${test.passes} of ${RUNS}`,
        fields.length ? `${noticed} of ${fields.length}` : '',
      ]);
    }
  }
  return table(['task', 'runs that pass', 'dropped fields that fail it'], rows);
}

async function record(url, steps) {
  const session = await launchSession({ secrets: SESSION_OPTIONS.secrets });
  try {
    await perform(
      browse(async (tool, input) => (await session.call(tool, input)).text),
      url,
      steps,
    );
    const { source, gaps } = (await session.exportTest({})).data;
    assert.equal(gaps, 0, source);
    return source;
  } finally {
    await session.close();
  }
}

function replay(tests, fresh, more = '') {
  const sources = tests.map(({ source, url }) => source.replaceAll(url, fresh.url) + more);
  return runExported({ ...sources }, { cwd: fresh.folder, env: { PASSWORD } });
}
