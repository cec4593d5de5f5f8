import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { codeServer } from './apps/code-server.js';
import { PASSWORD, startApp } from './support/app.js';
import { fromCondaForge, fromNpm } from './support/install.js';
import { RESULTS } from './support/start.js';

/** Stands in for the editor's agent: another extension, which does through `vscode` what the test asks of it. */
const AGENT = {
  'package.json': JSON.stringify({
    ...{ name: 'agent', publisher: 'test', version: '1.0.0', engines: { vscode: '^1.110.0' } },
    ...{ main: 'main.js', activationEvents: ['onStartupFinished'] },
  }),
  'main.js': `const vscode = require('vscode');
    exports.activate = () => {
      const server = require('node:http').createServer(async (request, response) => {
        const { tool, input, command, setting, value } = await require('node:stream/consumers').json(request);
        const work = tool ? vscode.lm.invokeTool('tabwarden_' + tool, { input }).then(({ content }) => content[0].value)
          : setting ? vscode.workspace.getConfiguration().update(setting, value, true)
          : vscode.commands.executeCommand(command);
        response.end(String(await Promise.resolve(work).catch((error) => error.stack)));
      });
      server.listen(0, '127.0.0.1', () =>
        require('node:fs').writeFileSync(process.env.HOME + '/agent.json', JSON.stringify({ ...server.address(), pid: process.pid })));
    };`,
};
const SHOP = `<title>Lamp shop</title><body style="font: 28px sans-serif; margin: 0">
  <button style="font: inherit; width: 400px; height: 160px" onclick="this.after(' Order 1042 is placed.')">Order the desk lamp</button>`;

async function pack(source: string, vsix: string) {
  const vsce = join(await fromNpm('@vscode/vsce@3'), 'vsce');
  await execa(vsce, ['package', '--no-dependencies', '--allow-missing-repository', '--skip-license', '--out', vsix], {
    cwd: source,
  });
}

function descendantsOf(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
    readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' '),
  );
  return children.filter(Boolean).flatMap((child) => [Number(child), ...descendantsOf(Number(child))]);
}

test('the packed extension works in a real code-server', { timeout: 20 * 60_000 }, async () => {
  const editor = await startApp(codeServer);
  onTestFinished(editor.stop);
  const [built, bin] = [await folder(), await fromCondaForge('code-server=4.114')];
  await execa(process.execPath, [join(import.meta.dirname, '../../examples/vscode-extension/build.mjs'), built]);
  const packages = [join(editor.folder, 'example.vsix'), join(editor.folder, 'agent.vsix')];
  await pack(built, packages[0]);
  await pack(await folder(AGENT), packages[1]);
  const places = [
    '--user-data-dir',
    join(editor.folder, 'data'),
    '--extensions-dir',
    join(editor.folder, 'extensions'),
  ];
  const install = packages.flatMap((vsix) => ['--install-extension', vsix]);
  const env = { HOME: editor.folder, EXTENSIONS_GALLERY: '{}' };
  await execa(join(bin, 'node'), [join(bin, '../share/code-server/out/node/entry.js'), ...places, ...install], { env });

  const page = await (await sharedBrowser()).newPage({ viewport: { width: 1280, height: 760 } });
  onTestFinished(({ task }) =>
    task.result?.state === 'fail' && !page.isClosed()
      ? page.screenshot({ path: join(RESULTS, 'extension-failure.png') }).then(() => {})
      : undefined,
  );
  page.setDefaultTimeout(90_000);
  mkdirSync(RESULTS, { recursive: true });
  await page.goto(`${editor.url}/login`);
  await page.locator('input[type=password]').fill(PASSWORD);
  await page.keyboard.press('Enter');
  const agentFile = join(editor.folder, 'agent.json');
  await expect.poll(() => statSync(agentFile).size, { timeout: 180_000 }).toBeGreaterThan(0);
  const { port, pid } = JSON.parse(readFileSync(agentFile, 'utf8'));
  const ask = async (request: object) =>
    (await fetch(`http://127.0.0.1:${port}`, { method: 'POST', body: JSON.stringify(request) })).text();

  // A tool is invoked through the editor's API, and its question is answered in the editor's own dialog.
  const shop = await serve({ '/': `${SHOP}<script>document.cookie = 'login=dummy-cookie; max-age=9999'</script>` });
  const opening = ask({ tool: 'open_browser_page', input: { url: shop.url } });
  const dialog = page.getByRole('dialog').filter({ hasText: 'Open Browser Page?' });
  await dialog.waitFor();
  expect(shop.requests).toEqual([]);
  await dialog.getByRole('button', { name: 'Allow in This Workspace' }).click();
  expect(await opening).toContain('button "Order the desk lamp"');

  // The webview shows the page, and takes a click once the person has taken over.
  await ask({ command: 'tabwarden.show' });
  const webview = page.locator('iframe.webview').contentFrame().locator('#active-frame').contentFrame();
  await webview.getByRole('button', { name: 'Take over' }).click();
  await webview.getByRole('button', { name: 'Hand back' }).waitFor();
  await webview.getByLabel('Live page').click({ position: { x: 40, y: 30 } });
  await webview.getByRole('button', { name: 'Hand back' }).click();
  expect(await ask({ tool: 'read_page', input: { pageId: 'p1', waitFor: 'is placed' } })).toContain(
    'Order 1042 is placed.',
  );
  await page.screenshot({ path: join(RESULTS, 'vscode-extension.png') });

  // A changed setting blocks the host at once, on the page that is open.
  expect(await ask({ setting: 'chat.agent.deniedNetworkDomains', value: ['127.0.0.1'] })).toBe('undefined');
  expect(await ask({ setting: 'chat.agent.networkFilter', value: true })).toBe('undefined');
  expect(await ask({ tool: 'read_page', input: { pageId: 'p1' } })).toContain('deniedDomains: 127.0.0.1');

  // Nothing is left when the window closes, and what was stored is encrypted.
  const started = descendantsOf(pid);
  expect(started.length).toBeGreaterThan(1);
  await page.close({ runBeforeUnload: true });
  const isRunning = (id: number) =>
    statSync(`/proc/${id}/task`, { throwIfNoEntry: false }) &&
    !readFileSync(`/proc/${id}/stat`, 'utf8').includes(') Z ');
  await expect.poll(() => started.filter(isRunning), { timeout: 60_000 }).toEqual([]);
  const storage = join(editor.folder, 'data/User/globalStorage/tabwarden.tabwarden-example');
  const stored = readdirSync(storage, { recursive: true }).filter((name) => name.endsWith('.json'));
  expect(stored.length).toBeGreaterThan(1);
  const values = stored.flatMap((name) => JSON.parse(readFileSync(join(storage, name), 'utf8')).value ?? []);
  expect(new Set(values.map((value) => value.split(':')[0]))).toEqual(new Set(['encrypted-1']));
});
