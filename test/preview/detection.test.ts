import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PolicyEngine } from 'tabwarden';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { ANNOUNCE, managerOn, scriptedProject } from './support.js';

const manifest = (content: object) => ({ 'package.json': JSON.stringify(content) });

async function open(files: Record<string, string>, options = {}, path = 'index.html') {
  const { manager } = await managerOn({ [path]: '', ...files }, options);
  return manager.open(path);
}

/** Stand-ins for the package managers, which print how they were called. `test:frameworks` runs the real ones. */
async function echoingManagers() {
  const names = ['npm', 'pnpm', 'yarn', 'bun'];
  const bin = await folder(Object.fromEntries(names.map((name) => [name, `#!/bin/sh\necho "${name} $* in $PWD"`])));
  for (const name of names) chmodSync(join(bin, name), 0o755);
  return { env: { PATH: `${bin}${delimiter}${process.env.PATH}` } };
}

test.each([
  ['Vite', 'vite.config.mts', 'vite', 'vite --host'],
  ['Next.js', 'next.config.mjs', 'next', 'next dev'],
  ['Astro', 'astro.config.ts', 'astro', 'npx astro dev'],
  ['Nuxt', 'nuxt.config.ts', 'nuxt', 'nuxi dev'],
  ['Angular', 'angular.json', '@angular/cli', 'ng serve'],
  ['webpack', 'webpack.config.cjs', 'webpack', 'cross-env A=1 webpack serve'],
  ['Parcel', undefined, 'parcel', 'rm -rf dist && parcel index.html'],
  ['Create React App', undefined, 'react-scripts', 'react-scripts start'],
  ['SvelteKit', undefined, '@sveltejs/kit', 'svelte-kit sync'],
])('%s is recognised by its config file, dependency or script', async (framework, config, dependency, dev) => {
  const signs = [
    ...(config ? [{ [config]: '' }] : []),
    manifest({ dependencies: { [dependency]: '*' } }),
    manifest({ devDependencies: { [dependency]: '*' } }),
    manifest({ scripts: { dev } }),
  ];
  for (const files of signs) {
    expect(await open(files, { trusted: false })).toMatchObject({ framework, code: 'untrusted_workspace' });
  }
});

test('a framework that is built on Vite is named for itself', async () => {
  const files = { 'vite.config.js': '', ...manifest({ devDependencies: { vite: '*', '@sveltejs/kit': '*' } }) };
  expect(await open(files, {}, 'src/app.html')).toMatchObject({ framework: 'SvelteKit' });
});

test.each([
  ['look-alike words', manifest({ scripts: { dev: 'echo next && node vite.js', test: 'vitest' } }), 'index.html'],
  ['a package of its own inside a Vite project', { 'vite.config.js': '', 'site/package.json': '{}' }, 'site/a.html'],
  ['a package.json that is not JSON', { 'package.json': '{ "name": ' }, 'index.html'],
  ['a package.json that is null', { 'package.json': 'null' }, 'index.html'],
  ['fields of the wrong type', manifest({ scripts: { dev: 7 }, dependencies: 'none' }), 'index.html'],
])('a page is static with %s', async (_name, files, path) => {
  expect(await open(files, {}, path)).toMatchObject({ kind: 'static' });
});

test.each([
  [{ serve: 'x', start: 'x', dev: 'x' }, 'dev'],
  [{ serve: 'x', start: 'x' }, 'start'],
  [{ serve: 'x', dev: '' }, 'serve'],
])('of %j, "%s" is run, even behind a BOM', async (scripts, script) => {
  const files = { 'vite.config.js': '', 'package.json': `\uFEFF${JSON.stringify({ scripts })}`, '.git': '' };
  expect((await open(files, await echoingManagers())).logTail).toContain(`npm run ${script} in`);
});

test.each([
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
])('%s two folders up means %s, run in the folder of the app', async (lock, manager) => {
  const app = { 'apps/web/package.json': JSON.stringify({ scripts: { dev: 'x' }, dependencies: { vite: '*' } }) };
  const { logTail } = await open({ ...app, [lock]: '' }, await echoingManagers(), 'apps/web/index.html');
  expect(logTail).toMatch(new RegExp(`^${manager} run dev in .*/apps/web$`));
  const nearer = { ...app, [lock]: '', 'apps/web/package-lock.json': '' };
  expect((await open(nearer, await echoingManagers(), 'apps/web/index.html')).logTail).toMatch(/^npm run dev/);
});

test('"packageManager" names the manager when there is no lock file', async () => {
  const files = manifest({ packageManager: 'pnpm@10.0.0', scripts: { dev: 'x' }, dependencies: { vite: '*' } });
  expect((await open(files, await echoingManagers())).logTail).toMatch(/^pnpm run dev/);
});

const RECORD = `fs.writeFileSync('ran', ''); ${ANNOUNCE}`;
const denying = (command: string) => ({ policy: new PolicyEngine({ mode: 'learn', commands: { denied: [command] } }) });
const nested = { dev: 'npm run inner', preinner: 'touch made', inner: 'node server.cjs' };

test.each([
  ['untrusted_workspace', /not trusted/, {}, { trusted: false }],
  ['command_denied', /denies "npm run dev"/, {}, denying('npm run dev')],
  ['command_denied', /denies/, {}, denying('node')],
  ['command_denied', /denies/, manifest({ scripts: nested }), denying('touch')],
  ['no_script', /no script named "dev"/, manifest({ scripts: { build: 'node server.cjs' } }), {}],
  ['broken_package_json', /not valid JSON/, { 'package.json': '{ "scripts": ' }, {}],
  ['package_manager_missing', /pnpm, is not installed/, { 'pnpm-lock.yaml': '' }, { env: { PATH: '' } }],
  [
    'dependencies_missing',
    /not installed. Run "npm install"/,
    manifest({ scripts: { predev: 'node server.cjs', dev: 'vite' }, devDependencies: { vite: '*' } }),
    {},
  ],
])('%s: nothing runs, and the plain file opens (%s)', async (code, reason, files, options) => {
  const { manager, root } = await managerOn({ ...scriptedProject(RECORD), ...files }, options);
  expect(await manager.open('index.html')).toMatchObject({
    kind: 'file',
    url: pathToFileURL(join(root, 'index.html')).href,
    code,
    reason: expect.stringMatching(reason),
  });
  expect(['ran', 'node_modules'].filter((name) => existsSync(join(root, name)))).toEqual([]);
});

test('a plain file reloads for itself and for what it refers to, sheets too', async () => {
  const { manager, root, events } = await managerOn({
    'vite.config.js': '',
    'index.html': '<link rel=stylesheet href="css/a.css?v=1"><script src=app.js></script>',
    'css/a.css': '@import url("b.css");',
  });
  const { url } = await manager.open('index.html');
  for (const path of ['css/b.css', 'app.js', 'index.html']) {
    writeFileSync(join(root, 'unrelated.js'), path);
    writeFileSync(join(root, path), 'new');
    manager.flush();
    expect(events.change).toMatchObject([{ action: 'reload', paths: [path] }]);
    expect(events.change.pop()?.affects(`${url}#part`)).toBe(true);
  }
});
