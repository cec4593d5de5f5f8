import { describe, expect, test } from 'vitest';
import { app } from '../support/bundle.js';
import { open } from '../support/session.js';

const REACT = `import { useState } from 'react'; import { createRoot } from 'react-dom/client';
  const show = (element) => createRoot(document.body.appendChild(document.createElement('div'))).render(element);`;

describe("the app's own state holds the text", () => {
  const CODE = 'if (a) {\n  call("b");\n}';

  test.each([
    [
      'a React controlled input',
      `${REACT} function Field() { const [text, setText] = useState('old'); window.state = () => text;
        return <input value={text} onChange={(event) => setText(event.target.value)} /> } show(<Field />)`,
      'Grüße, мир',
      'Grüße, мир',
    ],
    [
      'a React date input',
      `${REACT} function Field() { const [text, setText] = useState(''); window.state = () => text;
        return <input type="date" value={text} onChange={(event) => setText(event.target.value)} /> } show(<Field />)`,
      '2026-03-01',
      '2026-03-01',
    ],
    [
      'CodeMirror',
      `import { EditorView, keymap } from '@codemirror/view'; import { defaultKeymap } from '@codemirror/commands';
        const view = new EditorView({ doc: 'old line\\n'.repeat(3000), extensions: [keymap.of(defaultKeymap)], parent: document.body });
        window.state = () => view.state.doc.toString()`,
      CODE,
      CODE,
    ],
    [
      'ProseMirror',
      `import { EditorState } from 'prosemirror-state'; import { EditorView } from 'prosemirror-view';
        import { schema } from 'prosemirror-schema-basic'; import 'prosemirror-view/style/prosemirror.css';
        const doc = schema.node('doc', null, schema.node('paragraph', null, schema.text('old')));
        const view = new EditorView(document.body, { state: EditorState.create({ doc }) });
        window.state = () => view.state.doc.textBetween(0, view.state.doc.content.size, '\\n')`,
      'First\nSecond',
      'First\nSecond',
    ],
    [
      'a masked phone field',
      `import IMask from 'imask'; const input = document.body.appendChild(document.createElement('input'));
        const mask = IMask(input, { mask: '+{7} (000) 000-00-00' }); mask.value = '1112223344'; window.state = () => mask.unmaskedValue`,
      '9161234567',
      '79161234567',
    ],
  ])('%s', async (_name, source, text, state) => {
    const { call, page, snapshot } = await open(await app(source));
    const ref = /textbox.*?\[(e\d+)\]/.exec(snapshot)?.[1];
    expect(await call('type_in_page', { ref, text })).toMatchObject({ status: 'ok' });
    expect(await page.evaluate('state()')).toBe(state);
  });
});

describe('dragging changes the order', () => {
  const LIST = `const list = document.body.appendChild(document.createElement('ul'));
    list.innerHTML = [...'ABCD'].map((name) => '<li style="padding:12px">' + name + '</li>').join('');`;
  const sortable = (options: string) => `import Sortable from 'sortablejs'; ${LIST} Sortable.create(list, ${options})`;

  describe.each([
    [
      'HTML5',
      `${LIST} for (const item of list.children) {
        item.draggable = true;
        item.ondragstart = (event) => event.dataTransfer.setData('text', [...list.children].indexOf(item));
        item.ondragover = (event) => event.preventDefault();
        item.ondrop = (event) => { const from = Number(event.dataTransfer.getData('text'));
          item[from < [...list.children].indexOf(item) ? 'after' : 'before'](list.children[from]) };
      }`,
    ],
    ['SortableJS', sortable('{ animation: 150 }')],
    ['SortableJS by pointer', sortable('{ animation: 150, forceFallback: true }')],
    [
      'dnd-kit',
      `${REACT} import { DndContext, PointerSensor, useSensor, useSensors } from '@dnd-kit/core';
      import { arrayMove, SortableContext, useSortable } from '@dnd-kit/sortable';
      function Item({ id }) { const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
        return <li ref={setNodeRef} {...attributes} {...listeners} style={{ padding: 12, transition, transform: transform && 'translateY(' + transform.y + 'px)' }}>{id}</li> }
      function List() { const [items, setItems] = useState([...'ABCD']);
        const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 8 } }));
        const drop = ({ active, over }) => setItems(arrayMove(items, items.indexOf(active.id), items.indexOf(over.id)));
        return <DndContext sensors={sensors} onDragEnd={drop}><SortableContext items={items}><ul>{items.map((id) => <Item key={id} id={id} />)}</ul></SortableContext></DndContext> }
      show(<List />)`,
    ],
  ])('%s', (_name, source) => {
    test('down, then up', async () => {
      const { call, page } = await open(await app(source));
      const drag = async (from: string, to: string) => {
        const result = await call('drag_element', {
          fromSelector: `li:text-is("${from}")`,
          toSelector: `li:text-is("${to}")`,
        });
        return [result.status, await page.textContent('ul')];
      };
      expect(await drag('A', 'C')).toEqual(['ok', 'BCAD']);
      expect(await drag('D', 'B')).toEqual(['ok', 'DBCA']);
    });
  });

  test('by refs, to a target that is off screen', async () => {
    const { call, ref, page } = await open(`<div draggable=true>Card</div><div style="height:3000px"></div>
      <button ondragover="return false" ondrop="document.title = 'dropped'">Bin</button>`);
    await call('drag_element', { fromRef: ref('"Card"'), toRef: ref('button "Bin"') });
    expect(await page.title()).toBe('dropped');
  });
});
