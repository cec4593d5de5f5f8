import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceTools } from 'tabwarden/workspace';
import { expect, test } from 'vitest';
import { previewOf } from './session-support.js';
import { viteProject } from './support.js';

test('a task leaves the open preview alone, and each result says which copy it shows and what that lacks', async () => {
  const main = (word: string) => `document.querySelector('h1').textContent = '${word}';`;
  const root = await viteProject({
    '.gitignore': 'node_modules\n*.local\n',
    '.env.local': 'VITE_KEY=dummy',
    'tsconfig.json': '{}',
    'vite.config.mjs': 'export default { server: { port: 0 } };',
    'index.html': '<h1></h1><input><script type="module" src="/main.js"></script>',
    'main.js': main('Theirs'),
  });
  for (const command of ['init -q', 'add -A', '-c user.name=A -c user.email=a@example.com commit -qm First']) {
    execFileSync('git', command.split(' '), { cwd: root });
  }
  const { session, opened, page, pageId } = await previewOf(root, '.', {
    policy: { mode: 'builder' },
    tools: [workspaceTools()],
  });
  expect(opened.text).toContain("It shows the user's working copy.");
  await page.fill('input', 'typed');

  // Vite asks every page to reload, because the worktree brings a tsconfig.json.
  const cancelled = page.waitForEvent('requestfailed', (request) => request.isNavigationRequest());
  expect((await session.call('create_worktree', { taskId: 'task' })).status).toBe('ok');
  await cancelled;
  const { text } = await session.screenshotPage({ pageId });
  expect(text).toContain(`Page ${pageId} shows the user's working copy, without the edits in this task's worktree.`);
  expect(text).not.toContain('failed');
  expect(await page.inputValue('input')).toBe('typed');

  await session.call('edit_file', { path: 'main.js', oldText: 'Theirs', newText: 'Task' });
  const task = await session.openLocalPreview({ path: '.' });
  expect(task.text).toMatch(/It shows the task's worktree\. The worktree lacks \.env\.local.*# Task/s);
  expect(task.pageId).not.toBe(pageId);

  writeFileSync(join(root, 'main.js'), main('Edited'));
  await expect.poll(() => page.innerText('h1').catch(() => '')).toBe('Edited');
  await session.call('discard_worktree', {});
  expect((await session.screenshotPage({ pageId: task.pageId })).text).toContain('shows a worktree that is gone');
});
