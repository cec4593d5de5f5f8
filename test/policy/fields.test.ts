import fc from 'fast-check';
import type { Page } from 'playwright-core';
import type { ToolResult } from 'tabwarden';
import { describe, expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { refOf } from '../support/session.js';
import { anyPassword } from './arbitraries.js';
import { guarded } from './session.js';

const PASSWORD = 'Zebra 7&<q|"[e1]ж+Yak';
/** No spelling of the password lacks these. */
const PARTS = /Zebra|Yak/;
const secrets = { LOGIN: { value: PASSWORD, domains: ['127.0.0.1'] } };

async function opened(html: string, ...settings: Parameters<typeof guarded>) {
  const site = await serve({ '/': html, '*': '<title>Sent</title>Thanks' });
  const session = await guarded(...settings);
  return { ...session, ...(await session.open(site.url)), site };
}

test('password and card fields are recognised, and ordinary ones are not', async () => {
  const labelled = (text: string) => `<label>${text} <input></label>`;
  const sensitive = [
    '<input type=password>',
    '<input style="-webkit-text-security: disc">',
    ...['new-password', 'billing cc-number', 'cc-csc', 'cc-exp'].map((token) => `<input autocomplete="${token}">`),
    '<select autocomplete=cc-exp-month><option>01</select>',
    ...['user[pwd]', 'pass', 'cardNumber', 'creditcardnumber', 'cc-num', 'card_cvv2'].map(
      (name) => `<input name="${name}">`,
    ),
    ...['MM / YY', 'ММ/ГГ', '0000 0000 0000 0000', 'CVC'].map((text) => `<input placeholder="${text}">`),
    ...['Card number *', 'Security code', 'PIN:', 'Email password', 'Пароль', 'Номер банковской карты', 'ПИН-код'].map(
      labelled,
    ),
    '<input id=card>',
    '<input role=combobox autocomplete=cc-number>',
    '<input role=combobox autocomplete=new-password aria-label=Password>',
    '<input name=cc aria-label=Kartennummer>',
    '<input name=card aria-label=Tarjeta value="4111 1111 1111 1111">',
    '<input name=password_confirmation aria-label=Again>',
    labelled('Password for this file'),
    '<table><tr><td>Card number</td> <td><input name=f1></td></tr></table>',
  ];
  const ordinary = [
    ...['Passport number', 'Passenger', 'Boarding pass', 'Pin title', 'Shipping', 'Card title', 'Name on card'].map(
      labelled,
    ),
    ...['Password hint', 'Library card number', 'PIN code', 'Поиск по карте', 'Паспорт'].map(labelled),
    ...['Cc', 'CC:', 'Password reset email subject', 'Password policy URL'].map(labelled),
    '<label>Cc <input name=cc></label>',
    '<label>Title <input id=card></label>',
    '<input name=password_reset_subject>',
    ...['role=combobox', 'aria-autocomplete=list', 'autofill=no'].map(
      (mark) => `<input ${mark} autocomplete=new-password aria-label=Region>`,
    ),
    '<input placeholder="DD/MM/YYYY">',
    '<label>Show password <input type=checkbox></label>',
    '<h1>Reset your password</h1><input name=login>',
  ];
  const fields = [...sensitive, ...ordinary];
  const { text } = await opened(fields.map((field) => `<section><hr><h2>Next</h2>${field}</section>`).join(''));
  const shown = text.split('## Next').slice(1);
  expect(shown).toHaveLength(fields.length);
  expect(fields.filter((_, index) => /\] protected (empty|filled)/.test(shown[index]))).toEqual(sensitive);
});

