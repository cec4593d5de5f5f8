import { chmod, open as openFile, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileStorage, memoryStorage, type StorageAdapter, StorageError } from 'tabwarden';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folder } from '../support/folder.js';
import { as, loginSite } from './site.js';
import { contentsOf, launch, logInAndClose } from './support.js';

const broken: [string, () => Promise<never>, RegExp][] = [
  [
    'throws',
    () => {
      throw new Error('The keychain is locked');
    },
    /storage adapter's \w+\(\) failed: The keychain is locked/,
  ],
  ['never answers', () => new Promise(() => {}), /storage adapter did not answer within 5 s/],
];
test.each(broken)(
  'an adapter that %s is told to host and model, and all else goes on',
  async (_name, fail, message) => {
    const storage: StorageAdapter = { get: fail, update: fail };
    const { session, errors } = await launch({ storage, confirm: () => ({ allow: true, remember: 'global' }) });
    const { text } = await session.openBrowserPage({ url: (await loginSite()).url });

    expect(text).toMatch(message);
    expect(await session.permissions.list()).toMatchObject([{ scope: 'session' }]);
    await expect(session.clearStorage()).rejects.toThrow(message);
    await session.close();
    expect(errors[0]).toBeInstanceOf(StorageError);
    expect(errors[0]?.message).toMatch(message);
  },
);

test('a full disk is reported and spoils nothing, and the login is saved once there is room', async () => {
  const [old, fresh, dir] = [await loginSite('a.localhost'), await loginSite('b.localhost'), await folder()];
  await logInAndClose({ storage: fileStorage(dir) }, old.url);
  const before = await contentsOf(dir);
  // A test cannot fill a disk, so each write does what it would on a full one: a part, and then ENOSPC.
  const handle = await openFile(import.meta.filename);
  await handle.close();
  const full = vi.spyOn(Object.getPrototypeOf(handle), 'writeFile').mockImplementation(async function (content) {
    await this.write(content.slice(0, 10));
    throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC', syscall: 'write' });
  });
  onTestFinished(() => full.mockRestore());
  const { session, open, errors } = await launch({ storage: fileStorage(dir) });
  await (await open(fresh.url)).evaluate(`logIn('bob')`);

  await expect.poll(() => errors[0]?.message).toMatch(/the disk is full. Free some space/);
  expect((await session.listBrowserPages({})).text).toContain('the disk is full');
  expect(await contentsOf(dir)).toBe(before);
  full.mockRestore();
  await session.close();
  const next = await launch({ storage: fileStorage(dir) });
  expect([await next.found(old.url), await next.found(fresh.url)]).toEqual([as('ann'), as('bob')]);
  expect(errors).toHaveLength(1);
});

test('a read-only store still gives its logins, and says why it takes no more', async () => {
  const [{ url }, dir] = [await loginSite(), await folder()];
  await logInAndClose({ storage: fileStorage(dir) }, url);
  const before = await contentsOf(dir);
  const { session, open, errors } = await launch({ storage: fileStorage(dir) });
  for (const name of await readdir(dir)) await chmod(join(dir, name), 0o444);
  await chmod(dir, 0o555);
  onTestFinished(() => chmod(dir, 0o700));
  const page = await open(url);
  expect(await page.evaluate('found')).toEqual(as('ann'));
  // Root is refused nothing.
  const isRoot = process.geteuid?.() === 0;
  try {
    if (isRoot) process.seteuid?.(65534);
    await page.evaluate(`logIn('bob')`);
    await session.close();
  } finally {
    if (isRoot) process.seteuid?.(0);
  }

  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining(`${dir}: permission was denied`)]);
  expect(await contentsOf(dir)).toBe(before);
});

test("one origin's damaged file is named and left alone, and spoils neither the others nor a clear of them", async () => {
  const [bad, good, dir] = [await loginSite('a.localhost'), await loginSite('b.localhost'), await folder()];
  await logInAndClose({ storage: fileStorage(dir) }, bad.url);
  const [, path = ''] = (await readdir(dir)).sort((a, b) => a.length - b.length).map((name) => join(dir, name));
  await writeFile(path, '{"vers');
  await logInAndClose({ storage: fileStorage(dir) }, good.url, 'bob');
  const { session, found, errors } = await launch({ storage: fileStorage(dir) });

  expect(await found(bad.url)).toMatchObject({ cookie: 'ann', local: null });
  expect(await found(good.url)).toEqual(as('bob'));
  expect(errors).toMatchObject([{ message: expect.stringContaining(`${path} is damaged`) }]);
  await expect(session.clearStorage()).rejects.toThrow(path);
  expect(await contentsOf(dir)).not.toContain('bob');
  expect(await readFile(path, 'utf8')).toBe('{"vers');
});

test.each([
  ['{"version":1,"cook', /damaged.*left alone/],
  ['{"version":1,"clearedAt":0,"cookies":7}', /damaged.*cookies is missing or of the wrong kind.*left alone/],
  ['{"version":2}', /newer format.*left alone/],
])('%s is reported and never overwritten', async (text, message) => {
  const storage = memoryStorage();
  await storage.update('site-data/global', () => text);

  const errors = await logInAndClose({ storage }, (await loginSite()).url);
  expect(errors.map((error) => error.message)).toEqual([expect.stringMatching(message)]);
  await expect((await launch({ storage })).session.clearStorage()).rejects.toThrow(message);
  expect(await storage.get('site-data/global')).toBe(text);
});

test('what could not be saved is saved once the store is back, and nothing stored is lost meanwhile', async () => {
  const [old, fresh, working] = [await loginSite('a.localhost'), await loginSite('b.localhost'), memoryStorage()];
  await logInAndClose({ storage: working }, old.url);
  let down = true;
  const check = async (key: string) => {
    if (down && key.startsWith('site-data')) throw new Error('Offline');
    return working;
  };
  const { session, open } = await launch({
    storage: {
      get: async (key) => (await check(key)).get(key),
      update: async (key, change) => (await check(key)).update(key, change),
    },
  });
  await open(old.url);
  await (await open(fresh.url)).evaluate(`logIn('bob')`);
  down = false;
  await session.close();

  const next = await launch({ storage: working });
  expect([await next.found(old.url), await next.found(fresh.url)]).toEqual([as('ann'), as('bob')]);
});
