import { createReadStream, existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { app } from '../support/bundle.js';
import type { Route } from '../support/server.js';

const HTML = '<h2>Orchard</h2><p>Apples are ripe.</p><p>Pears are green.</p><ul><li>Pick</li><li>Press</li></ul>';
const TYPES: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css' };

const tinymce = (inline: boolean): Record<string, Route> => ({
  '/': `<script src="/tinymce/tinymce.min.js"></script><div id=root>${HTML}</div><script>
    tinymce.init({ selector: '#root', inline: ${inline}, license_key: 'gpl', promotion: false, menubar: false, toolbar: false })
      .then(([editor]) => { window.model = () => editor.getContent() })</script>`,
  '*': (request, response) => {
    const path = join(import.meta.dirname, '../../node_modules', new URL(request.url ?? '', 'http://x').pathname);
    if (!existsSync(path)) return response.writeHead(404).end();
    return createReadStream(path).pipe(response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? '' }));
  },
});

/** Real editors that hold one document. In each page, `model()` gives the editor's own model, as HTML. */
export const RICH_EDITORS = {
  'a bare editable element': () => ({
    '/': `<div id=root contenteditable>${HTML}</div><script>model = () => root.innerHTML</script>`,
  }),
  ProseMirror: () =>
    app(`import { DOMParser, DOMSerializer, Schema } from 'prosemirror-model'; import { schema as basic } from 'prosemirror-schema-basic';
      import { addListNodes } from 'prosemirror-schema-list'; import { EditorState } from 'prosemirror-state';
      import { EditorView } from 'prosemirror-view'; import 'prosemirror-view/style/prosemirror.css';
      import { keymap } from 'prosemirror-keymap'; import { baseKeymap, toggleMark } from 'prosemirror-commands';
      const schema = new Schema({ nodes: addListNodes(basic.spec.nodes, 'paragraph block*', 'block'), marks: basic.spec.marks });
      const box = (html) => Object.assign(document.createElement('div'), { innerHTML: html });
      const plugins = [keymap({ 'Mod-b': toggleMark(schema.marks.strong) }), keymap(baseKeymap)];
      const view = new EditorView(root, { state: EditorState.create({ doc: DOMParser.fromSchema(schema).parse(box('${HTML}')), plugins }) });
      window.model = () => DOMSerializer.fromSchema(schema).serializeFragment(view.state.doc.content, {}, box('')).innerHTML`),
  Lexical: () =>
    app(`import { $getRoot, createEditor } from 'lexical'; import { HeadingNode, registerRichText } from '@lexical/rich-text';
      import { ListItemNode, ListNode } from '@lexical/list'; import { $generateHtmlFromNodes, $generateNodesFromDOM } from '@lexical/html';
      const editor = createEditor({ nodes: [HeadingNode, ListNode, ListItemNode], onError: console.error });
      root.contentEditable = true; editor.setRootElement(root); registerRichText(editor);
      editor.update(() => { $getRoot().append(...$generateNodesFromDOM(editor, new DOMParser().parseFromString('${HTML}', 'text/html'))) });
      window.model = () => editor.read(() => $generateHtmlFromNodes(editor))`),
  Slate: () =>
    app(`import { createEditor, Editor } from 'slate'; import { Editable, Slate, withReact } from 'slate-react';
      import { createRoot } from 'react-dom/client';
      const editor = withReact(createEditor()); const block = (type, text) => ({ type, children: [{ text }] });
      const value = [block('h2', 'Orchard'), block('p', 'Apples are ripe.'), block('p', 'Pears are green.'), { type: 'ul', children: [block('li', 'Pick'), block('li', 'Press')] }];
      const html = ({ type, children, text, bold }) => children ? '<' + type + '>' + children.map(html).join('') + '</' + type + '>' : bold ? '<b>' + text + '</b>' : text;
      window.model = () => editor.children.map(html).join('');
      createRoot(root).render(<Slate editor={editor} initialValue={value}><Editable
        renderElement={({ element: { type: Tag }, attributes, children }) => <Tag {...attributes}>{children}</Tag>}
        renderLeaf={({ leaf, attributes, children }) => <span {...attributes}>{leaf.bold ? <b>{children}</b> : children}</span>}
        onKeyDown={(event) => { if (event.key === 'b' && (event.ctrlKey || event.metaKey)) { event.preventDefault(); Editor.addMark(editor, 'bold', true) } }} /></Slate>)`),
  Quill: () =>
    app(
      `import Quill from 'quill'; import 'quill/dist/quill.core.css'; const quill = new Quill(root); window.model = () => quill.getSemanticHTML()`,
      `<div id=root>${HTML}</div>`,
    ),
  CKEditor: () =>
    app(`import { Bold, ClassicEditor, Essentials, Heading, List, Paragraph } from 'ckeditor5'; import 'ckeditor5/ckeditor5.css';
      const editor = await ClassicEditor.create(root, { licenseKey: 'GPL', plugins: [Essentials, Paragraph, Heading, List, Bold], toolbar: ['bold'], initialData: '${HTML}' });
      window.model = () => editor.getData()`),
  TinyMCE: () => tinymce(false),
  'TinyMCE, inline': () => tinymce(true),
};

/** Runs in the page: the model as a line for each block, such as `h2 Orchard`, with bold words between stars. */
export const MODEL_LINES = `(() => {
  const { body } = new DOMParser().parseFromString(model(), 'text/html');
  for (const bold of body.querySelectorAll('b,strong')) if (body.contains(bold)) bold.replaceWith('*' + bold.textContent + '*');
  for (const lineBreak of body.querySelectorAll('br')) lineBreak.replaceWith('\\n');
  return [...body.querySelectorAll('h2,p:not(li *),li,div')].flatMap((block) =>
    block.textContent.replaceAll('\\u00a0', ' ').trim().split('\\n').map((line) => (block.localName + ' ' + line).trim()));
})()`;
