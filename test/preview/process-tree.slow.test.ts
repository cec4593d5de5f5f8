import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { startProcessTree } from '../../src/common/process-tree.js';
import { folder } from '../support/folder.js';
import { isListening } from './ports.js';

const stubborn = `
  process.on('SIGTERM', () => {});
  const server = require('node:net').createServer().listen(0, '127.0.0.1', () => console.log(server.address().port));`;
const parentOf = (options: string) =>
  `require('node:child_process').spawn(process.execPath, ['stubborn.cjs'], { stdio: 'inherit', ${options} }).unref();`;

const trees = {
  'ignores SIGTERM': `${parentOf('')} setInterval(() => {}, 1000);`,
  'has left the group and lost its parent': parentOf('detached: true'),
  'has an empty environment': `${parentOf('env: {}')} setInterval(() => {}, 1000);`,
};

test.each(Object.entries(trees))('stop ends a grandchild that %s', async (_name, parent) => {
  const cwd = await folder({ 'parent.cjs': parent, 'stubborn.cjs': stubborn });
  const tree = startProcessTree('node parent.cjs', { cwd });
  onTestFinished(tree.stop);
  const port = Number(String(await once(tree.stdout, 'data')));
  expect(await isListening(port)).toBe(true);
  await tree.stop();
  expect(await isListening(port)).toBe(false);
});

test('the tree ends when its host is killed', async () => {
  const cwd = await folder({ 'parent.cjs': trees['has left the group and lost its parent'], 'stubborn.cjs': stubborn });
  const contents = `
    import { startProcessTree } from '../../src/common/process-tree.ts';
    startProcessTree('node parent.cjs', { cwd: '.' }).stdout.pipe(process.stdout);`;
  const outfile = join(cwd, 'host.cjs');
  await build({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, platform: 'node', outfile });
  const host = spawn(process.execPath, [outfile], { cwd });
  onTestFinished(() => void host.kill('SIGKILL'));
  const port = Number(String(await once(host.stdout, 'data')));
  expect(await isListening(port)).toBe(true);
  host.kill('SIGKILL');
  await expect.poll(() => isListening(port)).toBe(false);
});

test('stopping one tree leaves another alone', async () => {
  const cwd = await folder({ 'stubborn.cjs': stubborn.replace("process.on('SIGTERM', () => {});", '') });
  const [first, second] = [0, 1].map(() => startProcessTree('node stubborn.cjs', { cwd }));
  onTestFinished(second.stop);
  const port = Number(String(await once(second.stdout, 'data')));
  await first.stop();
  expect(await isListening(port)).toBe(true);
});

test('a command gets empty input and its variables, and gives its output and exit code', async () => {
  const cwd = await folder({
    'echo.cjs': `console.log(process.env.WORD + require('node:fs').readFileSync(0)); process.exitCode = 3;`,
  });
  const tree = startProcessTree('node echo.cjs', { cwd, env: { WORD: 'hello' } });
  onTestFinished(tree.stop);
  expect(await text(tree.stdout)).toBe('hello\n');
  expect(await tree.exited).toEqual({ code: 3, signal: null });
});

test('a folder that does not exist is an exit with an error', async () => {
  const tree = startProcessTree('node -v', { cwd: join(await folder(), 'gone') });
  expect((await tree.exited).error).toMatchObject({ code: 'ENOENT' });
  await tree.stop();
});
