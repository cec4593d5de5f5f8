import { execFileSync } from 'node:child_process';
import { chmod, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folder } from '../support/folder.js';
import { bundle, PROJECT } from './program.js';

const PROGRAM = `
  import { BrowserSession, memoryStorage } from 'tabwarden';
  import { workspaceTools } from 'tabwarden/workspace';

  const tools = workspaceTools();
  const workspace = { root: process.env.ROOT };
  const session = await BrowserSession.launch({ workspace, storage: memoryStorage(), tools: [tools] });
  // Permissions do not bind root.
  if (process.getuid() === 0) process.setuid(65534);
  const long = 'x'.repeat(100_000);
  const results = await Promise.all([
    session.call('edit_file', { path: 'a.txt', oldText: 'kept', newText: long }),
    session.call('create_file', { path: 'a.txt', content: long, overwrite: true }),
    session.call('create_file', { path: 'new/folder/b.txt', content: long }),
    session.call('edit_file', { path: 'locked/a.txt', oldText: 'kept', newText: 'lost' }),
    session.call('create_file', { path: 'locked/b.txt', content: '' }),
    session.call('create_file', { path: 'locked/new/b.txt', content: '' }),
    session.call('edit_file', { path: 'locked.txt', oldText: 'kept', newText: 'lost' }),
    session.call('create_file', { path: 'small.txt', content: 'fits' }),
  ]);
  console.log(JSON.stringify({ results, review: await tools.review() }));
  await session.close();`;

test('a disk that fills in mid-write, a read-only folder and a read-only file are named, and lose nothing', async () => {
  const files = { 'a.txt': 'kept', 'locked.txt': 'kept', 'locked/a.txt': 'kept' };
  const root = await folder(files);
  const modes = { '.': 0o777, 'a.txt': 0o666, 'locked.txt': 0o444, 'locked/a.txt': 0o666, locked: 0o555 };
  for (const [path, mode] of Object.entries(modes)) await chmod(join(root, path), mode);
  onTestFinished(() => chmod(join(root, 'locked'), 0o755));

  // Past this limit the system does as on a full disk: it writes what fits, and refuses the next write.
  const printed = execFileSync('sh', ['-c', 'ulimit -f 8; exec "$0" --input-type=module', process.execPath], {
    input: (await bundle(PROGRAM)).code,
    cwd: PROJECT,
    env: { ...process.env, ROOT: root },
    encoding: 'utf8',
  });
  const { results, review } = JSON.parse(printed);
  const codes = results.map(({ code, status }) => code ?? status);
  expect(codes).toEqual([...Array(3).fill('disk_full'), ...Array(4).fill('permission_denied'), 'ok']);
  expect(results[0].text).toMatch(/^"a.txt" was not written, and nothing was changed .*The disk is full/);
  expect((await readdir(root, { recursive: true })).sort()).toEqual(
    [...Object.keys(files), 'locked', 'small.txt'].sort(),
  );
  for (const path of Object.keys(files)) expect(await readFile(join(root, path), 'utf8')).toBe('kept');
  expect(review.files).toMatchObject([{ path: 'small.txt' }]);
});
