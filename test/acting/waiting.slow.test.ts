import { describe, expect, test } from 'vitest';
import { slow } from '../support/server.js';
import { open } from '../support/session.js';

/** With a wait this long, a call that waited for the wrong thing would outlast its test. */
const PATIENT = { limits: { settleMs: 120_000 } };
const NOISE = `<time id=clock></time><script>setInterval(() => clock.textContent = Date.now(), 50);
  (async () => { for (;;) { await (await fetch('/noise')).text(); await new Promise((done) => setTimeout(done, 30)) } })();
  (function spin() { requestAnimationFrame(spin) })()</script>`;

function site(handler: string, more = '') {
  return {
    '/': `${NOISE}<button id=b>Go</button><p id=out></p>${more}<script>
      const done = () => { out.textContent = 'Finished' }; const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
      b.onclick = async () => { ${handler} }</script>`,
    '/noise': slow(100, ''),
    '/data': slow(300, '{}'),
    '/api': slow(700, '{}'),
    '/poll': () => {},
    '/hang': () => {},
    '/events': (_request, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for (const count of [1, 2, 3]) setTimeout(() => response.write(`data: ${count}\n\n`), count * 50);
    },
    '/trickle': (_request, response) => {
      response.write('{');
      setTimeout(() => response.end('}'), 300);
    },
    '/chunk.js': (_request, response) =>
      setTimeout(() => response.writeHead(200, { 'content-type': 'text/javascript' }).end('export {}'), 300),
  };
}

describe('beside a clock, a poll and an animation loop, the first result holds the final state', () => {
  test.each([
    ['a timer of 1 s', 'setTimeout(done, 1000)'],
    [
      'a timer of 2 s, behind "Saving…"',
      `out.textContent = 'Saving…'; await sleep(2000); await fetch('/data'); done()`,
    ],
    ['a timer of 2 s, behind a spinner', `out.innerHTML = '<progress></progress>'; setTimeout(done, 2000)`],
    ['an idle callback and a posted task', 'requestIdleCallback(() => scheduler.postTask(done, { delay: 200 }))'],
    [
      'an event stream',
      `const s = new EventSource('/events'); s.onmessage = ({ data }) => data === '3' && (s.close(), done())`,
    ],
    ['a fetch', `await fetch('/data'); done()`],
    ['a slow body', `await (await fetch('/trickle')).json(); done()`],
    [
      'a stream',
      `const reader = (await fetch('/trickle')).body.getReader(); while (!(await reader.read()).done); done()`,
    ],
    [
      'an XHR',
      `const x = new XMLHttpRequest(); x.onload = () => setTimeout(done, 100); x.open('GET', '/data'); x.send()`,
    ],
    ['timer, fetch, timer', `await sleep(200); await fetch('/data'); await sleep(200); done()`],
    ['three requests to one address', `for (let n = 0; n < 3; n++) await fetch('/data'); done()`],
    ['a chain of requests', `for (const part of ['user', 'org', 'report']) await fetch('/api?' + part); done()`],
    [
      'a chain of queries in bodies, with pauses',
      `for (const body of ['one', 'two', 'six']) { await sleep(600); await fetch('/noise', { method: 'POST', body }) } done()`,
    ],
    ['a lazy module', `await import('/chunk.js'); await sleep(100); done()`],
    ['a debounce by interval', 'const id = setInterval(() => { clearInterval(id); done() }, 300)'],
    ['a run of frames', 'for (let n = 0; n < 15; n++) await new Promise(requestAnimationFrame); done()'],
    [
      'a worker',
      `const w = new Worker(URL.createObjectURL(new Blob(['onmessage = () => postMessage(1)']))); w.onmessage = done; w.postMessage(1)`,
    ],
    ['a transition', `out.ontransitionend = done; out.style.cssText = 'transition: margin 300ms; margin-left: 50px'`],
    [
      'IndexedDB',
      `const r = indexedDB.open('d'); r.onupgradeneeded = () => r.result.createObjectStore('s');
      r.onsuccess = () => { const t = r.result.transaction('s', 'readwrite'); t.objectStore('s').put(new Uint8Array(2e7), 1); t.oncomplete = done }`,
    ],
  ])('%s', async (_name, handler) => {
    const { call } = await open(site(handler), PATIENT);
    const { text, data } = await call('click_element', { selector: '#b' });
    expect(text).toContain('Finished');
    expect(data).toMatchObject({ pending: [] });
  });

  test('a search debounced by 300 ms', async () => {
    const search = `<input oninput="clearTimeout(this.timer); this.timer = setTimeout(() => fetch('/data').then(() => out.append('Found ', value)), 300)">`;
    const { call } = await open(site('', search), PATIENT);
    expect((await call('type_in_page', { selector: 'input', text: '12345' })).text).toContain('Found 12345');
  });

  test('a menu that a transition reveals', async () => {
    const menu = '<ul id=menu style="visibility:hidden;transition:visibility 0s 300ms"><li><a href=#>Settings</a></ul>';
    const { call } = await open(site(`menu.style.visibility = 'visible'`, menu), PATIENT);
    expect((await call('click_element', { selector: '#b' })).text).toContain('link "Settings"');
  });

  test('a timer after a transition, though the page uses the same timer in the background', async () => {
    const handler = `b.style.marginLeft = '50px'; await new Promise((ended) => { b.ontransitionend = ended });
      await sleep(200); done()`;
    const more = '<style>#b { transition: margin-left 100ms }</style>';
    const { call, page } = await open(site(handler, more), PATIENT);
    await page.evaluate('sleep(200)');
    expect((await call('click_element', { selector: '#b' })).text).toContain('Finished');
  });

  test('animation frames in a tab that is behind another', async () => {
    const handler = 'for (let n = 0; n < 6; n++) await new Promise(requestAnimationFrame); done()';
    // Only the whole browser has windows, in which one tab hides another.
    const { call, page, session, server } = await open(site(handler), { ...PATIENT, browser: {} });
    await session.openBrowserPage({ url: `${server.url}/data` });
    // Chromium slows a tab down once a few of its frames have gone undrawn.
    await page.evaluate('(async () => { for (let n = 0; n < 6; n++) await sleep(100) })()');
    expect((await call('click_element', { selector: '#b' })).text).toContain('Finished');
  });

  test('work that the action starts in a frame', async () => {
    const frame = `<script>onmessage = () => setTimeout(() => document.documentElement.append('Framed'), 300)</script>`;
    const { call } = await open(
      { ...site(`frames[0].postMessage(1)`, '<iframe src=/frame></iframe>'), '/frame': frame },
      PATIENT,
    );
    expect((await call('click_element', { selector: '#b' })).text).toContain('Framed');
  });
});

