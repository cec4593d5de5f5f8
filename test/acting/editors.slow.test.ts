import { createReadStream, existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { app } from '../support/bundle.js';
import type { Route } from '../support/server.js';
import { open } from '../support/session.js';

const TYPES: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css' };

/** Serves the page, and installed packages as they ship. */
function site(html: string): Record<string, Route> {
  return {
    '/': `<div id=box style="height:300px;width:700px"></div>${html}`,
    '*': (request, response) => {
      const path = join(import.meta.dirname, '../../node_modules', new URL(request.url ?? '', 'http://x').pathname);
      if (!existsSync(path)) return response.writeHead(404).end();
      return createReadStream(path).pipe(
        response.writeHead(200, { 'content-type': `${TYPES[extname(path)]}; charset=utf-8` }),
      );
    },
  };
}

const monaco = (name: string) =>
  site(`<script src="/${name}/min/vs/loader.js"></script><script>require.config({ paths: { vs: location.origin + '/${name}/min/vs' } });
    require(['vs/editor/editor.main'], () => { const editor = monaco.editor.create(box, { value: 'old\\n\\n  text', language: 'yaml' });
      window.state = () => editor.getValue() })</script>`);

const EDITORS = {
  'Monaco 0.52': () => monaco('monaco-editor-52'),
  'Monaco 0.58': () => monaco('monaco-editor'),
  Ace: () =>
    site(`<script src="/ace-builds/src-min-noconflict/ace.js"></script><script>
      const editor = ace.edit(box, { value: 'old\\n\\n  text', mode: 'ace/mode/yaml', useWorker: false }); window.state = () => editor.getValue()</script>`),
  'CodeMirror 5': () =>
    site(`<link rel=stylesheet href="/codemirror/lib/codemirror.css"><script src="/codemirror/lib/codemirror.js"></script>
      <script>const editor = CodeMirror(box, { value: 'old\\n\\n  text', lineNumbers: true }); window.state = () => editor.getValue()</script>`),
  'CodeMirror 6': () =>
    app(`import { EditorView, keymap, lineNumbers } from '@codemirror/view'; import { defaultKeymap } from '@codemirror/commands';
      const extensions = [keymap.of(defaultKeymap), lineNumbers(), EditorView.theme({ '&': { height: '300px' } })];
      const view = new EditorView({ doc: 'old\\n\\n  text', extensions, parent: root }); window.state = () => view.state.doc.toString()`),
};
const LONG = Array.from({ length: 1500 }, (_, line) =>
  line % 7 === 3 ? '' : `${line % 2 ? '\t' : '  '}# key${line}: [é, "(`,
).join('\n');

test.each(Object.entries(EDITORS))('%s is one textbox, whose buffer is set and read exactly', async (_name, routes) => {
  const { call, page, session, pageId } = await open(await routes());
  await page.getByText('old', { exact: true }).waitFor();
  const state = () => page.evaluate('state()');
  const read = async (args = {}) => (await session.readPage({ pageId, ...args })).data.snapshot;
  const first = await read({ full: true });
  expect(first).toMatch(/^textbox (?:".*" )?\[e\d+\] type=code value="old\\n\\n {2}text"$/);
  const ref = /\[(e\d+)/.exec(first)?.[1];

  expect(await call('type_in_page', { ref, text: 'a:\n  b: 1' })).toMatchObject({ status: 'ok' });
  expect(await call('type_in_page', { text: '\n  c: ("' })).toMatchObject({ status: 'ok' });
  expect(await state()).toBe('a:\n  b: 1\n  c: ("');

  expect(await call('fill_form', { fields: [{ selector: '#box, #root', value: LONG }] })).toMatchObject({
    status: 'ok',
  });
  expect(await state()).toBe(LONG);
  expect(await read({ full: true })).toContain('… more lines');
  const whole = await read({ ref });
  expect(whole.slice(whole.indexOf('\n') + 1)).toBe(LONG);
  await call('type_in_page', { text: 'end' });
  expect(await state()).toBe(`${LONG}end`);

  expect(await call('type_in_page', { ref, text: '' })).toMatchObject({ status: 'ok' });
  expect(await state()).toBe('');
});

test('a read-only editor fails the call, and with view access a read sends it no keys', async () => {
  const { call, page, session } = await open(EDITORS['CodeMirror 5']());
  await page.evaluate(`editor.setOption('readOnly', true)`);
  expect(await call('type_in_page', { ref: 'e1', text: 'new' })).toMatchObject({ status: 'failed' });
  await page.evaluate(`editor.setCursor(0, 1)`);
  session.policy.update({ browserAccess: 'view' });
  expect((await call('read_page', { ref: 'e1' })).text).toContain('value="old\\n\\n  text"');
  expect(await page.evaluate('editor.getCursor().ch')).toBe(1);
});

describe('xterm.js', () => {
  const TERMINAL =
    site(`<link rel=stylesheet href="/@xterm/xterm/css/xterm.css"><script src="/@xterm/xterm/lib/xterm.js"></script>
    <script>var sent = '', terminal = new Terminal({ rows: 12 }); terminal.open(box); terminal.write('$ ');
      terminal.onData((data) => { sent += data; terminal.write(data.replaceAll('\\r', '\\r\\n  done\\r\\n$ ')) })</script>`);

  test('is one textbox that gets exactly the text, once', async () => {
    const { call, page, snapshot } = await open(TERMINAL);
    expect(snapshot).toBe('textbox "Terminal input" [e1] type=terminal\n  $');
    expect((await call('type_in_page', { ref: 'e1', text: 'ls', submit: true })).text).toMatch(/\$ ls\n.* {4}done/);
    await call('type_in_page', { text: 'echo "Привет" 🙂\npwd' });
    await call('type_in_page', { key: 'Control+a' });
    await call('type_in_page', { text: 'x'.repeat(600) });
    expect((await call('read_page', { ref: 'e1' })).text).toContain('echo "Привет"');
    expect(await page.evaluate('sent')).toBe(`ls\recho "Привет" 🙂\rpwd\x01${'x'.repeat(600)}`);
  });

  test('painted on a canvas, it gives its screen to a read by ref and after typing', async () => {
    const { call, page } = await open(TERMINAL);
    await page.addScriptTag({ url: '/@xterm/addon-webgl/lib/addon-webgl.js' });
    await page.evaluate('terminal.loadAddon(new WebglAddon.WebglAddon())');
    expect((await call('read_page')).text).toContain('drawn on a canvas');
    expect((await call('type_in_page', { ref: 'e1', text: 'ls', submit: true })).text).toContain('  $ ls\n    done');
    expect((await call('read_page', { waitFor: 'done' })).status).toBe('ok');
    // A program that follows the mouse must not get the press that selects the screen.
    await page.evaluate(`new Promise((done) => terminal.write('\\x1b[?1000h', done))`);
    expect((await call('read_page', { ref: 'e1' })).text).toContain('$ ls\n  done');
    expect(await page.evaluate('[sent, terminal.hasSelection()]')).toEqual(['ls\r', false]);
  });

  test('a hint that lies over its canvas is read, with its links', async () => {
    const { call, page } = await open(TERMINAL);
    await page.addScriptTag({ url: '/@xterm/addon-webgl/lib/addon-webgl.js' });
    await page.evaluate(`terminal.loadAddon(new WebglAddon.WebglAddon());
      document.querySelector('.xterm-screen').insertAdjacentHTML('beforeend',
        '<div style="position: absolute; z-index: 9; font-family: monospace">Start typing, or <a onclick="remove()">dismiss this</a></div>')`);
    expect((await call('read_page')).text).toMatch(/drawn on a canvas.*Start typing, or \w+ "dismiss this" \[e\d+\]/s);
  });
});

test('an editor is clicked in its text, though a toolbar lies over its gutter', async () => {
  const { call, page } = await open(await EDITORS['CodeMirror 6']());
  await page.evaluate(`document.body.insertAdjacentHTML('beforeend',
    '<button style="position: fixed; z-index: 999; top: 0; left: 0; width: 300px; height: 400px">Move</button>')`);
  expect((await call('click_element', { ref: 'e1' })).status).toBe('ok');
  expect(await page.evaluate('document.activeElement.className')).toContain('cm-content');
});
