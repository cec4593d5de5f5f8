import { join } from 'node:path';
import { Client as ClientV2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as TransportV2 } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { mcpTools, memoryStorage } from 'tabwarden';
import { expect, onTestFinished, test } from 'vitest';
import { host } from './host.js';

const SDKS = { 1: [ClientV1, TransportV1], 2: [ClientV2, TransportV2] };

async function connect(version = 2) {
  const [Client, Transport] = SDKS[version];
  const client = new Client({ name: 'test', version: '1.0.0' });
  await client.connect(
    new Transport({ command: process.execPath, args: [join(import.meta.dirname, 'mcp-server.mjs')] }),
  );
  onTestFinished(() => client.close());
  return client;
}

async function withServer(client, options = {}) {
  const source = mcpTools({ name: 'notes', client });
  return { source, ...(await host({ tools: [source], ...options })) };
}

test.each([1, 2])('with a client of SDK %i, approved tools go through the pipeline', async (version) => {
  const { session, asked, offered } = await withServer(await connect(version));
  expect(asked).toMatchObject([{ title: 'Use MCP Server?', detail: expect.stringContaining('Add a note') }]);
  expect(session.tools().find(({ name }) => name === 'notes_add').inputSchema.required).toEqual(['text']);

  expect((await session.call('notes_add', { text: 'milk' })).text).toMatch(/<page_data>\s*1 stored/);
  expect((await session.call('notes_list', {})).text).toContain('milk');
  expect(asked.slice(1).map(({ tool }) => tool)).toEqual(['notes_add']);
  expect(await session.call('notes_add', {})).toMatchObject({ status: 'invalid_call' });
  expect(await session.call('notes_add', { text: `ghp_${'a1'.repeat(18)}` })).toMatchObject({
    status: 'denied_by_policy',
  });
  expect((await session.call('notes_list', { undeclared: `ghp_${'a1'.repeat(18)}` })).code).toBe('secret_in_text');
  const controller = new AbortController();
  const onProgress = (line) => line === '1/2' && controller.abort();
  expect((await session.call('notes_wait', {}, { signal: controller.signal, onProgress })).status).toBe('interrupted');
  expect(asked[0].detail).toContain(String.raw`Wait\u{200b}`);
  expect(await session.call('notes_fail', {})).toMatchObject({
    code: 'tool_error',
    text: expect.stringContaining('paper'),
  });
  const chart = offered().find((name) => /^notes_chart_png_\w+$/.test(name));
  expect((await session.call(chart, {})).image).toMatchObject({ mediaType: 'image/png', width: 1, height: 1 });

  await session.call('notes_reword', { quietly: false });
  await expect.poll(() => asked.at(-1).message).toBe('The tools of "notes" have changed.');
  await expect
    .poll(() => session.tools().find(({ name }) => name === 'notes_list')?.description)
    .toBe('List the notes!');
});

test('an approval is kept for the workspace until it is revoked', async () => {
  const [client, storage] = [await connect(), memoryStorage()];
  const { root } = await withServer(client, { storage });
  const again = await withServer(client, { storage, root });
  expect(again.asked).toEqual([]);
  expect(again.offered()).toContain('notes_add');
  expect((await withServer(client, { storage })).asked).toHaveLength(1);
  await again.source.revoke();
  expect(again.offered()).not.toContain('notes_add');
  expect((await withServer(client, { storage, root })).asked).toHaveLength(1);
});

test('declined tools are not offered, and a change that is not announced is caught before a call', async () => {
  let allow = false;
  const { session, source, asked, offered } = await withServer(await connect(), { answer: () => ({ allow }) });
  expect(offered()).not.toContain('notes_list');
  allow = true;
  expect(await source.refresh()).toBe(true);
  allow = false;
  await session.call('notes_reword', { quietly: true });
  expect((await session.call('notes_list', {})).code).toBe('tools_changed');
  await expect.poll(() => asked).toHaveLength(3);
  expect(offered()).not.toContain('notes_list');
});

test('a broken store costs only the memory of a yes, and a server that has gone fails the call, by name', async () => {
  const client = await connect();
  const broken = () => Promise.reject(new Error('locked'));
  const { session } = await withServer(client, { storage: { get: broken, update: broken } });
  expect((await session.call('notes_list', {})).status).toBe('ok');
  await client.close();
  expect(await session.call('notes_list', {})).toMatchObject({
    code: 'mcp_error',
    text: expect.stringContaining('"notes"'),
  });
  await session.close();
  expect(client.fallbackNotificationHandler).toBeUndefined();
});
