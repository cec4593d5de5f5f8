import { expect, test } from 'vitest';
import { open } from '../support/session.js';

async function compareAfter(html: string, change: string, args = {}) {
  const { call, page } = await open(`<body style="margin:0">${html}`);
  await call('screenshot_page', args);
  await page.evaluate(change);
  return call('screenshot_page', { ...args, compare: true });
}

test('a 1 px border between a light and a dark box that turns red is a change', async () => {
  const { text } = await compareAfter(
    '<div id=a style="height:99px;background:#fff;border-bottom:1px solid #888"></div><div style="height:99px;background:#111"></div>',
    `a.style.borderColor = 'red'`,
  );
  expect(text).toContain('1 region has changed');
});

test.each([
  ['below the crop of a page', '<div style="height:5000px"></div><p id=a>Old</p>', { fullPage: true }],
  [
    'below the crop of an element',
    '<main><div style="height:5000px"></div><p id=a>Old</p></main>',
    { selector: 'main' },
  ],
  [
    'in a box that scrolls inside',
    '<div style="height:300px;overflow:auto"><div style="height:900px"></div><p id=a>Old</p></div>',
    { fullPage: true },
  ],
])('a change %s is said not to have been compared', async (_name, html, args) => {
  const { text, data } = await compareAfter(html, `a.textContent = 'New'`, args);
  expect(text).toContain('not compared');
  expect(text).not.toContain('<unchanged>');
  expect(data).toMatchObject({ kind: 'none' });
});
