import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { PreviewManager } from 'tabwarden';
import { expect, onTestFinished, test } from 'vitest';
import { lsofTable } from '../../src/preview/dev/process-table.js';
import { serve } from '../support/server.js';
import { isListening } from './ports.js';
import { previewOf } from './session-support.js';
import { ANNOUNCE, managerOn, scriptedProject, viteProject } from './support.js';

/** Runs a Node program as a person would in their terminal, until it prints its URL. */
async function runAsPerson(cwd: string, ...args: string[]) {
  const child = spawn(process.execPath, args, { cwd, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const stop = async () => void (await Promise.all([child.kill('SIGKILL'), exited]));
  onTestFinished(stop);
  for await (const line of createInterface(child.stdout)) {
    const url = /http:\/\/\S+/.exec(stripVTControlCharacters(line))?.[0];
    if (!url) continue;
    child.stdout.resume();
    return { url: new URL(url), pid: child.pid as number, stop };
  }
  throw new Error('The server printed no URL.');
}

const app = (word: string) => ({
  'index.html': '<h1></h1><script type="module" src="/main.js"></script>',
  'main.js': `document.querySelector('h1').textContent = '${word}';`,
});

test("the person's own Vite is used, through saves and a restart, and is left running", async () => {
  const root = await viteProject({ ...app('First'), 'vite.config.mjs': `export default { base: '/app/' };` });
  const theirs = await runAsPerson(root, 'node_modules/.bin/vite', '--host', '127.0.0.1', '--port', '0');
  const { session, opened, save, read } = await previewOf(root, '.');
  expect(opened.data).toMatchObject({ snapshot: '# First', url: `http://localhost:${theirs.url.port}/app/` });
  expect(opened.data.preview).toMatchObject({ kind: 'dev-server', runBy: 'person' });
  expect(opened.text).toContain("the user's own");

  save('main.js', app('Second')['main.js']);
  expect((await read()).data.snapshot).toBe('# Second');
  const { url } = await session.preview.restart('.', { route: '/orders/7' });
  expect(url).toBe(`http://localhost:${theirs.url.port}/app/orders/7`);
  await session.close();
  expect(await isListening(theirs.url.port)).toBe(true);
});

test("another project's server, a worktree's, and another program in the folder are not taken for it", async () => {
  const files = scriptedProject(ANNOUNCE);
  const { manager, root } = await managerOn({ ...files, 'mock-api.cjs': files['server.cjs'] });
  const worktree = join(root, '.tabwarden/worktrees/t');
  mkdirSync(worktree, { recursive: true });
  const others = await Promise.all([
    runAsPerson((await managerOn(files)).root, 'server.cjs'),
    runAsPerson(worktree, join(root, 'server.cjs')),
    runAsPerson(root, 'mock-api.cjs'),
    runAsPerson(root, 'server.cjs', '--config', 'admin.js'),
  ]);
  const preview = await manager.open('.');
  expect(preview.command).toBe('npm run dev');
  expect(others.map(({ url }) => url.port)).not.toContain(new URL(preview.url).port);
});

test("when the person's server stops, that is said, and the next call starts one", async () => {
  const { manager, root, events } = await managerOn(scriptedProject(ANNOUNCE));
  const theirs = await runAsPerson(root, 'server.cjs');
  expect(await manager.open('.')).toMatchObject({ url: theirs.url.href, runBy: 'person' });
  await theirs.stop();
  expect(manager.serves(theirs.url.href)).toBe(false);
  manager.flush();
  expect(events.problem).toMatchObject([{ kind: 'crash', message: expect.stringContaining('has stopped') }]);
  expect(await manager.open('.')).toMatchObject({ kind: 'dev-server', command: 'npm run dev' });
});

test.runIf(['/usr/bin/lsof', '/usr/sbin/lsof'].some(existsSync))(
  'lsof and ps tell the same, where there is no /proc',
  async () => {
    const { root } = await managerOn(scriptedProject(ANNOUNCE));
    const { url, pid } = await runAsPerson(root, 'server.cjs');
    expect(await lsofTable.sockets(() => true)).toContainEqual({ pid, port: Number(url.port), address: '127.0.0.1' });
    const argv = [expect.stringMatching(/node$/), 'server.cjs'];
    expect(await lsofTable.describe(pid)).toEqual({ pid, parent: process.pid, cwd: realpathSync(root), argv });
  },
);

test('a server that the host names is used for any folder, and nothing is started in its place', async () => {
  const { url, server } = await serve({ '*': 'Rails' });
  const files = { 'shop/app/views/home.erb': '', ...scriptedProject(`fs.writeFileSync('ran', '')`) };
  const { manager, root } = await managerOn(files, { servers: { shop: `${url}/shop/`, '.': url } });
  expect(await manager.open('shop', { route: '/cart' })).toEqual({
    path: 'shop',
    kind: 'dev-server',
    runBy: 'host',
    url: `${url}/shop/cart`,
  });
  expect(await manager.open('index.html')).toMatchObject({ framework: 'Vite', runBy: 'host', url: `${url}/` });

  await new Promise((closed) => server.close(closed).closeAllConnections());
  await expect(manager.open('shop')).rejects.toMatchObject({ code: 'server_unreachable' });
  expect(await manager.open('.')).toMatchObject({ kind: 'file', code: 'server_unreachable' });
  expect([manager.serves(url), existsSync(join(root, 'ran'))]).toEqual([false, false]);
  for (const servers of [{ '.': 'https://example.invalid' }, { '.': 'localhost:3000' }, 'http://localhost:3000']) {
    expect(() => new PreviewManager({ root, servers: servers as never })).toThrow(/"servers"/);
  }
});

test("Vite with logLevel: 'warn' prints no URL, and is found by its socket", async () => {
  const config = `export default { logLevel: 'warn', server: { port: 0 } };`;
  const manager = new PreviewManager({ root: await viteProject({ ...app('Quiet'), 'vite.config.mjs': config }) });
  onTestFinished(() => manager.close());
  const { kind, url } = await manager.open('.');
  expect(kind).toBe('dev-server');
  expect(await (await fetch(`${url}main.js`)).text()).toContain('Quiet');
});
