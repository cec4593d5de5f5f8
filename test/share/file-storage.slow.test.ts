import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'esbuild';
import fc from 'fast-check';
import { checkStorageAdapter, fileStorage, memoryStorage, type StorageAdapter, StorageError } from 'tabwarden';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cookieOf } from '../../src/site-data/cookies.js';
import { SiteStore } from '../../src/site-data/site-store.js';
import { folder } from '../support/folder.js';

async function onlyFile(dir: string) {
  const names = await readdir(dir);
  expect(names).toHaveLength(1);
  return join(dir, names[0] ?? '');
}

async function startSaver(program: string, dir: string, name: string) {
  const child = spawn(process.execPath, [program, dir, name], { stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  let printed = '';
  child.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  await once(child.stdout, 'data');
  return { child, saved: () => Number(printed.trim().split('\n').at(-1)) };
}

async function buildSaver() {
  const outfile = join(await folder(), 'saver.mjs');
  await build({
    entryPoints: [join(import.meta.dirname, 'fixtures/saver.ts')],
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile,
  });
  return outfile;
}

async function savedCounts(dir: string, name: string) {
  const store = new SiteStore(fileStorage(dir), 'global', '');
  const cookies = [...((await store.readIndex())?.cookies.values() ?? [])].map(cookieOf);
  const entries = (await store.readOrigin('http://a.test', 0)).flatMap((text) => JSON.parse(text).entries);
  const local = entries.find(([path]) => path[1] === name)?.[1];
  return [Number(cookies.find((cookie) => cookie.name === name)?.value), Number(local ?? 0)];
}

describe('fileStorage', () => {
  test('is readable by its owner alone, and keeps any key inside its folder', async () => {
    const dir = join(await folder(), 'new/store');
    await fileStorage(dir).update(`../../${'long/'.repeat(100)}\0`, () => 'secret');

    expect((await stat(dir)).mode & 0o777).toBe(0o700);
    expect((await stat(await onlyFile(dir))).mode & 0o777).toBe(0o600);
  });

  test.each([
    ['\0\0\0', /is damaged.*not JSON.*left alone/],
    ['', /is damaged.*is empty.*left alone/],
    ['{"version":1,"value":3}', /is damaged.*left alone/],
    ['{"version":2,"value":"a"}', /newer format \(version 2.*Upgrade/],
  ])('refuses a file that holds %j, names it and leaves it alone', async (text, message) => {
    const dir = await folder();
    const storage = fileStorage(dir);
    await storage.update('key', () => 'a');
    const path = await onlyFile(dir);
    await writeFile(path, text);

    await expect(storage.get('key')).rejects.toThrow(path);
    await expect(storage.update('key', () => 'b')).rejects.toThrow(message);
    expect(await readFile(await onlyFile(dir), 'utf8')).toBe(text);
  });

  test('reads a file that an editor has saved with a byte-order mark and other line ends', async () => {
    const dir = await folder();
    await fileStorage(dir).update('key', () => 'a');
    await writeFile(await onlyFile(dir), '\uFEFF{\r\n  "value": "b",\r\n  "version": 1\r\n}');
    expect(await fileStorage(dir).get('key')).toBe('b');
  });

  test.each([
    ['EDQUOT', /the disk is full/],
    ['EROFS', /read-only/],
  ])('explains %s, and keeps the old value', async (code, message) => {
    const dir = await folder();
    const storage = fileStorage(dir);
    await storage.update('key', () => 'old');
    // A test can neither set a quota nor mount a disk.
    const handle = await open(await onlyFile(dir));
    await handle.close();
    vi.spyOn(Object.getPrototypeOf(handle), 'writeFile').mockRejectedValueOnce(
      Object.assign(new Error(code), { code, syscall: 'write' }),
    );
    onTestFinished(() => void vi.restoreAllMocks());

    const error = await storage.update('key', () => 'new').catch((error) => error);
    expect(error).toBeInstanceOf(StorageError);
    expect(error.message).toMatch(message);
    expect(await readFile(await onlyFile(dir), 'utf8')).toContain('old');
  });

  test('explains a path that is a file', async () => {
    const path = join(await folder({ taken: '' }), 'taken');
    await expect(fileStorage(path).update('key', () => 'a')).rejects.toThrow(/leads through a file/);
  });

  test('loses no finished save in 50 kills at random moments, with five processes saving at once', async () => {
    const [program, dir] = [await buildSaver(), await folder()];
    const delays = fc.sample(fc.integer({ min: 0, max: 60 }), { numRuns: 50, seed: 7 });
    const saved = new Map<string, number>();
    const lane = async () => {
      while (delays.length > 0) {
        const [name, delay] = [`saver${delays.length}`, delays.pop()];
        const saver = await startSaver(program, dir, name);
        await sleep(delay);
        saver.child.kill('SIGKILL');
        expect(await once(saver.child, 'close')).toEqual([null, 'SIGKILL']);
        saved.set(name, saver.saved());
      }
    };
    await Promise.all(Array.from({ length: 5 }, lane));

    expect(saved.size).toBe(50);
    for (const [name, count] of saved) {
      for (const stored of await savedCounts(dir, name)) expect([count, count + 1]).toContain(stored);
    }
  });

  test('goes past a writer that is stuck, which then starts again and overwrites nothing', async () => {
    const [program, dir] = [await buildSaver(), await folder()];
    const stuck = await startSaver(program, dir, 'stuck');
    const isSavingCookies = async () =>
      (await readdir(dir)).some((name) => /^site-data-global-\w+\.json.*draft$/.test(name));
    do {
      stuck.child.kill('SIGCONT');
      await sleep(Math.random() * 10);
      stuck.child.kill('SIGSTOP');
      await sleep(20);
    } while (!(await isSavingCookies()));
    await fileStorage(dir).update('site-data/global', (text = '') => text.replace('"origins":[', '$&"http://b.test",'));
    const before = stuck.saved();
    stuck.child.kill('SIGCONT');

    await expect.poll(stuck.saved).toBeGreaterThan(before + 1);
    expect(await fileStorage(dir).get('site-data/global')).toContain('http://b.test');
  });
});

describe('checkStorageAdapter', () => {
  test('passes the adapters that ship', async () => {
    const dir = await folder();
    await expect(checkStorageAdapter(() => fileStorage(dir))).resolves.toBeUndefined();
    await expect(checkStorageAdapter(memoryStorage())).resolves.toBeUndefined();
  });

  const faults: [RegExp, (good: StorageAdapter) => Partial<StorageAdapter>][] = [
    [
      /at the same time/,
      (good) => ({
        async update(key, change) {
          const next = change(await good.get(key));
          await good.update(key, () => next);
        },
      }),
    ],
    [/never written/, (good) => ({ get: async (key) => (await good.get(key)) ?? (null as never) })],
    [/deletes/, (good) => ({ update: (key, change) => good.update(key, (old) => change(old) ?? old) })],
    [/megabyte/, (good) => ({ update: (key, change) => good.update(key, (old) => change(old)?.slice(0, 2560)) })],
    [/change throws/, (good) => ({ update: (key, change) => good.update(key, change).catch(() => {}) })],
    [
      /keys that differ/,
      (good) => ({
        get: (key) => good.get(key.toLowerCase()),
        update: (key, change) => good.update(key.toLowerCase(), change),
      }),
    ],
  ];
  test.each(faults)('names the broken rule %s', async (rule, fault) => {
    const good = memoryStorage();
    await expect(checkStorageAdapter({ ...good, ...fault(good) })).rejects.toThrow(rule);
  });

  test('finds connections that share nothing', async () => {
    await expect(checkStorageAdapter(memoryStorage)).rejects.toThrow(/read by everyone/);
  });
});
