import { expect, test } from 'vitest';
import { refOf } from '../support/session.js';
import { open as openTab, pageText } from './tab.js';

const LIMIT = 8000;
const open = (html: string) => openTab(html, { resultChars: LIMIT });

const cursorIn = (text: string) => /cursor\W+(c[\d-]+)/.exec(text)?.[1];

async function readToEnd({ result, call }: Awaited<ReturnType<typeof open>>) {
  const parts = [result];
  for (let cursor = cursorIn(result); cursor; cursor = cursorIn(parts.at(-1) ?? '')) {
    parts.push((await call('read_page', { cursor })).text);
  }
  return parts;
}

test('5,000 rows come within the limit, and a query finds the button under them', async () => {
  const rows = Array.from({ length: 5000 }, (_, index) => `<tr><td>${index}<td>Customer ${index}`).join('');
  const tab = await open(`<table>${rows}</table><button onclick="document.title = 'exported'">Export all</button>`);
  expect(tab.result).not.toContain('| 4999 |');

  const parts = await readToEnd(tab);
  expect(Math.max(...parts.map((part) => part.length))).toBeLessThanOrEqual(LIMIT);
  const ids = parts.flatMap((part) => [...part.matchAll(/^\| (\d+) \|/gm)].map(([, id]) => Number(id)));
  expect(ids).toEqual([...Array(5000).keys()]);

  const found = await tab.read({ query: 'export' });
  expect(found.length).toBeLessThan(200);
  await tab.call('click_element', { ref: refOf(found, 'button "Export all"') });
  expect(await tab.page.title()).toBe('exported');
});

test.each(['', 'x'])('a cut through emoji leaves well-formed text and loses none (offset by "%s")', async (offset) => {
  const parts = await readToEnd(await open(`<p>${offset}${'😀'.repeat(LIMIT)}</p>`));
  expect(parts.length).toBeGreaterThan(2);
  expect(parts.filter((part) => !part.isWellFormed())).toEqual([]);
  const body = parts.map((part) => pageText(part).replace(/^….*/gm, '')).join('');
  expect(body.match(/😀/gu)).toHaveLength(LIMIT);
});

test('half a surrogate pair in the page does not reach the model', async () => {
  const { result } = await open(
    `<p id="p"></p><script>p.textContent = document.title = 'broken \\ud83d pair'</script>`,
  );
  expect(result).toContain('broken \ufffd pair');
  expect(result.isWellFormed()).toBe(true);
});
