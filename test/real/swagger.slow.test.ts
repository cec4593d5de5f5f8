import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { open, refOf } from '../support/session.js';

const asset = (name: string, type: string) => (_request, response) =>
  response
    .writeHead(200, { 'content-type': type })
    .end(readFileSync(createRequire(import.meta.url).resolve(`swagger-ui-dist/${name}`)));

const spec = {
  openapi: '3.0.0',
  info: { title: 'Shelter', version: '1' },
  paths: {
    '/pets': {
      post: {
        summary: 'Add a pet',
        parameters: [
          { name: 'owner', in: 'query', required: true, schema: { type: 'string' } },
          { name: 'size', in: 'query', schema: { type: 'string', enum: ['small', 'large'] } },
        ],
        requestBody: { content: { 'application/json': { schema: { type: 'object' } } } },
        responses: { 201: { description: 'Created' } },
      },
    },
  },
};

test('by refs alone: expand an operation in Swagger UI, fill it in, execute it and read the response', async () => {
  const received: unknown[] = [];
  const { session, pageId, text } = await open(
    {
      '/': `<link rel=stylesheet href=/ui.css><div id=ui></div><script src=/ui.js></script>
      <script>SwaggerUIBundle({ url: '/spec', dom_id: '#ui', validatorUrl: null })</script>`,
      '/ui.css': asset('swagger-ui.css', 'text/css'),
      '/ui.js': asset('swagger-ui-bundle.js', 'text/javascript; charset=utf-8'),
      '/spec': (_request, response) => response.end(JSON.stringify(spec)),
      '/pets': async (request, response) => {
        received.push(request.url, await json(request));
        response.writeHead(201, { 'content-type': 'application/json' }).end('{"ticket":"K-4711"}');
      },
    },
    { limits: { settleMs: 20_000 } },
  );
  const first = (result: string, pattern: RegExp) => pattern.exec(result)?.[1] ?? `no ${pattern} in ${result}`;

  const expanded = await session.clickElement({ pageId, ref: first(text, /button "POST[^"]*" \[(e\d+)\]/) });
  const form = await session.clickElement({ pageId, ref: refOf(expanded.text, 'button "Try it out"') });
  const { text: page } = await session.readPage({ pageId });
  await session.fillForm({
    pageId,
    fields: [
      { ref: refOf(page, 'textbox "owner"'), value: 'Ann Lee' },
      { ref: first(page, /combobox[^[]*\[(e\d+)\][^[]*"small"/), value: 'large' },
      { ref: first(page, /textbox[^[]*\[(e\d+)\] value="\{\}"/), value: '{"name": "Rex"}' },
    ],
  });
  const response = await session.clickElement({ pageId, ref: refOf(form.text, 'button "Execute"') });

  expect(received).toEqual(['/pets?owner=Ann%20Lee&size=large', { name: 'Rex' }]);
  expect(response.text).toMatch(/201.*"ticket": "K-4711"/s);
});
