import { expect, test } from 'vitest';
import { filesOf } from '../fidelity/pages/files.js';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';
import { plantAndCheck } from './plant.js';

const PAGES = [
  'about',
  'bugs',
  'tutorial/appetite',
  'tutorial/venv',
  'library/glob',
  'library/uuid',
  'faq/installed',
  'howto/sorting',
];

test('nine in ten of the faults planted in the Python manual are found, with the right element', {
  timeout: 240_000,
}, async () => {
  const { url } = await serve(filesOf('/usr/share/doc/python3.11/html'));
  const session = await launch();
  const faults = [];
  for (const [seed, page] of PAGES.entries()) {
    const { pageId } = await session.openBrowserPage({ url: `${url}/${page}.html` });
    for (const fault of await plantAndCheck(session, pageId, seed + 1)) faults.push({ page, ...fault });
    await session.closePage({ pageId });
  }
  const missed = faults.filter(({ isFound }) => !isFound);
  expect(faults.length).toBeGreaterThanOrEqual(60);
  expect(missed.length, JSON.stringify(missed)).toBeLessThanOrEqual(faults.length / 10);
});
