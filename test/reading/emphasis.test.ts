import { expect, test } from 'vitest';
import { snapshotsInOneTab } from './snapshot-of.js';
import { open, withoutNumbers } from './tab.js';

const snapshotOf = snapshotsInOneTab();
const each = (make: (name: string, isOdd: boolean) => string) =>
  ['Ann', 'Bo', 'Cy', 'Di'].map((name) => make(name, name === 'Bo')).join('');
const marked = (snapshot: string) =>
  snapshot.split('\n').filter((line) => /\((?:bold|highlighted|dimmed)\)/.test(line));

test.each([
  ['<style>.on { font-weight: 700 }</style><ul>', '<li class=ON>NAME', 'Bo (bold)'],
  [
    '<style>.on td + td { font-weight: 600 }</style><table><tr><th>Who<th>What',
    '<tr class=ON><td>NAME<td>Hi',
    '| Bo | Hi | (bold)',
  ],
  [
    '<style>.on { font-weight: bold } div { cursor: pointer }</style>',
    '<div class="mail ON">NAME</div>',
    'clickable "Bo" [e] (bold)',
  ],
  [
    '<style>.on { background: navy; color: white }</style>',
    '<button class=ON>NAME</button>',
    'button "Bo" [e] (highlighted)',
  ],
  [
    '<style>a { color: #333 } .on { color: crimson }</style><ul>',
    '<li><a href=# class=ON>NAME</a>',
    'link "Bo" [e] (highlighted)',
  ],
  [
    '<style>[data-state=on] { border-bottom: 3px solid red }</style>',
    '<button data-state=ON>NAME</button>',
    'button "Bo" [e] (highlighted)',
  ],
  ['<style>.on { opacity: .5 }</style><ul>', '<li class=ON>NAME', 'Bo (dimmed)'],
  [
    '<style>tr:nth-child(odd) { background: #eee } tr.on { background: gold }</style><table>',
    '<tr class=ON><td>NAME<td>Hi',
    '| Bo | Hi | (highlighted)',
  ],
])('the one that looks different is marked: %s', async (start, item, line) => {
  const html = start + each((name, isOdd) => item.replace('NAME', name).replace('ON', isOdd ? 'on' : 'off'));
  expect(marked(await snapshotOf(html))).toEqual([line]);
});

test.each([
  [
    'stripes',
    '<style>li:nth-child(even), .odd { background: #eee }</style><ul><li>A<li>B<li>C</ul><ol><li class=even>A<li class=odd>B<li class=even>C</ol>',
  ],
  [
    'a state that is declared',
    `<style>[aria-pressed=true] { background: red }</style>${each((name, isOdd) => `<button class=${isOdd} aria-pressed=${isOdd}>${name}</button>`)}`,
  ],
  ['a word in bold', '<ul><li>One<li><b>Note:</b> two<li>Three</ul>'],
  [
    'a colour for each',
    ['red', 'blue', 'green'].map((color) => `<button style="color: ${color}">${color}</button>`).join(''),
  ],
])('nothing is marked for %s', async (_name, html) => {
  expect(marked(await snapshotOf(html))).toEqual([]);
});

test('the mark follows a click, and not the pointer', async () => {
  const tab = await open(`<style>button:hover { background: pink } button.on { background: navy; color: white }</style>
    <div onclick="for (const b of children) b.className = b === event.target ? 'on' : ''">${each((name, isOdd) => `<button class="${isOdd ? 'on' : ''}">${name}</button>`)}</div>`);
  expect((await tab.call('hover_element', { ref: tab.ref('button "Ann"') })).data).toMatchObject({ kind: 'unchanged' });
  expect((await tab.click('button "Di"')).data).not.toMatchObject({ kind: 'unchanged' });
  expect(marked(withoutNumbers(await tab.read()))).toEqual(['button "Di" [e] (highlighted)']);
});

