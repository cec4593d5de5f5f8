import { text as bodyOf } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { casePage } from '../acting/cases.js';
import { folder } from '../support/folder.js';
import { runExported } from '../support/playwright-runner.js';
import { serve } from '../support/server.js';
import { launch, open } from '../support/session.js';

const click = (selector: string) => ['click_element', { selector }] as const;
const type = (selector: string, text: string, more = {}) => ['type_in_page', { selector, text, ...more }] as const;
const expecting = (text: string, [tool, args]: readonly [string, object]) =>
  ['run_steps', { steps: [{ tool, args, expect: text }] }] as const;
const POST = `post = (body) => fetch('/api', { method: 'POST', body })`;
const board = (
  onDrop: string,
) => `<p id=count>0 done</p><section><h2>To do</h2><p draggable=true id=card>Buy milk</p><p>Call Ann</p></section>
  <section id=done ondragover="return false" ondrop="count.textContent = '1 done'; ${onDrop}"><h2>Finished</h2></section><script>${POST}</script>`;
const rows = (send: string) => `<ul id=list><li>Milk</ul><p id=count>1 item</p><script>${POST}</script>
  <form onsubmit="event.preventDefault(); count.textContent = '2 items'; ${send}"><input name=title aria-label=Title><input type=hidden name=list value=shopping>
  <input type=hidden name=csrf id=csrf><button>Add</button></form><script>csrf.value = Math.random()</script>`;
const addRow = (title: string) => [type('[name=title]', title), click('button')];
const ADD = `window.list.append(Object.assign(document.createElement('li'), { textContent: elements.title.value }))`;

/** In each page `works` is false once the site is broken on purpose, in the one way that the flow is about. */
const FLOWS: Record<string, { html: string; calls: readonly (readonly [string, object])[] }> = {
  overlay: {
    html: `${casePage('export-own-words')}<script>if (!works) pop.querySelector('button').onclick = null</script>`,
    calls: [click('text=Open'), click('text=Done')],
  },
  codeBoxes: {
    html: `${casePage('export-code-boxes')}<script>if (!works) boxes[3].oninput = null</script>`,
    calls: [type('input >> nth=0', '4930')],
  },
  sameLabel: {
    html: `${casePage('same-label-options')}<script>s.onchange = () => say('Office in ' + s.selectedOptions[0].parentNode.label)</script>`,
    calls: [click('[value=or-p]'), type('#s', 'bangor'), type('#s', 'Oregon > Portland')],
  },
  tap: {
    html: `${casePage('phone-tap')}<script>o.hidden = !works</script>`,
    calls: [['navigate_page', { type: 'reload', device: 'phone' }], click('#m')],
  },
  slider: {
    html: `<div role=slider aria-label=Size tabindex=0 aria-valuenow=2
      onkeydown="ariaValueNow = +ariaValueNow + (event.key === 'ArrowUp'); if (ariaValueNow == 9) say('Largest')">Size</div>`,
    calls: [type('[role=slider]', '9')],
  },
  keys: {
    html: `${casePage('keydown-suggestions')}<script>u.hidden = !works</script>`,
    calls: [type('#i', 'Ox')],
  },
  frame: {
    html: `<iframe srcdoc="<button onclick=&quot;if (parent.works) o.textContent='Welcome back'&quot;>Sign in</button><p id=o></p>"></iframe>`,
    calls: [expecting('Welcome back', click('button'))],
  },
  shadow: {
    html: `<p id=host></p><button onclick="if (works) host.attachShadow({ mode: 'open' }).innerHTML = '<b>Saved inside</b>'">Save</button>`,
    calls: [expecting('saved inside', click('button'))],
  },
  pixel: {
    html: `${casePage('one-pixel-button')}<script>document.querySelector('[role=button]').onclick = () => say('Readable now')</script>`,
    calls: [click('[role=button]')],
  },
  generatedClass: {
    html: `<p><i class="css-1x9k2qBUILD" style="padding:9px" onclick="say('Starred')"></i><i style="padding:9px"></i></p>`,
    calls: [click('i >> nth=0')],
  },
  row: { html: rows(`if (works) ${ADD}`), calls: addRow('Bread') },
  secondRow: { html: rows(`if (works) ${ADD}`), calls: addRow('Milk') },
  json: {
    html: rows(
      `${ADD}; post(JSON.stringify({ item: { [works ? 'title' : 'name']: elements.title.value, at: Date.now() } }))`,
    ),
    calls: addRow('Bread'),
  },
  formData: {
    html: rows(`${ADD}; if (!works) elements.list.value = 'other'; post(new FormData(this))`),
    calls: addRow('Bread'),
  },
  card: {
    html: board('if (works) this.append(card)'),
    calls: [['drag_element', { fromSelector: '#card', toSelector: '#done' }]],
  },
  cardRequest: {
    html: board(`this.append(card); post(new URLSearchParams({ status: works ? 'done' : 'open' }))`),
    calls: [['drag_element', { fromSelector: '#card', toSelector: '#done' }]],
  },
  pane: {
    html: `${casePage('drag-needs-scroll')}<script>if (!works) onpointerup = null</script>`,
    calls: [['drag_element', { fromSelector: 'text=Move C', toSelector: 'text=Move A' }]],
  },
};

