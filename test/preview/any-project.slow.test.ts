import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ConfirmRequest, SessionOptions } from 'tabwarden';
import { describe, expect, test } from 'vitest';
import { freePort } from '../../src/preview/dev/ports.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';
import { isListening } from './ports.js';
import { previewOf } from './session-support.js';
import { viteProject } from './support.js';

/** A program that answers with `body`, at `PORT`. It leaves the file `ran`. */
const server = (body: string, delayMs = 0) => `
  require('node:fs').writeFileSync(__dirname + '/ran', '');
  const server = require('node:http').createServer((request, response) => {
    response.writeHead(200, { 'content-type': 'text/html', 'access-control-allow-origin': '*' }).end(${JSON.stringify(body)});
  });
  setTimeout(() => server.listen(process.env.PORT ?? 0, '127.0.0.1', () =>
    console.log(require('node:path').basename(__filename) + ' listening on http://localhost:' + server.address().port)), ${delayMs});`;

const launchJson = (...configurations: object[]) => ({ '.claude/launch.json': JSON.stringify({ configurations }) });
const node = (name: string, more = {}) => ({ name, runtimeExecutable: 'node', runtimeArgs: [`${name}.cjs`], ...more });

async function sessionOn(files: Record<string, string>, options: SessionOptions = {}, allow = true) {
  const root = await folder(files);
  const asked: Partial<ConfirmRequest>[] = [];
  const confirm = ({ command, url }: ConfirmRequest) => {
    asked.push(command ? { command } : { url });
    return { allow };
  };
  const session = await launch({ confirm, ...options, workspace: { root, ...options.workspace } });
  const open = (args: object = {}) => session.call('open_local_preview', { path: '.', ...args });
  return { root, session, asked, open, hasRun: () => existsSync(join(root, 'ran')) };
}

describe('several processes', () => {
  test.each([
    ['first', 0, 'node api.cjs & sleep 1 && vite'],
    ['last', 3_000, 'node api.cjs & vite'],
  ])('Vite is opened beside an API that is up %s, and both logs can be read', async (_when, delayMs, dev) => {
    const root = await viteProject({
      'package.json': JSON.stringify({ scripts: { dev }, devDependencies: { vite: '*' } }),
      'api.cjs': server('API is running', delayMs),
      'index.html': '<!doctype html><h1>Shop front</h1>',
    });
    const { session, opened, pageId } = await previewOf(root, '.');
    expect(opened.data).toMatchObject({ snapshot: '# Shop front', preview: { framework: 'Vite' } });
    const [api = ''] = opened.data.preview.otherUrls ?? [];
    expect(await (await fetch(api)).text()).toBe('API is running');
    expect((await session.readConsole({ pageId, source: 'server' })).text).toMatch(
      /(?=.*api\.cjs listening)(?=.*VITE)/s,
    );
    await session.close();
    expect(await isListening(new URL(api).port)).toBe(false);
  });

  test("a launch file's API is up before the page asks it, is exempt from the domain rules, and has its own log", async () => {
    const port = await freePort();
    const page = `<p></p><script>fetch('http://127.0.0.1:${port}/').then((r) => r.text()).then((text) => document.querySelector('p').append(text))</script>`;
    const { open, asked, session } = await sessionOn(
      {
        ...launchJson(node('api', { port }), node('web', { autoPort: true }), node('web-prod')),
        'api.cjs': server('Seven orders', 1_500),
        'web.cjs': server(page),
      },
      { policy: { network: { filter: true } } },
    );
    const { text, pageId } = await open();
    expect(text).toContain('Seven orders');
    expect(asked).toEqual([{ command: 'node web.cjs' }, { command: 'node api.cjs' }]);
    const log = await session.call('read_console', { pageId, source: 'server' });
    expect(log.text).toMatch(/\[web\] web\.cjs listening.*\[api\] api\.cjs listening/s);
    await session.close();
    expect(await isListening(String(port))).toBe(false);
  });

  test('a Procfile gives each process a port and the .env, waits for no watcher, and tells of a part that dies', async () => {
    const { open, session, root } = await sessionOn({
      'Procfile.dev': '# Comment\r\ncss: node css.cjs\r\n\r\nweb: node web.cjs\r\nrelease: exit 1\r\n',
      '.env': 'GREETING=hi\n',
      'css.cjs': `const fs = require('node:fs'); fs.writeFileSync('greeting', process.env.GREETING);
        setInterval(() => fs.existsSync('die') && (console.log('Out of ink'), process.exit(3)), 20);`,
      'web.cjs': server('<h1>Home</h1>'),
    });
    const { text, pageId } = await open();
    expect(text).toContain('# Home');
    expect(text).not.toContain('not up yet');
    await expect.poll(() => readFileSync(join(root, 'greeting'), 'utf8')).toBe('hi');
    const crash = new Promise((resolve) => session.preview.on('problem', resolve));
    await import('node:fs/promises').then(({ writeFile }) => writeFile(join(root, 'die'), ''));
    await crash;
    expect((await session.call('read_page', { pageId })).text).toMatch(
      /"node css\.cjs" exited with code 3.*Out of ink/s,
    );
  });
});

