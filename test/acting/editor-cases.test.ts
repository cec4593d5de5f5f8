import { expect, test } from 'vitest';
import { open } from '../support/session.js';
import { casePage } from './cases.js';

test('an editor that takes its input through an EditContext is one textbox, and gets text and keys', async () => {
  const { call, snapshot, page } = await open(casePage('editcontext-editor'));
  expect(snapshot.match(/textbox.*/g)).toEqual(['textbox "a.py" [e1] type=code value="first line"']);
  expect((await call('type_in_page', { text: 'hello' })).text).toMatch(/^Typed into e1\./);
  expect((await call('type_in_page', { ref: 'e1', text: 'again' })).status).toBe('ok');
  expect(await page.evaluate('ed.editContext.text')).toBe('again');
  expect((await call('type_in_page', { ref: 'e1', key: 'End' })).text).toContain('Editor got End');
});

test('lines that are placed one by one are read as drawn', async () => {
  const { snapshot } = await open(casePage('editor-lines'));
  expect(snapshot).toBe('def f(a):\n    if a:\n        return a\n    return 0');
});

test('hidden text areas that are no editors take nothing away from the page', async () => {
  const { snapshot } = await open(`<div><textarea aria-label=Note>Hi</textarea>
      <textarea aria-hidden=true readonly tabindex=-1 style="position:absolute;visibility:hidden"></textarea></div>
    <div style="position:relative"><textarea style="position:absolute;opacity:0"></textarea><p>Total <b>12</b></p><button>Pay</button></div>`);
  expect(snapshot).toMatch(/textbox "Note" \[e1\] value="Hi"[\s\S]*Total 12\nbutton "Pay"/);
});
