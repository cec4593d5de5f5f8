import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';

export const checkout = resolve(import.meta.dirname, '../..');

/** Makes `project` a user's project with these packages installed. */
export async function install(project: string, ...packages: string[]) {
  await writeFile(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  await execa('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...packages], { cwd: project });
}

export async function expectReadmeExampleToRun(project: string) {
  const [, example = ''] = /```(?:ts|js)\n(.*?)```/s.exec(await readFile(join(checkout, 'README.md'), 'utf8')) ?? [];
  await writeFile(join(project, 'example.mjs'), example);

  const env = { XDG_DATA_HOME: join(project, 'data') };
  const { stdout, stderr } = await execa('node', ['example.mjs'], { cwd: project, env });

  expect(stdout).toMatch(/# Desk lamp\n\s*button "Order" \[e1\].*Order 1042 is placed/s);
  expect(stderr).toBe('');
}
