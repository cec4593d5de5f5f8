import { runInNewContext } from 'node:vm';
import { transform } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bootstrap } from '../fidelity/pages/bootstrap.js';
import { elementPlus } from '../fidelity/pages/element-plus.js';
import { mui } from '../fidelity/pages/mui.js';
import { names } from '../fidelity/pages/names.js';
import { folder } from '../support/folder.js';
import { runExported } from '../support/playwright-runner.js';
import { serve } from '../support/server.js';
import { launch, open } from '../support/session.js';

const click = (selector: string, more = {}) => ['click_element', { selector, ...more }] as const;

/** Each page reports through `say`, which does nothing when the site is broken on purpose. */
const FLOWS = {
  form: {
    html: `<form onsubmit="event.preventDefault(); say('Welcome ' + who.value + ', ' + plan.value + (news.checked ? ' with news' : '') + (pw.value.length > 5 ? '' : ' weak'))">
      <label>Name <input id=who></label><label>Password <input id=pw type=password></label>
      <label>Plan <select id=plan><option>Free<option>Pro</select></label>
      <input id=news type=checkbox hidden><label for=news>News</label><button>Join</button></form>`,
    calls: [
      [
        'fill_form',
        {
          fields: [
            { selector: '#who', value: "O'Neil" },
            { selector: '#pw', secret: 'PASSWORD' },
            { selector: '#plan', value: 'Pro' },
            { selector: 'text=News', value: 'true' },
          ],
          submit: true,
        },
      ],
    ],
  },
  dialogs: {
    html: `<button onclick="confirm('Sure?') && say('Renamed to ' + prompt('Name?', 'x'))">Rename</button>`,
    calls: [click('button'), ['handle_dialog', { acceptModal: true }], ['handle_dialog', { promptText: 'Ada' }]],
  },
  upload: {
    html: `<button onclick="f.click()">Upload</button><input id=f type=file hidden onchange="files[0].text().then(say)">`,
    calls: [click('button'), ['handle_dialog', { selectFiles: ['note.txt'] }]],
  },
  popup: {
    html: `<button onclick="window.open('/picker')">Pick</button>`,
    calls: [click('button'), click('button', { pageId: 'popup' }), ['read_page', { waitFor: 'Picked blue' }]],
  },
  rows: {
    html: `<style>li:not(:hover) button { visibility: hidden }</style>
      <ul>${['Milk', 'Bread'].map((name) => `<li>${name} <button onclick="if (works) this.parentNode.remove()">Remove</button>`).join('')}</ul>`,
    calls: [click('li:nth-child(2) button')],
  },
  drag: {
    html: `<p draggable=true>Card</p><p id=done ondragover="return false" ondrop="say('Card is done')">Finished work</p>`,
    calls: [['drag_element', { fromSelector: '[draggable]', toSelector: '#done' }]],
  },
  links: {
    html: `<a href=/orders/17 onclick="return works">Order</a>`,
    calls: [click('a'), ['navigate_page', { type: 'back' }]],
  },
} as const;

