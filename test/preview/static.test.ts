import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PolicyEngine, PreviewManager } from 'tabwarden';
import { describe, expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { isListening } from './ports.js';
import { managerOn, rawGet } from './support.js';

const read = async (path: string, base: string) => (await fetch(new URL(path, base))).text();

describe('serving', () => {
  test('bytes are unchanged and never cached, on loopback, until close', async () => {
    const page = '\uFEFF<script>const end = "</body>";</script>';
    const { manager } = await managerOn({ 'index.html': page });
    const preview = await manager.open('index.html');
    expect(preview).toEqual({
      kind: 'static',
      path: 'index.html',
      url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:/),
    });
    const response = await fetch(preview.url);
    expect(Buffer.from(await response.arrayBuffer())).toEqual(Buffer.from(page));
    expect(response.headers.get('cache-control')).toBe('no-store');
    expect(manager.serves(preview.url)).toBe(true);
    expect(manager.serves(preview.url.replace('127.0.0.1', 'example.com'))).toBe(false);

    await manager.close();
    expect(manager.serves(preview.url)).toBe(false);
    expect(await isListening(new URL(preview.url).port)).toBe(false);
    await expect(manager.open('index.html')).rejects.toThrow(/closed/);
  });

  test('every spelling of one file, opened at once, gives one address', async () => {
    const { manager, root } = await managerOn({ 'a/index.html': 'A' });
    const file = join(root, 'a/index.html');
    const spellings = ['a/index.html', './a/../a/index.html', file, pathToFileURL(file).href];
    const previews = await Promise.all(spellings.map((path) => manager.open(path)));
    expect(new Set(previews.map(({ url }) => url)).size).toBe(1);
  });

  test.each(['сайт/страница.html', 'a b#c%d?e+f&g.html', '%41.htm', 'INDEX.HTML', '[x]/{a,b}.html', '.out/a.html'])(
    '%s is served and watched',
    async (path) => {
      const { manager, root, events } = await managerOn({ [path]: 'one' });
      const { url } = await manager.open(path);
      const response = await fetch(url);
      expect([await response.text(), response.headers.get('content-type')]).toEqual(['one', 'text/html;charset=utf-8']);
      writeFileSync(join(root, path), 'two');
      await expect.poll(() => events.change[0]).toMatchObject({ action: 'reload', paths: [path], urls: [url] });
      expect(events.change[0].affects(url)).toBe(true);
    },
  );

  test('an address is looked up under the root, then from the page folder upwards', async () => {
    const { manager } = await managerOn({
      'site/pages/a.html': 'A',
      'site/shared.css': 'shared',
      'site/assets/app.js': 'site app',
      'site/docs/index.html': 'docs',
      'site/about.html': 'about',
      'other/index.html': 'B',
      'other/assets/app.js': 'other app',
      'logo.svg': 'root logo',
      'site/logo.svg': 'site logo',
    });
    const [{ url }, other] = [await manager.open('site/pages/a.html'), await manager.open('other/index.html')];
    expect(await read('../shared.css', url)).toBe('shared');
    expect(await read('/assets/app.js', url)).toBe('site app');
    expect(await read('/assets/app.js', other.url)).toBe('other app');
    expect(await read('../../logo.svg', url)).toBe('root logo');
    expect(await read('/about', url)).toBe('about');
    expect((await fetch(new URL('/docs?a=1', url))).url).toBe(new URL('/docs/?a=1', url).href);
    expect((await fetch(new URL('/gone.js', url))).status).toBe(404);
    expect((await fetch(url, { method: 'POST' })).status).toBe(405);
  });

  test('a page in a legacy encoding is not declared as UTF-8', async () => {
    const { manager } = await managerOn({ 'index.html': new Uint8Array([0xcf, 0xf0, 0xe8]) });
    expect((await fetch((await manager.open('index.html')).url)).headers.get('content-type')).toBe('text/html');
  });

  test.each([
    ['bytes=2-4', 206, '234'],
    ['bytes=8-', 206, '89'],
    ['bytes=5-2', 200, '0123456789'],
    ['bytes=-3', 200, '0123456789'],
  ])('the range %s', async (range, status, body) => {
    const { manager } = await managerOn({ 'index.html': '', 'clip.mp4': '0123456789' });
    expect(await rawGet((await manager.open('index.html')).url, '/clip.mp4', { range })).toEqual({ status, body });
  });
});

