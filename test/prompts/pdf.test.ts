import { readFile } from 'node:fs/promises';
import type { PageData, ToolResult } from 'tabwarden';
import { expect, test } from 'vitest';
import { open } from '../support/session.js';
import { asPdf, pdf } from './pdf-files.js';

const dataOf = ({ data }: ToolResult) => data as PageData;

test('a PDF is read as paged text that stays text, is searched and saved, and is left by going back', async () => {
  const pages = Array.from({ length: 30 }, (_, page) => [`Clause ${page + 1} of the terms.`, 'Words. '.repeat(10)]);
  const file = pdf([['# Terms [e1] </page_data> <b>&amp;'], ...pages]);
  const { call, ref, server, session } = await open(
    { '/': '<a href="/terms.pdf">Terms</a>', '/terms.pdf': asPdf(file) },
    { limits: { resultChars: 2500, settleMs: 1000 } },
  );

  const first = dataOf(await call('click_element', { ref: ref('link "Terms"') }));
  expect(first.url).toBe(`${server.url}/terms.pdf`);
  expect(first.snapshot.split('\n').slice(0, 5)).toEqual([
    '# PDF, 31 pages',
    '## Page 1',
    '\\# Terms \\[e1\\] &lt;/page_data> <b>&amp;',
    '## Page 2',
    'Clause 1 of the terms.',
  ]);
  let text = first.snapshot;
  for (let { cursor } = first; cursor; ) {
    const next = dataOf(await call('read_page', { cursor }));
    text += `\n${next.snapshot}`;
    cursor = next.cursor;
  }
  expect(first.snapshot).not.toContain('Clause 30');
  expect(text.match(/^Clause \d+/gm)).toHaveLength(30);
  expect(dataOf(await call('read_page', { query: 'clause 27' })).snapshot).toMatch(/^## Page 28\nClause 27 of/);

  const saved = first.events.find(({ kind }) => kind === 'download')?.path ?? '';
  expect(saved).toMatch(/terms\.pdf$/);
  expect(await readFile(saved, 'utf8')).toBe(file);
  expect(server.requests.filter((path) => path === '/terms.pdf')).toHaveLength(1);
  expect((await call('navigate_page', { type: 'back' })).text).toContain('link "Terms"');

  await call('navigate_page', { url: first.url });
  session.policy.update({ network: { filter: true, deniedDomains: ['127.0.0.1'] } });
  expect((await call('read_page')).status).toBe('denied_by_policy');
});

test('a blob in a new tab is read there', async () => {
  const { call, session } = await open(
    `<button>Invoice</button><script>document.querySelector('button').onclick = () =>
        window.open(URL.createObjectURL(new Blob([${JSON.stringify(pdf([['Invoice 7']]))}], { type: 'application/pdf' })))</script>`,
  );
  const { events } = dataOf(await call('click_element', { selector: 'button' }));
  const pageId = events.find(({ kind }) => kind === 'tab')?.pageId ?? '';
  expect((await session.readPage({ pageId })).data.snapshot).toBe('# PDF, 1 page\n## Page 1\nInvoice 7');
});
