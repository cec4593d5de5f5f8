import { describe, expect, test } from 'vitest';
import { refOf } from '../support/session.js';
import { snapshotsInOneTab } from './snapshot-of.js';
import { open } from './tab.js';

const snapshotOf = snapshotsInOneTab();
const TICK = '<svg class=icon-check aria-hidden=true width=12 height=12><path d="M1 6l4 4 6-9" stroke=black /></svg>';

test.each([
  [
    "a diff's generated signs and its indentation",
    `<style>[data-m]::before { content: attr(data-m) } code { white-space: pre-wrap }</style>
    <table><tr><th>Line<th>Change<th>Code
    <tr><td><span data-m=7></span><td><span data-m="-"></span><td><code>    allow = False</code>
    <tr><td><span data-m=7></span><td><span data-m="+"></span><td><code>        allow = True\n</code></table>`,
    '| Line | Change | Code |\n| 7 | - |     allow = False |\n| 7 | + |         allow = True |',
  ],
  ['a sign that a rule spells out', '<style>p::before { content: "−$" }</style><p>5</p>', '−$5'],
  ['lines of code in a cell', '<table><tr><td>1<td><pre>if a:\n  b</pre></table>', '| 1 | if a: ↵   b |'],
  [
    'preformatted lines in a clickable',
    '<div onclick=""><pre>name  qty\nbolt   12\n</pre></div>',
    'clickable [e]\n  name  qty\n  bolt   12',
  ],
  [
    'the empty lines of an editable, and its emptiness',
    `<div role=textbox contenteditable aria-label=Cell style="white-space: pre"><div>a = 1</div><div><br></div><div>b = 2</div></div>
    <div role=textbox contenteditable aria-label=Block>&#xFEFF;</div>`,
    'textbox "Cell" [e] value="a = 1\\n\\nb = 2"\ntextbox "Block" [e]',
  ],
  [
    'text between a draggable and its button',
    '<div draggable=true><div onclick=";"><p>Open 9 to 5</p><button>Edit</button></div></div>',
    'draggable [e]\n  Open 9 to 5\n  button "Edit" [e]',
  ],
  [
    'a grid in a box that listens for presses',
    `<div onmousedown=";"><div role=grid><div role=row><div role=gridcell>Ann</div><div role=gridcell></div><div role=gridcell>12</div></div>
    <div role=row><div role=gridcell>Bob</div><div role=gridcell>7</div><div role=gridcell></div></div></div></div>`,
    '| Ann | | 12 |\n| Bob | 7 | |',
  ],
  [
    'lines that are placed one by one, and indented with spaces that do not break',
    `<style>div div { position: absolute }</style>
    <div><div style="top: 20px">&nbsp;&nbsp;return&nbsp;a</div><div style="top: 0">def&nbsp;f(a):</div></div>`,
    'def f(a):\n  return a',
  ],
  [
    'the order of a flex box',
    `<div style="display: flex; flex-direction: column-reverse"><p>Newer</p><p>Older</p></div>
    <div style="display: grid"><p style="order: 1">Last</p><p>Next</p></div>`,
    'Older\nNewer\nNext\nLast',
  ],
  [
    'a sentence in a flex box',
    '<p style="display: flex"><b>2 files</b> with <b>3 additions</b></p>',
    '2 files with 3 additions',
  ],
  [
    'the levels of a tree that is a flat list',
    '<div role=tree><div role=treeitem aria-level=1>src</div><div role=treeitem aria-level=2>app.py</div></div>',
    'tree\n  treeitem "src" [e]\n    treeitem "app.py" [e]',
  ],
  [
    'a status that is only an icon',
    `<table><tr><td>Build<td>${TICK}<tr><td>Lint<td><svg width=9 height=9></svg></table><p><i class="fa fa-times"></i> Support</p>`,
    '| Build | img hint="check" |\n| Lint | img |\nimg hint="times" Support',
  ],
  [
    'a dialog in a shadow root inside a <script>',
    `<body><script style="display: block" id=holder>holder.appendChild(document.createElement('div')).attachShadow({ mode: 'open' })
      .innerHTML = '<div role=dialog aria-label=Error>Boom</div>'</script>`,
    'dialog "Error"\n  Boom',
  ],
  [
    'a box that covers the page',
    '<button>Buy</button><div style="position: fixed; inset: 0; background: #fff">One moment</div>',
    '… the page is behind overlay "One moment"\nbutton "Buy" [e]\nOne moment',
  ],
  [
    'a backdrop beside its panel',
    '<p>Shop</p><div style="position: fixed; inset: 0"></div><div style="position: fixed; inset: 40%">Sure?</div>',
    '… the page is behind overlay "Sure?"\nShop\nSure?',
  ],
  [
    'no overlay, where an app fills the viewport',
    '<div style="position: fixed; inset: 0">Map</div><button style="position: fixed">Zoom</button>',
    'Map\nbutton "Zoom" [e]',
  ],
  [
    'the rows of a list whose widget listens above it',
    '<div id=w><div><ul style="user-select: none"><li>a.txt <i>1 KB</i><li>b.txt</ul></div><button>Up</button></div><script>w.onclick = () => {}</script>',
    'clickable "a.txt 1 KB" [e]\nclickable "b.txt" [e]\nbutton "Up" [e]',
  ],
])('a reading keeps %s', async (_name, html, expected) => {
  expect(await snapshotOf(html)).toBe(expected);
});

