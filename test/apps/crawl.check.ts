import { randomInt } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { APPS } from './apps/index.js';
import { type Check, crawl, type Finding } from './crawl/crawl.js';
import { sum, table } from './support/figures.js';
import { type SignedIn, saveResult, startSignedIn } from './support/start.js';

const SEED = process.env.TABWARDEN_APPS_SEED ?? String(randomInt(1_000_000));
const CLICKS_PER_APP = 20;
/** These depend on timing, and a page may change by itself, so they are held to a share of the clicks. */
const TIMED: Check[] = ['late change', 'needless wait'];

const rows: { app: string; clicks: number; refused: number; findings: Finding[] }[] = [];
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
  test.for(paths)(`seed ${SEED} from %s: nothing is lost or wrongly refused`, async (path, { onTestFinished }) => {
    const page = started.newTab();
    onTestFinished(async () => {
      saveResult(`${name}/crawl${path.replace(/\W+/g, '-')}.txt`, page.transcript());
      await page.attempt('close_page');
    });
    await page.goto(path);
    const steps = Math.ceil(CLICKS_PER_APP / paths.length);
    const findings = await crawl(page, started.session.page(page.pageId), { seed: `${SEED} ${name} ${path}`, steps });
    const clicks = page.calls.filter(({ tool }) => tool === 'click_element');
    rows.push({
      app: name,
      clicks: clicks.length,
      refused: sum(clicks, ({ result }) => +(result.status !== 'ok')),
      findings,
    });
    expect(findings.filter(({ check }) => !TIMED.includes(check))).toEqual([]);
  });
});

test.for(TIMED)('a %s follows under 3 in 100 clicks', (check) => {
  const found = rows.flatMap(({ findings }) => findings).filter((finding) => finding.check === check);
  expect(found.length / sum(rows, ({ clicks }) => clicks), JSON.stringify(found, null, 2)).toBeLessThan(0.03);
});