describe('a launch file', () => {
  const files = { ...launchJson(node('web', { autoPort: true })), 'web.cjs': server('<h1>Served</h1>') };

  test.each([
    ['declined', {}, false],
    ['denied_by_rule', { policy: { commands: { denied: ['node'] } } }, true],
    ['denied_by_rule', { policy: { mode: 'learn' } }, true],
    ['invalid_call', { workspace: { trusted: false } }, true],
  ])('is not run when that is %s (%j)', async (status, options, allow) => {
    const { open, hasRun } = await sessionOn(files, options as SessionOptions, allow);
    expect([(await open()).status, hasRun()]).toEqual([status, false]);
  });

  test('asks nothing for an allowed command, or for the dev script itself', async () => {
    const allowed = await sessionOn(files, { policy: { commands: { allowed: ['node web.cjs'] } } }, false);
    expect((await allowed.open()).text).toContain('# Served');
    const script = launchJson({ runtimeExecutable: 'npm', runtimeArgs: ['run', 'dev'], cwd: 'app', autoPort: true });
    const app = { 'app/package.json': '{ "scripts": { "dev": "node web.cjs" } }', 'app/web.cjs': files['web.cjs'] };
    const own = await sessionOn({ ...script, ...app }, {}, false);
    const { text, pageId } = await own.open();
    expect(text).toContain('# Served');
    expect(await own.open({ path: 'app' })).toMatchObject({ pageId, text: expect.stringMatching(/^Already open/) });
  });

  test("gives way to the folder's own page where no one can be asked, and says so", async () => {
    const { open, hasRun } = await sessionOn({ ...files, 'index.html': '<h1>File</h1>' }, { confirm: undefined });
    expect([(await open()).text, hasRun()]).toEqual([
      expect.stringMatching(/launch file was not used.*# File/s),
      false,
    ]);
  });

  test('leaves a port that is taken alone, and takes another only with autoPort', async () => {
    const other = await serve({ '*': 'Another app' });
    const on = (autoPort: boolean) =>
      sessionOn({ ...files, ...launchJson(node('web', { port: other.port, autoPort })) });
    expect(await (await on(false)).open()).toMatchObject({ code: 'port_in_use' });
    expect((await (await on(true)).open()).text).toContain('# Served');
    expect(other.requests).toEqual([]);
  });
});

describe('command and url', () => {
  const files = { 'web.cjs': server('<h1>Served</h1>') };

  test('a command is asked about once, and holds for later calls and for a restart', async () => {
    const { open, asked, session } = await sessionOn(files);
    expect((await open()).text).toContain('Give the "command"');
    const { text, pageId } = await open({ command: 'node web.cjs' });
    expect(text).toContain('# Served');
    expect(await open({ route: '/a' })).toMatchObject({ status: 'ok', pageId });
    expect(await open({ url: session.page(pageId).url() })).toMatchObject({ status: 'ok', pageId });
    expect(await session.preview.restart('.')).toMatchObject({ command: 'node web.cjs' });
    expect(asked).toEqual([{ command: 'node web.cjs' }]);
  });

  test.each([
    ['declined', {}, false],
    ['denied_by_rule', { policy: { commands: { denied: ['node'] } } }, true],
    ['denied_by_rule', { policy: { mode: 'learn' } }, true],
    ['denied_by_rule', { policy: { mode: 'builder' } }, true],
    ['failed', { workspace: { trusted: false } }, true],
  ])('a command is not run when that is %s (%j)', async (status, options, allow) => {
    const { open, hasRun } = await sessionOn(files, options as SessionOptions, allow);
    expect([(await open({ command: 'true && node web.cjs' })).status, hasRun()]).toEqual([status, false]);
  });

  test('a url is asked about, is held to the domain rules and to loopback, and its server is left running', async () => {
    const { url, requests, port } = await serve({ '*': '<h1>Theirs</h1>' });
    const filtered = await sessionOn({}, { policy: { network: { filter: true } } });
    expect((await filtered.open({ url })).status).toBe('denied_by_policy');
    expect((await (await sessionOn({}, {}, false)).open({ url })).status).toBe('declined');
    expect(requests).toEqual([]);

    const { open, asked, session } = await sessionOn({});
    expect((await open({ url: 'https://example.invalid/' })).status).toBe('invalid_call');
    expect((await open({ url })).text).toContain('# Theirs');
    expect((await open({ route: '/b' })).text).toContain(`URL: ${url}/b`);
    expect(asked).toEqual([{ url }]);
    await session.close();
    expect(await isListening(String(port))).toBe(true);
  });
});