describe('a protected field', () => {
  test('is closed to text, keys, paste, forms and drags, in frames and shadow roots too', async () => {
    const other = await serve({ '/': '<input aria-label=Framed autocomplete=cc-number value=4111111111111111>' });
    const { text, on, page } = await opened(`
      <input aria-label=Name value=Ann><input aria-label=Plain type=password value=hunter22><p id=host></p>
      <iframe src="http://localhost:${other.port}/"></iframe>
      <script>host.attachShadow({ mode: 'open' }).innerHTML = '<input aria-label=Shadowed type=password value=hunter33>'</script>`);
    const name = refOf(text, 'textbox "Name"');
    for (const key of ['Control+a', 'Control+c']) await on('type_in_page', { ref: name, key });
    for (const label of ['Plain', 'Shadowed', 'Framed']) {
      const ref = refOf(text, `textbox "${label}"`);
      expect(text).toContain(`[${ref}] protected filled`);
      expect((await on('click_element', { ref })).status).toBe('ok');
      const attempts: [string, object][] = [
        ['type_in_page', { text: 'x' }],
        ['type_in_page', { key: 'x' }],
        ['type_in_page', { ref, text: '' }],
        ...['Backspace', 'Control+v', 'Shift+Insert', 'Control+c'].map((key): [string, object] => [
          'type_in_page',
          { ref, key },
        ]),
        [
          'fill_form',
          {
            fields: [
              { ref: name, value: 'Bob' },
              { ref, value: 'x' },
            ],
          },
        ],
        ['drag_element', { fromRef: ref, toRef: name }],
        ['click_element', { ref, button: 'middle' }],
      ];
      for (const [tool, args] of attempts) {
        expect.soft((await on(tool, args)).status, `${label} ${tool} ${JSON.stringify(args)}`).toBe('denied_by_policy');
      }
    }
    const values = page
      .frames()
      .map((frame) => frame.locator('input').evaluateAll((inputs) => inputs.map(({ value }) => value)));
    expect((await Promise.all(values)).flat()).toEqual(['Ann', 'hunter22', 'hunter33', '4111111111111111']);
  });

  test.each([
    ['changes its type', "field.type = 'text'"],
    ['replaces it', "field.replaceWith(Object.assign(document.createElement('input'), { value: field.value }))"],
  ])('stays closed when "show password" %s', async (_how, script) => {
    const { on, page, everything } = await opened(
      `<input id=field type=password><button onclick="${script}">Show</button>`,
    );
    await page.fill('input', PASSWORD);
    await on('click_element', { selector: 'button' });
    expect((await on('read_page', { full: true })).text).toContain('protected filled');
    expect((await on('type_in_page', { selector: 'input', key: 'Backspace' })).status).toBe('denied_by_policy');
    expect(everything()).not.toMatch(PARTS);
  });

  test("is open with sensitiveFields: 'allow', from the moment that it is set", async () => {
    const { session, on } = await opened('<input type=password>');
    session.policy.update({ sensitiveFields: 'allow' });
    expect((await on('type_in_page', { selector: 'input', text: 'hunter22' })).text).toContain('value="hunter22"');
    session.policy.update({ sensitiveFields: 'protect' });
    expect((await on('read_page', { full: true })).text).toContain('protected filled');
  });
});

