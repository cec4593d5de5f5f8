import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../src/preview/dev/ports.js';
import { fromCondaForge, fromDebian } from '../apps/support/install.js';
import { connect } from '../cli/command.js';
import { isListening } from '../preview/ports.js';
import { folder } from '../support/folder.js';
import { copyOfProject, processesIn, serverEnvironment, writeFiles } from './install.js';

/** A project as its own tools make it, and a feature that the test writes into it once it is open. */
interface Stack {
  framework: string;
  /** Returns its folder, and any folder of programs for `PATH`. */
  make(): Promise<{ root: string; bin?: string }>;
  welcome: RegExp;
  /** `/shop` shows "First page" from the first file and "First code" from the second. `/fail` throws. */
  files: Record<string, string>;
  route?: string;
  exception?: RegExp;
}

/** The project's own environment, over conda-forge's packages. No Python that has them is on `PATH`. */
async function pythonProject(spec: string, files: Record<string, string> = {}) {
  const [bin, root] = await Promise.all([fromCondaForge(spec), folder(files)]);
  await execa(join(bin, 'python'), ['-m', 'venv', '--system-site-packages', '--without-pip', '.venv'], { cwd: root });
  return { root };
}

const FAIL = `def fail(*_):\n    return {}['order']\n`;

const STACKS: Stack[] = [
  {
    framework: 'Django',
    async make() {
      const { root } = await pythonProject('django=6.0');
      for (const words of ['-m django startproject mysite .', 'manage.py startapp shop']) {
        await execa('.venv/bin/python', words.split(' '), { cwd: root });
      }
      appendFileSync(join(root, 'mysite/settings.py'), `INSTALLED_APPS += ['shop']\n`);
      await writeFiles(root, { 'shop/templates/index.html': '' });
      return { root };
    },
    welcome: /The install worked successfully/,
    files: {
      'shop/templates/index.html': '<h1>First page</h1>{{ word }}',
      'mysite/urls.py': `${FAIL}from django.shortcuts import render\nfrom django.urls import path\nurlpatterns = [path('fail', fail), path('shop', lambda request: render(request, 'index.html', {'word': 'First code'}))]\n`,
    },
    exception: /KeyError: 'order'\n!\s+at fail \(mysite\/urls\.py:2\)/,
  },
  {
    framework: 'Flask',
    make: () =>
      pythonProject('flask=3', {
        'app.py': `from flask import Flask\n\napp = Flask(__name__)\n\n@app.route("/")\ndef hello():\n    return "<p>Hello, World!</p>"\n`,
      }),
    welcome: /Hello, World!/,
    files: {
      'templates/index.html': '<h1>First page</h1>{{ word }}',
      'app.py': `${FAIL}from flask import Flask, render_template\napp = Flask(__name__)\napp.get('/fail')(fail)\napp.get('/shop')(lambda: render_template('index.html', word='First code'))\n`,
    },
    exception: /KeyError: 'order'\n!\s+at fail \(app\.py:2\)/,
  },
  {
    framework: 'FastAPI',
    make: () =>
      pythonProject('fastapi', {
        'main.py': `from fastapi import FastAPI\n\napp = FastAPI()\n\n@app.get("/")\ndef root():\n    return {"message": "Hello World"}\n`,
      }),
    welcome: /Hello World/,
    files: {
      'templates/index.html': '<h1>First page</h1>',
      'main.py': `${FAIL.replace('*_', '')}from fastapi import FastAPI, responses\napp = FastAPI()\napp.get('/fail')(fail)\napp.get('/shop')(lambda: responses.HTMLResponse(open('templates/index.html').read() + 'First code'))\n`,
    },
    exception: /KeyError: 'order'\n!\s+at fail \(main\.py:2\)/,
  },
  {
    framework: 'PHP',
    make: async () => ({
      bin: await fromCondaForge('php=8'),
      root: await folder({ 'index.php': `<?php echo '<p>Hello World</p>';` }),
    }),
    welcome: /Hello World/,
    files: {
      'views/page.php': '<h1>First page</h1>',
      'index.php': `<?php\nif ($_SERVER['REQUEST_URI'] === '/fail') throw new Exception('No order');\nrequire 'views/page.php';\necho 'First code';`,
    },
    exception: /Uncaught Exception: No order in index\.php:2/,
  },
  {
    framework: 'Hugo',
    async make() {
      const [bin, root] = await Promise.all([fromCondaForge('hugo=0.162'), folder()]);
      for (const words of ['new site . --force', 'new theme basic'])
        await execa(join(bin, 'hugo'), words.split(' '), { cwd: root });
      appendFileSync(join(root, 'hugo.toml'), `theme = 'basic'\n`);
      return { root, bin };
    },
    welcome: /My New Hugo/,
    route: '/shop/',
    files: {
      'themes/basic/layouts/page.html': '{{ define "main" }}<h1>First page</h1>{{ .Content }}{{ end }}',
      'content/shop.md': '+++\ntitle = "Shop"\n+++\nFirst code\n',
    },
  },
  {
    framework: 'Rails',
    async make() {
      await fromDebian('ruby-railties', 'ruby-actionpack', 'ruby-bundler', 'puma');
      const root = join(await folder(), 'shop');
      const skipped = 'active-record sprockets git bundle test javascript listen'
        .split(' ')
        .map((part) => `--skip-${part}`);
      await execa('rails', ['new', root, '--minimal', ...skipped]);
      // Debian's gems stand in for those of rubygems.org, and the app has no models.
      writeFileSync(join(root, 'Gemfile'), `gem 'railties'\ngem 'actionpack'\ngem 'puma'\n`);
      const config = join(root, 'config/application.rb');
      writeFileSync(config, readFileSync(config, 'utf8').replace(/.*active_model.*/, ''));
      await execa('bundle', ['install', '--local'], { cwd: root });
      return { root };
    },
    welcome: /on Rails/,
    files: {
      'app/views/shop/show.html.erb': '<h1>First page</h1><%= @word %>',
      'app/controllers/shop_controller.rb': `class ShopController < ActionController::Base\n  def fail = {}.fetch(:order)\n  def show = @word = 'First code'\nend\n`,
      'config/routes.rb': `Rails.application.routes.draw do\n  get 'shop', to: 'shop#show'\n  get 'fail', to: 'shop#fail'\nend\n`,
    },
    exception: /KeyError \(key not found: :order\).*app\/controllers\/shop_controller\.rb:2/s,
  },
];

