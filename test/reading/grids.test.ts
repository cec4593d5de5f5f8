import { expect, test } from 'vitest';
import { snapshotsInOneTab } from './snapshot-of.js';
import { open, withoutNumbers } from './tab.js';

const snapshotOf = snapshotsInOneTab();
const DATA = [
  ['Who', 'Out', 'In'],
  ['Ann', '6.10', ''],
  ['Bo', '', '54.00'],
];
const TABLE = '| Who | Out | In |\n| Ann | 6.10 | |\n| Bo | | 54.00 |';
const cells = (row: string[], tag = 'div') =>
  row.map((text, at) => `<${tag} class=c style="--at: ${at}">${text}</${tag}>`).join('');
const rows = (tag = 'div') => DATA.map((row) => `<div class=r>${cells(row, tag)}</div>`);

test.each([
  ['flex rows', '.r { display: flex } .c { flex: 1 }', rows().join('')],
  ['grid rows', '.r { display: grid; grid-template-columns: 2fr 1fr 1fr }', rows('span').join('')],
  [
    'one grid',
    'section { display: grid; grid-template-columns: repeat(3, auto) }',
    `<section>${cells(DATA.flat())}</section>`,
  ],
  [
    'rows with no box',
    'body { display: grid; grid-template-columns: 1fr 1fr 1fr } .r { display: contents }',
    rows().join(''),
  ],
  ['floats', '.r { overflow: hidden } .c { float: left; width: 30%; height: 20px }', rows().join('')],
  ['inline blocks', '.c { display: inline-block; width: 99px }', rows('span').join('')],
  ['CSS table rows', '.r { display: table-row } .c { display: table-cell }', rows().join('')],
  [
    'placed cells',
    '.r { position: relative; height: 20px } .c { position: absolute; width: 99px; left: calc(var(--at) * 99px) }',
    rows().join(''),
  ],
  [
    'a head apart from wrapped rows',
    '.r { display: flex } .c { flex: 1 }',
    `<div>${rows()[0]}</div><div><div>${rows()
      .slice(1)
      .map((row) => `<div>${row}</div>`)
      .join('')}</div></div>`,
  ],
])('a table that is drawn with %s reads as one', async (_name, css, html) => {
  expect(await snapshotOf(`<style>${css}</style>${html}`)).toBe(TABLE);
});

test.each([
  ['cards', `<div class=r>${'<div class=c><h3>Plan</h3>9 a month</div>'.repeat(3)}</div>`.repeat(2)],
  ['fields', `<div class=r>${'<div class=c><label for=a>Name</label><input></div>'.repeat(3)}</div>`.repeat(2)],
  ['keys', `<div class=r>${'<button class=c>7</button>'.repeat(3)}</div>`.repeat(2)],
  ['boxes that do not line up', '<div class=r><p>A<p>B<p>C</div><div class=r><p>Long<p>Longer<p>C</div>'],
])('rows of %s are no table', async (_name, html) => {
  expect(await snapshotOf(`<style>.r { display: flex } .c { flex: 1 }</style>${html}`)).not.toContain('|');
});

test('a row that can be pressed keeps its columns, and its ref works', async () => {
  const tab = await open(`<style>.r { display: flex; cursor: pointer } .c { flex: 1 }</style>${rows().join('')}
    <script>onclick = ({ target }) => (document.title = target.closest('.r').firstChild.innerText)</script>`);
  expect(tab.text.split('\n')[2]).toBe('| Bo | | 54.00 | clickable [e] |');
  await tab.call('click_element', { ref: 'e3' });
  expect(await tab.page.title()).toBe('Bo');
});

test('a mark with no name is told by its looks, before and after it changes', async () => {
  const on = '<svg width=16 height=16 fill=green><path d="M0 0h16v16H0z"/></svg>';
  const off = '<svg width=16 height=16 fill=none stroke=gray><path d="M1 1h14v14H1z"/></svg>';
  const row = (...texts: string[]) =>
    `<div class=r>${texts.map((text) => `<div class=css-9k2xq1>${text}</div>`).join('')}</div>`;
  const tab = await open(`<style>.r { display: flex } .r > div { width: 110px; height: 26px; cursor: pointer }</style>
    ${row('Ann', '6.10', '', on)}${row('Bo', '', '54.00', off)}
    <script>onclick = ({ target }) => (target.closest('.r > div').innerHTML = '${off}')</script>`);
  expect(tab.text.split('\n')).toEqual([
    '| clickable "Ann" [e] | clickable "6.10" [e] | clickable [e] | clickable [e] icon="green filled, shape 1" |',
    '| clickable "Bo" [e] | clickable [e] | clickable "54.00" [e] | clickable [e] icon="gray outline, shape 2" |',
  ]);
  await tab.call('click_element', { ref: 'e4' });
  expect(withoutNumbers(await tab.read())).toMatch(/"Ann".*icon="gray outline, shape 2"/);
});

test.each([
  ['css-9k2xq1', ''],
  ['sc-bdVaJa iKqzWb', ''],
  ['x1n2onr6 jsx-2947163892', ''],
  ['Dialog_close__a1B2c', ' hint="Dialog_close"'],
  ['_close_1x9k2_14', ' hint="close"'],
  ['display card__title', ' hint="display"'],
  ['h1-toolbar closeButton', ' hint="closeButton"'],
])('of the classes "%s", only what a person wrote is a hint', async (classes, hint) => {
  expect(await snapshotOf(`<button class="${classes}"></button>`)).toBe(`button [e]${hint}`);
});

test('a form with a field named "children" is read', async () => {
  const html = '<form><p>Guests</p><input name=children aria-label=Children><p style="color: white">Hi</p></form>';
  expect(await snapshotOf(html)).toBe('Guests\ntextbox "Children" [e]\nhidden "Hi"');
});