test('a state that only the colour of an icon or a dot shows is read', async () => {
  const dot = (color: string) =>
    `<span style="display: inline-block; width: 8px; height: 8px; border-radius: 50%; background: ${color}"></span>`;
  expect(await snapshotOf(`<p>${dot('green')} Ann<p>${dot('red')} Bo`)).toBe(
    'img hint="green dot" Ann\nimg hint="red dot" Bo',
  );

  const tab = await open(`<style>.on svg { fill: gold }</style><button aria-label=Star onclick="classList.toggle('on')">
    <svg width=9 height=9><path d="M0 0h9v9z"/></svg></button>`);
  expect((await tab.click('button "Star"')).text).toContain('icon="yellow filled, shape 1"');
});

test.for([
  ['a gradient', 'background: linear-gradient(#013, #024)'],
  ['a picture', 'background: #222 url(/none.png)'],
])('on %s that is dark, the brightest item is the highlighted one', async ([, background]) => {
  const style = `<style>nav { ${background} } button { background: none; color: #aaa } .on { color: #fff }</style>`;
  const buttons = each((name, isOdd) => `<button class=${isOdd ? 'on' : 'off'}>${name}</button>`);
  expect(await snapshotOf(`${style}<nav>${buttons}</nav>`)).toContain('button "Bo" [e] (highlighted)');
});

test.for([0, 1])('of two tabs, the open one is marked: tab %i', async (at) => {
  const tabs = ['Runs', 'Queues'].map((name, index) => `<li class=${index === at ? 'on' : 'off'}>${name}`);
  const style = '<style>li { cursor: pointer; color: #999 } .on { color: #000 }</style>';
  expect(marked(await snapshotOf(`${style}<ul role=tablist>${tabs.join('')}</ul>`))).toEqual([
    expect.stringMatching(new RegExp(`"${['Runs', 'Queues'][at]}".*highlighted`)),
  ]);
});

test('in a calendar, the day is marked and not its week', async () => {
  const day = (number: number) => `<td class=${number === 14 ? 'on' : 'off'}><div>${number}</div>`;
  const week = (start: number) => `<tr>${Array.from({ length: 7 }, (_, at) => day(start + at)).join('')}`;
  const html = `<style>.on { font-weight: bold }</style><table>${[1, 8, 15].map(week).join('')}</table>`;
  expect(marked(await snapshotOf(html))).toEqual(['| 8 | 9 | 10 | 11 | 12 | 13 | 14 (bold) |']);
});

test.for([
  [
    'links that are all bold, one in two parts',
    `<style>a { display: block; font-weight: bold }</style>${each((name, isOdd) => `<a href=#><span>${name}</span>${isOdd ? '<span>*</span>' : ''}</a>`)}`,
  ],
  [
    'a row of a form whose label is bold',
    each(
      (name, isOdd) =>
        `<div class=row><label for=${name} style="font-weight: ${isOdd ? 700 : 400}">${name}</label><p>Help</p><input id=${name}></div>`,
    ),
  ],
])('no mark goes on %s', async ([, html]) => {
  expect(marked(await snapshotOf(html))).toEqual([]);
});

test.for([
  ['dark text among blue links', 'a { color: #3498db } .on { color: #555 }', 'highlighted'],
  ['white text on a pale fill', 'a { color: #169 } .on { color: #fff; background: #9db9d5 }', 'highlighted'],
  ['a pale colour among black', 'a { color: #000 } .on { color: #f90 }', 'highlighted'],
  ['grey among blue links', 'a { color: #06c } .on { color: #aaa }', 'dimmed'],
  ['faded', 'a { color: #06c } .on { opacity: 0.5 }', 'dimmed'],
])('%s', async ([, style, mark]) => {
  const links = each((name, isOdd) => `<li><a href=# class=${isOdd ? 'on' : 'off'}>${name}</a>`);
  expect(marked(await snapshotOf(`<style>${style}</style><ul>${links}</ul>`))).toEqual([`link "Bo" [e] (${mark})`]);
});

test('a faint item that the page calls active is not dimmed', async () => {
  const links = each((name, isOdd) => `<li class=${isOdd ? 'is-active' : 'inactive'}><a href=#>${name}</a>`);
  const html = `<style>.is-active a { color: #aaa }</style><ul>${links}</ul>`;
  expect(marked(await snapshotOf(html))).toEqual(['link "Bo" [e] (highlighted)']);
});
