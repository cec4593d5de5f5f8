import { compile } from 'svelte/compiler';
import { describe, expect, test } from 'vitest';
import { app } from '../support/bundle.js';
import { refOf } from '../support/session.js';
import { snapshotsInOneTab } from './snapshot-of.js';
import { open } from './tab.js';

const snapshotOf = snapshotsInOneTab();

describe('elements with no role', () => {
  test('what can be clicked, dragged or edited has a ref; wrappers and a delegating root have none', async () => {
    const tab = await open(`<div id="shell"><div><div>Plain text</div></div>
        <div id="listener">Listener</div><div onclick="">Attribute</div><div id="property">Property</div>
        <div style="cursor: pointer"><span>Pointer</span></div><div draggable="true">Card</div>
        <div contenteditable aria-label="Notes">Draft</div><div id="bin">Bin</div>
        <div style="cursor: pointer"><button>Wrapped</button></div></div>
      <script>
        shell.addEventListener('click', () => {});
        listener.addEventListener('click', () => { document.title = 'heard'; });
        property.onmousedown = () => {};
        bin.addEventListener('drop', () => {});
      </script>`);
    expect(tab.text.split('\n')).toEqual([
      'Plain text',
      'clickable "Listener" [e]',
      'clickable "Attribute" [e]',
      'clickable "Property" [e]',
      'clickable "Pointer" [e]',
      'draggable "Card" [e]',
      'textbox "Notes" [e] value="Draft"',
      'dropzone "Bin" [e]',
      'button "Wrapped" [e]',
    ]);
    await tab.click('clickable "Listener"');
    expect(await tab.page.title()).toBe('heard');
  });

  test('a clickable word keeps its place in its sentence', async () => {
    const tab = await open(`<p>Read the <span id="word">small print</span>, then sign.</p>
      <script>word.addEventListener('click', () => { document.title = 'opened'; })</script>`);
    expect(tab.text).toBe('Read the clickable "small print" [e], then sign.');
    await tab.click('clickable "small print"');
    expect(await tab.page.title()).toBe('opened');
  });

  test('a list that listens for its items gives the refs to them', async () => {
    const tab = await open(`<ul id="list"><li>Oslo</li><li>Lima</li></ul>
      <script>list.addEventListener('click', ({ target }) => { document.title = target.textContent; })</script>`);
    expect(tab.text).toBe('clickable "Oslo" [e]\nclickable "Lima" [e]');
    await tab.click('clickable "Lima"');
    expect(await tab.page.title()).toBe('Lima');
  });

  test('a clickable card and the button on it each have a ref', async () => {
    const card = (name: string) => `<div class="card" onclick="document.title = '${name}'"><p>${name}</p>
      <button onclick="event.stopPropagation()">Like</button></div>`;
    const tab = await open(card('Lamp') + card('Desk'));
    expect(tab.text).toBe('clickable "Lamp" [e]\n  button "Like" [e]\nclickable "Desk" [e]\n  button "Like" [e]');
    await tab.click('clickable "Desk"');
    expect(await tab.page.title()).toBe('Desk');
  });

  test('a clickable row stays one line', async () => {
    const { text } = await open('<table><tr onclick=""><td>17<td>Ann<td><a href="#bill">Bill</a></table>');
    expect(text).toBe('| 17 | Ann | link "Bill" [e] | clickable [e] |');
  });

  test('the items of a SortableJS list can be dragged', async () => {
    const source = `import Sortable from 'sortablejs'; Sortable.create(document.querySelector('ul'));`;
    const { text } = await open(await app(source, '<ul><li>One</li><li>Two</li></ul>'));
    expect(text).toBe('dropzone [e]\n  draggable "One" [e]\n  draggable "Two" [e]');
  });
});

