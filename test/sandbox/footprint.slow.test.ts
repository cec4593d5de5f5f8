import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openForCode } from './run.js';

const sandbox = vi.hoisted(() => ({ isLoaded: false }));
vi.mock('../../src/sandbox/index.js', (original) => {
  sandbox.isLoaded = true;
  return original();
});

function heapAfterCollection() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed;
}

test('loads on first use, keeps memory flat over 500 runs, and ends its thread on close', {
  timeout: 300_000,
}, async () => {
  const threads: Worker[] = [];
  const note = (thread: Worker) => threads.push(thread);
  process.on('worker', note);
  onTestFinished(() => void process.off('worker', note));
  const { session, call, run } = await openForCode('<p>Hi');
  await call('read_page');
  expect([sandbox.isLoaded, threads.length]).toEqual([false, 0]);

  // Each run passes 20 KB through the host and holds 100 KB in the interpreter: 10 MB and 50 MB if they were kept.
  const code = `globalThis.kept = new ArrayBuffer(1e5); page.on('console', () => {}); page.locator('p');
    return 'x'.repeat(2e4)`;
  const runMany = async (times: number) => {
    for (let done = 0; done < times; done++) expect((await run(code)).status).toBe('ok');
  };
  await runMany(30);
  const before = heapAfterCollection();
  await runMany(500);
  expect(heapAfterCollection() - before).toBeLessThan(3 * 2 ** 20);
  // A thread whose WebAssembly memory has grown is replaced, so one thread means that it has not.
  expect([sandbox.isLoaded, threads.length]).toEqual([true, 1]);
  await session.close();
  expect(threads[0]?.threadId).toBe(-1);
});
