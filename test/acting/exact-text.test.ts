import { describe, expect, onTestFinished, test } from 'vitest';
import { open } from '../support/session.js';
import { casePage } from './cases.js';

describe('text goes in exactly and once', () => {
  test('in a page that takes characters from both keydown and input', async () => {
    const { call, page } = await open(casePage('terminal-last-char'));
    const { text } = await call('type_in_page', { text: 'rm a.txt', submit: true });
    expect(text).toMatch(/^Typed into e1 and pressed Enter[\s\S]*into textbox "Terminal input" \[e1\]/);
    await call('type_in_page', { ref: 'e1', text: 'ls', submit: true });
    expect(await page.textContent('#o')).toBe('$ rm a.txt\n$ ls\n$ ');
  });

  test('though the page moves the caret; and a value that the page adds to is not submitted', async () => {
    const { call, page } = await open(`<form onsubmit="document.title = a.value; return false">
      <input id=a value=old onfocus="setTimeout(() => this.setSelectionRange(99, 99))"></form>
      <form onsubmit="document.title = 'sent'; return false"><input id=b oninput="setTimeout(() => value = 'old' + value, 50)"></form>`);
    await call('type_in_page', { selector: '#a', text: 'new', submit: true });
    expect(await call('type_in_page', { selector: '#b', text: 'new', submit: true })).toMatchObject({
      code: 'value_rejected',
      text: expect.stringContaining('holds "oldnew"'),
    });
    expect(await page.title()).toBe('new');
  });

  test('where the page takes part of it away; a mask gets it again, and that is said', async () => {
    const { call, page } = await open(`${casePage('retype-duplicates')}
      <input id=mask onbeforeinput="return event.data?.length === 1">
      <input id=tags oninput="if (value.endsWith(',')) { chips.append(value); value = '' }"><p id=chips></p>
      <input id=plain oninput="value = value.replaceAll('+', '')">`);
    const { code, text } = await call('fill_form', { fields: [{ ref: 'e1', value: 'src/app.py' }] });
    expect([code, text]).toEqual(['value_rejected', expect.stringMatching(/went in once[\s\S]*holds "app.py"/)]);
    await call('type_in_page', { selector: '#tags', text: 'red,' });
    expect([await page.textContent('#dirs'), await page.textContent('#chips')]).toEqual(['src/', 'red,']);
    expect((await call('type_in_page', { selector: '#mask', text: 'ab' })).text).toMatch(/^Typed[\s\S]*typed again/);
    expect(await page.inputValue('#mask')).toBe('ab');
    expect((await call('type_in_page', { selector: '#plain', text: 'C++ book' })).code).toBe('value_rejected');
  });

  test('or the call fails, if a rich editor drops its line breaks', async () => {
    const { call } = await open(`${casePage('rich-newlines')}<div id=plain contenteditable>old</div>`);
    expect(await call('type_in_page', { ref: 'e1', text: 'Gloves\nScarf\nBoots' })).toMatchObject({
      code: 'value_rejected',
      text: expect.stringContaining('holds "GlovesScarfBoots"'),
    });
    expect((await call('type_in_page', { selector: '#plain', text: 'Gloves\nScarf' })).status).toBe('ok');
  });

  test('in a text area, at 1,500 lines', async () => {
    const { call, page } = await open(
      '<textarea oninput="window.heard = value" onchange="document.title = 1">old</textarea>',
      { limits: { actionTimeoutMs: 5000 } },
    );
    const value = Array.from({ length: 1500 }, (_, line) => `  line ${line} of a long file`).join('\n');
    expect((await call('fill_form', { fields: [{ ref: 'e1', value }] })).status).toBe('ok');
    expect([await page.evaluate('heard'), await page.title()]).toEqual([value, '1']);
  });

  test('as keys, on a canvas; but not on a button, where a space would press it', async () => {
    const { call, page } = await open(
      `<canvas tabindex=0 onkeydown="document.title += event.key"></canvas><button>Go</button>`,
    );
    await page.focus('canvas');
    expect((await call('type_in_page', { text: 'wasd' })).text).toContain('went as keys');
    await page.focus('button');
    expect((await call('type_in_page', { text: 'a b' })).code).toBe('not_editable');
    expect(await page.title()).toBe('wasd');
  });

  test('in an editor whose text area only mirrors its model', async () => {
    const { call, page } = await open(casePage('editor-textarea-proxy'));
    expect((await call('type_in_page', { ref: 'e1', text: 'if a:\n    b\nc' })).status).toBe('ok');
    expect(await page.evaluate('doc')).toBe('if a:\n    b\nc');
  });
});

test('Control+a selects all on macOS too', async () => {
  const { call, page } = await open('<input onkeydown="document.title = [event.key, event.metaKey, event.ctrlKey]">');
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: platform }));
  await call('type_in_page', { ref: 'e1', key: 'Control+a' });
  expect(await page.title()).toBe('a,true,false');
});

