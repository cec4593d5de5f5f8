import { cp, mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer';
import { expect, onTestFinished, test, vi } from 'vitest';
import { TOOL_COMMANDS } from '../../src/cli/shell/commands.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';
import { SHOP } from '../verify/shop.js';
import { CLI } from './command.js';

vi.setConfig({ testTimeout: 600_000 });

/** A workspace with a temporary folder and a data folder of its own. Its processes are known by their environment. */
async function shell(files: Record<string, string> = SHOP) {
  const [root, home] = [await folder({ ...files, '.git/HEAD': '' }), await folder()];
  const env = { TMPDIR: home, XDG_DATA_HOME: home, TABWARDEN_BROWSER: process.env.TESTS_SHARED_BROWSER };
  const run = (args: string[], options: { input?: string; cwd?: string; cli?: string } = {}) =>
    execa(process.execPath, [options.cli ?? CLI, ...args], { cwd: root, env, input: '', reject: false, ...options });
  async function processes() {
    const found = (await readdir('/proc'))
      .filter((name) => /^\d+$/.test(name))
      .map(async (pid) => {
        const [environ, command] = await Promise.all(
          ['environ', 'cmdline'].map((name) => readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '')),
        );
        return environ.includes(`XDG_DATA_HOME=${home}`) || command.includes(home) ? { pid: Number(pid), command } : [];
      });
    return (await Promise.all(found)).flat();
  }
  const servers = async () => (await processes()).filter(({ command }) => command.includes('--background\0'));
  onTestFinished(async () => void (await run(['stop', '--workspace', root], { cwd: home })));
  return { root, home, env, run, processes, servers };
}

test('the loop: preview, act, save a flow, make a mistake, verify, stop', async () => {
  const { root, home, run, processes } = await shell();
  expect((await run(['preview'])).stdout).toContain('textbox "Item" [e4]');
  await mkdir(join(root, 'sub'));
  expect(await run(['type', 'e4', 'Desk lamp'], { cwd: join(root, 'sub') })).toMatchObject({ exitCode: 0, stderr: '' });
  const steps = JSON.stringify([{ tool: 'click_element', args: { selector: 'button "Add"' } }]);
  expect((await run(['steps'], { input: steps })).stdout).toContain('Desk lamp');
  expect((await run(['save-flow', 'add'])).exitCode).toBe(0);
  expect(await run(['verify'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('<unchanged>') });

  const picture = (await run(['screenshot'])).stdout.split('\n').at(-1) ?? '';
  expect((await readFile(picture)).toString('latin1', 1, 4)).toBe('PNG');
  expect((await run(['screenshot', 'shots/a.png'])).stdout.split('\n').at(-1)).toBe(join(root, 'shots/a.png'));
  expect(await run(['screenshot', '../a.png'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('outside the workspace'),
  });
  expect(JSON.parse((await run(['click', 'e99', '--json'])).stdout)).toMatchObject({
    status: 'failed',
    code: 'unknown_ref',
  });
  expect((await run(['click', 'e1', '--sideways'])).exitCode).toBe(2);
  expect((await run(['call', 'read_page', '{"query":"lamp"}'])).stdout).toContain('Desk lamp');
  expect((await stat(join(home, `tabwarden-${process.getuid?.()}`))).mode & 0o777).toBe(0o700);

  await writeFile(join(root, 'app.js'), SHOP['app.js'].replace('count: 1', 'count: 2'));
  expect(await run(['verify', 'add'])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('count = 2') });
  expect((await run(['stop'])).exitCode).toBe(0);
  await expect.poll(processes).toEqual([]);

  expect((await run(['verify', 'add', '--report', 'report', '--max-routes', '5'])).exitCode).toBe(1);
  expect(await readFile(join(root, 'report/summary.md'), 'utf8')).toContain('count = 2');
  expect((await run(['verify', 'absent'])).exitCode).toBe(2);
  await expect.poll(processes).toEqual([]);
});

test('with no terminal, loopback opens and the rest is declined with the line that allows it; a terminal is asked', async () => {
  const { root, env, run } = await shell({});
  const { url } = await serve({ '/': 'Hello' });
  expect((await run(['open', url])).stdout).toContain('Hello');
  const declined = await run(['code', 'return 6 * 7']);
  expect(declined).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining("tabwarden allow 'run_playwright_code@127.0.0.1'"),
  });
  expect((await run(['open', 'https://shop.test/'])).exitCode).toBe(3);

  for (const [answer, exitCode] of [
    ['n', 3],
    ['y', 0],
  ] as const) {
    const terminal = execa('script', ['-qec', `${process.execPath} ${CLI} code 'return 6 * 7'`, '/dev/null'], {
      cwd: root,
      env,
      reject: false,
    });
    terminal.stdout.on('data', (text) => String(text).includes('[y/N]') && terminal.stdin.write(`${answer}\n`));
    expect((await terminal).exitCode).toBe(exitCode);
  }
  await run(['allow', 'run_playwright_code@127.0.0.1']);
  expect((await run(['code', 'return 6 * 7'])).stdout).toContain('42');
});