/** `tabwarden mcp` in the project's folder, with no flag but that for a data folder of its own. */
async function clientIn(root: string, bin?: string) {
  const PATH = [bin, serverEnvironment.PATH].filter(Boolean).join(delimiter);
  const client = await connect([], { cwd: root, env: { ...serverEnvironment, NODE_OPTIONS: '', PATH } });
  const open = (args = {}) => client.call('open_local_preview', { path: '.', ...args });
  const opened = await open();
  const call = async (tool: string, args = {}) => (await client.call(tool, { pageId: opened.pageId, ...args })).text;
  /** Each read is the first call after its save, with no pause and no second try. */
  const readAfterSaving = (files: Record<string, string>) =>
    writeFiles(root, files).then(() => call('read_page', { full: true }));
  const close = async () => {
    await client.close();
    await expect.poll(() => processesIn(root), { timeout: 20_000 }).toEqual([]);
  };
  return { opened, open, call, readAfterSaving, close };
}

test.for(STACKS.map((stack) => [stack.framework, stack] as const))('%s', async ([framework, stack]) => {
  const { root, bin } = await stack.make();
  const { opened, open, call, readAfterSaving, close } = await clientIn(root, bin);
  expect(opened.text).toContain(`The ${framework} dev server`);
  expect(opened.text).toMatch(stack.welcome);

  await writeFiles(root, stack.files);
  expect((await open({ route: stack.route ?? '/shop' })).text).toMatch(/# First page\s+First code/);
  const [page, code] = Object.entries(stack.files);
  for (const word of ['Other', 'Third']) {
    expect(await readAfterSaving({ [page[0]]: page[1].replace('First', word) })).toContain(`# ${word} page`);
    const text = await readAfterSaving({ [code[0]]: code[1].replace('First', word) });
    expect(text).toContain(`${word} code`);
    expect(text).not.toMatch(/out of date|error/i);
  }
  if (stack.exception) {
    const button = `<button onclick="fetch('/fail')">Pay</button>`;
    await readAfterSaving({ [page[0]]: page[1] + button });
    const text = await call('click_element', { selector: 'button' });
    expect(text).toMatch(stack.exception);
    expect(text).not.toMatch(/site-packages|\/gems\//);
    expect(await readAfterSaving({ [code[0]]: `${code[1]}\n) (` })).toMatch(/SyntaxError|Parse error/);
    expect(await readAfterSaving({ [code[0]]: code[1].replace('First', 'Fixed') })).toContain('Fixed code');
  }
  await close();
});

test("the person's own Django is found, waited for as it restarts, and left running", async () => {
  const [django] = STACKS;
  const { root } = await django.make();
  await writeFiles(root, django.files);
  const port = await freePort();
  const theirs = execa('.venv/bin/python', ['manage.py', 'runserver', String(port)], {
    cwd: root,
    detached: true,
    reject: false,
  });
  onTestFinished(() => void process.kill(-(theirs.pid as number)));
  await expect.poll(() => isListening(String(port)), { timeout: 60_000 }).toBe(true);
  const client = await connect([], { cwd: root });
  const { text, pageId } = await client.call('open_local_preview', { path: '.', route: '/shop' });
  expect(text).toMatch(/Django dev server \(the user's own.*First code/s);
  await writeFiles(root, { 'mysite/urls.py': django.files['mysite/urls.py'].replace('First', 'Second') });
  expect((await client.call('read_page', { pageId })).text).toContain('Second code');
  await client.close();
  expect(await isListening(String(port))).toBe(true);
});

const api = (word: string) => `import express from 'express';
const app = express();
app.get('/', (request, response) => response.send('API is running'));
app.get('/api/word', (request, response) => response.json('${word}'));
app.get('/api/fail', (request) => request.order.total);
app.listen(3001, () => console.log('API listening on http://localhost:3001'));
`;

const APP = `import { useEffect, useState } from 'react';
export default function App() {
  const [word, setWord] = useState('');
  useEffect(() => void fetch('/api/word').then((response) => response.json()).then(setWord), []);
  return <main><h1>{word}</h1><button onClick={() => fetch('/api/fail')}>Pay</button></main>;
}
`;

test('Vite and Express, under concurrently', async () => {
  const root = await copyOfProject('vite-express');
  const edit = (file: string, from: string, to: string) => readFileSync(join(root, file), 'utf8').replace(from, to);
  await writeFiles(root, {
    'server/index.js': api('First'),
    'package.json': edit('package.json', '"dev": "vite"', `"dev": "concurrently 'node --watch server/index.js' vite"`),
    'vite.config.ts': edit(
      'vite.config.ts',
      'plugins:',
      `server: { proxy: { '/api': 'http://localhost:3001' } }, plugins:`,
    ),
  });
  const { opened, call, readAfterSaving, close } = await clientIn(root);
  expect(opened.text).toMatch(/The Vite dev server.*also serves http:\/\/localhost:3001.*Get started/s);
  expect(await call('read_console', { source: 'server' })).toMatch(/(?=.*API listening)(?=.*VITE)/s);
  expect(await readAfterSaving({ 'src/App.tsx': APP })).toContain('# First');
  expect(await readAfterSaving({ 'server/index.js': api('Second') })).toContain('# Second');
  const text = await call('click_element', { selector: 'button' });
  expect(text).toMatch(/TypeError: Cannot read.*\n.*server\/index\.js:5/);
  expect(text).not.toContain('node_modules');
  await close();
});

test.for(['.', 'apps/web'])('a pnpm monorepo, opened at %s', async (path) => {
  const root = await copyOfProject('pnpm-monorepo');
  const client = await connect([], { cwd: root, env: { ...serverEnvironment, NODE_OPTIONS: '' } });
  const { text, pageId } = await client.call('open_local_preview', { path });
  expect(text).toMatch(/The Vite dev server \("pnpm run dev"\).*Get started/s);
  expect(text.includes('also serves')).toBe(path === '.');
  const readAfterSaving = async (files: Record<string, string>) => {
    await writeFiles(root, files);
    return (await client.call('read_page', { pageId, full: true })).text;
  };
  const app = `import { word } from '@shop/words';\nexport default function App() { return <h1>{word()}</h1>; }\n`;
  expect(await readAfterSaving({ 'apps/web/src/App.tsx': app })).toContain('# First');
  for (const round of [1, 2, 3, 4, 5]) {
    const crash = await readAfterSaving({
      'packages/words/index.js': `export const word = () => {\n  throw new Error('Crash ${round}');\n};`,
    });
    expect(crash).toMatch(new RegExp(`Crash ${round}.*packages/words/index\\.js:2`, 's'));
    const fixed = await readAfterSaving({ 'packages/words/index.js': `export const word = () => 'Fixed ${round}';` });
    expect(fixed).toContain(`# Fixed ${round}`);
    expect(fixed).not.toContain('Crash');
  }
  await client.close();
  await expect.poll(() => processesIn(root), { timeout: 20_000 }).toEqual([]);
});
