import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find-browser.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { CLI, connect, tabwarden } from './command.js';

test('--help lists the flags, and --version prints the version', async () => {
  const [overview, help, version] = await Promise.all(
    [['--help'], ['mcp', '--help'], ['--version']].map((args) => tabwarden(args)),
  );
  expect(overview?.stdout).toMatch(/mcp.*\n.*doctor/);
  expect(help?.stdout).toContain('--mode <agent|builder|learn|ask|plan>');
  expect(version?.stdout).toMatch(/^\d+\.\d+\.\d+/);
});

test.each([
  [['serve'], 'no command "serve"'],
  [['mcp', '--alow-everything'], '--alow-everything'],
  [['mcp', '--mode', 'god'], 'Use one of: agent, builder'],
  [['mcp', '--allow', 'open_page'], 'The tools that ask are: open_local_preview, open_browser_page'],
  [['mcp', '--allow-domain', ''], '--allow-domain is empty'],
  [['mcp', '--deny-domain', 'exa mple.test'], 'exa mple.test'],
  [['mcp', '--settings', 'absent.json'], '--settings absent.json'],
  [['mcp', '--workspace', 'absent-folder'], 'absent-folder'],
  [['mcp', '--secret', 'NOT_SET_ANYWHERE@shop.test'], 'is not set'],
  [['mcp', '--viewport', 'big'], '1280x720'],
])('%j is refused on stderr', async (args, message) => {
  const { stdout, stderr, exitCode } = await tabwarden(args);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([stdout, exitCode === 0]).toEqual(['', false]);
});

test('with no elicitation, a question is declined and names the flags; --allow answers it for its domain', async () => {
  const site = await serve({ '/': '<h1>Hello</h1>' });
  const server = await connect(['--allow', 'open_browser_page@127.0.0.1', '--access', 'view']);

  const declined = await server.call('open_browser_page', { url: `http://localhost:${site.port}` });
  expect(declined.status).toBe('declined');
  expect(declined.text).toMatch(/--allow open_browser_page.*--allow-everything/);
  expect((await server.call('open_browser_page', { url: site.url })).text).toContain('# Hello');
  expect(await server.toolNames()).not.toContain('click_element');
});

test("domain flags add to a settings file, and a denial never opens the file's closed door", async () => {
  const site = await serve({ '/': 'Hello' });
  const root = await folder({
    'denies.json': '{ /* mine */ "chat.agent.networkFilter": true, "chat.agent.deniedNetworkDomains": ["127.0.0.1"], }',
    'closed.json': '{ "chat.agent.networkFilter": true }',
  });
  for (const flags of [
    ['--settings', join(root, 'denies.json'), '--allow-domain', '127.0.0.1,localhost'],
    ['--settings', join(root, 'closed.json'), '--deny-domain', 'other.test'],
    ['--allow-domain', 'other.test'],
  ]) {
    const server = await connect(['--allow-everything', ...flags]);
    expect((await server.call('open_browser_page', { url: site.url })).status).toBe('denied_by_policy');
  }
  expect(site.requests).toEqual([]);
});

test('--workspace is where previews come from, and the home folder is never taken for one', async () => {
  const home = await folder({ 'index.html': '<h1>Mine</h1>' });
  const options = { cwd: home, env: { HOME: home, USERPROFILE: home } };

  const implied = await connect([], options);
  expect((await implied.call('open_local_preview', { path: join(home, 'index.html') })).status).not.toBe('ok');
  const named = await connect(['--workspace', home, '--mode', 'learn']);
  expect(await named.toolNames()).toEqual(['open_local_preview']);
  expect((await named.call('open_local_preview', { path: 'index.html' })).status).toBe('ok');
});

// It starts three servers, each with a browser of its own, so it gets the time of three tests.
test('a login by --secret is unseen, and is kept unless --storage is ephemeral', { timeout: 180_000 }, async () => {
  const site = await serve({
    '/': '<form action="/in"><input type="password" name="p"></form>',
    '/in': (request, response) =>
      response.setHeader('set-cookie', `in=${request.url === '/in?p=dummy-pass-1'}`).end('Welcome'),
    '/who': (request, response) => response.end(`cookie ${request.headers.cookie}`),
  });
  const flags = ['--allow-everything', '--data-dir', await folder()];
  const first = await connect([...flags, '--secret', 'PASS@127.0.0.1'], { env: { PASS: 'dummy-pass-1' } });
  const { pageId } = await first.call('open_browser_page', { url: site.url });
  const typed = await first.call('type_in_page', { pageId, selector: 'input', secret: 'PASS', submit: true });
  await first.close();

  expect(typed.text).toContain('Welcome');
  expect(typed.text).not.toContain('dummy-pass-1');
  const who = async (more: string[]) =>
    (await (await connect([...flags, ...more])).call('open_browser_page', { url: `${site.url}/who` })).text;
  expect(await who([])).toContain('cookie in=true');
  expect(await who(['--storage', 'ephemeral'])).toContain('cookie undefined');
});

test('--cdp works in a running browser, and leaves it running', async () => {
  const site = await serve({ '/': (request, response) => response.end(`agent ${request.headers['user-agent']}`) });
  const profile = await folder();
  const running = await chromium.launchPersistentContext(profile, {
    executablePath: await findBrowser(),
    args: ['--remote-debugging-port=0', '--user-agent=Borrowed'],
  });
  onTestFinished(() => running.close());
  const [port] = (await readFile(join(profile, 'DevToolsActivePort'), 'utf8')).split('\n');

  const server = await connect(['--allow-everything', '--cdp', `http://127.0.0.1:${port}`]);
  expect((await server.call('open_browser_page', { url: site.url })).text).toContain('agent Borrowed');
  await server.close();

  expect(await (await running.newPage()).evaluate('1 + 1')).toBe(2);
});

test.each(['stdin closes', 'SIGTERM'])('writes only protocol, and exits cleanly mid-call when %s', async (ending) => {
  const site = await serve({ '/': '<script>console.log("noise"); fetch("/held")</script>', '*': () => {} });
  const child = spawn(process.execPath, [CLI, 'mcp', '--allow-everything', '--data-dir', await folder()]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const [lines, errors]: [string[], string[]] = [[], []];
  createInterface(child.stdout).on('line', (line) => lines.push(line));
  createInterface(child.stderr).on('line', (line) => errors.push(line));
  const send = (id: number, method: string, params: object) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);

  send(1, 'initialize', { protocolVersion: '2024-11-05', capabilities: {}, clientInfo: { name: 'raw', version: '1' } });
  send(2, 'tools/call', { name: 'open_browser_page', arguments: { url: site.url } });
  await expect.poll(() => lines, { timeout: 45_000 }).toHaveLength(2);
  send(3, 'tools/call', { name: 'open_browser_page', arguments: { url: `${site.url}/never` } });
  await expect.poll(() => site.requests).toContain('/never');
  if (ending === 'SIGTERM') child.kill('SIGTERM');
  else child.stdin.end();

  expect(await once(child, 'close')).toEqual([0, null]);
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([{ id: 1 }, { id: 2, result: { isError: false } }]);
  expect(errors).toEqual([]);
  await expect.poll(() => new Promise((done) => site.server.getConnections((_error, open) => done(open)))).toBe(0);
});
