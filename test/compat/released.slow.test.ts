import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { tabwarden } from '../cli/command.js';
import { folder } from '../support/folder.js';
import { surfaceOf } from './surface.js';

const root = join(import.meta.dirname, '../..');
const linesOf = (name: string) =>
  readFileSync(join(import.meta.dirname, name), 'utf8')
    .trim()
    .split('\n');

test('every export, member, argument and option of the release is still there', { timeout: 180_000 }, async () => {
  const released = linesOf('released-surface.txt');
  const entries = [...new Set(released.map((line) => line.split(' ')[0]))];
  const now = new Set(surfaceOf(join(root, 'dist'), entries));
  expect(released).toContain('index BrowserSession.clickElement(0).dblClick');
  expect(released.filter((line) => !now.has(line))).toEqual([]);
});

test.each(['mcp', 'doctor'])('every flag of tabwarden %s is still there', async (command) => {
  const { stdout } = await tabwarden([command, '--help']);
  const released = linesOf('released-flags.txt').filter((line) => line.startsWith(`${command} `));
  const now = stdout.match(/^ +--[\w-]+/gm)?.map((flag) => `${command} ${flag.trim()}`);
  expect(now).toEqual(expect.arrayContaining(released));
  expect(released).not.toEqual([]);
});

test('a program that was written against the release compiles and runs', { timeout: 180_000 }, async () => {
  const program = join(import.meta.dirname, 'program.ts');
  const run = (...args: string[]) => execa(process.execPath, args, { cwd: root, reject: false, all: true });
  const flags =
    '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --target es2023 --lib esnext,dom --types node';
  expect((await run('node_modules/typescript/bin/tsc', ...flags.split(' '), program)).all).toBe('');
  expect((await run('--import=tsx', program, await folder())).all).toBe('The program ran.');
});