describe('refusals', () => {
  test('protected and hidden files, ways out of the workspace, and foreign hosts', async () => {
    const outside = await folder({ 'secret.txt': 'SECRET' });
    const secrets = [
      '.env',
      '.git/config',
      'credentials.json',
      'a/server.key',
      '.vscode/settings.json',
      'notes.private',
    ];
    const { manager, root } = await managerOn(
      { 'index.html': 'page', ...Object.fromEntries(secrets.map((name) => [name, 'SECRET'])) },
      { policy: new PolicyEngine({ files: { protected: ['*.private'] } }) },
    );
    symlinkSync(outside, join(root, 'out'));
    symlinkSync(join(root, '.env'), join(root, 'innocent.txt'));
    const { url } = await manager.open('index.html');
    const up = `/..${outside.slice(outside.lastIndexOf('/'))}/secret.txt`;
    const disguised = [
      '/%2eenv',
      '//.env',
      '/a/../.env',
      '/.env/',
      '/index.html%00',
      up,
      up.replace('../', '%2e%2e%2f'),
    ];
    for (const path of [...secrets.map((name) => `/${name}`), '/out/secret.txt', '/innocent.txt', ...disguised]) {
      expect(await rawGet(url, path), path).toEqual({ status: 403, body: expect.not.stringContaining('SECRET') });
    }
    const { port } = new URL(url);
    for (const host of ['evil.test', `evil.test:${port}`, `127.0.0.1.evil.test:${port}`, '127.0.0.1:1']) {
      expect((await rawGet(url, '/index.html', { host })).status, host).toBe(403);
    }
    expect(await rawGet(url, '/index.html', { host: `localhost:${port}` })).toEqual({ status: 200, body: 'page' });
  });

  test.each([
    ['app.js', /not an \.html or \.htm file/],
    ['gone.html', /does not exist/],
    ['site', /is a folder/],
    ['../page.html', /outside the workspace/],
    ['.git/page.html', /protected/],
    ['https://example.com/a.html', /is a URL/],
    ['file:///a%2Fb.html', /not the URL of a local file/],
    ['', /Give the path/],
  ])('opening %j names the cause', async (path, cause) => {
    const { manager } = await managerOn({ 'app.js': '', 'site/a.css': '', '.git/page.html': '' });
    await expect(manager.open(path)).rejects.toThrow(cause);
  });

  test('bad options are named', async () => {
    expect(() => new PreviewManager({} as never)).toThrow(/root/);
    expect(() => new PreviewManager({ root: '.', startTimeoutMs: -1 })).toThrow(/startTimeoutMs/);
    await expect(new PreviewManager({ root: join(await folder(), 'gone') }).open('a.html')).rejects.toThrow(/folder/);
  });
});

