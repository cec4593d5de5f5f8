import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { APPS } from './apps/index.js';
import { isTelling, median, refsIn, sum, table } from './support/figures.js';
import { type SignedIn, saveResult, startSignedIn } from './support/start.js';

const rows: { app: string; path: string; tokens: number; share: number; refs: number; untelling: number }[] = [];
afterAll(() => saveResult('pages.md', table(rows.map((row) => ({ ...row, share: row.share.toFixed(2) })))));

describe.for(APPS.map((app) => [app.name, app] as const))('%s', ([name, app]) => {
  let started: SignedIn;
  beforeAll(async () => {
    started = await startSignedIn(app);
    return started.stop;
  });

  for (const [path, landmarks] of Object.entries(app.pages)) {
    test(`${path} opens with its interface, and reads short`, async ({ onTestFinished }) => {
      const page = started.newTab();
      onTestFinished(async () => {
        saveResult(`${name}/page${path.replace(/\W+/g, '-')}.txt`, page.transcript());
        await page.attempt('close_page');
      });
      const first = await page.goto(path);
      expect.soft(landmarks.filter((text) => !first.includes(text))).toEqual([]);

      for (const text of landmarks) await page.waitFor(text);
      const ours = await page.read();
      const theirs = await started.session.page(page.pageId).ariaSnapshot({ mode: 'ai' });
      const tokens = countTokens(ours);
      const share = tokens / countTokens(theirs);
      const refs = refsIn(ours);
      rows.push({ app: name, path, tokens, share, refs: refs.length, untelling: sum(refs, (ref) => +!isTelling(ref)) });
      expect(share).toBeLessThanOrEqual(0.6);
    });
  }
});

test("a read takes at most 0.35 of ariaSnapshot's tokens in the median", () => {
  expect(median(rows.map(({ share }) => share))).toBeLessThanOrEqual(0.35);
});

test('under 10% of refs have neither a name nor a telling hint', () => {
  expect(sum(rows, ({ untelling }) => untelling) / sum(rows, ({ refs }) => refs)).toBeLessThan(0.1);
});