describe('a password that the page repeats', () => {
  const TELLTALE = `<form action=/sent><input name=word type=password><button>Send</button></form>
    <button id=tell>Tell</button><table><tr><td id=cell></td></tr></table><pre id=code></pre><p id=prose></p><a id=link></a>
    <ul><li><button class=twin id=long></button><li><button class=twin>Other</button></ul>
    <script>tell.onclick = () => {
      const { value } = document.forms[0].word;
      document.title = cell.textContent = prose.textContent = link.textContent = value;
      code.textContent = JSON.stringify({ value });
      long.textContent = '.'.repeat(190) + value;
      link.href = '/a?' + new URLSearchParams({ value });
      location.hash = value;
      console.error('was', value, { value });
      fetch('http://127.0.0.1:' + location.port + '/fail?' + encodeURIComponent(value), { method: 'POST', mode: 'same-origin', integrity: 'sha256-AAAA' });
      setTimeout(() => { throw new Error(value) });
    }</script>`;

  test.each(['the person', 'a secret'])('reaches no result or event when %s enters it', async (who) => {
    const { session, on, call, page, site, everything } = await opened(
      TELLTALE,
      {},
      who === 'a secret' ? { secrets } : {},
    );
    if (who === 'a secret') await on('type_in_page', { selector: 'input', secret: 'LOGIN' });
    else await page.locator('input').pressSequentially(PASSWORD);
    expect((await on('click_element', { selector: '#tell' })).text).toMatch(/console error: was \[redacted\]/);
    await on('read_page', { urls: true });
    expect((await on('click_element', { selector: '.twin' })).code).toBe('ambiguous_selector');
    await call('list_browser_pages');
    expect((await on('click_element', { selector: 'form button' })).text).toContain('/sent?word=[redacted]');
    expect(site.requests).toContain(`/sent?${new URLSearchParams({ word: PASSWORD })}`);
    expect(everything() + session.describePages() + session.instructions()).not.toMatch(PARTS);
  });

  test('is hidden though it was typed in a burst and sent before any reading', async () => {
    const { on, page } = await opened(`<form action=/sent><input name=word type=password></form>`);
    await page.evaluate(async (password) => {
      document.querySelector('input').focus();
      for (const character of password) document.execCommand('insertText', false, character);
    }, PASSWORD);
    await Promise.all([page.waitForURL(/sent/), page.press('input', 'Enter')]);
    expect((await on('read_page')).text).toMatch(/\/sent\?word=\[redacted\]$/m);
  });

  test('is hidden in the address of a private tab that sent it with no typing', async () => {
    const site = await serve({ '/': '<form action=/sent><input name=user[password] type=password></form>', '*': 'Hi' });
    const { session, call, everything } = await guarded();
    const { pageId } = await session.openUserPage(site.url);
    const page = session.page(pageId);
    const send = (input: HTMLInputElement, value: string) => Object.assign(input, { value }).form.submit();
    await Promise.all([page.waitForURL(/sent/), page.$eval('input', send, PASSWORD)]);
    await session.share(pageId);
    expect((await call('read_page', { pageId })).text).toMatch(/\/sent\?.*\[redacted\]$/m);
    expect(everything() + session.describePages()).not.toMatch(PARTS);
  });

  test('is hidden whatever it holds, and however the page splits, escapes or shortens it', async () => {
    const passwords = fc.sample(anyPassword, { seed: 3, numRuns: 25 });
    const { on, page, everything } = await opened(`<input type=password><main></main><script>
      function show(value) {
        const text = (part) => part.replace(/[^\\w]/gu, (mark) => '&#' + mark.codePointAt() + ';');
        const [whole, parts] = [text(value), [...value].map(text)];
        document.querySelector('input').value = value;
        document.querySelector('main').innerHTML = [
          '<p>' + parts.join('<wbr>&shy;') + '<p>' + parts.join('<br>') + '<pre>' + whole + '</pre><s>' + whole + '</s>',
          '<p style="display: flex"><b>' + parts.join('</b><b>') + '</b></p>',
          '<table><tr><td>' + whole + '<td>' + parts.join('<td>') + '</table>',
          '<button>' + whole + '</button><textarea>' + whole + '</textarea><select><option>' + whole + '</select>',
          '<a href="/?' + whole.replaceAll('&#35;', '%23') + '">link</a>',
          '<button class=twin>' + '.'.repeat(190) + whole + '</button><button class=twin></button>',
        ].join('');
        console.error('.'.repeat(475) + value);
      }</script>`);
    for (const password of passwords) {
      await page.evaluate(`show(${JSON.stringify(password)})`);
      const { text } = await on('read_page', { urls: true });
      expect(text.replace(/[^a-z]/gi, ''), text).not.toMatch(/Zebu|Yaks/);
    }
    expect((await on('click_element', { selector: '.twin' })).code).toBe('ambiguous_selector');
    expect(everything()).not.toMatch(/Zebu|Yaks/);
  });

  test('cannot be spelled out by selectors', async () => {
    const { on, page } = await opened(`<input type=password oninput="this.setAttribute('value', this.value)">
      <input type=submit value="Sign in"><select autocomplete=cc-exp-month><option>01</select>`);
    const status = async (selector: string) => (await on('read_page', { selector })).status;
    expect(await status('[value^=Sign]')).toBe('ok');
    await page.fill('input', 'hunter22');
    const probes = ['[value^=h]', 'body:has([ VALUE *= "z" ])', '[v\\61lue$="2"]', '//*[starts-with(@value, "h")]'];
    for (const probe of [...probes, '//*[contains(@*[3], "h")]', 'internal:attr=[value="h"i]']) {
      expect.soft(await status(probe), probe).toBe('denied_by_policy');
    }
    expect([await status('input[value="Sign in"]'), await status('[type^=sub]')]).toEqual(['ok', 'ok']);
  });

  test('cannot be found by a query', async () => {
    const { on } = await opened('<input type=password value=hunter22><p>It is hunter22</p>');
    expect((await on('read_page', { query: 'hunter' })).text).toContain('Nothing matches');
  });

  test('cannot be used to break the fence', async () => {
    const { text } = await opened('<input type=password value=page_data><p>Hello</p>');
    expect(text).toMatch(/\n<page_data>\n[^<]*\n<\/page_data>$/);
  });
});

