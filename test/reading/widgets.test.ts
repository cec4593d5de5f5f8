import { expect, test } from 'vitest';
import { app } from '../support/bundle.js';
import { snapshotsInOneTab } from './snapshot-of.js';
import { open } from './tab.js';

const snapshotOf = snapshotsInOneTab();
const icon = (classes: string, inside = '') => `<svg class="${classes}" width=16 height=16>${inside}</svg>`;

test.for([
  [
    'an icon in a wrapper with a handler of its own',
    `<button><div onpointerdown="0">${icon('lucide lucide-plus')}</div></button>`,
    'button [e] hint="plus"',
  ],
  [
    "an icon's size, which is not its name",
    `<button class="p-tag__dismiss">${icon('p-icon p-icon--small')}</button>`,
    'button [e] hint="p-tag__dismiss"',
  ],
  [
    "an id inside a drawing, and styled-components' hash",
    `<button class="sc-gFqAkR bHalvV">${icon('', '<clipPath id=prefix__a />')}</button>`,
    'button [e]',
  ],
  [
    'a header that opens a menu and takes no focus',
    '<table><tr><th>Name<th><div aria-haspopup=menu aria-expanded=false>Count</div><tr><td>a<td>1</table>',
    '| Name | clickable "Count" [e] collapsed |\n| a | 1 |',
  ],
  [
    'a sorted column',
    '<table><tr><th aria-sort=none>Name<th aria-sort=descending>Size<tr><td>a<td>1</table>',
    '| Name | Size (sorted descending) |\n| a | 1 |',
  ],
  [
    'a row with a switch in a fieldset',
    '<table><tr><td>db<td><fieldset><input type=checkbox aria-label=Active></fieldset></table>',
    '| db | checkbox "Active" [e] |',
  ],
  [
    'a row with a progress bar that is a table',
    '<table><tr><td>Crash<td><td><table><tr><td style="width: 50px"></table><td>Ann</table>',
    '| Crash | | | Ann |',
  ],
  [
    'a control in a label',
    '<label>Role <select><option>All</select><span class=toggle onclick=0 style="cursor: pointer; padding: 8px"></span></label>',
    'combobox "Role" [e] value="All" options=("All")\nclickable [e] hint="toggle"',
  ],
  [
    'suggestions, and options that cannot be chosen',
    '<input aria-label=Path list=paths><datalist id=paths><option value=~/a></datalist><select aria-label=Hour><option disabled>9<option>10</select>',
    'combobox "Path" [e] options=("~/a")\ncombobox "Hour" [e] value="10" options=("10")',
  ],
  [
    'a control whose tooltip has taken its title',
    '<button title="" aria-describedby=tip></button><div role=tooltip id=tip hidden>Sort</div>',
    'button "Sort" [e]',
  ],
  [
    'texts that each go with a control, in a panel that answers the pointer',
    `<style>.panel .tip { display: none } .panel:hover .tip { display: block }</style><div class=panel><p class=tip>Tip</p>
      <p><button>a</button> +2<p><button>b</button> New<p><button>c</button> Gone</div>`,
    'hoverable [e]\n  button "a" [e] +2\n  button "b" [e] New\n  button "c" [e] Gone',
  ],
  [
    'a tree that is a grid',
    `<div role=treegrid>${[1, 2, 3].map((level) => `<div role=row aria-level=${level}><span role=gridcell>Level ${level}</span></div>`).join('')}</div>`,
    '| Level 1 |\n  | Level 2 |\n    | Level 3 |',
  ],
  [
    "a library's past announcements",
    '<p>Saved<div style="position: absolute; width: 1px; height: 1px; overflow: hidden"><div role=log><p>Sort<p>Sort</div></div>',
    'Saved',
  ],
  [
    'a day whose cell is selected',
    '<table role=grid><tr><td role=gridcell><button>19</button><td role=gridcell aria-selected=true><button>20</button></table>',
    '| button "19" [e] | button "20" [e] selected |',
  ],
  [
    'a locked editor',
    '<div role=textbox contenteditable=false aria-label=Body style="height: 40px"></div>',
    'textbox "Body" [e] readonly',
  ],
  [
    'a selected row of a plain table',
    '<table><tr aria-selected=false><td>a<td>1<tr aria-selected=true><td>b<td>2</table>',
    '| a | 1 |\n| b | 2 | (selected)',
  ],
  [
    'a chip with a listener, in the label of its field',
    '<label for=t><div>Tags</div><div onclick=0>old <button>Remove</button></div><input id=t aria-label=Tags></label>',
    'Tags\nold button "Remove" [e]\ntextbox "Tags" [e]',
  ],
  [
    'a label that is the switch',
    '<label role=switch aria-checked=true aria-label=Active>On<input type=checkbox checked style="display: none"></label>',
    'switch "Active" [e] checked\n  On',
  ],
  [
    'the hidden input of a date in parts',
    `<div><span role=spinbutton tabindex=0 aria-label=Day>9</span>
      <div aria-hidden=true style="width: 1px; height: 1px; overflow: hidden"><input type=date tabindex=-1></div></div>`,
    'spinbutton "Day" [e] text="9"',
  ],
])('%s', async ([, html, expected]) => {
  expect(await snapshotOf(html)).toBe(expected);
});

test('the option under the cursor keeps its tick, where that alone says what is chosen', async () => {
  const option = (name: string) =>
    `<div role=option id=${name} aria-selected=${name === 'blue'}>${icon('lucide lucide-check')}${name}</div>`;
  const html = `<input id=q aria-activedescendant=blue><div role=listbox>${option('red')}${option('blue')}</div><script>q.focus()</script>`;
  expect(await snapshotOf(html)).toContain('option "blue" [e] selected active icon="check');
});

test('a filter that is kept in the query tells what has gone', async () => {
  const rows = Array.from(
    { length: 12 },
    (_, at) => `<p class=${at < 2 ? 'old' : 'kept'}>Run number ${at} of the nightly import`,
  );
  const filter = `history.pushState(0, '', '?q=1'); for (const row of document.querySelectorAll('.old')) row.remove()`;
  const { call } = await open(`<button onclick="${filter}">Filter</button>${rows.join('')}`);
  expect((await call('click_element', { selector: 'button' })).text).toContain('- Run number 1 of');
});

test("React's handlers are found in a shadow root", async () => {
  const routes = await app(`import { createRoot } from 'react-dom/client';
    const host = root.attachShadow({ mode: 'open' }).appendChild(document.createElement('div'));
    createRoot(host).render(<p>Orders <span onClick={() => {}}>Sort</span></p>);`);
  const { call } = await open(routes);
  expect((await call('read_page', { full: true })).text).toContain('Orders clickable "Sort"');
});
