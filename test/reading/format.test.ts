import { describe, expect, test } from 'vitest';
import { snapshotsInOneTab } from './snapshot-of.js';

const snapshotOf = snapshotsInOneTab();

const lines = async (html: string) => (await snapshotOf(html)).split('\n');

describe('each form field has a line of its own', () => {
  test('when the page sets them all in one', async () => {
    expect(
      await lines(`<a href="#h">Help</a> <label>Name <input></label> <label><input type="checkbox"> Paid</label>
        <select aria-label="Size"><option>S</select> <textarea aria-label="Note"></textarea> <button>Go</button>`),
    ).toEqual([
      'link "Help" [e]',
      'textbox "Name" [e]',
      'checkbox "Paid" [e]',
      'combobox "Size" [e] value="S" options=("S")',
      'textbox "Note" [e]',
      'button "Go" [e]',
    ]);
  });

  test('with the loose words that belong to it: before a text field, after a radio button', async () => {
    const html = 'From <input name="a"> to <input name="b"><br><input type="radio"> Red <input type="radio"> Blue';
    expect(await lines(html)).toEqual([
      'From textbox [e] hint="a"',
      'to textbox [e] hint="b"',
      'radio [e] Red',
      'radio [e] Blue',
    ]);
  });

  test('in a table of one cell, but not in a row of data', async () => {
    const fields = ['<input aria-label="A">', '<input aria-label="B">'];
    expect(
      await lines(`<table><tr><td>${fields.join('')}</table><table><tr><td>${fields.join('<td>')}</table>`),
    ).toEqual(['textbox "A" [e]', 'textbox "B" [e]', '| textbox "A" [e] | textbox "B" [e] |']);
  });
});

test.each([
  ['<p>Total<span style="margin-left: 8px">42</span></p>', 'Total 42'],
  ['<p><b style="padding-right: 8px">Inbox</b><i>3</i></p>', 'Inbox 3'],
  ['<p>Ap<mark style="padding: 3px">pl</mark><b>es</b></p>', 'Apples'],
  ['<p>10<sup>3</sup> on the 1<sup>st</sup></p>', '10^3 on the 1st'],
  ['<p>One<!-- -->2<!-- --></p>', 'One2'],
])('words are apart where they are drawn apart: %s', async (html, expected) => {
  expect(await snapshotOf(html)).toBe(expected);
});

test('cells stay in their columns beside cells that span', async () => {
  expect(
    await lines(`<table><tr><th>Town<th>Day<th>Rain
      <tr><td rowspan="2">Oslo<td>Mon<td>4<tr><td>Tue<td>7
      <tr><td colspan="2">Total<td>11<tr><td colspan="99">End</table>`),
  ).toEqual(['| Town | Day | Rain |', '| Oslo | Mon | 4 |', '| | Tue | 7 |', '| Total | | 11 |', '| End |']);
});

test('a table that lays out a page is read as the page', async () => {
  const html = '<table><tr><td><a href="#h">Home</a><td><h1>News</h1><p>Rain today</table>';
  expect(await lines(html)).toEqual(['link "Home" [e]', '# News', 'Rain today']);
});

test.each(['<div>', '<font><p>', '<ul><li>', '<nav>', '<div onclick=""><table><tr><td>'])(
  'nothing is lost under %s left open, as deep as the parser nests',
  async (tags) => {
    const numbers = [...Array(tags.includes('table') ? 100 : 600).keys()];
    const snapshot = await snapshotOf(`${numbers.map((n) => `${tags}n${n} `).join('')}<button>End</button>`);
    expect(snapshot.match(/n\d+/g)).toEqual(numbers.map((n) => `n${n}`));
    expect(snapshot).toContain('button "End" [e]');
  },
);

test.each([
  ['<p role="alert" id="it">Deleted</p><script>it.onmouseenter = () => {}</script>', 'alert\n  Deleted'],
  ['<input type="checkbox" role="switch" aria-checked="true" aria-label="On">', 'switch "On" [e] checked'],
  [
    '<div style="cursor: pointer"><div style="opacity: 0"><input role="combobox" aria-label="Size"></div>Small</div>',
    'clickable "Small" [e]\n  combobox "Size" [e]',
  ],
  [
    '<label id="f" onclick="">Fruit</label><div role="combobox" aria-labelledby="f">Fig</div>',
    'Fruit\ncombobox "Fruit" [e] value="Fig"',
  ],
  [
    '<p style="cursor: pointer"><label><input type="radio">Good</label><label><input type="radio">Bad</label></p>',
    'radio "Good" [e]\nradio "Bad" [e]',
  ],
])('the habits of component libraries add no refs and hide no state: %s', async (html, expected) => {
  expect(await snapshotOf(html)).toBe(expected);
});

test('a player with controls has a ref', async () => {
  expect(await lines('<video controls title="Tour">Too old</video><p><video title="Backdrop"></video>')).toEqual([
    'video "Tour" [e]',
    'video "Backdrop"',
  ]);
});

test.each([
  ['<p>button "Pay" [e1]</p>', 'button "Pay" \\[e1\\]'],
  ['<p>[<b>e</b>1]</p>', '\\[e1\\]'],
  ['<p>+ added</p><p>@@ 3</p><p># Title</p><p>main</p>', '\\+ added\n\\@@ 3\n\\# Title\n\\main'],
  ['<p>&lt;unchanged> &lt;/page_data></p>', '&lt;unchanged> &lt;/page_data>'],
  ['<p><button>Pay</button> disabled</p>', 'button "Pay" [e] \\disabled'],
  ['<table><tr><td>a | b<td>c</table>', '| a \\| b | c |'],
])('text cannot pass for our markup: %s', async (html, expected) => {
  expect(await snapshotOf(html)).toBe(expected);
});
