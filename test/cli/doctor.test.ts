import { chmod, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find-browser.js';
import { folder } from '../support/folder.js';
import { tabwarden } from './command.js';

test('names the browser, its version and the data folder, and changes nothing', async () => {
  const root = await folder();
  const { stdout, exitCode } = await tabwarden(['doctor', '--data-dir', join(root, 'data')]);

  expect(stdout).toContain(await findBrowser());
  expect(stdout).toMatch(/ok +Start +version \d+\./);
  expect(stdout).toContain(join(root, 'data'));
  expect([exitCode, await readdir(root)]).toEqual([0, []]);
});

test('gives a fix for a browser that is not there, and for a file in the way of the data', async () => {
  const root = await folder({ taken: '' });
  const { stdout, exitCode } = await tabwarden(['doctor', '--data-dir', join(root, 'taken/data')], {
    TABWARDEN_BROWSER: join(root, 'absent'),
  });

  expect(stdout).toMatch(/FAIL +Browser .*\n +Fix +unset TABWARDEN_BROWSER/);
  expect(stdout).toMatch(/FAIL +Data .*taken is a file.\n +Fix +mv /);
  expect(exitCode).toBe(1);
});

test.runIf(process.platform === 'linux')('gives a fix for a window with no display', async () => {
  const { stdout, exitCode } = await tabwarden(['doctor', '--headed'], { DISPLAY: '', WAYLAND_DISPLAY: '' });

  expect(stdout).toMatch(/FAIL +Start .*needs a display.*\n +Fix +\S+ tabwarden doctor --headed/);
  expect(exitCode).toBe(1);
});

test('gives a fix for a browser that lacks a library', async () => {
  const complaint = 'chrome: error while loading shared libraries: libnss3.so';
  const browser = join(await folder({ chrome: `#!/bin/sh\necho "${complaint}" >&2\nexit 127\n` }), 'chrome');
  await chmod(browser, 0o755);

  const { stdout, exitCode } = await tabwarden(['doctor', '--browser', browser]);

  expect(stdout).toMatch(/FAIL +Start .*libnss3.*\n +Fix +sudo npx playwright-core@[\d.]+ install-deps chromium/);
  expect(exitCode).toBe(1);
});
