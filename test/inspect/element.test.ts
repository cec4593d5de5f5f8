import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { previewOf } from '../preview/session-support.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { launch, open, refOf } from '../support/session.js';
import { script } from './support.js';

const SITE = {
  'index.html': `<link rel="stylesheet" href="signup.css"><link rel="stylesheet" href="theme.css">
<style>
  #save { padding-left: 9px; font-weight: bolt }
</style>
<main>
  <button>Cancel</button>
  <button id="save" class="submit primary" style="opacity: .5">Save</button>
  <p>Written</p>
</main>
<script>document.querySelector('main').insertAdjacentHTML('beforeend', '<p>Made</p>')</script>`,
  'signup.css': `/* Forms */\n.submit { color: blue; padding: 1px 2px; opacity: 1 !important }\nmain { font-size: 20px; width: 300px }`,
  'theme.css': `@layer base, utilities;\n\n\n.primary { color: red; padding-inline-end: 5px }
@layer utilities { #save { color: green; margin-top: 2px !important } }
@layer base { button { margin-top: 1px !important } }`,
};

test('plain HTML: the line of the tag, the box, a locator, and the cascade with files and lines', async () => {
  const { session, pageId, opened } = await previewOf(SITE);
  const ref = refOf(opened.text, 'button "Save"');
  const css = ['color', 'padding', 'marginTop', 'opacity', 'font-weight'];
  const { text, data } = await session.inspectElement({ pageId, ref, css });
  expect(text).toContain(`button "Save" [${ref}] in index.html:7\n`);
  expect(data.locator).toBe("getByRole('button', { name: 'Save' })");
  expect(data.box).toEqual(await session.page(pageId).locator('#save').boundingBox());
  expect(text).toContain(
    'color: rgb(255, 0, 0) from .primary theme.css:4 {color: red}, over .submit signup.css:2 {color: blue}, ' +
      'over #save in @layer utilities theme.css:5 {color: green}',
  );
  expect(text).toContain('padding-left: 9px from #save index.html:3 {padding-left: 9px}, over .submit signup.css:2');
  expect(text).toContain('padding-right: 5px from .primary theme.css:4 {padding-inline-end: 5px}');
  expect(text).toContain('margin-top: 1px from button in @layer base theme.css:6');
  expect(text).toContain('opacity: 1 from .submit signup.css:2 {opacity: 1 !important}, over the style attribute');
  expect(text).toContain('ignoring the invalid #save index.html:3 {font-weight: bolt}');

  const inherited = await session.inspectElement({ pageId, selector: 'text=Written', css: ['font-size', 'width'] });
  expect(inherited.text).toMatch(/in index\.html:8\n.*from main signup\.css:3 \{font-size: 20px\} on an ancestor/s);
  expect(inherited.text).toContain('width: 300px with no rule that sets it');
  expect((await session.inspectElement({ pageId, selector: 'text=Made' })).text).toContain('source unknown');
  expect((await session.inspectElement({ pageId, ref })).text).toContain(
    'rule: .primary theme.css:4\nrule: .submit signup.css:2',
  );
  expect((await session.call('inspect_element', { pageId, ref, css: ['colour'] })).status).toBe('invalid_call');
});

test('React: the component and its use, and the part of a hydration error that matters', async () => {
  const root = await folder({
    'src/Submit.jsx': `export function Submit({ label }) {\n  return <button>{label}</button>;\n}`,
    'src/main.jsx': `import { hydrateRoot } from 'react-dom/client';
import { Submit } from './Submit';
function Signup() {
  return (
    <main>
      <Submit label="Client" />
    </main>
  );
}
hydrateRoot(document.querySelector('div'), <Signup />);`,
  });
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ['src/main.jsx'],
    nodePaths: [join(import.meta.dirname, '../../node_modules')],
    bundle: true,
    write: false,
    sourcemap: 'inline',
    jsx: 'automatic',
    jsxDev: true,
  });
  const { url } = await serve({
    '/': '<div><main><button>Server</button></main></div><script src="/app.js"></script>',
    '/app.js': script(outputFiles[0]?.text ?? ''),
  });
  const session = await launch({ workspace: { root } });
  const { text, pageId } = await session.openBrowserPage({ url });
  expect(text).toMatch(
    /uncaught Error: Hydration failed.*<Submit label="Client">\n! +<button>\n! +\+ Client\n! +- Server/s,
  );
  expect((await session.inspectElement({ pageId, selector: 'button' })).text).toContain(
    'in <Submit> src/Submit.jsx:2, used at src/main.jsx:6 in <Signup>\ncode: return <button>{label}</button>;',
  );

  const view = await session.liveView(pageId, { onFrame() {} });
  const picking = session.pickElement(pageId);
  for (const type of ['down', 'up'] as const) await view.input({ type, x: 20, y: 16 });
  expect((await picking)?.text).toMatch(/button "Client" \[e\d+\] in <Submit> src\/Submit\.jsx:2/);
});

