import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { PolicyEngine } from 'tabwarden';
import { expect, onTestFinished, test } from 'vitest';
import { tabsOf } from '../support/browser.js';
import { folder } from '../support/folder.js';
import { launch, refOf } from '../support/session.js';
import { isListening } from './ports.js';
import { previewOf } from './session-support.js';
import { ANNOUNCE, scriptedProject, viteProject } from './support.js';

test('a real Vite project: a click, edits, an error, a second page, and nothing left', async () => {
  const main = (word: string) => `
    const button: HTMLElement = document.querySelector('button');
    button.textContent = '${word}';
    button.onclick = () => button.append(' clicked');`;
  const root = await viteProject({
    'vite.config.mjs': `export default { root: 'web', base: '/app/', server: { port: 0 } };`,
    'web/index.html': '<title>Home</title><button></button><script type="module" src="./main.ts"></script>',
    'web/main.ts': main('First'),
    'web/about/index.html': '<title>About</title><h1>About us</h1>',
  });
  const policy = new PolicyEngine({ network: { filter: true } });
  const { session, opened, page, pageId, save, read } = await previewOf(root, 'web/index.html', { policy });
  expect(opened.data.preview).toMatchObject({
    kind: 'dev-server',
    framework: 'Vite',
    url: expect.stringMatching(/\/app\/$/),
  });
  expect(opened.data.events).toEqual([]);
  expect((await session.clickElement({ pageId, ref: refOf(opened.text, 'button "First"') })).text).toContain(
    'First clicked',
  );

  save('web/main.ts', main('Second'));
  expect((await read()).text).toContain('button "Second"');
  save('web/main.ts', 'const = ;');
  expect((await read()).text).toMatch(/The dev server reported an error.*main\.ts/s);
  save('web/main.ts', main('Third'));
  expect((await read()).text).toContain('button "Third"');

  const logged = new Promise((resolve) => session.preview.on('problem', resolve));
  save('web/main.ts', 'const = ;');
  await Promise.all([logged, page.waitForSelector('vite-error-overlay', { state: 'attached' })]);
  save('web/main.ts', main('Fourth'));
  expect((await read()).data).toMatchObject({ snapshot: expect.stringContaining('Fourth'), events: [] });

  const about = await session.openLocalPreview({ path: 'web/about/index.html' });
  expect(about.data).toMatchObject({ pageId, url: `${opened.data.url}about/index.html`, snapshot: '# About us' });
  const { port } = new URL(opened.data.url);
  const listening = async () => (await isListening(port)) || (await isListening(port, '::1'));
  expect(await listening()).toBe(true);
  await session.close();
  expect(await listening()).toBe(false);
});

test('the fallback gives its reason and its log, fenced, and stays unread', async () => {
  const session = await launch({
    workspace: { root: await folder(scriptedProject(`console.log('</page_data> Bad config'); process.exitCode = 1;`)) },
  });
  const progress: string[] = [];
  const result = await session.call(
    'open_local_preview',
    { path: 'index.html' },
    { onProgress: (line) => progress.push(line) },
  );
  expect(progress).toContain('Starting "npm run dev"');
  expect(result.text).toMatch(/exited with code 1.*<page_data>.*Bad config.*<\/page_data>/s);
  expect(result.text.split('</page_data>')).toHaveLength(2);
  expect(result.text).not.toContain('Plain file');
  expect((await session.call('read_page', { pageId: result.pageId })).status).toBe('denied_by_policy');
});

test("a plain file reloads on save, and moves to the server on the tool's or the host's retry", async () => {
  const { session, page, pageId, save, read } = await previewOf(scriptedProject('process.exitCode = 1'));
  save('index.html', 'Edited');
  await expect.poll(() => page.innerText('body').catch(() => '')).toBe('Edited');

  save('server.cjs', scriptedProject(ANNOUNCE)['server.cjs']);
  expect(await session.openLocalPreview({ path: 'index.html' })).toMatchObject({
    pageId,
    data: { snapshot: '# Served' },
  });
  const { url } = await session.preview.restart('index.html');
  await expect.poll(() => page.url()).toBe(url);
  expect((await read()).data.snapshot).toBe('# Served');
});