describe('a secret', () => {
  test("is entered only where the field's own frame is on its domains", async () => {
    const other = await serve({ '/': '<input aria-label=Theirs type=password>' });
    const html = `<input aria-label=Ours type=password><iframe src="http://localhost:${other.port}/"></iframe>`;
    const { text, on, page } = await opened(html, {}, { secrets });
    const [ours, theirs] = [refOf(text, 'textbox "Ours"'), refOf(text, 'textbox "Theirs"')];
    expect(await on('type_in_page', { ref: theirs, secret: 'LOGIN' })).toMatchObject({ status: 'denied_by_policy' });
    expect(await on('fill_form', { fields: [{ ref: theirs, secret: 'LOGIN' }] })).toMatchObject({
      status: 'denied_by_policy',
    });
    expect(await on('type_in_page', { ref: ours, secret: 'OTHER' })).toMatchObject({
      status: 'invalid_call',
      text: expect.stringContaining('LOGIN'),
    });
    expect((await on('fill_form', { fields: [{ ref: ours, secret: 'LOGIN' }] })).text).toContain('protected filled');
    expect(await Promise.all(page.frames().map((frame) => frame.inputValue('input')))).toEqual([PASSWORD, '']);
  });

  test.each([
    '<input id=f>',
    '<input id=f maxlength=9>',
    '<textarea id=f></textarea>',
    '<p id=f contenteditable>.</p>',
  ])('cannot be read back from %s by editing it', async (html) => {
    const { on, everything } = await opened(html, {}, { secrets });
    await on('type_in_page', { selector: '#f', secret: 'LOGIN' });
    expect((await on('type_in_page', { selector: '#f', key: 'Backspace' })).status).toBe('denied_by_policy');
    await on('read_page', { full: true });
    expect(everything()).not.toMatch(PARTS);
  });

  test('that is spread over one-digit boxes is shown in none', async () => {
    const boxes = '<input maxlength=1 oninput="this.nextElementSibling?.focus()">'.repeat(6);
    const { on, page } = await opened(boxes, {}, { secrets: { CODE: { value: '480913', domains: ['127.0.0.1'] } } });
    await on('type_in_page', { ref: 'e1', secret: 'CODE' });
    expect(await page.$$eval('input', (inputs) => inputs.map(({ value }) => value).join(''))).toBe('480913');
    expect((await on('read_page', { full: true })).text.match(/protected filled/g)).toHaveLength(6);
  });

  test('cannot be edited where a later page puts it into a plain field', async () => {
    const { on } = await opened(
      '<input value=correct-horse>',
      {},
      { secrets: { A: { value: 'correct-horse', domains: ['*'] } } },
    );
    expect((await on('type_in_page', { selector: 'input', key: 'Backspace' })).status).toBe('denied_by_policy');
  });

  test.each([
    [{ value: undefined, domains: ['a.test'] }, /LOGIN\.value/],
    [{ value: 'hunter22', domains: [] }, /LOGIN\.domains: name at least one/],
    [{ value: 'hunter22', domains: ['a.*'] }, /LOGIN\.domains\[0\]: "a\.\*"/],
  ])('%j is refused at launch', async (LOGIN, message) => {
    await expect(guarded({}, { secrets: { LOGIN } as never })).rejects.toThrow(message);
  });
});

test('a screenshot is the same whatever the protected values are', async () => {
  const other = await serve({ '/': '<input autocomplete=cc-number>' });
  const { on, page, session } = await opened(`
    <input name=password style="color: black !important"><p id=whole style="width: 300px"></p>
    <p id=spread style="width: 300px"></p><iframe src="http://localhost:${other.port}/"></iframe>`);
  const show = async (target: Page, value: string) => {
    for (const frame of target.frames())
      await frame.locator('input').evaluate((input, value) => void Object.assign(input, { value }), value);
    await target.evaluate(`whole.textContent = '${value}'; spread.innerHTML = '${value.replace(/./g, '<b>$&</b>')}'`);
  };
  const pictures = async (values: string[]) => {
    const results: ToolResult[] = [];
    for (const value of values) {
      await show(page, value);
      results.push(await on('screenshot_page'));
    }
    return new Set(results.map(({ image }) => image?.data ?? expect.fail('There is no picture.')));
  };
  expect((await pictures(['first-one', 'quite-another'])).size).toBe(1);
  session.policy.update({ sensitiveFields: 'allow' });
  expect((await pictures(['third-one', 'yet-another'])).size).toBe(2);
});
