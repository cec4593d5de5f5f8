import { describe, expect, test } from 'vitest';
import { open } from '../support/session.js';

const SEND = `onsubmit="out.textContent = 'Sent'; return false"`;
const ON_ENTER = "if (event.key !== 'Enter') return;";
const LATER = 'setTimeout(() => form.requestSubmit(), 300); return false';
const shadow = (html: string) => `<span><template shadowrootmode=open>${html}</template></span>`;

describe('fill_form says "submitted" only of a form that was', () => {
  const submit = async (html: string) => {
    const { call } = await open(`${html}<p id=out></p>`);
    return call('fill_form', { fields: [{ selector: '#who', value: 'Bob' }], submit: true });
  };

  test.for([
    ['a plain form', `<form ${SEND}><input id=who></form>`],
    ["a field in a component's shadow root", `<form ${SEND}>${shadow('<input id=who>')}<button>Go</button></form>`],
    ['the same with no button', `<form ${SEND}>${shadow('<input id=who>')}</form>`],
    ['a form in a shadow root', shadow(`<form ${SEND}><input id=who></form>`)],
    ['a field that names its form', `<form id=f ${SEND}></form><input id=who form=f>`],
    ['a form that is checked first', `<form ${SEND}><input id=who onkeydown="${ON_ENTER} ${LATER}"></form>`],
    [
      'the same by its button',
      `<form ${SEND}><textarea id=who></textarea><button onclick="${LATER}">Go</button></form>`,
    ],
    [
      'a form that a script sends to a frame',
      `<iframe name=f></iframe><form target=f><input id=who onkeydown="${ON_ENTER} form.submit(); out.append('Sent'); return false"></form>`,
    ],
  ])('%s', async ([, html]) => {
    expect((await submit(html)).text).toMatch(/^Filled 1 field and submitted\..*Sent/s);
  });

  test.for([
    ['no form', '<input id=who><button>Save</button>'],
    ['two fields and no submit button', `<form ${SEND}><input id=who><input><button type=button>Go</button></form>`],
    ['a disabled button', `<form ${SEND}><input id=who><button disabled>Go</button></form>`],
    ['a page that keeps Enter', `<form ${SEND}><input id=who onkeydown="return event.key !== 'Enter'"></form>`],
    [
      'a page that only reads the form',
      `<form><input id=who onkeydown="new FormData(form); ${ON_ENTER} return false"></form>`,
    ],
  ])('not with %s', async ([, html]) => {
    expect((await submit(html)).text).toMatch(/^Filled 1 field and pressed Enter, which submitted no form\./);
  });

  test.for([
    ['a text area', '<textarea id=who></textarea>'],
    ["a field in a component's shadow root", shadow('<input id=who>')],
    ['a rich editor', '<div id=who contenteditable></div>'],
  ])('not with %s whose button the page keeps', async ([, field]) => {
    const { text } = await submit(`<form ${SEND}>${field}<button onclick="return false">Go</button></form>`);
    expect(text).toMatch(/^Filled 1 field and used the form's button, which submitted no form\./);
  });

  test('a text area whose button is disabled fails', async () => {
    const result = await submit(`<form ${SEND}><textarea id=who></textarea><button disabled>Go</button></form>`);
    expect(result.code).toBe('disabled');
  });
});

test('fill_form changes nothing if a later target is no field', async () => {
  const { call, page } = await open('<input id=a><button id=b>Seconds</button>');
  const fields = [
    { selector: '#a', value: '5' },
    { selector: '#b', value: 'Minutes' },
  ];
  expect((await call('fill_form', { fields })).code).toBe('not_editable');
  expect(await page.inputValue('#a')).toBe('');
});

describe('a field of tags', () => {
  const tags = (take: string) =>
    open(`<div><ul><li>travel</li><li><input id=t ${take}></li></ul></div><script>
      const chip = () => { t.parentElement.before(Object.assign(document.createElement('li'), { textContent: t.value.replace(',', '').trim() })); t.value = '' }
    </script>`);

  test.for([
    ['as it loses the focus', 'onblur="chip()"', 'sky'],
    ['at each comma', `onblur="chip()" onkeyup="value.endsWith(',') && chip()"`, 'sky, blue sea'],
  ])('may make a chip of the text %s', async ([, take, value]) => {
    const { call } = await tags(take);
    const result = await call('fill_form', { fields: [{ selector: '#t', value }] });
    expect(result).toMatchObject({ status: 'ok', text: expect.stringContaining('has made tags') });
  });

  test('still fails if it only drops the text', async () => {
    const { call } = await tags(`onblur="value = ''"`);
    expect((await call('fill_form', { fields: [{ selector: '#t', value: 'sky' }] })).code).toBe('value_rejected');
  });
});

test('a thumb that cannot pass the other leaves that one where it is', async () => {
  const { call, page } = await open(`<span role=slider tabindex=0 id=low aria-valuenow=3>a</span>
    <span role=slider tabindex=0 id=high aria-valuenow=5>b</span><script>
      onkeydown = ({ key, target }) => {
        const moved = +target.ariaValueNow + (key === 'ArrowUp' ? 1 : -1);
        const other = +(target === low ? high : low).ariaValueNow;
        [low.ariaValueNow, high.ariaValueNow] = [moved, other].sort();
        if (moved !== other) (moved < other ? low : high).focus();
      }</script>`);
  expect((await call('type_in_page', { selector: '#low', text: '8' })).code).toBe('value_rejected');
  expect(await page.getAttribute('#high', 'aria-valuenow')).toBe('5');
});

test('a popover with a list in it takes a label, and no option of another list', async () => {
  const { call } = await open(`<div role=listbox><div role=option onclick="out.append('Wrong')">Parma</div></div>
    <p><span id=city aria-haspopup=dialog aria-expanded=false onclick="pop.hidden = false; ariaExpanded = true">Select</span></p>
    <div id=pop role=dialog hidden><div role=listbox onclick="city.textContent = event.target.textContent; pop.hidden = true; city.ariaExpanded = false">
      <div role=option>Pisa</div><div role=option>Parma</div></div></div><p id=out></p>`);
  const { text, status } = await call('type_in_page', { selector: '#city', text: 'Parma' });
  expect([status, text]).toEqual(['ok', expect.stringContaining('clickable "Parma"')]);
});

describe('what is drawn for a transparent control', () => {
  const over = (drawn: string, control: string) =>
    open(`<style>#real { position: absolute; inset: 0; margin: 0; width: 900px; height: 60px; opacity: 0 }</style>
      <div style="position: relative">${drawn}${control}</div>`);

  test("opens the chooser of a file input's", async () => {
    const { call } = await over('<button id=drawn>Choose</button>', '<input id=real type=file>');
    expect((await call('click_element', { selector: '#drawn' })).text).toContain('A file chooser is waiting');
  });

  test("ticks a checkbox's", async () => {
    const { call, page } = await over('<span id=drawn>Agree</span>', '<input id=real type=checkbox>');
    await call('click_element', { selector: '#drawn' });
    expect(await page.isChecked('#real')).toBe(true);
  });

  test('is covered, if it is a button and the other does something else', async () => {
    const { call } = await over('<button id=drawn>Close</button>', '<input id=real type=checkbox>');
    expect((await call('click_element', { selector: '#drawn' })).code).toBe('covered');
  });
});

test('what can be dragged is not pressed at its exact middle, which React Aria takes for a screen reader', async () => {
  const { call } = await open(`<div draggable=true style="width: 100px; height: 40px"
    onpointerdown="textContent = Math.abs(event.offsetX - 50) > 0.5 ? 'Opened' : 'Started dragging'">Files</div>`);
  expect((await call('click_element', { selector: 'div' })).text).toContain('Opened');
  expect((await call('export_test')).data.source).toContain('position: { x: 52, y: 20 }');
});

test('a drag that moves only a pane of no size is taken', async () => {
  const { call } = await open(`<div id=map style="width: 300px; height: 200px"
    onpointermove="if (event.buttons) pane.style.transform = 'translate(' + event.x + 'px)'"><div id=pane style="position: absolute; transform: translate(0)"></div></div>`);
  const args = { fromSelector: '#map', toSelector: '#map', fromX: 50, fromY: 50, toX: 150, toY: 50 };
  expect((await call('drag_element', args)).status).toBe('ok');
});

test('a debounce that shows nothing is waited for each time, and in the exported test', async () => {
  const { call, page } = await open(
    `<input oninput="clearTimeout(window.timer); timer = setTimeout(() => window.state = value, 400)">`,
  );
  for (const text of ['one', 'two', 'three']) {
    await call('type_in_page', { selector: 'input', text });
    expect(await page.evaluate('state')).toBe(text);
  }
  expect((await call('export_test')).data.source.match(/setTimeout\(debounced, 400\)/g)).toHaveLength(3);
});

test("a heartbeat, and an earlier action's autosave, are not what a click sent", async () => {
  let answer = () => {};
  const { call } = await open(
    {
      '/': `<button id=edit onclick="fetch('/gate').then(() => fetch('/autosave', { method: 'POST' })); append('ed')">Edit</button>
      <button id=save onclick="fetch('/release', { method: 'POST' }).then((r) => r.text())">Save</button>`,
      '/gate': (_request, response) => {
        answer = () => response.end();
      },
      '/release': (_request, response) => {
        const release = response;
        answer();
        answer = () => release.end();
      },
      '/autosave': (_request, response) => response.end(answer),
    },
    { limits: { settleMs: 1000 } },
  );
  await call('click_element', { selector: '#edit' });
  expect((await call('click_element', { selector: '#save' })).text).toMatch(/^! sent POST \/release 200$/m);
});

test('a double click on an option of a list is one', async () => {
  const { call } = await open(
    `<select multiple ondblclick="this.after('Moved ' + value)"><option>Due<option>Author</select>`,
  );
  expect((await call('click_element', { selector: 'option "Due"', dblClick: true })).text).toContain('Moved Due');
});

test('a list that acts on a choice and resets itself has taken it, unless it only resets', async () => {
  const list = (id: string, act: string) =>
    `<select id=${id} onchange="${act}; value = ''"><option><option>Priority</select>`;
  const { call } = await open(
    `${list('drops', "out.append('Priority is not allowed')")}${list('adds', 'rows.append(value)')}<p id=rows><p id=out>`,
  );
  expect((await call('type_in_page', { selector: '#drops', text: 'Priority' })).code).toBe('value_rejected');
  expect((await call('type_in_page', { selector: '#adds', text: 'Priority' })).text).toContain('used the choice');
});

test('fill_form waits for a redraw that a choice asks the server for', async () => {
  const form = (status: string) =>
    `<select name=status onchange="redraw()"><option>${status}<option>Done</select><input name=due>`;
  const { call, page } = await open({
    '/': `<form>${form('New')}</form><script>redraw = async () => (document.forms[0].innerHTML = await (await fetch('/form')).text())</script>`,
    '/form': (_request, response) => setTimeout(() => response.end(form('Done').replace('<option>Done<', '<')), 300),
  });
  const fields = [
    { selector: 'select', value: 'Done' },
    { selector: 'input', value: 'March' },
  ];
  expect((await call('fill_form', { fields })).status).toBe('ok');
  expect(await page.inputValue('input')).toBe('March');
});

test('a save that is followed by a load which fails is still told', async () => {
  const { call } = await open({
    '/': `<button onclick="fetch('/save', { method: 'PUT' }).then(() => (location = '/gone'))">Save</button>`,
    '/save': '',
    '/gone': (request) => request.socket.destroy(),
  });
  const { code, text } = await call('click_element', { selector: 'button' });
  expect(code).toBe('navigation_failed');
  expect(text).toMatch(/^The click was made\. .*! sent PUT \/save 200/s);
});

test('an exported click on a checkbox asserts its new state, and keys wait for a dialog to fade in', async () => {
  const { call } = await open(`<input type=checkbox aria-label=Paid checked><dialog id=box>Name <input></dialog>
    <button onclick="box.showModal(); box.animate({ opacity: [0, 1] }, 200)">Edit</button>`);
  await call('click_element', { selector: '[type=checkbox]' });
  await call('click_element', { selector: 'button' });
  await call('type_in_page', { text: 'Ann' });
  const { source } = (await call('export_test')).data;
  expect(source).toContain("await expect(page.getByRole('checkbox', { name: 'Paid' })).not.toBeChecked();");
  expect(source).toMatch(/await animationsEnded\(page\);\s+await page\.keyboard/);
});

test('a list that takes a choice off itself as it acts has taken it', async () => {
  const { call } =
    await open(`<select onchange="selectedOptions[0].remove(); this.before(document.createElement('input'))">
    <option value="">Add field…<option>Phone</select>`);
  expect((await call('type_in_page', { selector: 'select', text: 'Phone' })).text).toContain('used the choice');
});

test.for([
  ['always', 'span::before'],
  ['on hover', 'p:hover span::before'],
])('an icon that is a floated pseudo-element, drawn %s, is clicked', async ([, selector]) => {
  const { call } =
    await open(`<style>p { width: 30px; height: 24px } ${selector} { content: 'F'; float: left; width: 28px; height: 22px }</style>
    <p><span onclick="out.append('Flagged')"></span></p><div id=out></div>`);
  expect((await call('click_element', { selector: 'span' })).text).toContain('Flagged');
  expect((await call('export_test')).data.source).toContain('page.mouse.click(');
});

test('a labelled field that is kept out of sight stands for the one that is drawn beside it', async () => {
  const { call, page } = await open(`<label for=to>To</label><div>
    <textarea id=to tabindex=-1 style="position: absolute; opacity: 0; left: -5000px" onfocus="drawn.focus()"></textarea><input id=drawn></div>`);
  expect((await call('type_in_page', { selector: '#to', text: 'bob' })).status).toBe('ok');
  expect(await page.inputValue('#drawn')).toBe('bob');
});

test('a form that is sent into a frame, whose answer leaves at once, is not pending', async () => {
  const { call } = await open({
    '/': '<iframe name=box></iframe><form target=box method=post action=/save><button>Save</button></form>',
    '/save': (_request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .write(`<script>location = '/done'</script>${' '.repeat(2000)}`),
    '/done': 'Saved',
  });
  const { text } = await call('click_element', { selector: 'button' });
  expect(text).toContain('Saved');
  expect(text).not.toContain('pending');
});

test('an input that only shows a choice is clicked through the box around it', async () => {
  const { call } = await open(
    `<div onclick="out.append('Opened')"><input readonly style="pointer-events: none"></div><p id=out></p>`,
  );
  expect((await call('click_element', { selector: 'input' })).text).toContain('Opened');
});

test('a control by its name is the one over an overlay, and a near miss is named', async () => {
  const { call } = await open(`<button>Save</button><a href=#>bolt Flows</a>
    <div style="position: fixed; inset: 0; padding: 99px"><button onclick="this.after('In the drawer')">Save</button></div>`);
  expect((await call('click_element', { selector: 'button "Save"' })).text).toContain('In the drawer');
  expect((await call('click_element', { selector: 'link "Flows"' })).text).toContain('similar: link "bolt Flows" [e2]');
});

test("an export asserts an editor's formatting in the write, and not a landmark's role", async () => {
  const save = `fetch('/save', { method: 'POST', body: JSON.stringify({ body: ed.innerHTML }) }).then((r) => r.text()); out.innerHTML = '<main>Back to the main page</main>'`;
  const { call } = await open({
    '/': `<div id=ed contenteditable><p>Old</p></div><button onclick="${save}">Save</button><div id=out></div>`,
    '/save': '',
  });
  await call('type_in_page', { selector: '#ed p', text: 'Hello brave world' });
  await call('type_in_page', { selector: '#ed', select: 'brave', key: 'ControlOrMeta+b' });
  await call('click_element', { selector: 'button' });
  const { source } = (await call('export_test')).data;
  expect(source).toContain("body: expect.stringContaining('Hello <b>brave</b> world')");
  expect(source).not.toContain("getByText('main')");
});

test.for([
  ['an interval', 'setInterval(draw, 400)'],
  ['a timer that sets itself again', '(function again() { draw(); setTimeout(again, 300) })()'],
])('what %s draws of a click is in its result', async ([, loop]) => {
  const { call } = await open(`<button onclick="count++">More</button><p id=out>0</p><script>
    let count = 0; const draw = () => out.textContent != count && (out.textContent = count); ${loop}</script>`);
  for (const count of [1, 2, 3])
    expect((await call('click_element', { selector: 'button' })).text).toMatch(new RegExp(`^(\\+ )?${count}$`, 'm'));
});

test('typing stops when the page takes the focus to a field that holds something', async () => {
  const { call, page } = await open(
    '<input id=filter onkeyup="cell.focus(); cell.select()"><input id=cell value=Oslo>',
  );
  expect((await call('type_in_page', { selector: '#filter', text: 'Lima' })).code).toBe('value_rejected');
  expect(await page.inputValue('#cell')).toBe('Oslo');
});

test('Enter in a combobox does not pass for a choice', async () => {
  const { call } = await open('<input role=combobox aria-expanded=false>');
  const { text } = await call('type_in_page', { selector: 'input', text: 'Globex', submit: true });
  expect(text).toContain('whether Enter chose an option of the element was not checked');
});

test('a slider that takes keys on its track is set', async () => {
  const { call } = await open(`<div role=slider id=s aria-valuenow=5>
    <div tabindex=0 onkeydown="s.ariaValueNow = +s.ariaValueNow + 1">Track</div></div>`);
  expect((await call('type_in_page', { selector: '#s', text: '8' })).status).toBe('ok');
});

test('a drag to the next of some low rows passes its middle', async () => {
  const row = (name: string) =>
    `<div id=${name} style="height: 20px"><div style="width: 16px; height: 16px" onpointerdown="held = parentElement">${name}</div></div>`;
  const { call } = await open(`${row('a')}${row('b')}<script>
    onpointerup = ({ y }) => y > b.getBoundingClientRect().top + 10 && b.after(held)</script>`);
  expect((await call('drag_element', { fromSelector: '#a div', toSelector: '#b div' })).status).toBe('ok');
});
