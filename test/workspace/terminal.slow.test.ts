import { writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { PolicyEngine } from 'tabwarden';
import { expect, test } from 'vitest';
import { workspace } from './workspace.js';

const STUBBORN_SERVER = `process.on('SIGTERM', () => {});
const server = require('net').createServer().listen(0, '127.0.0.1', () => console.log(server.address().port));`;

const listens = (port: number) =>
  new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });

test('asks, runs in the folder, and gives both streams as plain text with the exit code', async () => {
  const toolOptions = { terminal: { env: { GREETING: 'привет' } } };
  const { call, asked, root } = await workspace({ 'app/a': '' }, { toolOptions });
  const command = String.raw`cat; pwd; printf '1%%\r\033[32m100%%\033[0m\r\n'; echo $GREETING >&2; exit 3`;
  const result = await call('run_in_terminal', { command, cwd: 'app' });
  expect(result).toMatchObject({ status: 'ok', text: expect.stringContaining('Exit code 3.') });
  expect(result.data.output.split('\n').sort()).toEqual([join(root, 'app'), '100%', 'привет']);
  expect(asked).toMatchObject([{ command }]);
});

test('streams a line while the command still runs', async () => {
  const { call, root, events } = await workspace();
  const lines: string[] = [];
  const command = 'echo first; until [ -f go ]; do sleep 0.05; done; printf last';
  const running = call('run_in_terminal', { command }, { onProgress: (line) => lines.push(line) });
  await expect.poll(() => lines).toEqual(['first']);
  await writeFile(join(root, 'go'), '');
  await running;
  expect(events.flatMap(({ progress }) => progress ?? [])).toEqual(['first', 'last']);
});

test('keeps the last 50 KB, in whole lines or whole characters', async () => {
  const { call } = await workspace({ wide: '🦊'.repeat(100_000) });
  const { data, text } = await call('run_in_terminal', { command: 'seq 100000 129999' });
  expect(data.output.split('\n')).toEqual(Array.from({ length: 7_314 }, (_, index) => `${122_686 + index}`));
  expect(text).toContain(`The first ${(30_000 - 7_314) * 7} bytes`);
  expect((await call('run_in_terminal', { command: 'cat wide' })).data.output).toBe('🦊'.repeat(12_799));
});

test('a flood of output stops reaching the feed, which says so, and its end still reaches the result', async () => {
  const { call, events } = await workspace();
  const { data } = await call('run_in_terminal', { command: 'seq 150000' });
  const lines = events.flatMap(({ progress }) => progress ?? []);
  expect([lines.length, lines.at(-2), data.output.slice(-6)]).toEqual([100_001, '100000', '150000']);
  expect(lines.at(-1)).toContain('too much output');
});

test.each(['an abort', 'closing the session'])('%s ends a grandchild that ignores SIGTERM', async (how) => {
  const { call, session } = await workspace({ 'server.cjs': STUBBORN_SERVER });
  const controller = new AbortController();
  let port = 0;
  const options = { signal: controller.signal, onProgress: (line) => (port ||= Number(line)) };
  const running = call('run_in_terminal', { command: `("${process.execPath}" server.cjs; true) & wait` }, options);
  await expect.poll(() => port > 0 && listens(port)).toBe(true);
  await (how === 'an abort' ? controller.abort() : session.close());
  expect((await running).status).not.toBe('ok');
  await expect.poll(() => listens(port)).toBe(false);
});

test('the deadline stops a command, and what it printed is kept', async () => {
  const { call } = await workspace();
  const result = await call('run_in_terminal', { command: 'echo started; sleep 600', timeoutMs: 2_000 });
  expect(result).toMatchObject({ status: 'failed', code: 'timeout', text: expect.stringContaining('started') });
});

test('a denied command never starts, and an allowed one is not asked about', async () => {
  const policy = new PolicyEngine({ commands: { allowed: ['echo'], denied: ['rm'] } });
  const { call, asked, text } = await workspace({ a: 'kept' }, { policy });
  expect((await call('run_in_terminal', { command: 'echo $(rm a)' })).status).toBe('denied_by_rule');
  expect((await call('run_in_terminal', { command: 'echo hi' })).data.output).toBe('hi');
  expect([await text('a'), asked]).toEqual(['kept', []]);
});

test('a missing shell or folder is named, and an untrusted workspace has no terminal', async () => {
  const { call } = await workspace({}, { toolOptions: { terminal: { shell: '/no/such/shell' } } });
  expect((await call('run_in_terminal', { command: 'ls' })).code).toBe('no_shell');
  expect((await call('run_in_terminal', { command: 'ls', cwd: 'gone' })).code).toBe('not_a_folder');
  expect((await call('run_in_terminal', { command: 'я'.repeat(70_000) })).text).toContain('in a script');
  expect((await workspace({}, { trusted: false })).offered()).not.toContain('run_in_terminal');
});
