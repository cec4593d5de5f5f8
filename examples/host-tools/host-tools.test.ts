import { readdir, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { PolicyEngine } from 'tabwarden';
import { expect, test } from 'vitest';
import { host } from '../../test/host-tools/host.js';
import { folder } from '../../test/support/folder.js';
import { serve } from '../../test/support/server.js';
import { generateImage } from './generate-image.js';
import { webSearch } from './web-search.js';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const results = [{ title: 'Flexbox', url: 'https://example.com/flex', content: 'A guide' }];

async function setUp(options = {}, searchPath = '/search') {
  const posted: unknown[] = [];
  const server = await serve({
    '/search': (_, response) => response.end(JSON.stringify({ results })),
    '/moved': (_, response) => response.writeHead(302, { location: '/search' }).end(),
    '/html': 'Not JSON',
    '/images': async (request, response) => {
      posted.push({ key: request.headers.authorization, body: await json(request) });
      response.end(JSON.stringify({ data: [{ b64_json: PNG }] }));
    },
  });
  const tools = [
    webSearch({ url: server.url + searchPath }),
    generateImage({ url: `${server.url}/images`, apiKey: 'k' }),
  ];
  const answer = () => ({ allow: true, remember: 'session' as const });
  return { server, posted, ...(await host({ tools, answer, ...options })) };
}

test('a search asks once when the answer is remembered, and its results are fenced', async () => {
  const { session, asked, server } = await setUp();
  const result = await session.call('web_search', { query: 'flex & grid' });
  await session.call('web_search', { query: 'вёрстка' });
  expect(result.text).toMatch(/<page_data>\s*Flexbox\nhttps:\/\/example.com\/flex\nA guide/);
  expect(server.requests).toHaveLength(2);
  expect(server.requests[0]).toBe('/search?q=flex+%26+grid&format=json');
  expect(asked).toHaveLength(1);
});

test('a query or a prompt that holds a key is neither asked about nor sent', async () => {
  const { session, asked, server } = await setUp();
  const text = `why is ghp_${'a1B2'.repeat(9)} rejected`;
  expect((await session.call('web_search', { query: text })).status).toBe('denied_by_policy');
  expect((await session.call('generate_image', { prompt: text })).status).toBe('denied_by_policy');
  expect([asked, server.requests]).toEqual([[], []]);
});

test('the domain rules hold for the endpoint', async () => {
  const policy = new PolicyEngine({ network: { filter: true, deniedDomains: ['127.0.0.1'] } });
  const { session, server } = await setUp({ policy });
  expect((await session.call('web_search', { query: 'css' })).status).toBe('denied_by_policy');
  expect(server.requests).toEqual([]);
});

test.each([
  ['/moved', 'HTTP 302'],
  ['/missing', 'HTTP 404'],
  ['/html', 'unknown format'],
])('an endpoint at %s fails with its cause', async (path, cause) => {
  const { session } = await setUp({}, path);
  const result = await session.call('web_search', { query: 'css' });
  expect(result).toMatchObject({ code: 'endpoint_failed', text: expect.stringContaining(cause) });
});

test.each(['1024x1024', '1536x1024', '1024x1536'])('an image of %s is saved under generated/', async (size) => {
  const { session, root, posted } = await setUp();
  const { data } = await session.call('generate_image', { prompt: '../A red fox', size });
  const [name] = await readdir(join(root, 'generated'));
  expect(data).toEqual({ path: `generated/${name}`, size });
  expect(name).toMatch(/^a-red-fox-\w{6}\.png$/);
  expect(await readFile(join(root, 'generated', name), 'base64')).toBe(PNG);
  expect(posted).toEqual([{ key: 'Bearer k', body: { prompt: '../A red fox', size } }]);
});

test('another size, or a folder that leads outside, is refused before any request', async () => {
  const { session, root, posted } = await setUp();
  const result = await session.call('generate_image', { prompt: 'fox', size: '512x512' });
  expect(result).toMatchObject({ status: 'invalid_call', text: expect.stringContaining('1536x1024') });
  await symlink(await folder(), join(root, 'generated'));
  expect((await session.call('generate_image', { prompt: 'fox' })).status).toBe('denied_by_policy');
  expect(posted).toEqual([]);
});