describe('fill_form', () => {
  test('follows checkboxes that the page redraws, unless they cannot be told apart', async () => {
    const { call, page } =
      await open(`<div id=list></div><script>var names = ['Milk', 'Eggs', 'Tea', 'Same', 'Same'], on = [];
      function draw() { list.innerHTML = names.map((name, at) => '<label><input type=checkbox ' + (on[at] ? 'checked' : '') +
        ' onchange="on[' + at + '] = checked; draw()">' + name + '</label>').join('') } draw()</script>`);
    const tick = (...boxes: number[]) =>
      call('fill_form', { fields: boxes.map((nth) => ({ selector: `input >> nth=${nth}`, value: 'true' })) });
    expect(
      (await call('fill_form', { fields: ['e1', 'e2', 'e3'].map((ref) => ({ ref, value: 'true' })) })).status,
    ).toBe('ok');
    expect((await tick(3, 4)).code).toBe('stale_ref');
    expect(await page.evaluate('on')).toEqual([true, true, true, true]);
  });

  test('reports each field when one fails, and when a dialog interrupts it', async () => {
    const { call, page } = await open(`<form onsubmit="document.title = 'sent'; return false"><input maxlength=2><input>
      <select><option>Red</select><input><input oninput="alert('Sure?')"><button>Go</button></form>`);
    const fill = (...refs: string[]) =>
      call('fill_form', { fields: refs.map((ref) => ({ ref, value: 'Blue' })), submit: true });
    expect((await fill('e1', 'e2', 'e3', 'e4')).text).toMatch(
      /not submitted[\s\S]*field 1 \(e1\): failed.*holds "Bl".*\nfield 2 \(e2\): filled\nfield 3 \(e3\): failed.*"Red"\nfield 4 \(e4\): not filled/,
    );
    expect(await fill('e5', 'e4')).toMatchObject({
      code: 'dialog_open',
      text: expect.stringMatching(/0 fields of 2 had been filled, and field 1 may be.*nothing was submitted/),
    });
    await call('handle_dialog', { acceptModal: true });
    expect(await page.title()).toBe('');
  });

  test('chooses in a select whose input only filters, and says when it kept one value of two', async () => {
    const { call, ref, page } = await open(casePage('search-select'));
    const fields = [
      { ref: ref('combobox "License"'), value: 'MIT' },
      { ref: ref('combobox "Ignore"'), value: 'Node, Python' },
    ];
    expect((await call('fill_form', { fields })).text).toMatch(
      /field 1 \(e1\): filled\nfield 2 \(e2\): failed.*shows "Python"/,
    );
    expect(await page.textContent('span')).toBe('MIT');
  });

  test('chooses in a combobox whose role is on the wrapper of its search box', async () => {
    const { call, page } = await open(`<div role=combobox aria-expanded=false id=box onclick="show(true)">
      <span id=chips></span><textarea role=searchbox></textarea></div><div role=listbox aria-multiselectable=true id=list hidden
      onclick="chips.append(event.target.textContent); show(false)"><div role=option aria-selected=true>Bash</div><div role=option>Go</div><div role=option>Rust</div></div>
      <style>[role=option]:hover::after { content: ' Press to select' }</style>
      <script>function show(is) { box.ariaExpanded = is; list.hidden = !is }</script>`);
    expect((await call('fill_form', { fields: [{ ref: 'e1', value: 'Rust, Go' }] })).status).toBe('ok');
    expect((await call('fill_form', { fields: [{ selector: '#box', value: 'Cobol' }] })).code).toBe('value_rejected');
    expect(await page.textContent('#chips')).toBe('RustGo');
  });

  test('fails on a combobox that goes on showing its old choice', async () => {
    const { call } =
      await open(`<div role=combobox tabindex=0 aria-expanded=false id=box onclick="show(true)">Small</div>
      <p>Large is popular</p><div role=listbox id=list hidden onclick="show(false)"><div role=option>Small</div><div role=option>Large</div></div>
      <script>function show(is) { box.ariaExpanded = is; list.hidden = !is }</script>`);
    expect(await call('fill_form', { fields: [{ ref: 'e1', value: 'Large' }] })).toMatchObject({
      code: 'value_rejected',
      text: expect.stringContaining('shows "Small"'),
    });
  });
});

test.each([
  ['a checkbox', '<input type=checkbox onchange="confirm(1)">', 'true'],
  ['a select', '<select onchange="confirm(1)"><option>a<option>b</select>', 'b'],
  ['a text field', '<input oninput="confirm(1)">', 'b'],
])('a dialog that %s raises on its last input is the result', async (_kind, html, text) => {
  const { call } = await open(html);
  expect(await call('type_in_page', { ref: 'e1', text })).toMatchObject({
    status: 'ok',
    data: { dialog: { type: 'confirm' } },
  });
});