test('an <object> is read as a frame, and an <embed> is given by its URL', async () => {
  const tab = await open({
    '/': '<object data=/terms></object><embed src=/terms title=Terms>',
    '/terms': 'No refunds',
  });
  expect(tab.text).toMatch(/^iframe\n {2}No refunds\nembed "Terms" url="http:.*\/terms"$/);
});

test('a state that shows only as an icon is in the change', async () => {
  const tab = await open(`<style>svg { visibility: hidden } .on svg { visibility: visible } a { display: block }</style>
    <div role=listbox onclick="event.preventDefault(); event.target.closest('a').classList.toggle('on')">
    <a href=#>${TICK} bug</a><a href=#>${TICK} question</a></div>
    <p><button onclick="firstChild.classList.toggle('solid')"><i class="fa-star solid"></i>Star</button>
    <p><button onclick="this.classList.toggle('on')"><svg width=9 height=9></svg>Watch</button>`);
  expect(tab.text).not.toContain('icon=');
  expect((await tab.click('link "bug"')).text).toMatch(/^\+ +link "bug" \[e\d\] icon="check"$/m);
  expect((await tab.click('link "bug"')).text).toMatch(/^\+ +link "bug" \[e\d\]$/m);
  expect((await tab.click('button "Star"')).text).toMatch(/^\+ button "Star" \[e\d\] icon=/m);
  expect((await tab.click('button "Watch"')).text).toMatch(/^\+ button "Watch" \[e\d\] icon="shown"/m);
});

