import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chmod, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { PolicyEngine } from 'tabwarden';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { workspace } from './workspace.js';

const PERSON = ['-c', 'user.name=Person', '-c', 'user.email=person@example.com', '-c', 'commit.gpgSign=false'];
const builderMode = () => new PolicyEngine({ mode: 'builder' });

/** A builder session on a repository with one commit. */
async function repository(files: object = { 'a.txt': 'a\n', 'b.txt': 'b\n' }, { inside = '', ...options } = {}) {
  const top = await folder(files);
  const git = (...args: string[]) =>
    execFileSync('git', [...PERSON, '-C', top, ...args], { encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  const commit = async (path: string, content: string) => {
    await writeFile(join(top, path), content);
    git('commit', '-qm', 'By the person', path);
  };
  git('init', '-qb', 'main');
  git('add', '-A');
  git('commit', '-qm', 'Start');
  const started = await workspace({}, { root: join(top, inside), policy: builderMode(), ...options });
  const write = (path: string, content: string) => started.call('create_file', { path, content, overwrite: true });

  /** Every byte of the person's working copy, their index and their branch. */
  async function state() {
    const entries = await readdir(top, { recursive: true, withFileTypes: true });
    const paths = entries
      .filter((entry) => entry.isFile())
      .map((entry) => relative(top, join(entry.parentPath, entry.name)));
    const theirs = paths.filter((path) => !/^\.git\/(?!index$)|\.tabwarden\//.test(path)).sort();
    const contents = await Promise.all(theirs.map(async (path) => [path, await readFile(join(top, path), 'hex')]));
    return { contents, head: git('rev-parse', 'HEAD') };
  }
  return { ...started, top, git, commit, write, state };
}

test('the whole way: worktree, page, preview, screenshot, edit, checkpoint, a declined merge, an approved one', async () => {
  let allow = false;
  const toolOptions = { builder: { name: 'Site Builder', email: 'builder@example.com' } };
  const { call, session, tools, root, git, text, state, asked } = await repository(undefined, {
    toolOptions,
    limits: { actionTimeoutMs: 20_000 },
    answer: () => ({ allow }),
  });
  await writeFile(join(root, 'a.txt'), 'not committed yet\n');
  const before = await state();

  expect((await call('create_file', { path: 'index.html', content: '' })).status).toBe('denied_by_rule');
  // Sent together, as a model may send them.
  const [{ data: worktree }, , preview] = await Promise.all([
    call('create_worktree', { taskId: 'landing' }),
    call('create_file', { path: 'index.html', content: '<!doctype html>\n<h1>Draft</h1>\n' }),
    call('open_local_preview', { path: 'index.html' }),
  ]);
  expect(worktree.root).toBe(join(root, '.tabwarden/worktrees/landing'));
  expect(preview).toMatchObject({ status: 'ok', text: expect.stringContaining('Draft') });
  const { pageId } = preview;
  const draft = await call('screenshot_page', { pageId });
  expect(draft.image.width).toBeGreaterThan(0);

  await call('edit_file', { path: 'index.html', oldText: 'Draft', newText: 'Welcome' });
  expect((await call('screenshot_page', { pageId })).image.data).not.toBe(draft.image.data);
  expect(await session.page(pageId).textContent('h1')).toBe('Welcome');
  expect((await call('checkpoint_worktree', { message: 'Add the landing page' })).data.created).toBe(true);

  expect(await call('merge_worktree')).toMatchObject({ status: 'declined', stop: true });
  expect(asked).toMatchObject([{ title: 'Merge Changes?', detail: expect.stringContaining('+<h1>Welcome</h1>') }]);
  expect(await state()).toEqual(before);
  expect(git('status', '--porcelain', '-uall')).toBe(' M a.txt');

  allow = true;
  expect((await call('merge_worktree')).data.files).toEqual([{ path: 'index.html', status: 'added' }]);
  expect(await text('index.html')).toContain('Welcome');
  expect(git('log', '-1', '--format=%an %ce %s')).toBe('Site Builder builder@example.com Add the landing page');
  expect((await tools.review()).files).toMatchObject([{ root, path: 'index.html', status: 'added' }]);

  expect((await call('discard_worktree')).status).toBe('ok');
  expect([asked.length, git('branch'), git('status', '--porcelain', '-uall')]).toEqual([2, '* main', ' M a.txt']);
});

test('commands and files work in the worktree, and cannot name the working copy', async () => {
  const { call, root, write, state } = await repository();
  const before = await state();
  const { data } = await call('create_worktree', { taskId: 'задача-1' });
  expect((await call('run_in_terminal', { command: 'rm b.txt; pwd' })).data.output).toBe(data.root);
  expect((await write(join(root, 'a.txt'), 'x')).status).toBe('denied_by_policy');
  await write('новый файл.txt', 'new\n');
  expect((await call('search_files')).data.matches).toEqual([{ path: 'a.txt' }, { path: 'новый файл.txt' }]);
  expect((await call('diff_worktree')).data).toEqual({
    files: [
      { path: 'b.txt', status: 'deleted' },
      { path: 'новый файл.txt', status: 'added' },
    ],
    diff: expect.stringMatching(/-b\n.*\+new\n/s),
  });
  expect(await state()).toEqual(before);
});

test('a branch that moved on gets a merge commit, asked for despite allowEverything, and no hook runs', async () => {
  const policy = new PolicyEngine({ mode: 'builder', allowEverything: true });
  const { call, commit, write, git, text, asked, top } = await repository(undefined, { policy });
  await call('create_worktree', { taskId: 't' });
  await commit('b.txt', 'theirs\n');
  for (const hook of ['pre-commit', 'post-merge']) {
    await writeFile(join(top, '.git/hooks', hook), `#!/bin/sh\ntouch "${top}/hooked"\n`);
    await chmod(join(top, '.git/hooks', hook), 0o755);
  }
  await write('a.txt', 'ours\n');
  expect((await call('merge_worktree')).status).toBe('ok');
  expect([await text('a.txt'), await text('b.txt'), git('status', '--porcelain')]).toEqual(['ours\n', 'theirs\n', '']);
  expect(git('log', '-1', '--format=%an: %s')).toBe('Tabwarden Builder: Merge tabwarden/t');
  expect((await call('merge_worktree')).text).toBe('There is nothing to merge.');
  expect(asked).toHaveLength(1);
  expect(asked[0].detail).not.toContain('theirs');
});

test('a conflict changes nothing and names the files', async () => {
  const { call, commit, write, state, asked } = await repository();
  await call('create_worktree', { taskId: 't' });
  await write('a.txt', 'ours\n');
  await write('b.txt', 'fine\n');
  await commit('a.txt', 'theirs\n');
  const before = await state();
  const { code, text } = await call('merge_worktree');
  expect([code, text.includes('a.txt'), text.includes('b.txt'), asked]).toEqual(['merge_conflict', true, false, []]);
  expect(await state()).toEqual(before);
});

test.each([
  ['an edit', 'a.txt', 'a.txt'],
  ['an untracked file', 'new.txt', 'new.txt'],
  ['a file where a folder goes', 'docs', 'docs/a.txt'],
  ['an ignored file', 'local.txt', 'local.txt'],
])('a merge over %s changes nothing and names it', async (_, theirs, ours) => {
  const { call, root, write, state } = await repository({ 'a.txt': 'a\n', '.gitignore': 'local.txt\n' });
  await call('create_worktree', { taskId: 't' });
  await write('.gitignore', '');
  await write(ours, 'ours\n');
  await writeFile(join(root, theirs), 'theirs\n');
  const before = await state();
  expect(await call('merge_worktree')).toMatchObject({
    code: 'uncommitted_changes',
    text: expect.stringContaining(theirs),
  });
  expect(await state()).toEqual(before);
});

test('what happens while the person reads the diff is neither lost nor merged unseen', async () => {
  let meanwhile = async () => {};
  const answer = () => meanwhile().then(() => ({ allow: true }));
  const { call, root, commit, write, text, git } = await repository(undefined, { answer });
  const { data } = await call('create_worktree', { taskId: 't' });
  await write('a.txt', 'ours\n');
  meanwhile = () => commit('b.txt', 'theirs\n');
  expect((await call('merge_worktree')).code).toBe('branch_moved');
  meanwhile = () => writeFile(join(root, 'a.txt'), 'typed\n');
  expect([(await call('merge_worktree')).code, await text('a.txt')]).toEqual(['uncommitted_changes', 'typed\n']);
  git('checkout', '-q', 'a.txt');
  meanwhile = () => writeFile(join(data.root, 'a.txt'), 'unseen\n');
  expect([(await call('merge_worktree')).status, await text('a.txt')]).toEqual(['ok', 'ours\n']);
});

test('protected files are not committed, and no diff shows what they hold', async () => {
  const { call, git } = await repository({ 'a.txt': '', 'old.pem': 'dummy one\n' });
  const { data } = await call('create_worktree', { taskId: 't' });
  await writeFile(join(data.root, '.env'), 'dummy two\n');
  git('-C', data.root, 'rm', '-q', 'old.pem');
  expect((await call('checkpoint_worktree', { message: '--amend' })).data).toMatchObject({
    created: true,
    leftOut: ['.env'],
  });
  expect((await call('diff_worktree')).data.diff).toBe('Protected file old.pem differs\n');
});

test('a workspace inside a repository works in its own folder of the worktree', async () => {
  const { call, write, text, git } = await repository({ 'app/a.txt': 'a\n', 'other.txt': '' }, { inside: 'app' });
  await call('create_worktree', { taskId: 't' });
  expect((await write('a.txt', 'new\n')).data.status).toBe('modified');
  await call('merge_worktree');
  expect([await text('a.txt'), git('status', '--porcelain')]).toEqual(['new\n', '']);
});

test('a task outlives its session and its folder, and unmerged work is discarded only on a yes', async () => {
  const first = await repository();
  const { data } = await first.call('create_worktree', { taskId: 't' });
  await first.write('a.txt', 'saved\n');
  await first.call('checkpoint_worktree', { message: 'Save' });

  let allow = false;
  const { call, tools } = await workspace({}, { root: first.root, policy: builderMode(), answer: () => ({ allow }) });
  expect(await tools.worktrees.list()).toMatchObject([{ taskId: 't', branch: 'tabwarden/t' }]);
  await rm(data.root, { recursive: true });
  expect((await tools.worktrees.create('t')).resumed).toBe(true);
  await expect(tools.worktrees.merge()).rejects.toMatchObject({ status: 'declined' });
  expect((await call('discard_worktree')).status).toBe('declined');
  expect((await call('read_file', { path: 'a.txt' })).data.text).toBe('saved');
  allow = true;
  await call('discard_worktree');
  expect([existsSync(data.root), tools.worktrees.current]).toEqual([false, undefined]);
  expect((await call('create_file', { path: 'c', content: '' })).status).toBe('denied_by_rule');
});

test('a repository inside the task is named as left out, and is not discarded unasked', async () => {
  const { call, git } = await repository(undefined, { answer: () => ({ allow: false }) });
  const { data } = await call('create_worktree', { taskId: 't' });
  git('init', '-q', join(data.root, 'library'));
  await writeFile(join(data.root, 'library/a.txt'), 'work\n');
  expect((await call('merge_worktree')).text).toMatch(/left out.*library\//s);
  expect((await call('discard_worktree')).status).toBe('declined');
});

test('nothing is merged into a rebase that the person has not finished', async () => {
  const { call, git, commit, write, state } = await repository();
  await call('create_worktree', { taskId: 't' });
  await write('a.txt', 'ours\n');
  await commit('b.txt', 'theirs\n');
  git('-c', 'sequence.editor=echo break >', 'rebase', '-qi', 'HEAD~');
  const before = await state();
  expect((await call('merge_worktree')).code).toBe('repository_busy');
  expect(await state()).toEqual(before);
});

test("a worktree that lost its .git file never commits to the person's branch, and can be resumed", async () => {
  const { call, root, state, write } = await repository();
  const { data } = await call('create_worktree', { taskId: 't' });
  await write('b.txt', 'ours\n');
  await rm(join(data.root, '.git'));
  await writeFile(join(root, 'a.txt'), 'theirs\n');
  const before = await state();
  expect((await call('checkpoint_worktree', { message: 'Save' })).code).toBe('no_worktree');
  expect((await call('create_worktree', { taskId: 't' })).data.resumed).toBe(true);
  expect((await call('diff_worktree')).data.files).toEqual([{ path: 'b.txt', status: 'modified' }]);
  expect(await state()).toEqual(before);
});

test('a bad name, a linked folder and a missing repository are each named', async () => {
  const { call, root } = await repository();
  for (const taskId of ['../a', '-b', 'a b', 'a..b', 'a.lock', '']) {
    expect((await call('create_worktree', { taskId })).status).toBe('invalid_call');
  }
  expect((await call('merge_worktree')).code).toBe('no_worktree');
  await symlink(await folder(), join(root, '.tabwarden'));
  expect((await call('create_worktree', { taskId: 't' })).code).toBe('linked_folder');
  const plain = await workspace({}, { policy: builderMode() });
  expect((await plain.call('create_worktree', { taskId: 't' })).code).toBe('no_repository');
});

test.each(['never initialised', 'uncommitted', 'committed'])(
  'work in a submodule (%s) is named, and is not discarded unasked',
  async (kind) => {
    const library = await repository({ 'lib.txt': 'lib\n' });
    const { call, git, tools, write, asked } = await repository(undefined, { answer: () => ({ allow: false }) });
    const local = ['-c', 'protocol.file.allow=always'];
    git(...local, 'submodule', 'add', '-q', library.top, 'lib');
    git('commit', '-qm', 'Add the library');
    await call('create_worktree', { taskId: 'task' });
    const root = tools.worktrees.current?.root ?? '';
    if (kind !== 'never initialised') git(...local, '-C', root, 'submodule', 'update', '-q', '--init');
    expect((await call('merge_worktree')).data.leftOut).toEqual([]);

    await write('lib/lib.txt', 'my work\n');
    if (kind === 'committed') git('-C', join(root, 'lib'), 'commit', '-qam', 'Work');
    expect((await call('diff_worktree')).text).toMatch(/left out.*lib\//s);
    expect((await call('merge_worktree')).data).toMatchObject({ files: [], leftOut: ['lib/'] });
    expect((await call('discard_worktree')).status).toBe('declined');
    expect(asked.at(-1).detail).toContain('lib/');
    expect(await readFile(join(root, 'lib/lib.txt'), 'utf8')).toBe('my work\n');
  },
);

test('a branch named tabwarden, and a message that looks like a comment, are no obstacle', async () => {
  const { call, git, write } = await repository();
  git('branch', 'tabwarden');
  git('config', 'commit.cleanup', 'strip');
  const { branch } = (await call('create_worktree', { taskId: 'task' })).data;
  await write('a.txt', 'changed\n');
  expect((await call('checkpoint_worktree', { message: '#12 fix' })).status).toBe('ok');
  expect(git('log', '-1', '--format=%s', branch)).toBe('#12 fix');
  git('branch', '-D', 'tabwarden');
  expect((await call('create_worktree', { taskId: 'task' })).data).toMatchObject({ branch, resumed: true });
});

test('a tracked file that matches .gitignore is searched and reviewed', async () => {
  const files = {
    '.gitignore': 'dist/\n*.log\n',
    'dist/a/kept.js': 'lamp',
    'dist/a/built.js': 'lamp',
    'kept.log': 'lamp',
  };
  const { call, git, tools } = await repository(files, { policy: new PolicyEngine() });
  git('add', '-f', 'dist/a/kept.js', 'kept.log');
  const { matches } = (await call('search_files', { query: 'lamp' })).data;
  expect(matches.map(({ path }) => path)).toEqual(['dist/a/kept.js', 'kept.log']);
  await call('run_in_terminal', { command: 'echo more | tee -a dist/a/kept.js dist/a/built.js' });
  expect((await tools.review()).files.map(({ path }) => path)).toEqual(['dist/a/kept.js']);
});
