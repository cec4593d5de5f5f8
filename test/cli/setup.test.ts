import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needsInstall } from '../../scripts/setup/dependencies.mjs';
import { folder } from '../support/folder.js';

const lock = {
  'package-lock.json': JSON.stringify({
    packages: {
      '': {},
      'node_modules/a': { version: '2.0.0' },
      'node_modules/other-platform': { version: '1.0.0', optional: true },
    },
  }),
};
const installed = (version: string) => ({ ...lock, 'node_modules/a/package.json': JSON.stringify({ version }) });

test('set-up installs when node_modules is absent or behind the lock file, and only then', async () => {
  expect(needsInstall(await folder(lock))).toBe(true);
  expect(needsInstall(await folder(installed('1.0.0')))).toBe(true);
  expect(needsInstall(await folder(installed('2.0.0')))).toBe(false);
});

test('set-up never installs into a linked node_modules', async () => {
  const project = await folder(lock);
  await symlink(await folder(), join(project, 'node_modules'), 'junction');
  expect(needsInstall(project)).toBe(false);
});
