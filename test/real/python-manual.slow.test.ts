import sirv from 'sirv';
import { expect, test } from 'vitest';
import { lostText } from '../../bench/support/lost-text.mjs';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';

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
  expect(lostText(await session.page(pageId).innerText('body'), read)).toEqual([]);
});
