import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { execa } from 'execa';
import { findBrowser } from '../../src/browser/launch/find-browser.js';

const RUNNER = createRequire(import.meta.url).resolve('@playwright/test/cli');
/** Inside the project, so that a test file there finds `@playwright/test`. */
const FOLDER = join(import.meta.dirname, '../../.tabwarden');

interface RunOptions {
  baseURL?: string;
  env?: Record<string, string>;
  /** Relative paths of uploads start here. */
  cwd?: string;
  timeoutMs?: number;
}

/** Runs exported tests, by name, under the real runner. Returns the error of each, or `passed`. */
export async function runExported(
  sources: Record<string, string>,
  { baseURL, env, cwd, timeoutMs = 10_000 }: RunOptions = {},
) {
  await mkdir(FOLDER, { recursive: true });
  const root = await mkdtemp(join(FOLDER, 'exported-'));
  const launchOptions = { executablePath: await findBrowser(process.env.TESTS_SHARED_BROWSER) };
  const use = { baseURL, launchOptions, actionTimeout: timeoutMs };
  const config = {
    workers: 1,
    timeout: timeoutMs * 8,
    expect: { timeout: timeoutMs },
    outputDir: join(root, 'out'),
    use,
  };
  try {
    await writeFile(join(root, 'playwright.config.mjs'), `export default ${JSON.stringify(config)}`);
    for (const [name, source] of Object.entries(sources)) await writeFile(join(root, `${name}.spec.ts`), source);
    const args = [RUNNER, 'test', '--config', join(root, 'playwright.config.mjs'), '--reporter=json'];
    const { stdout } = await execa(process.execPath, args, { cwd: cwd ?? root, env, reject: false });
    const { suites, errors } = JSON.parse(stdout);
    if (errors.length > 0) throw new Error(errors[0].message);
    const outcomes = suites.map(({ title, specs: [{ ok, tests }] }) => [
      title.replace('.spec.ts', ''),
      ok ? 'passed' : tests[0].results[0].errors.map(({ message }) => message).join('\n'),
    ]);
    return Object.fromEntries(outcomes) as Record<string, string>;
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}
