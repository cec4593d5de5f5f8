import { execFileSync } from 'node:child_process';
import { chmod, link, readdir, stat, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { PolicyEngine } from 'tabwarden';
import { workspaceTools } from 'tabwarden/workspace';
import { describe, expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { workspace } from './workspace.js';

describe('read_file', () => {
  test('numbers lines, and takes a range', async () => {
    const { call, asked } = await workspace({ 'a.txt': 'one\r\ntwo\r\nthree\r\n', empty: '' });
    const result = await call('read_file', { path: 'a.txt', startLine: 2, endLine: 9 });
    expect(result.text).toContain('a.txt, lines 2-3 of 3.');
    expect(result.text).toContain('2\ttwo\n3\tthree');
    expect((await call('read_file', { path: 'empty' })).text).toBe('empty is empty.');
    expect((await call('read_file', { path: 'a.txt', startLine: 4 })).text).toContain('has 3 lines');
    expect((await call('read_file', { path: 'a.txt', startLine: 2, endLine: 1 })).status).toBe('invalid_call');
    expect(asked).toEqual([]);
  });

  test('shows source code as it is, so that the model can quote it', async () => {
    const source = ['<main class="a">&amp;</main>', '+ button "Go" [e1]', '# Title', String.raw`a\b <unchanged>`];
    const { call } = await workspace({ 'a.html': source.join('\n') });
    const { text } = await call('read_file', { path: 'a.html' });
    expect(text).toContain(
      source
        .slice(0, 3)
        .map((line, index) => `${index + 1}\t${line}`)
        .join('\n'),
    );
  });

  test('a long file can be read whole by following the results', async () => {
    const lines = Array.from({ length: 900 }, (_, index) => `line ${index} 🦊`);
    const { call } = await workspace(
      { long: lines.join('\n'), wide: '🦊'.repeat(9_000) },
      { limits: { resultChars: 3_000 } },
    );
    const read: string[] = [];
    for (let startLine = 1; startLine; ) {
      const { text } = await call('read_file', { path: 'long', startLine });
      read.push(...(text.match(/(?<=\t).*/g) ?? []));
      startLine = Number(/Continue with startLine: (\d+)/.exec(text)?.[1]);
    }
    expect(read).toEqual(lines);
    const { text } = await call('read_file', { path: 'wide' });
    expect([text.includes('Line 1 is cut short'), text.isWellFormed()]).toEqual([true, true]);
  });

  test('says why a file is no text to read', async () => {
    const png = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
    const { call, root } = await workspace({
      png,
      zeros: Buffer.alloc(64),
      huge: 'a'.repeat(10 * 2 ** 20 + 1),
      'dir/a': '',
    });
    execFileSync('mkfifo', [join(root, 'pipe')]);
    const paths = ['png', 'zeros', 'huge', 'dir', 'pipe', 'missing'];
    const codes = await Promise.all(paths.map(async (path) => (await call('read_file', { path })).code));
    expect(codes).toEqual(['binary_file', 'binary_file', 'file_too_large', 'not_a_file', 'not_a_file', 'not_found']);
    expect((await call('read_file', { path: 'a/'.repeat(25_000) })).status).toBe('invalid_call');
  });
});

describe('edit_file', () => {
  test('returns the path and a diff, keeps permissions, and leaves no other file', async () => {
    const { call, root, text, asked } = await workspace({ 'run.sh': 'a\nb\n' });
    await chmod(join(root, 'run.sh'), 0o751);
    const result = await call('edit_file', { path: join(root, 'run.sh'), oldText: 'b', newText: '$& $1' });
    const diff = '--- a/run.sh\n+++ b/run.sh\n@@ -1,2 +1,2 @@\n a\n-b\n+$& $1\n';
    expect(result.data).toEqual({ path: 'run.sh', status: 'modified', diff });
    expect(await text('run.sh')).toBe('a\n$& $1\n');
    expect((await stat(join(root, 'run.sh'))).mode & 0o777).toBe(0o751);
    expect([await readdir(root), asked]).toEqual([['run.sh'], []]);
  });

  test.each([
    ['x', 'ambiguous_match', 'lines 1, 3'],
    ['aa', 'ambiguous_match', 'lines 2, 2'],
    ['y', 'no_match', 'Read the file again'],
    ['x\n  aaa', 'no_match', 'only in spacing'],
    ['2\taaa', 'no_match', 'line numbers'],
  ])('%j changes nothing: %s', async (oldText, code, hint) => {
    const { call, text } = await workspace({ a: 'x\n\taaa\nx\n' });
    const result = await call('edit_file', { path: 'a', oldText, newText: 'z' });
    expect(result).toMatchObject({ code, text: expect.stringContaining(hint) });
    expect(await text('a')).toBe('x\n\taaa\nx\n');
  });

  test('edits sent together all land, and a read sent after them sees them', async () => {
    const { call } = await workspace({ a: '1 2 3 3' });
    const edits = ['1', '2', '3'].map((oldText) =>
      call('edit_file', { path: 'a', oldText, newText: '', replaceAll: true }),
    );
    expect((await call('read_file', { path: 'a' })).data.text).toBe('   ');
    await Promise.all(edits);
  });

  test('an edit that would outgrow the limit, or split a character, changes nothing', async () => {
    const content = '🦊'.repeat(100_000);
    const { call, text } = await workspace({ a: content });
    const edit = async (oldText, newText) =>
      (await call('edit_file', { path: 'a', oldText, newText, replaceAll: true })).code;
    expect([await edit('🦊', content), await edit('\ud83e', '')]).toEqual(['file_too_large', 'no_match']);
    expect(await text('a')).toBe(content);
  });

  test('a hard-linked file stays one file', async () => {
    const { call, root, text } = await workspace({ a: 'old' });
    await link(join(root, 'a'), join(root, 'b'));
    await call('edit_file', { path: 'a', oldText: 'old', newText: 'new' });
    expect([await text('b'), await readdir(root)]).toEqual(['new', ['a', 'b']]);
  });

  test('asks first when the policy says so', async () => {
    const policy = new PolicyEngine({ files: { confirmEdits: true } });
    const { call, text, asked } = await workspace({ a: 'x' }, { policy, answer: () => ({ allow: false }) });
    expect((await call('edit_file', { path: 'a', oldText: 'x', newText: 'y' })).status).toBe('declined');
    expect([await text('a'), asked[0].path]).toEqual(['x', 'a']);
  });
});

describe('encodings and line ends', () => {
  const singleByte = (label: string) => (text: string) => {
    const all = new TextDecoder(label).decode(
      Uint8Array.from({ length: 256 }, (_, byte) => byte),
      { stream: true },
    );
    return Buffer.from([...text].map((character) => all.indexOf(character)));
  };
  const encodings = {
    'UTF-8': (text: string) => Buffer.from(text),
    'UTF-8 with a BOM': (text: string) => Buffer.from(`\uFEFF${text}`),
    'UTF-16LE': (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'UTF-16BE': (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
    'UTF-16LE with no BOM': (text: string) => Buffer.from(text, 'utf16le'),
    'Windows-1251': singleByte('windows-1251'),
  };

  test.each(Object.keys(encodings))('%s survives an edit and an overwrite', async (name) => {
    for (const end of ['\n', '\r\n', '\r']) {
      const saved = (text: string) => encodings[name](text.replaceAll('\n', end));
      const { call, bytes } = await workspace({ a: saved('Привет\nмир\nконец') });
      expect((await call('read_file', { path: 'a' })).data.text).toBe('Привет\nмир\nконец');
      await call('edit_file', { path: 'a', oldText: 'Привет\nмир', newText: 'Пока\nвесь\nмир' });
      expect(await bytes('a')).toEqual(saved('Пока\nвесь\nмир\nконец'));
      await call('create_file', { path: 'a', content: 'Снова\n', overwrite: true });
      expect(await bytes('a')).toEqual(saved('Снова\n'));
    }
  });

  test('a character that the code page lacks changes nothing', async () => {
    const saved = singleByte('windows-1252');
    const { call, bytes } = await workspace({ a: saved('café “5 €”') });
    expect((await call('read_file', { path: 'a' })).text).toMatch(/windows-1252 is a guess.*café “5 €”/s);
    expect((await call('edit_file', { path: 'a', oldText: '€', newText: '₽' })).code).toBe('unencodable');
    expect(await bytes('a')).toEqual(saved('café “5 €”'));
  });

  test.each([
    ['<!doctype html>\n<meta charset="koi8-r">', 'koi8-r', 'Привет'],
    ['<?xml version="1.0" encoding="ISO-8859-2"?>', 'iso-8859-2', 'żółć'],
    ['#!/usr/bin/python\n# -*- coding: cp866 -*-', 'ibm866', 'Привет'],
  ])(
    'a file that starts with %j, and is not UTF-8, is read and written in that code page',
    async (start, codePage, word) => {
      const saved = singleByte(codePage);
      const { call, bytes } = await workspace({ a: saved(`${start}\n${word} OLD`) });
      expect((await call('read_file', { path: 'a' })).data.text).toBe(`${start}\n${word} OLD`);
      await call('edit_file', { path: 'a', oldText: 'OLD', newText: word });
      expect(await bytes('a')).toEqual(saved(`${start}\n${word} ${word}`));
    },
  );

  test.each(['# Vibe coding: Mac setup', '<meta charset="koi8-r">'])(
    'ASCII that starts with %j is UTF-8',
    async (start) => {
      const { call, bytes } = await workspace({ a: `${start}\nOLD` });
      await call('edit_file', { path: 'a', oldText: 'OLD', newText: 'Café' });
      expect(await bytes('a')).toEqual(Buffer.from(`${start}\nCafé`));
    },
  );

  test.each([
    ['windows-1251', '@charset "windows-1251";\n/* Шапка сайта */\nh1 {}'],
    ['windows-1252', 'name;city\nJosé;São Paulo\nMüller;Köln'],
    ['shift_jis', 'こんにちは世界、これは日本語です'],
  ])('%s is recognised', async (encoding, text) => {
    const { call } = await workspace({ a: iconv.encode(text, encoding) });
    expect((await call('read_file', { path: 'a' })).data.text).toBe(text);
  });

  test('UTF-8 stays UTF-8 despite a stale declaration, a quoted one, or a stray byte', async () => {
    const cut = (text: string) => Buffer.concat([Buffer.from(text), Buffer.of(0xd0)]);
    const meta = '<meta charset="koi8-r">';
    const { call, bytes, text } = await workspace({
      stale: `${meta}мир`,
      code: `a = '${meta}'`,
      log: cut('Привет 📀 '),
    });
    expect((await call('read_file', { path: 'stale' })).data.text).toBe(`${meta}мир`);
    await call('edit_file', { path: 'code', oldText: 'a =', newText: 'я =' });
    expect(await text('code')).toBe(`я = '${meta}'`);
    expect((await call('read_file', { path: 'log' })).data.text).toBe('Привет 📀 \uFFFD');
    await call('edit_file', { path: 'log', oldText: 'Привет', newText: 'Пока' });
    expect(await bytes('log')).toEqual(cut('Пока 📀 '));
  });

  test('a file that is damaged in the middle is called a guess, and an edit leaves its other bytes', async () => {
    const log = (end: string) => Buffer.concat([Buffer.from('Привет '), Buffer.of(0xd0), Buffer.from(` мир ${end}`)]);
    const { call, bytes } = await workspace({ log: log('OLD') });
    expect((await call('read_file', { path: 'log' })).text).toContain('is a guess');
    await call('edit_file', { path: 'log', oldText: 'OLD', newText: 'NEW' });
    expect(await bytes('log')).toEqual(log('NEW'));
  });

  test('the host can name the code page', async () => {
    const { call } = await workspace({ a: singleByte('koi8-r')('Привет') }, { toolOptions: { codePage: 'koi8-r' } });
    expect((await call('read_file', { path: 'a' })).data.text).toBe('Привет');
    expect(() => workspaceTools({ codePage: 'shift_jis' })).toThrow(/single-byte/);
  });

  test('whatever surrounds an edit stays byte for byte, mixed line ends and broken UTF-8 too', async () => {
    const pieces = ['a', 'b ', '\n', '\r\n', '\r', '\xe9', '\xd0\xb6', '\x81', '\xff', '\t'];
    const around = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 25 });
    const samples = fc.sample(fc.tuple(around, around), { seed: 8, numRuns: 150 });
    const saved = ([before, after]: string[], word: string) => Buffer.from(`#${before}${word}${after}`, 'latin1');
    const { call, bytes } = await workspace(
      Object.fromEntries(samples.map((sample, at) => [at, saved(sample, 'OLD')])),
    );
    for (const [at, sample] of samples.entries()) {
      await call('edit_file', { path: `${at}`, oldText: 'OLD', newText: 'NEW' });
      expect(await bytes(`${at}`)).toEqual(saved(sample, 'NEW'));
    }
  });
});

describe('create_file', () => {
  test('makes folders, and replaces a file only when told to', async () => {
    const { call, text } = await workspace();
    const path = 'сайт/new page.html';
    expect((await call('create_file', { path, content: 'a\n' })).data).toMatchObject({ path, status: 'added' });
    expect((await call('create_file', { path, content: 'b\n' })).code).toBe('file_exists');
    expect((await call('create_file', { path: `${path}/b`, content: '' })).code).toBe('not_a_folder');
    expect((await call('create_file', { path: 'empty', content: '' })).status).toBe('ok');
    expect((await call('create_file', { path: 'n'.repeat(255), content: '' })).status).toBe('ok');
    expect([await text(path), await text('empty')]).toEqual(['a\n', '']);
  });
});

describe('confinement', () => {
  test('no tool follows a path out of the workspace, or to a protected file', async () => {
    const outside = await folder({ 'a.txt': 'outside' });
    const { call, root, tools, text } = await workspace({ '.env': 'KEY=dummy', '.git/config': '', 'a.txt': '' });
    await symlink(outside, join(root, 'out'));
    await symlink(join(outside, 'new.txt'), join(root, 'dangling'));
    await symlink('.env', join(root, 'alias'));
    for (const path of [join(outside, 'a.txt'), '../a.txt', 'out/a.txt', 'dangling', 'alias', '.env', '.git/config']) {
      const results = await Promise.all([
        call('read_file', { path }),
        call('search_files', { path }),
        call('create_file', { path, content: 'x', overwrite: true }),
        call('edit_file', { path, oldText: 'u', newText: 'x' }),
      ]);
      expect(results.map(({ status }) => status)).toEqual(Array(4).fill('denied_by_policy'));
    }
    expect([await readdir(outside), await text('.env')]).toEqual([['a.txt'], 'KEY=dummy']);
    expect((await call('search_files', { query: 'outside' })).data.matches).toEqual([]);
    const paths = ['.env', 'alias', join(root, 'keys/new.pem'), 'a.txt'];
    expect(paths.map((path) => tools.isProtected(path))).toEqual([true, true, true, false]);
  });
});

describe('search_files', () => {
  const files = {
    '.gitignore': 'dist/\n*.log\n.env\n',
    '.env': 'lamp',
    'server.key': 'other',
    'a.log': 'lamp',
    'dist/a.js': 'lamp',
    'node_modules/b/index.js': 'lamp',
    'src/.gitignore': '!kept.log\n/local.js\n',
    'src/kept.log': 'lamp',
    'src/local.js': 'lamp',
    'src/lamp.css': 'a {}',
    'src/ui/list.js': 'one\r\n  a Lamp (2)\r\n',
  };
  const places = ({ data }) => data.matches.map(({ path, line }) => (line ? `${path}:${line}` : path));

  test('finds names and text, honours .gitignore, and counts protected files whatever they hold', async () => {
    const { call } = await workspace(files);
    const result = await call('search_files', { query: 'lamp' });
    expect(places(result)).toEqual(['src/lamp.css', 'src/kept.log:1', 'src/ui/list.js:2']);
    expect(result.text).toContain('3 matches. 2 protected files left out.');
    expect(result.text).toContain('src/ui/list.js:2: a Lamp (2)');
  });

  test.each([
    [{ query: 'p (2' }, ['src/ui/list.js:2']],
    [{ query: 'Lamp', caseSensitive: true }, ['src/ui/list.js:2']],
    [{ query: String.raw`\(\d\)$`, regex: true }, ['src/ui/list.js:2']],
    [{ glob: '*.{css,js}' }, ['src/lamp.css', 'src/ui/list.js']],
    [{ glob: 'src/**/*.js' }, ['src/ui/list.js']],
    [{ glob: 'ui/*.js', path: 'src' }, ['src/ui/list.js']],
    [{ query: 'lamp', path: 'dist' }, ['dist/a.js:1']],
    [{ query: 'lamp', path: 'a.log' }, ['a.log:1']],
    [{ query: 'lamp', path: 'node_modules/b' }, ['node_modules/b/index.js:1']],
  ])('%j', async (args, expected) => {
    const { call } = await workspace(files);
    expect(places(await call('search_files', args))).toEqual(expected);
  });

  test('says when there is more, and shows the match in a very long line', async () => {
    const { call } = await workspace({
      many: 'x\n'.repeat(500),
      'min.js': `${'a'.repeat(9_000)}needle${'b'.repeat(9_000)}`,
    });
    expect((await call('search_files', { query: 'x', maxResults: 7 })).text).toContain('7 matches. There are more');
    expect((await call('search_files', { query: 'needle' })).data.matches[0].text).toMatch(/^…a+needleb+…$/);
  });

  test('a bad pattern is named, and one that never ends is stopped', async () => {
    const { call } = await workspace({ a: `${'a'.repeat(60)}!` });
    expect((await call('search_files', { query: '(', regex: true })).status).toBe('invalid_call');
    expect((await call('search_files', { query: '(a+)+$', regex: true })).code).toBe('timeout');
  });
});

test.each([
  [{ modeAfterPlan: 'plan' }, /modeAfterPlan/],
  [{ terminal: { timeout: 1 } }, /terminal: unknown key "timeout"/],
  [{ builder: { name: 'A' } }, /builder\.email/],
])('the options %j are refused by name', (options, message) => expect(() => workspaceTools(options)).toThrow(message));
