import { expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { previewOf } from './session-support.js';

test('a problem that comes with each load is told once, and again only after it was gone', async () => {
  const { url } = await serve({});
  const font = `<style>@font-face { font-family: a; src: url(${url}/a.woff2) } body { font-family: a }</style>`;
  const html = (word: string, head = font) => `${head}<h1>${word}</h1><script>console.warn('Old API')</script>`;
  const options = { policy: { network: { filter: true } }, preview: { checkAfterSave: false } };
  const { opened, save, read } = await previewOf({ 'index.html': html('First') }, 'index.html', options);
  expect(opened.text).toMatch(/(?=.*a\.woff2)(?=.*Old API)/s);
  const textsAfter = async (content: string) => {
    save('index.html', content);
    return (await read()).data.events.map(({ text }) => text).filter((text) => !text.startsWith('saved'));
  };
  expect(await textsAfter(html('Second'))).toEqual([]);
  expect(await textsAfter(html('Third', ''))).toEqual([]);
  expect(await textsAfter(html('Fourth'))).toEqual([expect.stringContaining('a.woff2')]);
});

test('an error that a save leaves as it was is counted, and one that an action causes is always told', async () => {
  const html = (word: string) =>
    `<h1>${word}</h1><button onclick="fetch('/pay')">Pay</button><script>console.error('No stock')</script>`;
  const { session, pageId, opened, save, read } = await previewOf({ 'index.html': html('First') });
  expect(opened.text).toContain('No stock');
  for (const word of ['Second', 'Third']) {
    expect((await session.clickElement({ pageId, selector: 'button' })).text).toContain('/pay HTTP 404');
    save('index.html', html(word));
    const { text } = await read();
    expect(text).toContain('! 1 error that was told before came again');
    expect(text).not.toContain('No stock');
  }
});
