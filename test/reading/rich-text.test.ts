import { expect, test } from 'vitest';
import { snapshotsInOneTab } from './snapshot-of.js';
import { open } from './tab.js';

const snapshotOf = snapshotsInOneTab();
const editor = (html: string) => `<div contenteditable role="textbox" aria-label="Notes">${html}</div>`;

const ORCHARD = `<button onclick="w.innerHTML = '<b>ripe</b>'">Bold the word</button>
  ${editor(`<h2>Orchard</h2><p>Apples are <span id="w">ripe</span>, see <a href="https://example.com/map">the map</a>.</p>
  <ul><li>Pick<ol><li>Early</li></ol></li><li><p>Press</p></li></ul>
  <table><tr><th><p>Tree</p></th><th><p>Kilos</p></th></tr><tr><td><p><br></p></td><td>12</td></tr></table>`)}`;

test('an editor reads with its structure, and each block has a ref', async () => {
  expect((await snapshotOf(ORCHARD)).split('\n').slice(1)).toEqual([
    'textbox "Notes" [e] type=rich',
    '  ## Orchard [e]',
    '  Apples are ripe, see link "the map" [e] url="https://example.com/map". [e]',
    '  - Pick [e]',
    '    1. Early [e]',
    '  - Press [e]',
    '  | Tree [e] | Kilos [e] |',
    '  | [e] | 12 [e] |',
  ]);
});

test('formatting is a change, and hides no words from a query', async () => {
  const tab = await open(ORCHARD);
  expect((await tab.click('button "Bold the word"')).text).toContain('+   Apples are **ripe**, see');
  expect(await tab.read({ query: 'are ripe, see the map' })).toContain('Apples');
});

test("a block's ref reads and reaches that block", async () => {
  const tab = await open(ORCHARD);
  const ref = /Press \[(e\d+)\]/.exec(tab.result)?.[1];
  expect(await tab.read({ ref })).toBe(`Press [${ref}]`);
  expect(await tab.call('click_element', { ref })).toMatchObject({ status: 'ok' });
  expect(await tab.page.evaluate('getSelection().anchorNode.textContent')).toBe('Press');
});

test.each([
  ['<p><i>a</i> <u>b</u> <s>c</s> <code>d*</code> x<sub>2</sub></p>', '_a_ <u>b</u> ~~c~~ `d*` x<sub>2</sub> [e]'],
  [
    '<style>.b { font-weight: 700; font-style: italic }</style><p><span class="b">By class</span></p>',
    '**_By class_** [e]',
  ],
  ['<p><mark>a</mark> <span style="color: #d00">b</span></p>', '<mark>a</mark> <font red>b</font> [e]'],
  ['<p><b>a</b> **typed** snake_case</p>', '**a** \\*\\*typed\\*\\* snake_case [e]'],
  ['<blockquote>Said</blockquote><p style="text-align: center">Mid<br></p>', '> Said [e]\n  Mid [e] align=center'],
  [`<p>${'a'.repeat(201)}</p><p><br></p>`, `${'a'.repeat(201)} [e]\n  [e]`],
  ['bare <b>text</b>', 'bare **text**'],
])('%s reads with its marks', async (html, expected) => {
  expect(await snapshotOf(editor(html))).toBe(`textbox "Notes" [e] type=rich\n  ${expected}`);
});

test.each([
  ['<p>Hello</p>', 'Hello'],
  ['One<div>Two</div>', 'One\\nTwo'],
])('plain text stays a value: %s', async (html, value) => {
  expect(await snapshotOf(editor(html))).toBe(`textbox "Notes" [e] value="${value}"`);
});
