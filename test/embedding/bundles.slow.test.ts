import { mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import webpack from 'webpack';
import { folder } from '../support/folder.js';

const root = join(import.meta.dirname, '../..');
const HOST = join(import.meta.dirname, 'host.ts');
const FILES = {
  'index.html': `<title>Shop</title><input><button onclick="this.after('Ordered')">Order</button>`,
  'legacy.txt': Buffer.from('cff0e8e2e5f22c20ece8f0', 'hex'),
};

async function withEsbuild(outfile: string, format: 'cjs' | 'esm') {
  await build({
    entryPoints: [HOST],
    outfile,
    format,
    bundle: true,
    minify: true,
    logLevel: 'error',
    platform: 'node',
    external: ['playwright-core'],
  });
}

async function withWebpack(outfile: string, format: 'cjs' | 'esm') {
  const entry = join(root, '.tabwarden', `webpack-host-${format}.mjs`);
  await build({ entryPoints: [HOST], outfile: entry, format: 'esm' });
  const stats = await promisify(webpack)({
    mode: 'production',
    target: 'node20',
    entry,
    externals: { 'playwright-core': `${format === 'cjs' ? 'commonjs' : 'import'} playwright-core` },
    experiments: { outputModule: format === 'esm' },
    output: {
      path: join(outfile, '..'),
      filename: `host.${format === 'cjs' ? 'cjs' : 'mjs'}`,
      asyncChunks: false,
      module: format === 'esm',
    },
  });
  expect(stats.toJson().errors).toEqual([]);
}

async function run(bundler: typeof withEsbuild, format: 'cjs' | 'esm', hasPlaywright = true) {
  const place = await folder();
  const file = join(place, `host.${format === 'cjs' ? 'cjs' : 'mjs'}`);
  await bundler(file, format);
  await mkdir(join(place, 'node_modules'));
  if (hasPlaywright)
    await symlink(join(root, 'node_modules/playwright-core'), join(place, 'node_modules/playwright-core'));
  const env = { TABWARDEN_BROWSER: process.env.TESTS_SHARED_BROWSER || process.env.TABWARDEN_BROWSER, NODE_PATH: '' };
  const { stdout, stderr } = await execa(process.execPath, [file, await folder(FILES)], {
    cwd: place,
    env,
    reject: false,
  });
  expect(stderr.slice(-1000)).toBe('');
  return JSON.parse(stdout);
}

test.each([
  ['esbuild', 'cjs'],
  ['esbuild', 'esm'],
  ['webpack', 'cjs'],
  ['webpack', 'esm'],
] as const)('a host that %s minifies into one %s file works', { timeout: 300_000 }, async (name, format) => {
  const { results, errors } = await run(name === 'esbuild' ? withEsbuild : withWebpack, format);
  expect([results.filter(({ status }) => status !== 'ok'), errors]).toEqual([[], []]);
  const all = results.map(({ text }) => text).join('\n');
  for (const expected of [
    'Привет, мир',
    'from the shell',
    'Ordered',
    'from the sandbox Shop',
    'label',
    "getByRole('button'",
  ]) {
    expect(all).toContain(expected);
  }
});

test('a host that has left Playwright out hears of it by name', { timeout: 120_000 }, async () => {
  const { results, errors } = await run(withEsbuild, 'cjs', false);
  expect(results.find(({ tool }) => tool === 'open_local_preview')).toMatchObject({
    code: 'host_error',
    text: expect.stringMatching(/will not help.*playwright-core/s),
  });
  expect(errors).toEqual([expect.stringContaining("Cannot find package 'playwright-core'")]);
});

test('the types work from a CommonJS project, and require gives the classes that import does', {
  timeout: 120_000,
}, async () => {
  const project = await folder({
    'package.json': '{ "type": "commonjs" }',
    'main.ts': `import { BrowserSession, PolicyEngine } from 'tabwarden';
      import { workspaceTools } from 'tabwarden/workspace';
      export const launch = () => BrowserSession.launch({ policy: new PolicyEngine(), tools: [workspaceTools()] });
      // @ts-expect-error
      new PolicyEngine({ mode: 'none' });`,
  });
  await mkdir(join(project, 'node_modules'));
  await symlink(root, join(project, 'node_modules/tabwarden'));
  const node = (...args: string[]) => execa(process.execPath, args, { cwd: project, all: true, reject: false });
  const flags = '--noEmit --strict --skipLibCheck --module node16 --target es2022 main.ts';
  expect((await node(join(root, 'node_modules/typescript/bin/tsc'), ...flags.split(' '))).all).toBe('');
  const same =
    "import('tabwarden').then((es) => console.log(es.PolicyEngine === require('tabwarden/policy').PolicyEngine))";
  expect((await node('-e', same)).all).toBe('true');
});
