import { defineTool, memoryStorage } from 'tabwarden';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { deferred } from '../../src/common/waiting.js';
import { host } from './host.js';

const never = () => new Promise(() => {});
const throwing = (value: unknown) => () => {
  throw value;
};
const tool = (name: string, extra = {}) =>
  defineTool({ name, description: name, input: z.object({}), effect: 'edit', run: () => 'ran', ...extra });

function useFakeTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}

async function withErrors(options: object) {
  const started = await host(options);
  const errors: string[] = [];
  started.session.on('error', ({ message }) => errors.push(message));
  return { ...started, errors };
}

describe('a listener', () => {
  test('that throws, rejects or never answers is reported, and costs no one an event or a result', async () => {
    const run = (_, { progress }) => progress('half');
    const label = throwing(new Error('label'));
    const { session, errors } = await withErrors({ tools: [tool('save', { run, label })] });
    const heard: string[] = [];
    session.on('activity', throwing(new Error('threw')));
    session.on('activity', () => Promise.reject(new Error('rejected')));
    session.on('activity', never);
    session.on('activity', ({ label, progress, status }) => heard.push(`${label} ${progress ?? status}`));
    session.on('error', throwing(new Error('so does this one')));
    const result = await session.call('save', {}, { onProgress: throwing(new Error('progress')) });
    expect([result.status, heard]).toEqual(['ok', ['save running', 'save half', 'save ok']]);
    await expect
      .poll(() => errors.toSorted())
      .toEqual(['label', 'progress', ...Array(3).fill('rejected'), ...Array(3).fill('threw')]);
  });
});

describe('a confirm adapter', () => {
  test.each([
    ['throws', throwing(new Error('window closed')), 'window closed'],
    ['rejects', () => Promise.reject('window closed'), 'window closed'],
    ['returns nothing', () => {}, 'declined'],
    ['returns no real yes', () => ({ allow: 'no' }), 'declined'],
  ])('that %s is a no', async (_, answer, cause) => {
    const run = vi.fn();
    const { session } = await host({ tools: [tool('deploy', { effect: 'change', run })], answer });
    expect(await session.call('deploy')).toMatchObject({ status: 'declined', text: expect.stringContaining(cause) });
    expect(run).not.toHaveBeenCalled();
  });

  test.each(['an abort', 'close'])('that never answers is left on %s, and a late yes does nothing', async (how) => {
    const [run, late] = [vi.fn(), deferred()];
    const tools = [tool('deploy', { effect: 'change', run }), tool('look', { effect: 'read' })];
    const { session, asked } = await host({ tools, answer: () => late.promise });
    const controller = new AbortController();
    const waiting = session.call('deploy', {}, { signal: controller.signal });
    await expect.poll(() => asked).toHaveLength(1);
    expect((await session.call('look')).status).toBe('ok');
    await (how === 'close' ? session.close() : controller.abort());
    expect(await waiting).toMatchObject({ status: 'interrupted', text: expect.stringContaining('nothing was done') });
    await expect.poll(() => asked[0].signal.aborted).toBe(true);
    late.resolve({ allow: true, remember: 'session' });
    await session.call('look');
    expect([run.mock.calls, await session.permissions.list()]).toEqual([[], []]);
  });
});

describe("a host's tool", () => {
  test.each([
    [new Error('jam'), 'jam'],
    ['jam', 'jam'],
    [undefined, 'undefined'],
    [{ message: 'jam' }, 'jam'],
    [Object.assign(Object.create(null), { reason: 'jam' }), 'jam'],
  ])('that throws %o fails by name', async (thrown, shown) => {
    const { session } = await host({ tools: [tool('print', { run: throwing(thrown) })] });
    const text = expect.stringMatching(new RegExp(`^print failed: .*${shown}`));
    expect(await session.call('print')).toMatchObject({ status: 'failed', code: 'tool_error', text });
  });

  test('that never answers is told to stop, and the changes behind it still run', async () => {
    const started = deferred();
    const run = (_, { signal }) => {
      started.resolve(signal);
      return never();
    };
    const { session } = await host({ tools: [tool('stuck', { run }), tool('save')] });
    useFakeTimers();
    const calls = [session.call('stuck'), session.call('save')];
    const signal = await started.promise;
    await vi.advanceTimersByTimeAsync(299_999);
    expect(signal.aborted).toBe(false);
    await vi.advanceTimersByTimeAsync(5_001);
    expect(await Promise.all(calls)).toMatchObject([
      { status: 'failed', code: 'timeout', stop: false, text: expect.stringContaining('stuck gave no answer') },
      { status: 'ok' },
    ]);
    expect(signal.aborted).toBe(true);
  });

  test('is not timed while it reports progress, or while the person decides', async () => {
    const [started, answer] = [deferred(), deferred()];
    const run = (_, context) => {
      started.resolve(context);
      return never();
    };
    const { session } = await host({ tools: [tool('slow', { run, timeoutMs: 100 })], answer: () => answer.promise });
    useFakeTimers();
    const call = session.call('slow');
    const { progress, confirm, signal } = await started.promise;
    await vi.advanceTimersByTimeAsync(90);
    progress('still here');
    await vi.advanceTimersByTimeAsync(90);
    const asking = confirm({ title: 'Go on?', message: '' });
    await vi.advanceTimersByTimeAsync(10_000);
    answer.resolve({ allow: true });
    await asking;
    expect(signal.aborted).toBe(false);
    await vi.advanceTimersByTimeAsync(100);
    expect((await call).code).toBe('timeout');
  });

  test('that never answers does not hold up close, and leaves no timer', async () => {
    const started = deferred();
    const { session } = await host({ tools: [tool('stuck', { run: () => never(started.resolve()) })] });
    useFakeTimers();
    const call = session.call('stuck');
    await started.promise;
    await session.close();
    expect(await call).toMatchObject({ code: 'session_closed', text: expect.stringContaining('may be partly done') });
    expect(vi.getTimerCount()).toBe(0);
  });

  test('cannot resolve a path once the folder that it started in is no longer the one to work in', async () => {
    const source = { attach: vi.fn() };
    const useTaskRoot = (root) => source.attach.mock.calls[0][0].useTaskRoot(root);
    const run = (_, { resolvePath }) => {
      useTaskRoot(undefined);
      return resolvePath('a.txt');
    };
    const tools = [source, tool('save', { run })];
    const { session, root } = await host({ files: { 'task/a.txt': '' }, tools, policy: { mode: 'builder' } });
    useTaskRoot(`${root}/task`);
    expect((await session.call('save')).code).toBe('folder_changed');
  });
});

test('a store that never answers does not hold up launch, and modules stay off', async () => {
  const asked = deferred();
  const storage = { ...memoryStorage(), get: () => never(asked.resolve()) };
  useFakeTimers();
  const launching = host({ storage, modules: ['design'] });
  await asked.promise;
  await vi.advanceTimersByTimeAsync(5_000);
  expect((await launching).session.modules.list()).toEqual([]);
});