test('exported flows pass under the real runner, and fail once the site is broken', { timeout: 240_000 }, async () => {
  let works = true;
  const route = (html: string) => (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(`${html}<p id=out></p><script>works = ${works}; say = (text) => works && (out.textContent = text)</script>`);
  const { url } = await serve({
    ...Object.fromEntries(Object.entries(FLOWS).map(([name, { html }]) => [`/${name}`, route(html)])),
    '/picker': `<button onclick="opener.say('Picked blue')">Blue</button>`,
    '/orders/17': '<h1>Your order</h1>',
  });
  const root = await folder({ 'note.txt': 'A note arrived' });
  const secrets = { PASSWORD: { value: 'dummy-horse-42', domains: ['127.0.0.1'] } };
  const session = await launch({ workspace: { root }, secrets });
  const sources: Record<string, string> = {};
  for (const [name, { calls }] of Object.entries(FLOWS)) {
    const { pageId } = await session.openBrowserPage({ url: `${url}/${name}` });
    for (const [tool, args] of calls) {
      const on = args.pageId === 'popup' ? session.pages().at(-1)?.pageId : pageId;
      expect(await session.call(tool, { ...args, pageId: on })).toMatchObject({ status: 'ok' });
    }
    sources[name] = await session.exportTest(pageId);
    expect(sources[name]).not.toContain('Not exported');
  }
  const options = { cwd: root, env: { PASSWORD: 'dummy-horse-42' } };
  expect(await runExported(sources, options)).toEqual(
    Object.fromEntries(Object.keys(FLOWS).map((name) => [name, 'passed'])),
  );
  works = false;
  const broken = await runExported(sources, { ...options, timeoutMs: 2000 });
  expect(broken).toEqual(
    Object.fromEntries(Object.keys(FLOWS).map((name) => [name, expect.stringContaining('expect(')])),
  );
});

test.each(Object.entries({ bootstrap, mui, elementPlus, names }))(
  'on %s, Playwright finds the same element, and no other, by each locator',
  { timeout: 180_000 },
  async (_name, site) => {
    const { session, page, pageId, snapshot } = await open(await site());
    const wrong: string[] = [];
    const refs = [...snapshot.matchAll(/\[(e\d+)\]/g)].map(([, ref]) => ref);
    for (const ref of refs) {
      const { locator } = (await session.inspectElement({ pageId, ref })).data;
      const matches = locator ? await runInNewContext(`page.${locator}`, { page }).count() : 0;
      if (matches !== 1) wrong.push(`${ref} ${locator} matches ${matches}`);
    }
    expect(refs.length).toBeGreaterThan(25);
    expect(wrong).toEqual([]);
  },
);

test('no text from a page or a model can break out of the generated source', { timeout: 180_000 }, async () => {
  const pieces = [
    ...'\'"`\\/\n\r\u2028\u2029[]{}();,*$ ',
    '*/',
    '//',
    '${',
    '>>',
    "');",
    '/);',
    'escaped()',
    'word',
    '12345',
    '😀',
  ];
  const hostile = fc
    .string({ unit: fc.constantFrom(...pieces), minLength: 2, maxLength: 10 })
    .map((text) => `say ${text}escaped()`);
  const { session, page, pageId, call } = await open(
    `<input><div id=box></div><p id=out></p><script>function put(text, attribute) {
      const element = Object.assign(document.createElement(attribute === 'text' ? 'button' : 'b'), { textContent: text, className: 'it' });
      if (attribute !== 'text') element.setAttribute(attribute, text);
      element.onclick = () => { out.textContent = document.title = 'got ' + text; history.pushState(0, '', '#/' + text) };
      box.replaceChildren(element);
    }</script>`,
  );
  const samples = fc.sample(fc.tuple(hostile, fc.constantFrom('text', 'id', 'title', 'data-testid', 'lang')), {
    seed: 19,
    numRuns: 80,
  });
  for (const [text, attribute] of samples) {
    await page.evaluate(([one, two]) => window.put(one, two), [text, attribute]);
    expect((await call('click_element', { selector: '.it' })).status).toBe('ok');
    await call('type_in_page', { selector: 'input', text });
  }
  const source = await session.exportTest(pageId);
  const { code } = await transform(source, { loader: 'ts', format: 'cjs' });

  // Everything that the test may use accepts any call. Any other name, such as `escaped`, is a ReferenceError.
  const called: string[] = [];
  const anything = (name: string) =>
    new Proxy(() => {}, {
      get: (_target, key) => (key === 'then' ? undefined : anything(String(key))),
      apply: () => called.push(name) && anything(name),
    });
  const bodies = [];
  runInNewContext(code, { require: () => ({ test: (_title, body) => bodies.push(body), expect: anything('expect') }) });
  expect(bodies).toHaveLength(1);
  await bodies[0]({ page: anything('page') });
  expect(called).not.toContain('escaped');
  const notExported = source.match(/Not exported/g)?.length ?? 0;
  expect(called.filter((name) => name === 'click')).toHaveLength(samples.length - notExported);
  expect(notExported).toBeLessThan(samples.length / 10);
});