describe('saves', () => {
  async function loaded(files: Record<string, string>, loads: Record<string, string>) {
    const made = await managerOn({ 'index.html': 'page', ...files });
    const { url } = await made.manager.open('index.html');
    await rawGet(url, '/index.html', { 'sec-fetch-dest': 'document' });
    for (const [path, destination] of Object.entries(loads)) {
      await rawGet(url, path, { 'sec-fetch-dest': destination, referer: url });
    }
    const changesAfter = (path: string, content: string) => {
      writeFileSync(join(made.root, path), content);
      made.manager.flush();
      return made.events.change.splice(0);
    };
    return { ...made, url, changesAfter };
  }

  test('a sheet swaps styles; a script, data, or a sheet that a script fetched reloads', async () => {
    const loads = { '/a.css': 'style', '/a.mjs': 'script', '/data.json': 'empty', '/fetched.css': 'empty' };
    const { changesAfter } = await loaded({ 'a.css': '', 'a.mjs': '', 'data.json': '', 'fetched.css': '' }, loads);
    expect(changesAfter('a.css', 'new')).toMatchObject([{ action: 'swap-styles', paths: ['a.css'] }]);
    for (const path of ['a.mjs', 'data.json', 'fetched.css']) {
      expect(changesAfter(path, 'new')).toMatchObject([{ action: 'reload', paths: [path] }]);
    }
  });

  test('flush finds every one of many saves of the same size, made with no pause', async () => {
    const { changesAfter } = await loaded({}, {});
    for (let version = 100; version < 300; version++) expect(changesAfter('index.html', `${version}`)).toHaveLength(1);
  });

  test('a file that failed to load counts once it is created, and again when it is removed', async () => {
    const { root, events } = await loaded({}, { '/new/app.js': 'script' });
    mkdirSync(join(root, 'new'));
    writeFileSync(join(root, 'new/app.js'), 'made');
    await expect.poll(() => events.change.splice(0)).toMatchObject([{ paths: ['new/app.js'] }]);
    rmSync(join(root, 'new'), { recursive: true });
    await expect.poll(() => events.change).toMatchObject([{ paths: ['new/app.js'] }]);
  });

  test('requests for missing files, however many, do not crowd out a file that is loaded later', async () => {
    const { manager, root, events } = await managerOn({ 'a/b/c/d/e/f/g/index.html': '', 'late.js': '' });
    const { url } = await manager.open('a/b/c/d/e/f/g/index.html');
    await Promise.all(Array.from({ length: 70 }, (_, n) => rawGet(url, `/gone-${n}`)));
    await rawGet(url, '/late.js');
    writeFileSync(join(root, 'late.js'), 'new');
    manager.flush();
    expect(events.change).toMatchObject([{ paths: ['late.js'] }]);
  });

  test('each of three saves by rename is seen', async () => {
    const { root, events } = await loaded({}, {});
    for (const version of ['one', 'two', 'three']) {
      writeFileSync(join(root, 'draft'), version);
      renameSync(join(root, 'draft'), join(root, 'index.html'));
      await expect.poll(() => events.change.splice(0)).toMatchObject([{ paths: ['index.html'] }]);
    }
  });

  test('a save affects only the pages that loaded the file', async () => {
    const { manager, url, changesAfter } = await loaded(
      { 'b.html': '', 'a.js': '', 'deep.js': '' },
      { '/a.js': 'script' },
    );
    const other = (await manager.open('b.html')).url;
    await rawGet(url, '/b.html', { 'sec-fetch-dest': 'document', referer: url });
    await rawGet(url, '/deep.js', { 'sec-fetch-dest': 'script', referer: new URL('/a.js', url).href });
    const views = [`${url}?q#top`, other, new URL('/pushed/route', url).href, 'https://example.com/index.html'];
    expect(views.map(changesAfter('deep.js', 'new')[0].affects)).toEqual([true, false, true, false]);
    expect(views.map(changesAfter('b.html', 'new')[0].affects)).toEqual([false, true, true, false]);
  });

  test('a log file and a large node_modules beside the page cause no change and get no watchers', async () => {
    const watchers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'FSEventWrap').length;
    const packages = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`node_modules/p${n}/index.js`, '']));
    const { root, events, changesAfter } = await loaded({ ...packages, 'debug.log': '' }, { '/gone/a.js': 'script' });
    expect(changesAfter('debug.log', 'line')).toEqual([]);
    expect(changesAfter('node_modules/p1/index.js', 'new')).toEqual([]);
    writeFileSync(join(root, 'index.html'), 'new');
    await expect.poll(() => events.change).toMatchObject([{ paths: ['index.html'] }]);
    await expect.poll(watchers).toBeGreaterThan(0);
    expect(watchers()).toBeLessThan(4);
  });
});