test('one process serves a workspace, through a race, a crash and an upgrade, and ends by itself', async () => {
  const { root, home, run, servers, processes } = await shell({});
  const race = async () => {
    const results = await Promise.all([run(['pages']), run(['pages']), run(['pages'])]);
    expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
    await expect.poll(servers).toHaveLength(1);
    return results.filter(({ stderr }) => stderr.includes('are gone')).length;
  };
  expect(await race()).toBe(0);
  process.kill((await servers())[0].pid, 'SIGKILL');
  expect(await race()).toBe(1);
  expect(await run(['start', '--allow-everything'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('tabwarden stop'),
  });

  const upgraded = join(dirname(CLI), '..', '.tabwarden', `upgraded-${process.pid}`);
  onTestFinished(() => rm(upgraded, { recursive: true }));
  await cp(dirname(CLI), upgraded, { recursive: true });
  expect((await run(['pages'], { cli: join(upgraded, 'cli.js') })).stderr).toContain('are gone');
  await expect.poll(async () => (await servers()).map(({ command }) => command.includes(upgraded))).toEqual([true]);

  const worktree = join(root, 'task');
  await mkdir(worktree);
  await writeFile(join(worktree, '.git'), 'gitdir: ../.git');
  await run(['pages'], { cwd: worktree });
  expect(await servers()).toHaveLength(2);
  await rm(worktree, { recursive: true });
  await expect.poll(servers).toHaveLength(1);

  await run(['stop']);
  expect(await run(['start', '--mode', 'god'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Use one of'),
  });
  expect((await run(['start', '--idle', '1', '--workspace', root], { cwd: home })).exitCode).toBe(0);
  await expect.poll(processes).toEqual([]);
});

test('killing the background process or its browser at any moment leaves no orphan, and loses no stored login', async () => {
  const { run, processes, servers } = await shell();
  const { url } = await serve({
    '/login': (_request, response) =>
      response.writeHead(200, { 'set-cookie': 'sid=ann; Max-Age=9999', 'content-type': 'text/html' }).end('In'),
    '/': (request, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(request.headers.cookie ? 'Signed in' : 'Guest'),
  });
  await run(['open', `${url}/login`]);
  await run(['stop']);
  const moments = fc.sample(fc.integer({ min: 0, max: 2500 }), {
    seed: 31,
    numRuns: Number(process.env.TESTS_RUNS ?? 2),
    unbiased: true,
  });
  for (const [at, ms] of moments.entries()) {
    expect((await run(['open', url])).stdout).toContain('Signed in');
    const working = run(['preview']).then(() => run(['open', `${url}/login`]));
    await sleep(ms);
    const isBrowser = ({ command }: { command: string }) =>
      command.includes('--remote-debugging-pipe') && !command.includes('--type=');
    const [victim] = at % 2 === 0 ? await servers() : (await processes()).filter(isBrowser);
    process.kill(victim.pid, 'SIGKILL');
    await working;
    await run(['stop']);
    await expect.poll(processes).toEqual([]);
  }
  expect((await run(['open', url])).stdout).toContain('Signed in');
});

test("a tool's name, as results give it, works as a command, and the help lists it", async () => {
  const { run } = await shell({
    'index.html': `<button onclick="confirm('Sure?') && this.after('Gone')">Remove</button>`,
  });
  await run(['preview']);
  expect((await run(['click', 'e1'])).stdout).toContain('answer it with handle_dialog');
  expect(await run(['handle_dialog', 'true'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Gone') });
  expect((await run(['--help'])).stdout).toMatch(/^ {2}dialog \[accept-modal\] +handle_dialog$/m);
});

test('every tool has a command, and the skill follows the specification in under 1,200 tokens', async () => {
  const { root, run } = await shell({});
  const names = (await launch()).tools().map(({ name }) => name);
  expect([...TOOL_COMMANDS.values()].map(({ tool }) => tool).sort()).toEqual(names.sort());
  expect((await run(['click', '--help'])).stdout).toMatch(/^Usage: tabwarden click \[ref\].*--dbl-click/s);

  expect((await run(['skill', '--install'])).stdout).toBe(join(root, '.agents/skills/tabwarden/SKILL.md'));
  const skill = await readFile(join(root, '.agents/skills/tabwarden/SKILL.md'), 'utf8');
  expect(skill).toMatch(/^---\nname: tabwarden\ndescription: [^\n:]{1,1024}\n---\n/);
  expect(countTokens(skill)).toBeLessThan(1200);
});
