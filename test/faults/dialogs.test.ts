import { describe, expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { slow } from '../support/server.js';
import { open } from '../support/session.js';

test("an alert in a page's first script is the result, and is shown until it is answered", async () => {
  const { text, call } = await open(`<script>alert('Welcome')</script><button>Go</button>`);
  expect(text).toContain('alert dialog: "Welcome"');
  expect((await call('read_page')).text).toContain('alert dialog: "Welcome"');
  for (const tool of ['click_element', 'screenshot_page']) {
    expect(await call(tool, { selector: 'button' })).toMatchObject({
      code: 'dialog_open',
      text: expect.stringContaining('Welcome'),
    });
  }
  expect((await call('handle_dialog')).text).toContain('button "Go"');
  expect((await call('handle_dialog', { accept: true })).code).toBe('no_dialog');
});

test.each([true, false])(
  'a confirm from a zero-delay timer, answered %s, and the work that follows',
  async (acceptModal) => {
    const html = `<button onclick="setTimeout(async () => { const answer = confirm('Sure?'); await fetch('/slow'); this.after('Said ' + answer) })">Go</button>`;
    const { call } = await open({ '/': html, '/slow': slow(300, '') });
    expect((await call('click_element', { selector: 'button' })).data).toMatchObject({
      dialog: { type: 'confirm', message: 'Sure?' },
    });
    expect((await call('handle_dialog')).status).toBe('invalid_call');
    expect((await call('handle_dialog', { acceptModal })).text).toContain(`Said ${acceptModal}`);
  },
);

test('a prompt, then another dialog; an answer made together with the click waits for it', async () => {
  const { call, page } = await open(
    `<button onclick="document.title = prompt('Name?', 'x'); alert('Saved')">Go</button>`,
  );
  const [, answer] = await Promise.all([
    call('click_element', { selector: 'button' }),
    call('handle_dialog', { promptText: 'Ada' }),
  ]);
  expect(answer.text).toContain('alert dialog: "Saved"');
  await call('handle_dialog', { accept: true });
  expect(await page.title()).toBe('Ada');
});

test.each(['navigate_page', 'click_element'])('a beforeunload guard stops %s until it is answered', async (tool) => {
  const { call, server, page } = await open({
    '/': '<input><a href=/next>Leave</a><script>onbeforeunload = (event) => event.preventDefault()</script>',
    '/next': 'Next page',
  });
  const leave = () => call(tool, tool === 'click_element' ? { selector: 'a' } : { url: `${server.url}/next` });
  await call('click_element', { selector: 'input' });
  expect((await leave()).data).toMatchObject({ dialog: { type: 'beforeunload' } });
  expect((await call('handle_dialog', { acceptModal: false })).status).toBe('ok');
  expect(page.url()).toBe(`${server.url}/`);
  await leave();
  expect((await call('handle_dialog', { acceptModal: true })).text).toContain('Next page');
});

test('a page that alerts for ever can be left, and closed', async () => {
  const { call, server } = await open({
    '/': `<script>setInterval(() => alert('Again'), 1)</script>`,
    '/calm': 'Calm',
  });
  expect((await call('navigate_page', { url: `${server.url}/calm` })).text).toContain('Calm');
  await call('navigate_page', { url: server.url });
  expect((await call('close_page')).status).toBe('ok');
});

test("an alert in a popup's first script is the popup's", async () => {
  const { session, call } = await open({
    '/': '<a href=/popup target=_blank>Open</a>',
    '/popup': `<script>alert('Hi')</script>Popup`,
  });
  expect((await call('click_element', { selector: 'a' })).text).toContain('new tab: pageId p2');
  expect((await session.readPage({ pageId: 'p2' })).text).toContain('alert dialog: "Hi"');
  expect((await session.handleDialog({ pageId: 'p2' })).text).toContain('Popup');
});

describe('a styled button before a hidden file input', () => {
  async function chooser() {
    const root = await folder({ 'a.txt': 'first', 'docs/b.txt': 'second' });
    const html = `<button onclick="f.click()">Upload</button><p id=out></p>
      <input id=f type=file hidden onchange="files[0].text().then((text) => out.append('Got ', text))" oncancel="out.append('Cancelled')">`;
    const opened = await open(html, { workspace: { root } });
    expect((await opened.call('click_element', { selector: 'button' })).text).toContain('file chooser is waiting');
    return opened;
  }

  test('takes a file of the workspace, after refusing what is not one', async () => {
    const { call, page } = await chooser();
    const outside = `${await folder({ 'c.txt': 'outside' })}/c.txt`;
    expect((await call('handle_dialog', { selectFiles: [outside] })).status).toBe('denied_by_policy');
    expect((await call('handle_dialog', { selectFiles: ['docs'] })).code).toBe('not_found');
    expect((await call('handle_dialog', { selectFiles: ['a.txt', 'docs/b.txt'] })).text).toContain('one file');
    expect((await call('read_page')).text).toContain('file chooser is waiting');
    expect((await call('handle_dialog', { files: ['docs/b.txt'] })).text).toContain('Got second');
    expect(await page.evaluate('f.files[0].name')).toBe('b.txt');
  });

  test('can be cancelled', async () => {
    const { call, page } = await chooser();
    expect((await call('handle_dialog', { selectFiles: [] })).text).not.toContain('waiting');
    expect(await page.textContent('#out')).toBe('Cancelled');
  });
});
