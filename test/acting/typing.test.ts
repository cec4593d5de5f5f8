import { describe, expect, test } from 'vitest';
import { slow } from '../support/server.js';
import { open } from '../support/session.js';

test('text replaces the value, empty text clears it, and with no target text goes to the focus', async () => {
  const { call, page } = await open('<input value=old><textarea>old</textarea>');
  await call('type_in_page', { selector: 'input', text: 'new 🙂' });
  await call('type_in_page', { text: ' and more' });
  expect(await page.inputValue('input')).toBe('new 🙂 and more');
  await call('type_in_page', { selector: 'textarea', text: 'one\r\ntwo' });
  await call('type_in_page', { selector: 'input', text: '' });
  expect([await page.inputValue('input'), await page.inputValue('textarea')]).toEqual(['', 'one\ntwo']);
});

test('keys, chords and submit', async () => {
  const { call, page } = await open(
    `<form onsubmit="document.title = a.value; a.value = ''; return false"><input id=a value=old><input id=b><button>Go</button></form>`,
  );
  await call('type_in_page', { selector: '#a', key: 'ctrl+a' });
  await call('type_in_page', { key: 'я' });
  await call('type_in_page', { key: 'Tab' });
  expect(await page.evaluate('[a.value, document.activeElement.id]')).toEqual(['я', 'b']);
  expect((await call('type_in_page', { key: 'Control+Hello' })).status).toBe('invalid_call');
  expect((await call('type_in_page', { selector: '#a', text: 'sent', submit: true })).status).toBe('ok');
  expect(await page.title()).toBe('sent');
});

test.each([
  ['<input id=f readonly value=x>', 'disabled'],
  ['<input id=f disabled value=x>', 'disabled'],
  ['<button id=f>Go</button>', 'not_editable'],
  ['<input id=f maxlength=3>', 'value_rejected'],
  [`<input id=f oninput="value = value.replace(/\\D/g, '')">`, 'value_rejected'],
  ['<input id=f><div style="position:fixed;inset:0">Wait</div>', 'covered'],
])('%s fails as %s, and is not submitted', async (html, code) => {
  const { call, page } = await open(`<form onsubmit="document.title = 'sent'; return false">${html}</form>`);
  expect(await call('type_in_page', { selector: '#f', text: 'hello', submit: true })).toMatchObject({
    status: 'failed',
    code,
  });
  expect(await page.title()).toBe('');
});

test('a number may be written in another way, but not become another number', async () => {
  const { call, page } = await open(`<input oninput="value = document.title">`);
  const cases = [
    ['1234.5', '$1,234.50', 'ok'],
    ['1234.5', '1 234,50 ₽', 'ok'],
    ['1234', '1,234', 'ok'],
    ['0327', '03/27', 'ok'],
    ['12.50', '1250', 'failed'],
    ['1250', '12.50', 'failed'],
    ['-5', '5', 'failed'],
    ['5', '15', 'failed'],
  ];
  for (const [text, kept, status] of cases) {
    await page.evaluate((title) => Object.assign(document, { title }).title, kept);
    const result = await call('type_in_page', { selector: 'input', text });
    expect(result).toMatchObject({ status, text: expect.stringContaining(`holds "${kept}"`) });
  }
});

test('with no field in focus, text is refused', async () => {
  expect((await (await open('Text')).call('type_in_page', { text: 'lost' })).code).toBe('not_editable');
});

