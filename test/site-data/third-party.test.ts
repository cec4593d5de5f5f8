import { expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';

// Only the whole browser blocks third-party cookies off the record.
test('a frame from another site can use localStorage, and the result says why it gets no cookies', async () => {
  const show = (script: string) =>
    `<body><script>localStorage.a = 'stored'; document.body.append(localStorage.a, ${script})</script>`;
  const widget = await serve({
    '/none': show(`''`),
    '/script': show(`(document.cookie = 'a=1; SameSite=None; Secure', document.cookie)`),
    '/header': (_request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'b=1; SameSite=None; Secure' })
        .end(show(`''`)),
  });
  const shop = await serve({
    '*': `<script>document.write('<iframe src="http://localhost:${widget.port}' + location.pathname + '"></iframe>')</script>`,
  });
  const session = await launch({ browser: {} });
  const isExplained = async (path: string) => {
    const { text, pageId } = await session.openBrowserPage({ url: shop.url + path, forceNew: true });
    expect(text).toContain('stored');
    return `${text}${(await session.readPage({ pageId })).text}`.includes('third-party cookies blocked');
  };
  expect([await isExplained('/none'), await isExplained('/script'), await isExplained('/header')]).toEqual([
    false,
    true,
    true,
  ]);
});
