import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { loginSite } from './site.js';
import { hostProcess, isRunning } from './support.js';

type Host = Awaited<ReturnType<typeof hostProcess>>;

/** With its channel gone, only something that the session left open could keep the host running. */
async function expectCleanExit({ child, printed, temporary }: Host) {
  child.disconnect();
  await expect.poll(() => child.exitCode, { timeout: 30_000 }).toBe(0);
  expect(printed).toEqual([]);
  expect(await readdir(temporary)).toEqual([]);
}

test('close() in mid-call, and again, ends the calls and leaves no process, port, timer or folder', async () => {
  const [site, silent] = [await loginSite(), await serve({ '/': () => {} })];
  const host = await hostProcess(await folder(), { workspace: { root: await folder({ 'index.html': 'Hello' }) } });
  await host.ask('open', site.url);
  const preview = await host.ask('preview', 'index.html');
  const pids: number[] = await host.ask('browserPids');

  expect(await host.ask('closeInMidCall', silent.url)).toEqual(['session_closed', 'session_closed', 'session_closed']);
  await expect(fetch(preview)).rejects.toThrow();
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  await expectCleanExit(host);
}, 120_000);

test('close() while the browser starts leaves nothing either', async () => {
  const host = await hostProcess(await folder());
  expect(await host.ask('closeInMidCall', (await loginSite()).url)).toEqual(['session_closed', 'session_closed']);
  await expectCleanExit(host);
});

test('close() ends a browser that has frozen, and tidies up after it and after one that died', async () => {
  const [host, { url }] = [await hostProcess(await folder(), { dataStorage: 'ephemeral' }), await loginSite()];
  const pids: number[] = [];
  for (const signal of ['SIGKILL', 'SIGSTOP']) {
    await host.ask('open', url);
    const [browser, ...children] = await host.ask('browserPids');
    pids.push(browser, ...children);
    process.kill(browser, signal);
  }
  await host.ask('close');

  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  await expectCleanExit(host);
}, 120_000);

test('importing prints nothing, adds no process-wide listener or global, and does not load Playwright', async () => {
  const { exports } = JSON.parse(await readFile('package.json', 'utf8'));
  // The other entries load a framework, which answers for itself.
  const ofFramework = /ai-sdk|langchain|openai-agents|package\.json/;
  const entries = Object.keys(exports).flatMap((path) => (ofFramework.test(path) ? [] : `tabwarden${path.slice(1)}`));
  const program = `
    import { createRequire } from 'node:module';
    const state = () => [
      ...process.eventNames().map((name) => String(name) + process.listenerCount(name)),
      ...Object.keys(globalThis).filter((name) => !name.startsWith('__zod')),
      ...Object.keys(createRequire(process.cwd() + '/').cache).filter((path) => path.includes('playwright')),
    ];
    const before = state();
    for (const entry of ${JSON.stringify(entries)}) await import(entry);
    const added = state().filter((item) => !before.includes(item));
    process.stdout.write(JSON.stringify(added));`;

  expect(entries).toContain('tabwarden/workspace');
  expect(await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program])).toEqual({
    stdout: '[]',
    stderr: '',
  });
});
