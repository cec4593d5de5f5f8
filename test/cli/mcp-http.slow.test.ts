import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { CLI } from './command.js';

const MODERN = { pin: '2026-07-28' };
const headers = { authorization: 'Bearer dummy-token' };

test('over HTTP, only a local client with the token is served, and each has tabs of its own in one browser', async () => {
  const flags = ['--http', '--port', '0', '--allow-everything', '--storage', 'ephemeral', '--data-dir', await folder()];
  const server = execa(process.execPath, [CLI, 'mcp', ...flags], {
    env: { TABWARDEN_MCP_TOKEN: 'dummy-token' },
    reject: false,
  });
  onTestFinished(() => void server.kill());
  let printed = '';
  server.stderr.on('data', (chunk) => {
    printed += chunk;
  });
  await expect.poll(() => printed).toContain('Bearer');
  const url = /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(printed)?.[0] ?? '';
  expect(printed).not.toContain('dummy-token');

  const statusOf = async (sent: object) =>
    (await fetch(url, { method: 'POST', headers: { ...sent }, body: '{}' })).status;
  expect(await statusOf({})).toBe(401);
  expect(await statusOf({ authorization: 'Bearer another' })).toBe(401);
  expect(await statusOf({ ...headers, origin: 'https://evil.test' })).toBe(403);

  const connect = async (mode: unknown, path = '') => {
    const client = new Client({ name: 'agent', version: '1' }, { versionNegotiation: { mode } });
    await client.connect(new StreamableHTTPClientTransport(new URL(url + path), { requestInit: { headers } }));
    onTestFinished(() => client.close());
    return async (name: string, args = {}) => (await client.callTool({ name, arguments: args })).content[0].text;
  };
  const site = await serve({
    '*': '<script>document.write("Had [" + document.cookie + "]"); document.cookie = "a=b"</script>',
  });
  const clients = [
    await connect('legacy'),
    await connect(MODERN),
    await connect('auto'),
    await connect(MODERN, '/second'),
  ];
  const pageIds: string[] = [];
  for (const [number, call] of clients.entries()) {
    const opened = await call('open_browser_page', { url: `${site.url}/${number}` });
    expect(opened).toMatch(/pageId: p1.*Had \[\]/s);
    pageIds.push(/pageId: ([\w-]+)/.exec(opened)[1]);
  }
  for (const [number, call] of clients.entries()) {
    const args = number === 0 ? {} : { session: pageIds[number] };
    expect(await call('list_browser_pages', args)).toMatch(new RegExp(`1 page open.*/${number}\\n`, 's'));
  }
  const children = (await execa('ps', ['-o', 'pid=', '--ppid', String(server.pid)])).stdout.trim().split(/\s+/);
  expect(children).toHaveLength(1);

  server.kill('SIGTERM');
  expect((await server).exitCode).toBe(0);
  expect(() => process.kill(Number(children[0]), 0)).toThrow();
});
