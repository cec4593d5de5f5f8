import { describe, expect, test } from 'vitest';
import { refOf } from '../support/session.js';
import { snapshotsInOneTab } from './snapshot-of.js';
import { open } from './tab.js';

const snapshotOf = snapshotsInOneTab();
const FILLER = '<p>A paragraph of other content, so that a diff is shorter than the page.</p>'.repeat(20);

test.each([
  [
    "the parts of a component's button",
    `<x-btn role=button aria-label=Save><svg width=16 height=16></svg></x-btn><script>
    const root = document.querySelector('x-btn').attachShadow({ mode: 'open' });
    root.innerHTML = '<style>:host { display: inline-flex; cursor: pointer }</style><button role=none><span><slot></slot></span></button>';
    root.querySelector('span').addEventListener('click', () => {})</script>`,
    'button "Save" [e]',
  ],
  [
    'the borders of a sortable list',
    `<div id=list><div style="height: 2px"></div><div>a.py</div><div style="height: 2px"></div></div>
    <script>list.onmousedown = list.ondrop = () => {}</script>`,
    'dropzone [e]\n  draggable "a.py" [e]',
  ],
  ['the handle between panes', '<p>Left</p><div onmousedown=";" style="height: 4px"></div><p>Right</p>', 'Left\nRight'],
  [
    'a label for screen readers, which names its field',
    '<label for=q style="position: absolute; width: 1px; height: 1px; overflow: hidden">Search</label><input id=q>',
    'textbox "Search" [e]',
  ],
  ["an icon's label that repeats the text", '<button><img alt=Edit> Edit</button>', 'button "Edit" [e]'],
  ['but not words that the text itself repeats', '<button>Bora Bora</button>', 'button "Bora Bora" [e]'],
  [
    "a bar's name that repeats its panel's, and the state of a tab that is not selected",
    '<aside aria-label=Tools><div role=tablist aria-label=Tools><p role=tab aria-selected=false aria-expanded=false>Files</div></aside>',
    'complementary "Tools"\n  tablist\n    tab "Files" [e]',
  ],
  [
    'the toolbar around the buttons of a tab',
    '<div role=tablist><div role=tab aria-label=a.py aria-selected=true>a.py<div role=toolbar aria-label="Tab actions"><button>Close</button></div></div></div>',
    'tablist\n  tab "a.py" [e] selected\n    button "Close" [e]',
  ],
  [
    "a landmark's name that is only its role",
    '<nav aria-label="Navigation Bar">One</nav><nav aria-label="Post navigation">Two</nav>',
    'navigation\n  One\nnavigation "Post navigation"\n  Two',
  ],
  ['a URL that leads nowhere', '<a href="#"><i class="fa fa-bars"></i></a>', 'link [e] hint="bars"'],
  [
    "a tooltip's wrapper",
    `<style>span { display: none } div:hover span { display: inline }</style><div><button>Sync</button><span>Sync now</span></div>`,
    'button "Sync" [e]',
  ],
  [
    'a drop zone around another',
    '<div id=outer><h1>Files</h1><div id=inner>Drop here</div></div><script>outer.ondrop = inner.ondrop = () => {}</script>',
    '# Files\ndropzone "Drop here" [e]',
  ],
])('a reading drops %s', async (_name, html, expected) => {
  expect(await snapshotOf(html)).toBe(expected);
});

test('a part of a control that does something else keeps its ref', async () => {
  const html = '<div role=tab style="width: 200px">notes.md <span onclick="">Close</span></div>';
  expect(await snapshotOf(html)).toBe('tab "notes.md Close" [e]\n  clickable "Close" [e]');
});