test('a result says where an action blocked the main thread', async () => {
  const { session, pageId } = await previewOf({
    'index.html':
      '<button>Sort</button><a>Again</a><script src="app.js"></script><script src="node_modules/events/index.js"></script>',
    'node_modules/events/index.js': `document.querySelector('a').onclick = function dispatch() { sortAll(); sortAll(); sortAll() }`,
    'app.js': `// Slow.\nfunction sortAll() {\n  for (const end = Date.now() + 400; Date.now() < end; );\n}\ndocument.querySelector('button').onclick = sortAll;`,
  });
  const { text } = await session.clickElement({ pageId, selector: 'button' });
  expect(text).toMatch(/! blocked the main thread for \d+ ms in sortAll \(app\.js:[23]\)/);
  expect((await session.clickElement({ pageId, selector: 'a' })).text).toMatch(
    /blocked the main thread .* in dispatch \(events \[library\]\)/,
  );
  expect((await session.hoverElement({ pageId, selector: 'body' })).text).not.toContain('blocked');
});

test('the person points at an element in a live view, in a frame too, and the page gets no click', async () => {
  const { session, pageId, page, call } = await open({
    '/': `<button onclick="document.title = 'clicked'">Buy</button><br>
      <script>document.write('<iframe src="http://localhost:' + location.port + '/frame"></iframe>')</script>`,
    '/frame': '<a href="#">Inside</a>',
  });
  const view = await session.liveView(pageId, { onFrame() {} });
  /** The pick has begun once the page no longer sees the pointer. */
  async function begin(frame = page.mainFrame(), selector = 'button') {
    const box = await frame.locator(selector).boundingBox();
    const point = { x: (box?.x ?? 0) + 5, y: (box?.y ?? 0) + 5 };
    await frame.evaluate('void (onmousemove = () => { window.moved = true })');
    const picking = session.pickElement(pageId, { css: ['color'] });
    const seesPointer = async () => {
      await frame.evaluate('window.moved = false');
      await view.input({ type: 'move', x: point.x + Math.random(), y: point.y });
      return frame.evaluate('window.moved');
    };
    await expect.poll(seesPointer).toBe(false);
    const click = () => Promise.all((['down', 'up'] as const).map((type) => view.input({ type, ...point })));
    return { picking, click };
  }

  const first = await begin();
  expect((await call('click_element', { selector: 'button' })).code).toBe('taken_over');
  await first.click();
  expect(await first.picking).toEqual(await session.inspectElement({ pageId, selector: 'button', css: ['color'] }));
  expect(await page.title()).toBe('');

  const framed = await begin(page.frames()[1], 'a');
  await framed.click();
  expect((await framed.picking)?.text).toContain('link "Inside"');

  const cancelled = await begin();
  await view.input({ type: 'keydown', key: 'Escape' });
  expect(await cancelled.picking).toBeUndefined();
  await session.clickElement({ pageId, selector: 'button' });
  expect(await page.title()).toBe('clicked');

  const mine = await session.openUserPage(page.url());
  await expect(session.pickElement(mine.pageId)).rejects.toThrow('private');
  await expect(session.pickElement(pageId, { signal: AbortSignal.abort(new Error('enough')) })).rejects.toThrow(
    'enough',
  );
});