describe('inputs with a form of their own', () => {
  test.each([
    ['type=date', '2026-03-01', '1 March', 'YYYY-MM-DD'],
    ['type=time', '09:30', '25:99', 'HH:MM'],
    ['type=datetime-local', '2026-03-01T09:30', 'noon', 'YYYY-MM-DDTHH:MM'],
    ['type=number', '-12.5', 'twelve', 'a number'],
    ['type=color', '#ff8800', 'orange', '#rrggbb'],
    ['type=range max=10', '7', 'lots', 'a number from 0 up to 10'],
  ])('%s takes %s, and keeps it when refusing %s', async (attributes, good, bad, form) => {
    const { call, page } = await open(`<input ${attributes} oninput="document.title = value">`);
    expect((await call('type_in_page', { selector: 'input', text: good })).status).toBe('ok');
    const refusal = await call('type_in_page', { selector: 'input', text: bad });
    expect(refusal).toMatchObject({ code: 'value_rejected', text: expect.stringContaining(form) });
    expect([await page.inputValue('input'), await page.title()]).toEqual([good, good]);
  });

  test('a clamped value and one out of range are said', async () => {
    const { call } = await open('<input type=range max=10><input type=number max=5>');
    expect((await call('type_in_page', { selector: '[type=range]', text: '50' })).text).toMatch(/holds "10".*up to 10/);
    expect((await call('type_in_page', { selector: '[type=number]', text: '9' })).text).toMatch(
      /up to 5.*browser objects/,
    );
  });
});

test('a text field with the role of the list that it opens is a combobox', async () => {
  const { call, page } = await open(`<input id=region role=listbox aria-expanded=false aria-label=Region value=North
      onfocus="ariaExpanded = true; regions.hidden = false" onblur="ariaExpanded = false; regions.hidden = true; value = document.title || 'North'">
    <ul id=regions hidden role=listbox onmousedown="document.title = event.target.textContent"><li role=option>North<li role=option>South</ul>`);
  expect((await call('fill_form', { fields: [{ selector: 'input', value: 'South' }] })).text).toMatch(
    /^Filled 1 field/,
  );
  expect(await page.title()).toBe('South');
});

test.each([
  ['left to right', '{ ArrowRight: 1, ArrowLeft: -1 }'],
  ['right to left', '{ ArrowRight: -1, ArrowLeft: 1 }'],
])('a slider that takes only the keys along its track, %s, is moved', async (_name, steps) => {
  const { call, page } = await open(`<div role=slider tabindex=0 aria-valuenow=2
    onkeydown="ariaValueNow = Math.min(Number(ariaValueNow) + (${steps}[event.key] ?? 0), 5)">Count</div>`);
  const slide = async (text: string) => [
    (await call('type_in_page', { selector: 'div', text })).status,
    await page.getAttribute('div', 'aria-valuenow'),
  ];
  expect(await slide('1')).toEqual(['ok', '1']);
  expect(await slide('5')).toEqual(['ok', '5']);
  expect(await slide('9')).toEqual(['failed', '5']);
});

test('a combobox whose input lets the pointer through is opened by its box, which has the role too', async () => {
  const { call, page } = await open(`<div role=combobox onclick="region.ariaExpanded = true; regions.hidden = false">
      <input id=region role=combobox aria-expanded=false style="pointer-events: none"></div>
    <ul id=regions hidden role=listbox onclick="document.title = region.value = event.target.textContent; hidden = true; region.ariaExpanded = false">
      <li role=option>North</li><li role=option>South</li></ul>`);
  expect((await call('fill_form', { fields: [{ selector: 'input', value: 'South' }] })).text).toMatch(
    /^Filled 1 field/,
  );
  expect(await page.title()).toBe('South');
});

describe('selects', () => {
  const OPTIONS = '<option value=s>Small<option value=m>Medium<option value=l>Large';

  test('are chosen by label, and an unknown label lists the choices', async () => {
    const { call, page } = await open(`<select onchange="document.title = value">${OPTIONS}</select>`);
    await call('type_in_page', { selector: 'select', text: 'large' });
    expect(await page.title()).toBe('l');
    expect((await call('type_in_page', { selector: 'select', text: 'Huge' })).text).toContain(
      '"Small", "Medium", "Large"',
    );
  });

  test('one that takes several', async () => {
    const { call, page } = await open(`<select id=s multiple>${OPTIONS}</select>`);
    await call('type_in_page', { selector: 'select', text: 'Small, Large' });
    expect(await page.evaluate('[...s.selectedOptions].map((option) => option.value)')).toEqual(['s', 'l']);
  });

  test('one whose handler resets it reports its final value', async () => {
    const { call } = await open(`<select onchange="setTimeout(() => value = 's', 100)">${OPTIONS}</select>`);
    const result = await call('type_in_page', { selector: 'select', text: 'Large' });
    expect(result).toMatchObject({ code: 'value_rejected', text: expect.stringContaining('holds "Small"') });
  });
});