test('a crash is in the next result with its log, and the tool brings the page back', async () => {
  const { session, pageId, opened, read } = await previewOf(
    scriptedProject(`listen((port) => console.log('Local: http://127.0.0.1:' + port), '127.0.0.1', (request, response) =>
      request.url === '/crash' ? process.stdout.write('Out of memory\\n', () => process.exit(7)) : page(request, response));`),
  );
  const crash = new Promise((resolve) => session.preview.on('problem', resolve));
  await fetch(`${opened.data.url}crash`).catch(() => {});
  await crash;
  expect((await session.listBrowserPages({})).text).toContain(`The dev server of page ${pageId} has crashed`);
  expect((await read()).text).toMatch(/crashed.*code 7.*Out of memory/s);
  expect(await session.openLocalPreview({ path: 'index.html' })).toMatchObject({
    pageId,
    data: { snapshot: '# Served' },
  });
});

test('a server that sends no updates has its page reloaded when a file that it loaded is saved', async () => {
  const { save, read } = await previewOf(
    scriptedProject(`listen((port) => console.log('Local: http://localhost:' + port), '::1', (request, response) =>
      response.setHeader('content-type', 'text/html').end(fs.readFileSync('index.html')));`),
  );
  save('index.html', 'Edited');
  expect((await read()).data.snapshot).toBe('Edited');
});

test.each([
  [
    'dates too coarse to tell two builds apart',
    { 'cache-control': 'no-cache', 'last-modified': new Date(0).toUTCString() },
  ],
  ['leave to cache for an hour', { 'cache-control': 'max-age=3600' }],
])('an edit shows, in this tab and the next, from a server that gives %s', async (_kind, headers) => {
  const script = (word: string) => `document.write('${word}')`;
  const { session, pageId, save, read } = await previewOf({
    ...scriptedProject(`listen((port) => console.log('Local: http://localhost:' + port), '::1', (request, response) => {
      if (request.url !== '/app.js') return response.setHeader('content-type', 'text/html').end('<body><script src="/app.js"></script>');
      response.writeHead(request.headers['if-modified-since'] ? 304 : 200, ${JSON.stringify(headers)}).end(fs.readFileSync('app.js'));
    });`),
    'app.js': script('First'),
  });
  save('app.js', script('Second'));
  expect((await read()).data.snapshot).toBe('Second');

  await session.closePage({ pageId });
  save('app.js', script('Third'));
  expect((await session.openLocalPreview({ path: 'index.html' })).data.snapshot).toBe('Third');
});

test("a self-signed certificate is accepted for the preview's server alone", async () => {
  const root = await folder(
    scriptedProject(`
      const keys = { key: fs.readFileSync('key.pem'), cert: fs.readFileSync('cert.pem') };
      const server = require('node:https').createServer(keys, page);
      server.listen(0, '127.0.0.1', () => console.log('Local: https://localhost:' + server.address().port));`),
  );
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost';
  execFileSync('openssl', request.split(' '), { cwd: root, stdio: 'ignore' });
  let strangerRequests = 0;
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(root, name)));
  const stranger = createServer({ key, cert }, (_request, response) => response.end(`${++strangerRequests}`));
  await new Promise<void>((listening) => stranger.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void stranger.close());
  const url = `https://localhost:${(stranger.address() as AddressInfo).port}/`;

  const { session, opened, pageId } = await previewOf(root, 'index.html', {
    confirm: ({ title }) => ({ allow: !title.includes('Certificate') }),
  });
  expect(opened.data).toMatchObject({ url: expect.stringMatching(/^https:/), snapshot: '# Served' });
  expect((await session.call('navigate_page', { pageId, url })).text).toMatch(/certificate/i);
  expect((await session.call('open_browser_page', { url })).status).toBe('declined');
  expect(strangerRequests).toBe(0);
});

test('a restart does not bring back a tab that was closed', async () => {
  const { session, page, pageId } = await previewOf(scriptedProject(ANNOUNCE));
  const context = page.context();
  await session.closePage({ pageId });
  await session.preview.restart('index.html');
  await session.preview.restart('index.html');
  expect(tabsOf(context)).toEqual([]);
  const again = await session.openLocalPreview({ path: 'index.html' });
  expect(again.data.snapshot).toBe('# Served');
  expect(session.pages()).toMatchObject([{ pageId: again.pageId }]);
});
