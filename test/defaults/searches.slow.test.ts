import { workspaceTools } from 'tabwarden/workspace';
import { expect, test } from 'vitest';
import { asPdf, pdf } from '../prompts/pdf-files.js';
import { folder } from '../support/folder.js';
import { launch, open } from '../support/session.js';

test('a query for text past the point where a PDF was cut says that the rest was not searched', async () => {
  const page = Array.from({ length: 50 }, () => 'i'.repeat(200));
  const { call } = await open({ '/': asPdf(pdf([...Array(210).fill(page), ['Refund policy']])) });
  expect((await call('read_page', { query: 'refund' })).text).toMatch(/not searched.*Reading stopped after 200/s);
}, 120_000);

test('so does a query, or a wait, on a page that was read in part; and no other', async () => {
  const { call, page } = await open(`<h1>Terms</h1><main></main>`);
  expect((await call('read_page', { query: 'refund' })).text).not.toContain('not searched');
  await page.evaluate(`let inner = document.querySelector('main');
    for (let depth = 0; depth < 720; depth++) inner = inner.appendChild(document.createElement('div'));
    inner.append('Refund policy')`);
  for (const args of [{ query: 'refund' }, { query: 'terms' }, { waitFor: 'Refund', timeoutMs: 1 }]) {
    expect((await call('read_page', args)).text).toMatch(/not searched.*nested too deeply/s);
  }
});

test('a search of files that finds nothing says that ignored ones were left out', async () => {
  const root = await folder({ '.gitignore': 'dist', 'dist/app.js': 'refund()' });
  const session = await launch({ workspace: { root }, tools: [workspaceTools()] });
  expect((await session.call('search_files', { query: 'refund' })).text).toContain('was not searched');
});

test('so does a query on a page with more frames than are read', async () => {
  const { call } = await open(
    `${'<iframe srcdoc="Advert"></iframe>'.repeat(100)}<iframe srcdoc="Refund policy"></iframe>`,
  );
  expect((await call('read_page', { query: 'refund' })).text).toMatch(/not searched.*too many frames/s);
}, 120_000);