test('an autocomplete that listens to keyup alone, typed into in Cyrillic', async () => {
  const { call } = await open(
    `<input onkeyup="hints.textContent = ['Москва', 'Минск'].filter((city) => city.startsWith(value))"><p id=hints>`,
  );
  const { text } = await call('type_in_page', { selector: 'input', text: 'Мос' });
  expect(text).toContain('Москва');
  expect(text).not.toContain('Минск');
});

test.each(['maxlength=1', ''])('six one-digit boxes (%s) take a code', async (attribute) => {
  const box = `<input ${attribute} oninput="value = value.slice(0, 1); nextElementSibling?.focus()">`;
  const { call, page } = await open(`<p>${box.repeat(6)}</p>`);
  expect((await call('type_in_page', { selector: 'input >> nth=0', text: '493027' })).status).toBe('ok');
  expect(await page.$$eval('input', (boxes) => boxes.map(({ value }) => value).join(''))).toBe('493027');
});

describe('fill_form', () => {
  const FORM = `<form onsubmit="document.title = new URLSearchParams(new FormData(this)); return false">
    <label>Name <input name=name></label><label><input type=checkbox name=news checked>News</label>
    <label><input type=checkbox name=terms>Terms</label><label><input type=radio name=plan value=pro>Pro</label>
    <select name=country aria-label=Country onchange="fetch('/cities').then((r) => r.text()).then((t) => city.innerHTML = t)"><option><option>Peru</select>
    <select name=city id=city aria-label=City></select><textarea name=note aria-label=Note></textarea><button>Send</button></form>`;

  test('fills every kind of field, waits for one that depends on another, and submits', async () => {
    const { call, ref, page } = await open({ '/': FORM, '/cities': slow(200, '<option>Cusco<option>Lima') });
    const values = {
      'textbox "Name"': 'Ada',
      'checkbox "News"': false,
      'checkbox "Terms"': 'true',
      'radio "Pro"': true,
      'combobox "Country"': 'Peru',
      'combobox "City"': 'Lima',
      'textbox "Note"': 'Hi',
    };
    const fields = Object.entries(values).map(([control, value]) => ({ ref: ref(control), value }));
    expect((await call('fill_form', { fields, submit: true })).text).toContain('Filled 7 fields and submitted');
    expect(await page.title()).toBe('name=Ada&terms=on&plan=pro&country=Peru&city=Lima&note=Hi');
  });

  test('a form that the browser refuses is not said to be submitted, and the reason is given', async () => {
    const { call, ref } = await open(
      '<form><input aria-label=Name required><input aria-label=City><button>Send</button></form>',
    );
    const reason = /invalid textbox "Name" \[e1\]: "\w+/;
    const result = await call('fill_form', { fields: [{ ref: ref('textbox "City"'), value: 'Lima' }], submit: true });
    expect(result).toMatchObject({ code: 'value_rejected', text: expect.stringMatching(reason) });
    expect((await call('click_element', { ref: ref('button "Send"') })).text).toMatch(reason);
  });

  test('a bad target leaves the form untouched; a bad value says how far it got', async () => {
    const { call, page } = await open(FORM);
    const name = { selector: '[name=name]', value: 'Ada' };
    expect((await call('fill_form', { fields: [name, { ref: 'e99', value: '' }] })).text).toContain(
      'Field 2 is at fault',
    );
    expect(await page.inputValue('[name=name]')).toBe('');
    const result = await call('fill_form', {
      fields: [name, { selector: '[name=country]', value: 'Mars' }],
      submit: true,
    });
    expect(result).toMatchObject({ code: 'value_rejected', text: expect.stringContaining('That is field 2') });
    expect([await page.inputValue('[name=name]'), await page.title()]).toEqual(['Ada', '']);
  });
});
