import { Client, InMemoryTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createMcpHandler, fromJsonSchema, McpServer, Server } from '@modelcontextprotocol/server';
import { PNG } from 'pngjs';
import { mcpTools } from 'tabwarden';
import { expect, onTestFinished, test } from 'vitest';
import { host } from './host.js';

const annotations = { readOnlyHint: true };

/** A session with one tool of a server that answers with the arguments that it got, or with `content`. */
async function withTool(schema: object, content?: object[]) {
  const server = new Server({ name: 'one', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({
    tools: [{ name: 'do', inputSchema: { type: 'object', ...schema }, annotations }],
  }));
  server.setRequestHandler('tools/call', ({ params }) => ({
    content: content ?? [],
    structuredContent: params.arguments,
  }));
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' });
  await Promise.all([server.connect(theirs), client.connect(ours)]);
  onTestFinished(() => client.close());
  const { session } = await host({ tools: [mcpTools({ name: 'one', client })] });
  return { call: (args: object) => session.call('one_do', args), schema: session.tools().at(-1)?.inputSchema };
}

test("arguments go as given, with no defaults added, and the server's schema decides", async () => {
  const { call } = await withTool({
    properties: {
      fields: { type: 'object' },
      one: { oneOf: [{ type: 'string' }, { type: 'null' }] },
      choice: { enum: ['a', null] },
      old: { type: 'string', nullable: true },
      name: { type: 'string', pattern: '^\\p{L}+$' },
      link: { type: 'string', format: 'uri-reference' },
      size: { type: 'integer', default: 20 },
    },
    required: ['name'],
  });
  const args = {
    fields: { assignee: null },
    one: null,
    choice: null,
    old: null,
    name: 'Жан',
    link: '../a',
    other: null,
  };
  expect((await call(args)).data).toEqual(args);
  expect((await call({ name: 'a', size: null })).data).toEqual({ name: 'a' });
  expect((await call({ name: 'a', size: 'big' })).text).toContain('size: expected integer');
  expect((await call({})).status).toBe('invalid_call');
});

test('a schema that a vendor would refuse is made acceptable', async () => {
  const { call, schema } = await withTool({
    properties: { tags: { type: 'array' } },
    oneOf: [
      { properties: { kind: { const: 'id' }, id: { type: 'integer' } }, required: ['kind', 'id'] },
      { $ref: '#/$defs/byName' },
    ],
    $defs: {
      byName: { properties: { kind: { const: 'name' }, name: { type: 'string' } }, required: ['kind', 'name'] },
    },
  });
  expect(schema).not.toHaveProperty('oneOf');
  expect(schema).toMatchObject({
    required: ['kind'],
    description: 'Give kind and id, or kind and name.',
    properties: { tags: { items: {} }, kind: { anyOf: [{ const: 'id' }, { const: 'name' }] }, id: {}, name: {} },
  });
  expect((await call({ kind: 'name', name: 'a' })).data).toEqual({ kind: 'name', name: 'a' });
});

test('an image that a vendor would refuse is left out, with the reason', async () => {
  const png = (width: number) => ({
    type: 'image',
    mimeType: 'image/png',
    data: PNG.sync.write(new PNG({ width, height: 1 })).toString('base64'),
  });
  const svg = { type: 'image', mimeType: 'image/svg+xml', data: btoa('<svg xmlns="http://www.w3.org/2000/svg"/>') };
  const { text, image } = await (await withTool({}, [png(12_000), svg, png(5)])).call({});
  expect(text).toMatch(/left out because it is 12000×1 px.*svg\+xml, left out because only PNG and JPEG/s);
  expect(image?.width).toBe(5);
});

test('on protocol 2026-07-28, header arguments are sent and a change of the list is heard', async () => {
  const names = ['query'];
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: 'modern', version: '1' });
    const inputSchema = fromJsonSchema({
      type: 'object',
      properties: { region: { type: 'string', 'x-mcp-header': 'Region' } },
    });
    for (const name of names) {
      server.registerTool(name, { inputSchema, annotations }, ({ region }) => ({
        content: [{ type: 'text', text: `In ${region}` }],
      }));
    }
    return server;
  });
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  const fetch = (url, init) => handler.fetch(new Request(url, init));
  await client.connect(new StreamableHTTPClientTransport(new URL('http://localhost/mcp'), { fetch }));
  onTestFinished(() => client.close());
  const { session, offered } = await host({ tools: [mcpTools({ name: 'db', client })] });
  expect((await session.call('db_query', { region: 'north' })).text).toContain('In north');
  names.push('added');
  handler.notify.toolsChanged();
  await expect.poll(offered).toContain('db_added');
});
