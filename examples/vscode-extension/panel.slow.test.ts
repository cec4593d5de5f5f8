// The example's two halves, with a stand-in for the editor. `npm run test:apps` runs it in a real one.
import { readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { sharedBrowser } from '../../test/support/browser.js';
import { folder } from '../../test/support/folder.js';
import { serve } from '../../test/support/server.js';
import { launch } from '../../test/support/session.js';

const shop = (text: string) => `<!doctype html><title>Shop</title>\n<h1 style="margin: 0; height: 100vh">${text}</h1>`;

test('the webview shows mocks and identity, gives a picked element to the chat, and accepts a change', async () => {
  const root = await folder({ 'index.html': shop('Lamps') });
  const session = await launch({ workspace: { root }, verify: { afterSave: false } });
  const out = await folder({ 'node_modules/vscode/index.js': '' });
  const alias = { 'tabwarden/viewer': '../../src/viewer/index.ts' };
  const common = { absWorkingDir: import.meta.dirname, outdir: out, bundle: true };
  await build({ ...common, entryPoints: ['src/webview.ts', 'src/webview.css'], alias });
  await build({ ...common, entryPoints: ['src/panel.ts'], format: 'cjs', external: ['vscode'] });

  const page = await (await sharedBrowser()).newPage({ viewport: { width: 390, height: 800 } });
  onTestFinished(() => page.close());
  const [chat, errors]: string[][] = [[], []];
  const webview = {
    html: '',
    cspSource: "'self'",
    asWebviewUri: String,
    onDidReceiveMessage: (listener: (message: unknown) => void) => {
      receive = listener;
    },
    postMessage: (message: unknown) => page.evaluate((data) => postMessage(data), message).catch(() => {}),
  };
  let receive = (_message: unknown) => {};
  const require = createRequire(join(out, 'panel.js'));
  Object.assign(require('vscode'), {
    Uri: { joinPath: (_folder: string, name: string) => `/${name}` },
    ViewColumn: {},
    window: {
      createWebviewPanel: () => ({ webview, onDidDispose() {} }),
      showErrorMessage: (message: string) => errors.push(message),
    },
    commands: { executeCommand: (_name: string, { query }: { query: string }) => chat.push(query) },
  });
  const sessions = { get: async () => session, onDidEnd() {}, previewPaths: new Map() };
  await new (require('./panel.js').Panel)({}, sessions).show();
  const { url } = await serve({
    '/': webview.html,
    '*': async (request, response) => response.end(await readFile(join(out, request.url ?? '')).catch(() => '')),
  });
  await page.exposeFunction('toHost', (message: unknown) => void receive(message));
  await page.addInitScript('acquireVsCodeApi = () => ({ postMessage: toHost })');
  await page.goto(url);
  const button = (name: string) => page.getByRole('button', { name });

  await session.openLocalPreview({ path: 'index.html' });
  await page.getByLabel('Live page').waitFor();
  await button('Take over').dblclick();
  await button('Hand back').waitFor();
  await page.keyboard.press('Enter');
  await button('Pick an element').click();
  await button('Stop picking').waitFor();
  await page.getByLabel('Live page').press('Enter');
  await expect.poll(() => chat.join()).toMatch(/\[e\d+\] in index\.html:2/);
  expect(session.isTakenOver).toBe(false);

  await session.verify({});
  await writeFile(join(root, 'index.html'), shop('Desks'));
  await session.verify({});
  await page.getByText('+ # Desks').waitFor();
  const loaded = (all: HTMLImageElement[]) => all.map(({ naturalWidth }) => naturalWidth > 0);
  await expect.poll(() => page.getByRole('img').evaluateAll(loaded)).toEqual([true, true]);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  await button('Accept this change').click();
  await page.getByText('What verify found').waitFor({ state: 'detached', timeout: 120_000 });

  const { pageId } = await session.openLocalPreview({ path: 'index.html', identity: 'ann' });
  await session.setConditions({ pageId, offline: true });
  await page.getByLabel('Tab').selectOption({ label: 'Shop · as ann · simulated' });
  await page.getByText('This tab runs as “ann”. Simulated: offline.').waitFor();
  expect(errors).toEqual([]);
}, 240_000);