describe('endless work does not hold the result back', () => {
  test.each([
    ['an interval', 'setInterval(() => {}, 200)'],
    ['a timer that repeats itself', 'for (;;) await sleep(100)'],
    ['a short auto-hide timer', `setTimeout(() => out.remove(), 2800)`],
    ['an auto-hide timer', `setTimeout(() => out.remove(), 5000)`],
  ])('%s, which nobody can act on, is not mentioned', async (_name, handler) => {
    const { call } = await open(site(`done(); ${handler}`), PATIENT);
    const { text } = await call('click_element', { selector: '#b' });
    expect(text).not.toContain('pending');
    expect(text).toContain('Finished');
  });

  test.each([
    ['a long poll', `fetch('/poll')`, /pending: GET http\S+\/poll$/m],
    ['a poll with a timestamp', `for (;;) await fetch('/data?at=' + Date.now())`, /pending: GET \S+\/data\?at=\d+$/m],
    ['a poll with a counter', `for (let n = 0; ; n++) await fetch('/data?n=' + n)`, /pending: GET \S+\/data\?n=\d+$/m],
  ])('%s is named', async (_name, handler, pending) => {
    const { call } = await open(site(`done(); ${handler}`), PATIENT);
    expect((await call('click_element', { selector: '#b' })).text).toMatch(pending);
  });

  test('a request that never answers is given up on at settleMs', async () => {
    const { call, server } = await open(site(`fetch('/hang', { method: 'post' })`), { limits: { settleMs: 500 } });
    expect((await call('click_element', { selector: '#b' })).text).toContain(`pending: POST ${server.url}/hang`);
  });

  test('a wait that is cut short says so', async () => {
    const { call } = await open(site('setTimeout(done, 1000)'), { limits: { settleMs: 0 } });
    expect((await call('click_element', { selector: '#b' })).text).toContain('pending: a timer of 1000 ms');
  });

  test('what was running before is not pending', async () => {
    const { call } = await open(site(''), PATIENT);
    expect((await call('click_element', { selector: '#b' })).text).not.toMatch(/pending|briefly/);
  });
});

test('a shell that says it is loading gets its slow timer', async () => {
  const { text } = await open(
    `<p id=out>Loading...</p><script>setTimeout(() => out.textContent = 'Ready', 2000)</script>`,
  );
  expect(text).toContain('Ready');
});

test.each(['type=module', 'defer'])(
  'a parsed document is still loading until its <script %s> has run',
  async (kind) => {
    const routes = { '/': `Shell<script ${kind} src=/app.js></script>`, '/app.js': () => {} };
    expect((await open(routes, { limits: { settleMs: 500 } })).text).toMatch(/pending: the document.*Shell/s);
  },
);

test('a document that is stuck loading does not hold back an action on it', async () => {
  const { call, page } = await open('Text', PATIENT);
  await page.evaluate(`document.write('<button onclick="this.append(1)">Go</button>')`);
  expect((await call('click_element', { selector: 'button' })).text).toMatch(/pending: the document.*Go1/s);
});

test('text that appears and stays is not also reported as brief', async () => {
  const { call } = await open(site(`out.innerHTML = 'See the <a href=#>terms</a> first'; await sleep(100)`), PATIENT);
  const { text } = await call('click_element', { selector: '#b' });
  expect(text).toContain('link "terms"');
  expect(text).not.toContain('briefly');
});

test('the hooks leave the page as it would be without them', async () => {
  const { page, call } = await open(site(`fetch('/absent').then(() => Promise.reject(new Error('ignored')))`));
  const facts = `[setTimeout.name, fetch.length, String(fetch).includes('[native code]'), Object.keys(window).filter((key) => /entry|tabwarden/i.test(key))]`;
  expect(await page.evaluate(facts)).toEqual(['setTimeout', 1, true, []]);
  const conversions = `let calls = 0;
    fetch({ toString: () => (calls++, '/data') }, { get body() { calls++ } });
    setTimeout(() => {}, { valueOf: () => calls++ }); calls`;
  expect(await page.evaluate(conversions)).toBe(3);
  const classes = `[new EventSource('/events').constructor === EventSource, WebSocket.prototype.constructor === WebSocket]`;
  expect(await page.evaluate(classes)).toEqual([true, true]);
  expect(await page.evaluate(`new Promise((done) => setTimeout((...args) => done(args), 0, 1, 2))`)).toEqual([1, 2]);
  expect((await call('click_element', { selector: '#b' })).text).toContain('uncaught Error: ignored');
});
