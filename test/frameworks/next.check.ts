import { execa } from 'execa';
import { workspaceTools } from 'tabwarden/workspace';
import { expect, onTestFinished, test } from 'vitest';
import { isListening } from '../preview/ports.js';
import { copyOfProject, serverEnvironment, sessionIn, writeFiles } from './install.js';

const CACHED_PAGE = `async function roll() {
  'use cache';
  return String(Math.random());
}

export default async function Page() {
  return <h1>Rolled {await roll()}</h1>;
}
`;

test(`the person's own "next dev" is used and left running, and "use cache" caches`, async () => {
  const root = await copyOfProject('next');
  await writeFiles(root, { 'app/cached/page.tsx': CACHED_PAGE });
  const env = { ...serverEnvironment, NODE_ENV: undefined };
  const theirs = execa('npm', ['run', 'dev', '--', '--port', '0'], { cwd: root, env, detached: true, reject: false });
  onTestFinished(async () => {
    process.kill(-(theirs.pid as number), 'SIGKILL');
    await theirs;
  });
  let log = '';
  theirs.stdout.on('data', (chunk) => (log += chunk));
  await expect.poll(() => log, { timeout: 120_000 }).toContain('Ready');

  const session = await sessionIn(root);
  const { pageId, data } = await session.openLocalPreview({ path: '.', route: '/cached' });
  const { origin, port } = new URL(data.url);
  expect([data.preview.runBy, log]).toEqual(['person', expect.stringContaining(origin)]);
  const rolled = /# Rolled [\d.]+/.exec(data.snapshot)?.[0];
  await session.openLocalPreview({ path: '.' });
  expect(await session.openLocalPreview({ path: '.', route: '/cached' })).toMatchObject({
    pageId,
    text: expect.stringContaining(rolled ?? 'a number'),
  });
  await session.close();
  expect(await isListening(port)).toBe(true);
});

test("Next.js runs in a task's worktree, which has no packages of its own", async () => {
  const root = await copyOfProject('next');
  await writeFiles(root, { '.env.local': 'NEXT_PUBLIC_KEY=dummy' });
  for (const command of ['init -q', 'add -A', '-c user.name=A -c user.email=a@example.com commit -qm First']) {
    await execa('git', command.split(' '), { cwd: root });
  }
  const session = await sessionIn(root, { policy: { mode: 'builder' }, tools: [workspaceTools()] });
  await session.call('create_worktree', { taskId: 'task' });
  const { pageId, text } = await session.openLocalPreview({ path: '.' });
  expect(text).toMatch(/^Opened.*It shows the task's worktree\. The worktree lacks \.env\.local.*To get started/s);

  await session.call('edit_file', { path: 'app/page.tsx', oldText: 'To get started', newText: 'Task edition' });
  await session.screenshotPage({ pageId });
  expect(await session.page(pageId).innerText('h1')).toContain('Task edition');
});