test('exported tests make the inputs that were made, and fail when their own effect is missing', {
  timeout: 600_000,
}, async () => {
  let works = true;
  let build = 0;
  const route = (html: string) => (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
      .end(
        `<!doctype html><script>works = ${works}; say = (text) => works && (out.textContent = text)</script>${html.replace('BUILD', `${build++}`)}<p id=out></p>`,
      );
  const { url } = await serve({
    ...Object.fromEntries(Object.entries(FLOWS).map(([name, { html }]) => [`/${name}`, route(html)])),
    '/api': (request, response) => bodyOf(request).then(() => response.end('{}')),
  });
  const session = await launch();
  const sources: Record<string, string> = {};
  for (const [name, { calls }] of Object.entries(FLOWS)) {
    const { pageId } = await session.openBrowserPage({ url: `${url}/${name}`, forceNew: true });
    for (const [tool, args] of calls)
      expect(await session.call(tool, { ...args, pageId }), name).toMatchObject({ status: 'ok' });
    const { source, gaps } = (await session.exportTest({ pageId })).data;
    expect(gaps, source).toBe(0);
    expect(source).not.toMatch(/behind overlay|css-1x|2 items|1 done|csrf/);
    sources[name] = source;
    await session.closePage({ pageId });
  }
  const each = (outcome: unknown) => Object.fromEntries(Object.keys(FLOWS).map((name) => [name, outcome]));
  expect(await runExported(sources)).toEqual(each('passed'));
  works = false;
  expect(await runExported(sources, { timeoutMs: 3000 })).toEqual(each(expect.stringContaining('expect(')));
});

test('a click that landed just before an abort is exported', async () => {
  const abort = new AbortController();
  const { session, pageId } = await open({
    '/': `<button onclick="fetch('/order')">Order</button>`,
    '/order': () => abort.abort(),
  });
  await session.call('click_element', { pageId, selector: 'button' }, { signal: abort.signal }).catch(() => undefined);
  expect(await session.exportTest(pageId)).toContain("{ name: 'Order' }).click()");
});

test('the agent chooses steps by number, and the test goes to where they began', async () => {
  const { call, server } = await open({
    '/': '<a href=/shop>Shop</a>',
    '/shop': '<button>Browse</button><button>Buy</button>',
  });
  for (const selector of ['a', 'text=Browse', 'text=Buy']) await call('click_element', { selector });
  expect((await call('export_test')).text).toContain('Steps: 1 open, 2 click Shop, 3 click Browse, 4 click Buy');
  const { source } = (await call('export_test', { steps: [4] })).data;
  expect(source.match(/(?<=await ).*/g)).toEqual([
    `page.goto('${server.url}/shop');`,
    "page.getByRole('button', { name: 'Buy' }).click();",
  ]);
  expect((await call('export_test', { steps: [5] })).status).toBe('invalid_call');
});

test('what a test cannot see or have is a gap: a state in our words, and an earlier login', async () => {
  const { session, call, server } = await open({
    '/': (_request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'sid=dummy; HttpOnly' })
        .end('<input type=checkbox checked>'),
  });
  expect((await call('export_test')).data.gaps).toBe(0);
  await call('read_page', { waitFor: 'checked' });
  expect((await call('export_test')).data.gaps).toBe(1);
  const { pageId } = await session.openBrowserPage({ url: server.url, forceNew: true });
  expect(await session.exportTest(pageId)).toContain('Not exported: the session');
});

