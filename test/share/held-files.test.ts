import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { fileStorage } from 'tabwarden';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folder } from '../support/folder.js';

/** No Windows runs here, so the platform's name and its refusals are played. */
function refuseRenames(times: number) {
  const { rename } = fs;
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  const renaming = vi.spyOn(fs, 'rename').mockImplementation(async (from, to) => {
    if (renaming.mock.calls.length > times) return rename(from, to);
    throw Object.assign(new Error('EPERM'), { code: 'EPERM', syscall: 'rename' });
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    platform.mockRestore();
    renaming.mockRestore();
    syncBuiltinESMExports();
  });
  return renaming;
}

test('a rename that a scanner holds up goes through when it lets go', async () => {
  const storage = fileStorage(await folder());
  const renaming = refuseRenames(4);
  await storage.update('key', () => 'new');
  expect([await storage.get('key'), renaming.mock.calls.length]).toEqual(['new', 5]);
});

test('a file that stays held keeps its value, and the error names the likely cause', async () => {
  const dir = await folder();
  const storage = fileStorage(dir);
  await storage.update('key', () => 'old');
  refuseRenames(Number.POSITIVE_INFINITY);
  await expect(storage.update('key', () => 'new')).rejects.toThrow('virus scanner');
  expect([await storage.get('key'), (await fs.readdir(dir)).length]).toEqual(['old', 1]);
});