describe('handlers that a framework delegates', () => {
  const svelte = compile(
    `<script>let said = $state('Nothing');</script>
    <div><div onclick={() => { said = 'Clicked'; }}>Open</div><div ondblclick={() => {}}>Rename</div><div>{said}</div></div>`,
    {},
  ).js.code;
  const APPS = {
    React: `import { useState } from 'react';
      import { createRoot } from 'react-dom/client';
      function App() {
        const [said, say] = useState('Nothing');
        return <div><div onClick={() => say('Clicked')}>Open</div><div onDoubleClick={() => {}}>Rename</div><div>{said}</div></div>;
      }
      createRoot(outlet).render(<App />);`,
    Vue: `import { createApp, h, ref } from 'vue';
      const said = ref('Nothing');
      const render = () => h('div', [
        h('div', { onClick: () => { said.value = 'Clicked'; } }, 'Open'), h('div', { onDblclick() {} }, 'Rename'), h('div', said.value),
      ]);
      createApp({ render }).mount(outlet);`,
    Svelte: `${svelte.replace(/export default function \w+/, 'function App')}
      import { mount } from 'svelte';
      mount(App, { target: outlet });`,
    Solid: `import { createSignal } from 'solid-js';
      import html from 'solid-js/html';
      import { render } from 'solid-js/web';
      const [said, say] = createSignal('Nothing');
      render(() => html\`<div><div onClick=\${(_) => say('Clicked')}>Open</div><div onDblClick=\${(_) => {}}>Rename</div><div>\${said}</div></div>\`, outlet);`,
    jQuery: `import $ from 'jquery';
      window.jQuery = $;
      $(outlet).html('<div class="open">Open</div><div class="rename">Rename</div><div class="said">Nothing</div>');
      $(document).on('click', '.open', () => $('.said').text('Clicked'));
      $('.rename').on('dblclick', () => {});`,
    'jQuery, on a container': `import $ from 'jquery';
      window.jQuery = $;
      $(outlet).html('<div class="open">Open</div><div class="rename">Rename</div><div class="said">Nothing</div>');
      $(outlet).on('click', '.open', () => $('.said').text('Clicked')).on('dblclick', '.rename', () => {});`,
  };

  test.each(Object.entries(APPS))('%s', async (_name, source) => {
    const tab = await open(await app(source, '<div id="outlet"></div>'));
    expect(tab.text).toBe('clickable "Open" [e]\nclickable "Rename" [e]\nNothing');
    expect((await tab.click('clickable "Open"')).text).toContain('Clicked');
  });
});

describe('names and hints', () => {
  test('a label in nested spans stays the name', async () => {
    const { text } = await open('<button><span><span>Save</span> <b><i>all</i></b></span></button>');
    expect(text).toBe('button "Save all" [e]');
  });

  test.each([
    ['<button><i class="fa-solid fa-trash"></i></button>', 'button [e] hint="trash"'],
    ['<button><svg width="9" height="9"><use href="#pencil" /></svg></button>', 'button [e] hint="pencil"'],
    ['<button><svg width="9" height="9" data-testid="CloseIcon"></svg></button>', 'button [e] hint="CloseIcon"'],
    ['<button class="btn x-modal-close" id="r42"></button>', 'button [e] hint="x-modal-close"'],
    ['<button class="icon-share">\ue901</button>', 'button [e] hint="share"'],
    ['<button><span aria-hidden="true">settings</span></button>', 'button [e] text="settings"'],
    ['<button aria-label="Inbox">Inbox <b>12</b></button>', 'button "Inbox" [e] text="Inbox 12"'],
    ['<input aria-label="Born" placeholder="DD.MM.YYYY">', 'textbox "Born" [e] placeholder="DD.MM.YYYY"'],
  ])('%s keeps a ref and the best clue that there is', async (html, expected) => {
    expect(await snapshotOf(html)).toBe(expected);
  });

  test('a password inside a label does not become part of a name', async () => {
    const { result } = await open(
      '<label><input type="checkbox"> Lock with <input type="password" value="pw1"></label>',
    );
    expect(result).toContain('checkbox "Lock with" [e');
    expect(result).not.toContain('pw1');
  });
});

test('a virtual list has a scrollable ref, keys scroll it, and its last row can be reached', async () => {
  const tab = await open(
    await app(`
      import { useVirtualizer } from '@tanstack/react-virtual';
      import { useRef } from 'react';
      import { createRoot } from 'react-dom/client';
      function List() {
        const box = useRef();
        const list = useVirtualizer({ count: 1000, getScrollElement: () => box.current, estimateSize: () => 25 });
        return <div ref={box} style={{ height: 200, overflow: 'auto' }}>
          <div style={{ height: list.getTotalSize(), position: 'relative' }}>
            {list.getVirtualItems().map(({ index, start }) =>
              <button key={index} style={{ position: 'absolute', top: start }} onClick={() => { document.title = index + 1; }}>Row {index + 1}</button>)}
          </div>
        </div>;
      }
      createRoot(root).render(<List />);`),
  );
  expect(tab.text).not.toContain('Row 12');
  const press = async (key: string) => (await tab.call('type_in_page', { ref: tab.ref('scrollable'), key })).text;
  expect(await press('PageDown')).toContain('Row 12');
  await tab.call('click_element', { ref: refOf(await press('End'), 'button "Row 1000"') });
  expect(await tab.page.title()).toBe('1000');
});

test('a closed list read by itself gives each of its options a ref', async () => {
  const options = Array.from({ length: 40 }, (_, index) => `<option>Town ${index + 1}`).join('');
  const tab = await open(`<select aria-label="Town">${options}</select>`);
  expect(tab.text).toContain('"Town 25", 15 more)');
  const list = await tab.read({ ref: tab.ref('combobox "Town"') });
  await tab.call('click_element', { ref: refOf(list, 'option "Town 40"') });
  expect(await tab.page.inputValue('select')).toBe('Town 40');
});
