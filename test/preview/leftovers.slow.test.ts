import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Preview } from 'tabwarden';
import { expect, onTestFinished, test } from 'vitest';
import { folder } from '../support/folder.js';
import { isListening } from './ports.js';
import { ANNOUNCE, scriptedProject } from './support.js';

async function startHost() {
  const project = scriptedProject(`process.on('SIGTERM', () => {}); ${ANNOUNCE}`);
  const cwd = await folder({
    ...Object.fromEntries(Object.entries(project).map(([path, content]) => [`served/${path}`, content])),
    'static/index.html': '',
    'plain/index.html': '',
    'plain/vite.config.js': '',
  });
  const host = spawn(process.execPath, [join(import.meta.dirname, 'host.mjs')], { cwd, stdio: ['pipe', 'pipe', 2] });
  onTestFinished(() => void host.kill('SIGKILL'));
  const lines = createInterface(host.stdout)[Symbol.asyncIterator]();
  const nextReport = async () => JSON.parse((await lines.next()).value);
  const previews: Preview[] = await nextReport();
  expect(previews.map(({ kind }) => kind)).toEqual(['dev-server', 'static', 'file']);
  const listening = () => Promise.all(previews.slice(0, 2).map(({ url }) => isListening(new URL(url).port)));
  expect(await listening()).toEqual([true, true]);
  return { host, nextReport, listening };
}

test.each(['SIGTERM', 'SIGKILL'] as const)(
  'a host ended by %s leaves no server, even a stubborn one',
  async (signal) => {
    const { host, listening } = await startHost();
    host.kill(signal);
    await expect.poll(listening).toEqual([false, false]);
  },
);

test('close leaves no process, port, watcher or timer, and the host ends by itself', async () => {
  const { host, nextReport, listening } = await startHost();
  const exit = once(host, 'exit');
  host.stdin.write('close\n');
  expect(await nextReport()).toEqual({
    before: expect.arrayContaining(['PROCESSWRAP', 'TCPSERVERWRAP', 'FSEVENTWRAP', 'Timeout']),
    after: [],
  });
  expect(await listening()).toEqual([false, false]);
  expect(await exit).toEqual([0, null]);
});
