// Sets up, then runs vitest with the given arguments.
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { EXTRAS, ensureExtras, HEADLESS_SHELL } from './setup/extras.mjs';
import { setUp } from './setup/index.mjs';
import { fail, root, runInstalled, say } from './setup/shell.mjs';

const missing = await setUp(EXTRAS);
const isCi = !['', '0', 'false'].includes(process.env.CI ?? '');
if (isCi && missing.length > 0) fail('CI runs every test, so it needs every package named above.');

// The headless shell opens a context in half the time. CI keeps the whole browser for `npm test`, which covers the most.
const wantsWholeBrowser = isCi && !process.argv.includes('--project=slow');
if (!wantsWholeBrowser && !process.env.TABWARDEN_BROWSER && ensureExtras([HEADLESS_SHELL]).length === 0) {
  process.env.TESTS_SHARED_BROWSER = HEADLESS_SHELL.name;
  say(`Tests that share a browser use ${HEADLESS_SHELL.name}. TABWARDEN_BROWSER names another.`);
}

const leftOut = ['test', 'examples']
  .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path)))
  .filter((path) => path.endsWith('.test.ts'))
  .filter((path) => missing.some(({ mention }) => mention.test(readFileSync(join(root, path), 'utf8'))))
  .map((path) => path.replaceAll(sep, '/'));

// vitest's --exclude does not reach its projects, so their configuration reads this.
process.env.TESTS_LEFT_OUT = JSON.stringify(leftOut);
const args = ['run', ...process.argv.slice(2)];
const passed = runInstalled('vitest/vitest.mjs', args, { stdio: 'inherit' });
if (leftOut.length > 0)
  say(`Not run, for want of ${missing.map(({ name }) => name).join(', ')}: ${leftOut.join(', ')}`);
process.exitCode = passed ? 0 : 1;
