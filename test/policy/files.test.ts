import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { PolicyEngine } from 'tabwarden/policy';
import { describe, expect, test } from 'vitest';
import { confine } from '../../src/common/confine.js';
import { folder } from '../support/folder.js';

const policy = new PolicyEngine({
  files: { protected: ['*.sqlite', 'config/private/', '/notes.txt', 'app/(admin)/[id]'] },
});

test.each([
  ...['.env', 'apps/web/.env.local', '.ENV', '.envrc', 'prod.env', 'credentials.json', 'certs/server.key', '.npmrc'],
  ...['.ssh/config', 'deploy/id_ed25519', '.git', 'vendor/lib/.git/hooks/pre-commit', '.docker/config.json'],
  ...['./a/../credentials.json', 'a\\credentials.json', 'credentials.json.', 'key.pem::$DATA', 'a\nb/.env'],
  ...['/home/me/.aws/credentials', 'C:\\project\\.env', '../.env', 'app/(admin)/[id]/page.tsx'],
  ...['data/app.sqlite', 'config/private/a/b.txt', 'notes.txt', '.tabwarden/worktrees/t1/config/private/b.txt'],
])('%j is protected', (path) => {
  expect(policy.isProtectedFile(path)).toBe(true);
  expect(policy.decide({ tool: 'read_file', path }).effect).toBe('deny');
});

test.each([
  ...['', '.', 'src/env.ts', 'environment.md', 'keyboard.js', '.gitignore', '.github/workflows/ci.yml'],
  ...['docs/notes.txt', 'config/private.md', 'src/credentials.ts', '..hidden'],
])('%j is not', (path) => {
  expect(policy.decide({ tool: 'read_file', path }).effect).toBe('allow');
});

describe('confinement', () => {
  async function workspace() {
    const base = await folder({ 'app/a.txt': '', 'app/.env': '', 'app-secrets/b.txt': '' });
    const links = {
      'app/inner': 'a.txt',
      'app/out': '../app-secrets',
      'app/dangling': '../app-secrets/new.txt',
      'app/harmless.txt': '.env',
      'app/credentials.json': 'a.txt',
      'app/loop': 'loop',
      alias: 'app',
    };
    for (const [path, target] of Object.entries(links)) await symlink(target, join(base, path));
    return {
      base,
      resolve: (path: string) => confine(join(base, 'alias'), path, (each) => policy.isProtectedFile(each)),
    };
  }

  test('gives the real path, whether or not the file exists', async () => {
    const { base, resolve } = await workspace();
    expect(await resolve('inner')).toBe(join(base, 'app/a.txt'));
    expect(await resolve(join(base, 'alias/new/deep.txt'))).toBe(join(base, 'app/new/deep.txt'));
    expect(await resolve('.')).toBe(join(base, 'app'));
  });

  test.each([
    ['../app-secrets/b.txt', 'outside_workspace'],
    ['out/b.txt', 'outside_workspace'],
    ['out/new/c.txt', 'outside_workspace'],
    ['dangling', 'outside_workspace'],
    ['harmless.txt', 'protected_file'],
    ['credentials.json', 'protected_file'],
    ['loop', 'bad_path'],
    ['a.txt\0', 'invalid_arguments'],
  ])('refuses %j', async (path, code) => {
    await expect((await workspace()).resolve(path)).rejects.toMatchObject({ code });
  });
});
