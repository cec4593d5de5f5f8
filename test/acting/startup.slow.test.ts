import { expect, test } from 'vitest';
import { type Route, slow } from '../support/server.js';
import { open } from '../support/session.js';

const START = `const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
  const start = () => { document.body.innerHTML = '<button>New file</button>' };`;
const script =
  (source: string, ms = 0): Route =>
  (_request, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/javascript' }).end(source), ms);

test.each([
  ['a logo, and one slow request', '<svg width=9 height=9></svg>', `await fetch('/slow')`],
  [
    "a blank page, which starts on the window's load",
    '<p style="background: url(/slow); height: 9px"></p>',
    'await new Promise((loaded) => { onload = loaded })',
  ],
  [
    'a spinner, and a poll until the server is ready',
    '<style>@keyframes turn { to { rotate: 1turn } }</style><p style="animation: turn 1s infinite">Acme</p>',
    `for (let n = 0; n < 5; n++) { await fetch('/step'); await sleep(100) }`,
  ],
  [
    'a cover over a shell that is already built',
    '<button>Menu</button><div style="position: fixed; inset: 0; background: white">Loading…</div>',
    'await sleep(1500)',
  ],
  [
    'a shell that was slow to come, and one slow request',
    '',
    `for (const part of 'ab') await fetch('/slow?' + part); document.body.innerHTML = '<button>Menu</button>'; await fetch('/slow?c')`,
  ],
  [
    'a shell, and a chain of scripts and requests',
    '<button>Menu</button>',
    `for (const part of 'abc') { await import('/part.js?' + part); await fetch('/step?' + part) }`,
  ],
])('an app that takes longer than settleMs to start is awaited: %s', async (_name, html, boot) => {
  const routes = {
    '/': `${html}<script type=module>${START} ${boot}; start()</script>`,
    '/slow': slow(1500, ''),
    '/step': slow(250, ''),
    '/part.js': script('', 250),
  };
  const { text } = await open(routes, { limits: { settleMs: 1000 } });
  expect(text).toContain('button "New file"');
  expect(text).not.toContain('pending');
});

test('a slow start is not taken for over when settleMs runs out in one of its short pauses', async () => {
  // No hook sees the wait for an image.
  const boot = `for (let n = 0; n < 8; n++) await import('/slow.js?' + n);
    document.body.innerHTML = '<button>Menu</button>';
    for (let n = 0; n < 25; n++) {
      await import('/part.js?' + n);
      await new Promise((failed) => Object.assign(new Image(), { src: '/pause?' + n, onerror: failed }));
    }`;
  const routes = {
    '/': `<script type=module>${START} ${boot}; start()</script>`,
    '/slow.js': script('', 500),
    '/part.js': script(''),
    '/pause': slow(150, ''),
  };
  expect((await open(routes, { limits: { settleMs: 1000 } })).text).toContain('button "New file"');
});

test('a clock is known by its second tick, though the page sends a request after the first is set', async () => {
  const clock = `let ticks = 0; (function tick() { out.textContent = 'Tick ' + ticks++; setTimeout(tick, 1000) })()`;
  const { text } = await open({ '/': `<p id=out></p><script>${clock}; fetch('/data')</script>`, '/data': '' });
  expect(text).toContain('Tick 1');
});

test('a splash screen that gets no further is given up on, and what it waits for is named', async () => {
  const routes = { '/': `Loading…<script>fetch('/hang')</script>`, '/hang': () => {} };
  const { text, server } = await open(routes, { limits: { settleMs: 200, navigationTimeoutMs: 120_000 } });
  expect(text).toContain(`pending: GET ${server.url}/hang\nLoading…`);
});

test.each([
  ['a spinner with nothing behind it', '<progress></progress>'],
  ['a blank page with a clock', '<script>setInterval(() => {}, 500)</script>'],
  ['a game', '<canvas></canvas><script>setInterval(() => {}, 20)</script>'],
])('%s is not awaited', async (_name, html) => {
  expect((await open(html, { limits: { settleMs: 120_000 } })).text).not.toContain('pending');
});

test("a shared worker's reply is awaited", async () => {
  const html = `<script>const { port } = new SharedWorker('/worker.js'); port.onmessage = ({ data }) => document.body.append(data)</script>
    <button onclick="port.postMessage(1)">Ask</button>`;
  const worker = `onconnect = ({ ports: [port] }) => { port.onmessage = () => setTimeout(() => port.postMessage('Answered'), 60) }`;
  const { call } = await open({ '/': html, '/worker.js': script(worker) }, { limits: { settleMs: 1000 } });
  expect((await call('click_element', { selector: 'button' })).text).toContain('Answered');
});

test('a first script that runs for longer than one step may take is not taken for a hang', async () => {
  const html = '<script>for (const end = Date.now() + 2500; Date.now() < end; );</script>Started';
  const { text } = await open(html, { limits: { actionTimeoutMs: 1500, navigationTimeoutMs: 30_000 } });
  expect(text).toContain('Started');
});

test("a shared worker's script, whose arrival the page never hears of, holds nothing back", async () => {
  const html = `<a href="/?again">Next</a><script>new SharedWorker('/worker.js').port.start()</script>`;
  const routes = { '/': html, '/worker.js': script('onconnect = () => {}') };
  const { text, call } = await open(routes, { limits: { settleMs: 120_000 } });
  expect(text).not.toContain('pending');
  expect((await call('click_element', { selector: 'a' })).text).not.toContain('pending');
});

test('a script that the page adds but that never loads holds nothing back', async () => {
  const add = (more: string) => `Object.assign(document.createElement('script'), { src: '/app.js', ${more} })`;
  const html = `Ready<script>${add('')}; document.head.append(${add(`type: 'text/plain'`)}, ${add('noModule: true')})</script>`;
  expect((await open(html, { limits: { settleMs: 2000 } })).text).not.toContain('pending');
});
