import { readdir, readFile, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { PageData, SessionOptions, ToolResult } from 'tabwarden';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { open } from '../support/session.js';

const attachment = (name: string, more = {}) => ({ 'content-disposition': `attachment; filename="${name}"`, ...more });

async function site(options: SessionOptions = {}) {
  const root = await folder({ 'plain-file': '' });
  const opened = await open(
    {
      '/': `<a id=report href=/report>Report</a> <a id=blank href=/report target=_blank>Tab</a> <a id=evil href=/evil>Evil</a>
        <a id=broken href=/broken>Broken</a> <a id=endless href=/endless>Endless</a> <a id=blob download=note.txt>Blob</a>
        <script>blob.href = URL.createObjectURL(new Blob(['from a blob']))</script>`,
      '/report': (_request, response) => response.writeHead(200, attachment('report.csv')).end('a,b'),
      '/evil': (_request, response) => response.writeHead(200, attachment('../../.bashrc')).end('x'),
      '/broken': (request, response) =>
        response
          .writeHead(200, attachment('big.bin', { 'content-length': 99_999 }))
          .write('x'.repeat(5000), () => request.socket.end()),
      '/endless': (_request, response) => response.writeHead(200, attachment('endless.bin')).write('x'.repeat(100_000)),
    },
    { workspace: { root }, ...options, limits: { settleMs: 30_000, ...options.limits } },
  );
  return { ...opened, downloads: join(root, '.tabwarden', 'downloads') };
}

const savedPath = ({ data }: ToolResult) =>
  (data as PageData).events.find(({ kind }) => kind === 'download')?.path ?? '';

test('links, a new tab, navigation and a blob each give a saved path, unique, and the page lives', async () => {
  const { session, call, server, downloads } = await site();
  const results = [
    await call('click_element', { selector: '#report' }),
    await call('click_element', { selector: '#blank' }),
    await call('navigate_page', { url: `${server.url}/report` }),
    await session.call('open_browser_page', { url: `${server.url}/report` }),
    await call('click_element', { selector: '#blob' }),
  ];
  const paths = results.map(savedPath);
  const names = ['report.csv', 'report (2).csv', 'report (3).csv', 'report (4).csv', 'note.txt'];
  expect(paths).toEqual(names.map((name) => join(downloads, name)));
  expect(await Promise.all(paths.map((path) => readFile(path, 'utf8')))).toEqual([
    'a,b',
    'a,b',
    'a,b',
    'a,b',
    'from a blob',
  ]);
  expect(results[0]?.text).toContain(`download saved: ${paths[0]}`);
  expect((await call('read_page', { full: true })).text).toContain('link "Report"');
});

test('a name cannot leave the folder or hide the file', async () => {
  const { call, downloads } = await site();
  const path = savedPath(await call('click_element', { selector: '#evil' }));
  expect(dirname(path)).toBe(downloads);
  expect(basename(path)).toMatch(/^[^.].*bashrc/);
});

test.each([
  ['#broken', {}, /download failed: big.bin: the transfer broke off/],
  ['#endless', { limits: { downloadBytes: 10_000 } }, /download failed: endless.bin: .*limit of 10000 bytes/],
  ['#report', { downloadsDir: 'plain-file/inside' }, /download failed: report.csv: ENOTDIR/],
])('%s with %o is reported as failed, and leaves no file', async (selector, options, report) => {
  const { call, downloads } = await site(options);
  expect((await call('click_element', { selector })).text).toMatch(report);
  expect(await readdir(downloads).catch(() => [])).toEqual([]);
});

test('a link in the project cannot send downloads out of the workspace', async () => {
  const { call, downloads } = await site();
  const elsewhere = await folder();
  await symlink(elsewhere, dirname(downloads));
  expect((await call('click_element', { selector: '#report' })).text).toMatch(
    /download failed: .*outside the workspace/,
  );
  expect(await readdir(elsewhere)).toEqual([]);
});
