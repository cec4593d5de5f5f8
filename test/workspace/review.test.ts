import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PolicyEngine } from 'tabwarden';
import { expect, test } from 'vitest';
import { workspace } from './workspace.js';

test("the review holds what tools and commands changed, and not the person's own edits", async () => {
  const files = { a: '1\n', gone: 'bye\n', same: 'x\n', mine: '', '.gitignore': 'dist\n.env\n', '.env': 'KEY=dummy\n' };
  const { call, tools, root } = await workspace(files);
  await call('edit_file', { path: 'a', oldText: '1', newText: '2' });
  await call('edit_file', { path: 'same', oldText: 'x', newText: 'y' });
  await call('create_file', { path: 'temporary', content: '' });
  await writeFile(join(root, 'mine'), 'by the person');
  const command = String.raw`echo 3 >a; echo x >same; rm gone temporary; printf '\0' >blob; mkdir dist; touch dist/a; echo B >>.env`;
  await call('run_in_terminal', { command });
  await tools.track(root, () => writeFile(join(root, 'hosted'), 'new\n'));

  expect(await tools.review()).toEqual({
    complete: true,
    files: [
      { root, path: '.env', status: 'modified' },
      { root, path: 'a', status: 'modified', diff: expect.stringContaining('-1\n+3\n') },
      { root, path: 'blob', status: 'added' },
      { root, path: 'gone', status: 'deleted', diff: expect.stringContaining('-bye\n') },
      { root, path: 'hosted', status: 'added', diff: expect.stringContaining('+new\n') },
    ],
  });
  tools.clearReview();
  expect((await tools.review()).files).toEqual([]);
});

test('files that a command only stopped ignoring are not taken for its work', async () => {
  const { call, tools } = await workspace({ '.gitignore': 'notes/\n*.log\n', 'notes/a': 'mine', 'a.log': 'mine' });
  await call('run_in_terminal', { command: 'rm .gitignore' });
  expect((await tools.review()).files).toMatchObject([{ path: '.gitignore', status: 'deleted' }]);
});

test('a plan is put to the person every time, and only a yes switches the mode', async () => {
  let allow = false;
  const policy = new PolicyEngine({ mode: 'plan', allowEverything: true });
  const { call, asked, offered } = await workspace({}, { policy, locale: 'ru', answer: () => ({ allow }) });
  expect(await call('submit_plan', { plan: '1. Rewrite it' })).toMatchObject({ status: 'declined', stop: true });
  expect(offered()).toEqual(['read_file', 'search_files', 'submit_plan']);
  allow = true;
  expect((await call('submit_plan', { plan: '1. Mend it' })).data.mode).toBe('agent');
  expect(asked).toMatchObject([{ detail: '1. Rewrite it' }, { title: 'Утвердить план?', detail: '1. Mend it' }]);
  expect(offered()).toContain('edit_file');
  expect(offered()).not.toContain('submit_plan');
});

test('the host chooses the mode after a plan', async () => {
  const policy = new PolicyEngine({ mode: 'plan' });
  const { call } = await workspace({}, { policy, toolOptions: { modeAfterPlan: 'builder' } });
  await call('submit_plan', { plan: 'Build it' });
  expect(policy.config.mode).toBe('builder');
});
