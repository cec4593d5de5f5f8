import { randomInt } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runExported } from '../support/playwright-runner.js';
import { APPS } from './apps/index.js';
import { type Check, crawl, type Finding } from './crawl/crawl.js';
import { PASSWORD, startApp } from './support/app.js';
import { isPending, sum, table } from './support/figures.js';
import { type SignedIn, saveResult, startSignedIn } from './support/start.js';

const SEED = process.env.TABWARDEN_APPS_SEED ?? String(randomInt(1_000_000));
const ACTIONS_PER_APP = 20;
const EXPORTED_ACTIONS = 8;
/** These depend on timing, and a page may change by itself, so they are held to a share of the actions. */
const TIMED: Check[] = ['late change', 'needless wait'];

const rows: { app: string; actions: number; refused: number; pending: number; findings: Finding[] }[] = [];
afterAll(() => {
  const counts = rows.map((row) => ({ seed: SEED, ...row, findings: row.findings.length }));
  saveResult('crawl.md', table(counts));
  saveResult('crawl.json', JSON.stringify(rows, null, 2));
});

describe.for(APPS.map((app) => [app.name, app] as const))('%s', ([name, app]) => {
  let started: SignedIn;
  beforeAll(async () => {
    started = await startSignedIn(app);
    return started.stop;
  });

  const paths = Object.keys(app.pages);
  test.for(paths)(
    `seed ${SEED} from %s: every ok is true, and nothing is lost or wrongly refused`,
    async (path, { onTestFinished }) => {
      const page = started.newTab();
      onTestFinished(async () => {
        saveResult(`${name}/crawl${path.replace(/\W+/g, '-')}.txt`, page.transcript());
        await page.attempt('close_page');
      });
      await page.goto(path);
      const steps = Math.ceil(ACTIONS_PER_APP / paths.length);
      const findings = await crawl(page, started.session.page(page.pageId), { seed: `${SEED} ${name} ${path}`, steps });
      const actions = page.calls.filter(({ tool }) => /^(click|type|drag)_/.test(tool));
      rows.push({
        app: name,
        actions: actions.length,
        refused: sum(actions, ({ result }) => +(result.status !== 'ok')),
        pending: actions.filter(isPending).length,
        findings,
      });
      expect(findings.filter(({ check }) => !TIMED.includes(check))).toEqual([]);
    },
  );
});

test.for(APPS.map((app) => [app.name, app] as const))(
  `%s, seed ${SEED}: an exported crawl with no gaps passes`,
  async ([name, app], { skip }) => {
    const started = await startSignedIn({ ...app, signIn: undefined });
    const page = started.newTab();
    const record = async () => {
      await app.signIn?.(page);
      await page.goto(Object.keys(app.pages).at(-1) as string);
      await crawl(page, started.session.page(page.pageId), { seed: `${SEED} ${name}`, steps: EXPORTED_ACTIONS });
      return (await started.session.exportTest({ pageId: page.pageId })).data.source;
    };
    // The crawl's own oracles run code, which changes nothing.
    const source = (await record().finally(started.stop)).replace(/^.*the agent called run_playwright_code.*\n/gm, '');
    saveResult(`${name}/crawl-exported.txt`, source);
    if (source.includes('Not exported')) skip('It has a gap.');
    const fresh = await startApp(app);
    const options = { cwd: fresh.folder, env: { PASSWORD }, timeoutMs: 20_000 };
    const outcome = await runExported({ crawl: source.replaceAll(started.url, fresh.url) }, options).finally(
      fresh.stop,
    );
    expect(outcome).toEqual({ crawl: 'passed' });
  },
);

const shareOfActions = (count: number) => count / sum(rows, ({ actions }) => actions);

test.for([
  ['late change', 0.005],
  ['needless wait', 0.03],
] as const)('a %s follows under %d of the actions', ([check, limit]) => {
  const found = rows.flatMap(({ findings }) => findings).filter((finding) => finding.check === check);
  expect(shareOfActions(found.length), JSON.stringify(found, null, 2)).toBeLessThan(limit);
});

test('under 1 in 10 actions says that something is pending', () => {
  expect(shareOfActions(sum(rows, ({ pending }) => pending))).toBeLessThan(0.1);
});
