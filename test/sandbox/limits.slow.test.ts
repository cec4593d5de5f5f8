import { expect, onTestFinished, test, vi } from 'vitest';
import { openForCode } from './run.js';

test('a busy loop is stopped, and holds up neither the host nor other calls', async () => {
  const { session, run, collect, value, server } = await openForCode('<p>Hi');
  const other = await session.openBrowserPage({ url: server.url, forceNew: true });
  const spinning = await run(`console.log('spinning'); for (;;) try { /(a+)+$/.test('a'.repeat(50) + '!') } catch {}`, {
    timeoutMs: 0,
  });
  if (spinning.data?.logs.length === 0) {
    await expect.poll(async () => (await collect(spinning, { timeoutMs: 0 })).data?.logs).toEqual(['spinning']);
  }
  expect((await session.readPage({ pageId: other.pageId, full: true })).text).toContain('Hi');
  expect((await collect(spinning, { timeoutMs: 0 })).text).toContain('still running');
  const stopped = await collect(spinning);
  expect(stopped.code).toBe('cpu_limit');
  expect(stopped.text).toContain('CPU limit of 4 s');
  expect(await value('return 1')).toBe(1);
});

test('memory, depth and sizes have limits, which the code cannot catch its way past', {
  timeout: 180_000,
}, async () => {
  const { run, value } = await openForCode('<p>Hi');
  for (const [code, failure, says] of [
    ['const all = []; for (;;) try { all.push(new ArrayBuffer(2 ** 23)) } catch {}', 'memory_limit', '128 MB'],
    ['new ArrayBuffer(2 ** 30)', 'memory_limit', '128 MB'],
    [`const long = page.locator('p'.repeat(9e4)); for (;;) try { long.first() } catch {}`, 'memory_limit', '128 MB'],
    [`await page.evaluate(() => 1, 'x'.repeat(2 ** 24))`, 'result_too_large', '16 MB'],
    ['for (;;) page.waitForTimeout(1e6)', 'code_error', '2000 calls are waiting'],
    ['const down = () => down() + 1; down()', 'code_error', 'stack overflow'],
    [`return 'x'.repeat(1000001)`, 'result_too_large', '1000000 characters'],
    [`await page.evaluate(() => 'x'.repeat(2 ** 24 + 1))`, 'result_too_large', '16 MB'],
    [`let all = page.locator('p'); for (;;) all = all.or(all)`, 'code_error', 'selector is too long'],
    [`const a = {}; a.a = a; await page.evaluate(() => 1, a)`, 'code_error', 'contains itself'],
  ] as const) {
    const result = await run(code);
    expect.soft(result, `${code}\n${result.text}`).toMatchObject({ status: 'failed', code: failure });
    expect.soft(result.text).toContain(says);
  }
  expect(await value('return 1')).toBe(1);
});

test('a long result and a flood of logs are cut, and the cut is marked', async () => {
  const { run } = await openForCode('<p>Hi', { limits: { resultChars: 4_000 } });
  const { text, data } = await run(
    `for (let n = 0; n < 300; n++) console.log('x'.repeat(99)); return '🙂'.repeat(9000)`,
  );
  expect(text.length).toBeLessThanOrEqual(4_000);
  expect(text.match(/more characters were cut/g)).toHaveLength(2);
  expect(text).not.toContain('\ufffd');
  expect(data?.value).toHaveLength(18_000);
  expect(data?.logs.at(-1)).toBe('… and 100 more lines');
});

test('code that never ends is stopped at the total time limit', async () => {
  const { start, collect } = await openForCode('<p>Hi');
  const started = await start('await page.waitForTimeout(1e9)', 'page.waitForTimeout');
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 300_000);
  onTestFinished(() => clock.mockRestore());
  expect(await collect(started)).toMatchObject({ code: 'time_limit', text: expect.stringContaining('300 s') });
});

test('at most eight runs go on at once', async () => {
  const { run } = await openForCode('<p>Hi');
  for (let count = 0; count < 8; count++) await run('await new Promise(() => {})', { timeoutMs: 0 });
  expect((await run('return 1')).code).toBe('too_many_runs');
});

test('no rejection reaches the host', async () => {
  const unhandled = vi.fn();
  process.on('unhandledRejection', unhandled);
  onTestFinished(() => void process.off('unhandledRejection', unhandled));
  const { value, session, start } = await openForCode('<p>Hi', { limits: { settleMs: 50 } });
  const loose = `Promise.reject(new Error('loose'));
    page.waitForURL('**/never'); page.waitForNavigation(); page.waitForResponse(() => false);
    page.click('#none'); page.evaluate(() => new Promise(() => {}));`;
  expect(await value(`${loose} return 1`)).toBe(1);
  await start(`${loose} await new Promise(() => {})`, 'page.');
  await session.close();
  await new Promise(setImmediate);
  expect(unhandled).not.toHaveBeenCalled();
});
