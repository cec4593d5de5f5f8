import sirv from 'sirv';
import { expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';

const words = (text: string) => text.match(/[\p{L}\p{N}]+/gu) ?? [];

test('library/stdtypes.html is read to its end by cursor, with every word of it', async () => {
  const { url } = await serve({ '*': sirv('/usr/share/doc/python3.11/html', { dev: true }) });
  const session = await launch();
  const results = [await session.openBrowserPage({ url: `${url}/library/stdtypes.html` })];
  const pageId = results[0]?.pageId ?? '';
  for (let cursor = results[0]?.data.cursor; cursor; cursor = results.at(-1)?.data.cursor) {
    results.push(await session.readPage({ pageId, cursor }));
  }

  expect(results.length).toBeGreaterThan(2);
  for (const { text } of results) expect(text.length).toBeLessThanOrEqual(60_000);
  expect(results.at(-1)?.text).toContain('Sphinx');
  const read = results.map(({ data }) => data.snapshot).join('\n');
  let position = 0;
  const missing = words(await session.page(pageId).innerText('[role=main]')).filter((word) => {
    const found = read.indexOf(word, position);
    if (found >= 0 && found - position < 2000) position = found;
    return position !== found && position > 0;
  });
  expect(missing).toEqual([]);
  expect(position).toBeGreaterThan(read.length * 0.9);
});
