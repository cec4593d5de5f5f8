import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { deferred } from '../../src/common/waiting.js';
import { serve } from '../support/server.js';

const HOST = `
import { BrowserSession, memoryStorage } from 'tabwarden';
const session = await BrowserSession.launch({ storage: memoryStorage(), policy: { allowEverything: true }, limits: { actionTimeoutMs: 10_000 } });
const { pageId } = await session.openBrowserPage({ url: process.argv[1] });
console.log((await session.call('click_element', { pageId, selector: 'button' })).text);
await session.close();`;

test('a call goes on after the host and the browser were suspended in the middle of it', {
  timeout: 120_000,
}, async () => {
  const asked = deferred<() => void>();
  const { url } = await serve({
    '/': `<button onclick="const x = new XMLHttpRequest(); x.open('GET', '/order', false); x.send(); this.after(x.response)">Order</button>`,
    '/order': (_request, response) => asked.resolve(() => response.end('Ordered')),
  });
  const host = execa(process.execPath, ['--input-type=module', '-e', HOST, url], {
    cwd: join(import.meta.dirname, '../..'),
  });
  const answer = await asked.promise;
  // Playwright makes the browser the leader of a process group.
  const browser = Number((await execa('ps', ['-o', 'pid=', '--ppid', String(host.pid)])).stdout);
  const signal = (name: string) => [host.pid, -browser].map((pid) => process.kill(pid, name));
  onTestFinished(() => void host.kill('SIGKILL'));
  signal('SIGSTOP');
  // This is the suspension, and no wait for a condition.
  await sleep(20_000).finally(() => signal('SIGCONT'));
  answer();
  expect((await host).stdout).toMatch(/^Clicked\..*Ordered/s);
});