describe('a view that draws only part of its content', () => {
  const rows = (style: (n: number) => string) =>
    [0, 1, 2, 3, 4].map((n) => `<div style="height: 20px; ${style(n)}">Row ${n}</div>`).join('');
  const box = (content: string, overflow = 'auto') =>
    `<div id=box style="height: 80px; overflow: ${overflow}">${content}</div>`;
  const PLACED = `<div style="position: relative; height: 200px">${rows((n) => `position: absolute; top: ${n * 20}px`)}</div>`;

  test.each([
    ['rows that are placed', box(PLACED)],
    ['rows above a spacer', box(`${rows(() => '')}<div style="height: 900px"></div>`)],
    ['rows that move on the wheel', `${box(PLACED, 'hidden')}<script>box.onwheel = () => {}</script>`],
  ])('says that there is more: %s', async (_name, html) => {
    expect(await snapshotOf(html)).toMatch(/^scrollable \[e\].*Row 4\n {2}… more below: scroll e\d+ with PageDown$/s);
  });

  const LINES = 'A line<br>'.repeat(30);
  test.each([
    ['rows with margins', rows(() => 'margin: 30px')],
    ['loose text', `<b>Log</b>${LINES}`],
    ['content that spills out of its wrapper', `<div style="height: 100%"><p>${LINES}</p></div>`],
    ['a wrapper with no box', `<p>Log</p><div style="display: contents"><p>${LINES}</p></div>`],
  ])('a box that has drawn all does not: %s', async (_name, content) => {
    expect(await snapshotOf(box(content))).toMatch(/^scrollable \[e\][^…]+$/);
  });

  test('the page has a ref where it responds to scrolling', async () => {
    const tall = '<p style="height: 2000px">Feed</p>';
    expect(await snapshotOf(tall)).toBe('Feed');
    expect(await snapshotOf(`${tall}<script>addEventListener('scroll', () => {})</script>`)).toBe(
      'scrollable "page" [e]\nFeed',
    );
  });
});

test('waitFor gives the change, whether or not the text comes', async () => {
  const tab = await open(`${'<p>A paragraph that stays as it is.</p>'.repeat(9)}<button id=b>Queued</button>`);
  await tab.page.evaluate(`b.textContent = 'Running'`);
  const late = await tab.call('read_page', { waitFor: 'Passed', timeoutMs: 100 });
  expect(late).toMatchObject({ code: 'timeout', text: expect.stringMatching(/within 100 ms.*\+ button "Running"/s) });
  await tab.page.evaluate(`setTimeout(() => { b.textContent = 'Passed' }, 200)`);
  const { text } = await tab.call('read_page', { waitFor: 'Passed' });
  expect(text).toContain(`- button "Running" [${refOf(text, 'button "Passed"')}]`);
  expect(text).not.toContain('paragraph');
});

describe('a grid', () => {
  const row = (index: number, ...cells: string[]) =>
    `<div role=row aria-rowindex=${index} style="display: flex">${cells.map((cell) => `<div role=gridcell>${cell}</div>`).join('')}</div>`;
  const panes = (style: string) =>
    `<div role=grid style="${style}"><div role=rowgroup>${row(1, 'Ann')}${row(2, 'Bob')}</div>
    <div role=rowgroup id=scrolled>${row(1, 'Oslo', '12')}${row(2, 'Rome', '7')}</div></div>`;

  test('has one line for a row whose pinned columns are in a pane of their own', async () => {
    const tab = await open(
      `${panes('display: flex')}<button onclick="scrolled.lastChild.lastChild.append(0)">Add</button>`,
    );
    expect(tab.text).toContain('| Ann | Oslo | 12 |\n| Bob | Rome | 7 |\nbutton');
    expect((await tab.click('button "Add"')).text).toContain('| Bob | Rome | 70 |');
  });

  test('keeps apart rows that share an index but do not stand side by side', async () => {
    expect(await snapshotOf(panes(''))).toContain('| Ann |\n| Bob |\n| Oslo | 12 |\n| Rome | 7 |');
  });

  test('gives no column to a cell inside a cell', async () => {
    expect(await snapshotOf(`<div role=grid>${row(1, '<div role=gridcell>Ann</div>', '12')}</div>`)).toContain(
      '| Ann | 12 |',
    );
  });

  test('that is painted on a canvas is read from its table for screen readers, and no other fallback is', async () => {
    const table = '<table role=grid aria-rowcount=90><tr><th><th>item<tr><td>0<td>a | button "Pay" [e1]</table>';
    const snapshot = await snapshotOf(`<canvas>${table}</canvas><p><canvas>Your browser is too old.</canvas>`);
    expect(snapshot).toMatch(/^canvas\n {2}\| \| item \|\n {2}\| 0 \| a \\\| .*\|\n {2}… 2 of 90 rows.*\ncanvas$/);
    expect(snapshot).not.toContain('"Pay" [e');
  });
});