const JWT = 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4iLCJpYXQiOjF9.ZHVtbXktc2lnbmF0dXJlLWZvci10ZXN0cw';

test.for([
  [`localStorage.token = 'f3a9c2d17be04c55a1d9e7b3c0f8'`, 1],
  [`localStorage['sb-shop-auth-token'] = JSON.stringify({ access_token: '${JWT}', user: 'ann' })`, 1],
  [`localStorage.me = '${JWT}'`, 1],
  [`document.cookie = 'auth_token=f3a9c2d17be04c55a1d9e7b3c0f8'`, 1],
  [`localStorage.theme = 'dark'; document.cookie = 'csrftoken=f3a9c2d17be04c55a1d9e7b3c0f8'`, 0],
] as const)('after %s, a new tab exports with %i gaps', async ([signIn, gaps]) => {
  const { session, call, server } = await open({
    '/': `<button>Sign in</button><script>document.querySelector('button').onclick = () => { ${signIn} }</script>`,
  });
  await call('click_element', { selector: 'button' });
  expect((await call('export_test')).data.gaps).toBe(0);
  const { pageId } = await session.openBrowserPage({ url: server.url, forceNew: true });
  expect((await session.exportTest({ pageId })).data.gaps).toBe(gaps);
});

test('the test of a form that comes back filled fails when the server drops a field', async () => {
  let dropped: string | undefined;
  const form = (saved = new URLSearchParams()) =>
    `<form method=post><input aria-label=Tagline name=tagline value="${saved.get('tagline') ?? ''}">
      <textarea aria-label=About name=about>${saved.get('about') ?? ''}</textarea><button>Save</button></form>`;
  const { call } = await open({
    '/': async (request, response) => {
      const saved = new URLSearchParams(await bodyOf(request));
      saved.delete(dropped);
      response.writeHead(200, { 'content-type': 'text/html' }).end(form(saved));
    },
  });
  const fields = [
    { selector: 'input', value: 'Light for all' },
    { selector: 'textarea', value: 'Lamps since 1990' },
  ];
  await call('fill_form', { fields, submit: true });
  const { source } = (await call('export_test')).data;
  expect(await runExported({ source })).toEqual({ source: 'passed' });
  for (dropped of ['tagline', 'about']) {
    expect(await runExported({ source }, { timeoutMs: 2000 })).toEqual({
      source: expect.stringContaining('toContain'),
    });
  }
});

test.for([
  ['fetch', `fetch('/upload', { method: 'POST', body: new FormData(form) }).then((r) => r.text()); return false`],
  ['XHR', `const xhr = new XMLHttpRequest(); xhr.open('POST', '/upload'); xhr.send(new FormData(form)); return false`],
  ['a form', ''],
])('the test of a file that is sent with other fields by %s passes', async ([, send]) => {
  const root = await folder({ 'logo.txt': 'A lamp' });
  const html = `<form method=post action=/upload enctype=multipart/form-data><input type=hidden name=kind value=logo>
    <input type=file name=file aria-label=Logo><button onclick="${send}">Send</button></form>`;
  const { call } = await open({ '/': html, '/upload': 'Stored' }, { workspace: { root } });
  await call('click_element', { selector: '[type=file]' });
  await call('handle_dialog', { selectFiles: ['logo.txt'] });
  await call('click_element', { selector: 'button' });
  const { source } = (await call('export_test')).data;
  expect(source).toContain("expectWrite('POST'");
  expect(await runExported({ source }, { cwd: root })).toEqual({ source: 'passed' });
});