describe('long runs are folded', () => {
  test('nameless twins, whose refs still work', async () => {
    const tab = await open(`<svg id=s width=700 height=100></svg><script>
      s.innerHTML = Array.from({ length: 365 }, (_, n) => '<rect class=day-square width=10 height=10 x=' + (n / 7 | 0) * 12 + ' y=' + n % 7 * 12 + ' />').join('');
      [...s.children].forEach((day, n) => day.addEventListener('click', () => { document.title = n + 1 }))</script>`);
    expect(tab.text.split('\n').slice(2)).toEqual([
      'clickable [e] hint="day-square"',
      '… 362 more like these, e4 to e365: find them with read_page and a query',
    ]);
    await tab.call('click_element', { ref: 'e200' });
    expect(await tab.page.title()).toBe('200');
  });

  test('options, but for the chosen one; a query or a read of the list gives the rest', async () => {
    const options = Array.from({ length: 400 }, (_, n) => `<li role=option aria-selected=${n === 99}>Town ${n + 1}`);
    const tab = await open(
      `<ul role=listbox onclick="document.title = event.target.textContent">${options.join('')}</ul>`,
    );
    expect(tab.text).toMatch(
      /"Town 25" \[e\]\n {2}… 74 more options.*\n.*"Town 100" \[e\] selected\n {2}… 300 more.*$/,
    );
    await tab.call('click_element', { ref: refOf(await tab.read({ query: 'town 399' }), 'option "Town 399"') });
    expect(await tab.page.title()).toBe('Town 399');
    expect((await tab.read({ ref: tab.ref('listbox') })).match(/option "/g)).toHaveLength(400);
  });

  test('a long list of choices that is repeated', async () => {
    const select = `<select>${Array.from({ length: 20 }, (_, n) => `<option>Size ${n}`).join('')}</select>`;
    expect(await snapshotOf(select.repeat(2))).toMatch(
      /"Size 19"\)\ncombobox \[e\] value="Size 0" options=\(like those of e\d+\)$/,
    );
  });
});

describe('a diff leaves out', () => {
  test('a toolbar that is built again, whose refs go on working', async () => {
    const tab = await open(`<p id=state>Saved</p><div id=bar role=toolbar aria-label=Actions></div>${FILLER}
      <button onclick="draw('Back', 'Split')">Rebuild</button><button onclick="draw('Back', 'Save', 'Split'); state.append('?')">Edit</button>
      <script>const draw = (...names) => { bar.innerHTML = names.map((name) => '<button onclick="document.title = innerText">' + name + '</button>').join('') };
      draw('Back', 'Split')</script>`);
    expect((await tab.click('button "Rebuild"')).data).toMatchObject({ kind: 'unchanged' });
    const { text } = await tab.click('button "Edit"');
    expect(text).toContain('+   button "Save"');
    expect(text).not.toMatch(/^[-+].*(?:Back|Split)/m);
    await tab.click('button "Split"');
    expect(await tab.page.title()).toBe('Split');
  });

  test('but not a button that is built again for something else', async () => {
    const tab = await open(`<div id=box></div><script>const names = ['Ann', 'Bob'];
      (draw = () => { box.innerHTML = '<p>' + names[0] + '</p><p>Active</p><button onclick="names.shift(); draw()">Delete</button>' })()</script>`);
    await tab.click('button "Delete"');
    expect((await tab.click('button "Delete"')).code).toBe('stale_ref');
    expect(await tab.page.evaluate('names')).toEqual(['Bob']);
  });

  test('a region that a new wrapper has indented', async () => {
    const tab =
      await open(`<div id=side style="height: 200px; overflow: auto">${'<div><button>Setting</button></div>'.repeat(8)}</div>
      <button onclick="side.insertAdjacentHTML('beforeend', '<p style=height:99px>One more line</p>')">Grow</button>${FILLER}`);
    expect((await tab.click('button "Grow"')).data).toMatchObject({
      snapshot: '@@ 1\n+ scrollable [e10]\n… 8 lines, now indented 2 more\n+   One more line',
    });
  });
});

test("an input that only holds a drawn widget's value is left out, unless nothing stands in for it", async () => {
  const holder = 'aria-hidden=true tabindex=-1 style="width: 1px; height: 1px; padding: 0; border: 0"';
  const widget = `<p><button role=combobox aria-label=Region></button><input ${holder}></p>`;
  expect(await snapshotOf(widget)).toBe('combobox "Region" [e]');
  expect(await snapshotOf(`<label><input type=checkbox ${holder}>Gift</label>`)).toBe('checkbox "Gift" [e]');
});

test('the icon that draws a checkbox in a cell is left out', async () => {
  const box = '<span><input type=checkbox aria-label=Select><svg class=icon-box width=12 height=12></svg></span>';
  expect(await snapshotOf(`<table><tr><td>${box}<td>Ann</table>`)).toBe('| checkbox "Select" [e] | Ann |');
});
