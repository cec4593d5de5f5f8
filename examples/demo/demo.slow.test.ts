import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';
import { folder } from '../../test/support/folder.js';
import { serve } from '../../test/support/server.js';

/** Runs the demo on the built package, from an empty folder. */
async function runDemo(args: string[] = []) {
  const [cwd, temporary] = [await folder(), await folder()];
  const env = { INIT_CWD: cwd, TMPDIR: temporary, TEMP: temporary };
  const result = await execaNode(join(import.meta.dirname, 'run.mjs'), args, { cwd, env, reject: false });
  const kept = readdirSync(temporary).filter((name) => name.startsWith('tabwarden-demo-'));
  return { ...result, cwd, kept: kept.flatMap((name) => readdirSync(join(temporary, name))) };
}

test('it meets the bug, fixes it in a copy, sees the change and saves a screenshot', { timeout: 180_000 }, async () => {
  const { stdout, stderr, exitCode, cwd, kept } = await runDemo();
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect(stdout).toMatch(
    /> open_local_preview.*TypeError.*\(app\.js:20:\d+\) \| const total = bill\.lines.*> edit_file.*reloaded.*Each pays \$15\.00.*styles swapped/s,
  );
  expect(stdout).toMatch(
    /! new problem: the page is \d+ px wide in 375, because of form.*! problem gone: the page is/s,
  );
  expect(stdout).toMatch(
    /history\.html is broken after the save: uncaught TypeError.*> verify.*1 flow and \d routes\.\s+<unchanged>/s,
  );
  expect(stdout).not.toContain('saved history.js: reloaded');
  const screenshot = readFileSync(/The screenshot is in (.+)/.exec(stdout)?.[1] ?? '');
  expect(screenshot.length).toBeGreaterThan(5_000);
  expect([kept.length, readdirSync(cwd)]).toEqual([1, []]);
  expect(readFileSync(join(import.meta.dirname, 'app/app.js'), 'utf8')).toContain('bill.lines');
});

test("it reads the user's own address", async () => {
  const { url } = await serve({ '/mine.html': '<h1>My page</h1>' });
  const { stdout, exitCode } = await runDemo([`${url}/mine.html`]);
  expect(stdout).toMatch(/> open_browser_page.*# My page.*The screenshot is in/s);
  expect(exitCode).toBe(0);
});

test('it names a file that is not there, with no stack trace, and keeps nothing', async () => {
  const { stdout, stderr, exitCode, kept } = await runDemo(['./gone.html']);
  expect(stdout).toContain('does not exist');
  expect([exitCode, stderr.trim().split('\n').length, kept]).toEqual([1, 1, []]);
});
