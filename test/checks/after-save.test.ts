import { expect, test } from 'vitest';
import { previewOf } from '../preview/session-support.js';
import { refOf } from '../support/session.js';
import { documentOf } from './support.js';

const pageWith = (body: string) => documentOf(body, '<link rel=stylesheet href=style.css>');
const PRICING = '<div class=cards>Basic <span>per month</span></div><p class=old style="color:#ccc">Small print</p>';
const FILES = { 'index.html': pageWith(PRICING), 'style.css': 'span { transition: color 5s }' };
const BROKEN = 'span { transition: color 5s; color: #ddd }\n.cards { width: 1500px }';
const problemsIn = ({ text }: { text: string }) => text.split('\n').filter((line) => /^! (?!saved)/.test(line));

test('the next result names what a save broke and what it fixed, once, and nothing that was there before', async () => {
  const { save, read } = await previewOf(FILES);
  save('style.css', BROKEN);
  expect(problemsIn(await read())).toEqual([
    expect.stringMatching(
      /^! new problem: the page is 1508 px wide in 1280, because of div\.cards .*\[e\d+\] \(style\.css:2\)$/,
    ),
    expect.stringMatching(/^! new problem: span "per month" \[e\d+\] has a contrast of 1\.3:1/),
  ]);
  expect(problemsIn(await read())).toEqual([]);

  // A reload, which moves one problem's element and changes the text of another.
  save('index.html', pageWith(`<p>New</p>${PRICING.replace('per month', 'a year')}`));
  expect(problemsIn(await read())).toEqual([]);

  save('style.css', 'span { color: #ddd }');
  expect(problemsIn(await read())).toEqual([expect.stringMatching(/^! problem gone: the page is 1508 px wide/)]);
  save('style.css', BROKEN);
  expect(problemsIn(await read())).toEqual([expect.stringMatching(/^! new problem: the page is/)]);
});

test('a save is not blamed for what an action or a device showed, nor praised for what a reload hid', async () => {
  const body = `<div style="width:600px">Wide</div><details><summary>Terms</summary><p style="color:#eee">Pale</p></details>`;
  const { session, pageId, opened, save, read } = await previewOf({ ...FILES, 'index.html': pageWith(body) });
  await session.navigatePage({ pageId, device: 'phone' });
  await session.clickElement({ pageId, ref: refOf(opened.text, 'button "Terms"') });
  save('style.css', 'body { margin: 9px }');
  expect(problemsIn(await read())).toEqual([]);
  save('index.html', pageWith(`${body}<p>More</p>`));
  expect(problemsIn(await read())).toEqual([]);
});

test('a host can turn it off, and builder mode hears of it through its screenshot', async () => {
  const quiet = await previewOf(FILES, 'index.html', { preview: { checkAfterSave: false } });
  quiet.save('style.css', BROKEN);
  expect(problemsIn(await quiet.read())).toEqual([]);

  const { session, pageId, save } = await previewOf(FILES, 'index.html', { policy: { mode: 'builder' } });
  save('style.css', BROKEN);
  expect(problemsIn(await session.screenshotPage({ pageId }))).toHaveLength(2);
});

test('on a huge page it stops at a budget, and says so', async () => {
  const { save, read } = await previewOf({ ...FILES, 'index.html': pageWith(PRICING + '<i></i>'.repeat(4000)) });
  save('style.css', '.cards { width: 1500px }');
  expect(problemsIn(await read())).toEqual([
    expect.stringContaining('new problem: the page is'),
    expect.stringMatching(/stopped after \d+ of 40\d\d elements/),
  ]);
});

test('a finding that no rule causes has the line of its element', async () => {
  const { session, pageId } = await previewOf({
    'index.html': documentOf('\n<p>Our logo</p>\n<img src=gone.png alt=Logo>'),
  });
  expect((await session.checkPage({ pageId })).data.findings).toMatchObject([
    { kind: 'image', source: 'index.html:4' },
  ]);
});
