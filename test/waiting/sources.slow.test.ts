import type { ServerResponse } from 'node:http';
import { describe, expect, test } from 'vitest';
import type { Route } from '../support/server.js';
import { NOISES, openWith, SOURCES } from './sources.js';

const script = Object.values(NOISES).join(';\n');

test.for(Object.entries(SOURCES))('%s: the first result holds what comes after 600 ms', async ([, source]) => {
  const { click } = await openWith({ go: `done('No results'); ${source(600)}; done()` }, { script });
  const text = await click('go');
  expect(text).toContain('Finished');
  expect(text).not.toContain('pending');
});

test.for([
  ['a timer of 1.2 s', SOURCES.timer(1200)],
  ['four sleeps of 400 ms', SOURCES.sleeps(1600)],
  ['a timer of 2.5 s, when nothing else has answered', SOURCES.timer(2500)],
])('%s is waited for', async ([, work]) => {
  const { click } = await openWith({ go: `${work}; done()` }, { options: { limits: { settleMs: 10_000 } } });
  expect(await click('go')).toContain('Finished');
});

test.for([
  ['timer', /pending: a timer of 4000 ms$/m],
  ['interval', /pending: a repeating timer of 1333 ms$/m],
  ['animation', /pending: an animation$/m],
  ['poll', /pending: GET \S+\/wait\?ms=10$/m],
  ['image', /pending: GET \S+\/picture/m],
  ['stream', /pending: GET \S+\/parts/m],
  ['events', /pending: GET \S+\/parts/m],
  ['acknowledged', /pending: a WebSocket has not answered$/m],
  ['worker', /pending: a worker has not answered$/m],
  ['port', /pending: a worker or frame has not answered$/m],
] as const)('%s: what takes 4 s is named, and read_page waits for it', async ([source, named]) => {
  const { click, call } = await openWith({ go: `done('No results'); ${SOURCES[source](4000)}; done()` });
  expect(await click('go')).toMatch(named);
  const { text } = await call('read_page');
  expect(text).toContain('Finished');
  expect(text).not.toContain('pending');
});

test('the answer to the last of several questions to a worker is waited for', async () => {
  const go = `let answers = 0; worker.onmessage = () => done('Answer ' + ++answers);
    for (const ms of [10, 700]) worker.postMessage(ms)`;
  expect(await (await openWith({ go })).click('go')).toContain('Answer 2');
});

test.for([
  [
    "a toast's dismissal",
    `const toast = document.body.appendChild(document.createElement('div'));
    toast.style.position = 'fixed'; toast.textContent = 'Finished'; await sleep(2500); toast.className = 'gone'; toast.remove()`,
  ],
  ['a clock', `done(); setInterval(() => { clock.textContent = new Date().toISOString().slice(11) }, 250)`],
  ['the end of a session', `done(); setTimeout(() => done('Signed out'), 900_000)`],
])('%s that the action starts is not pending', async ([, go]) => {
  const text = await (await openWith({ go })).click('go');
  expect(text).toContain('Finished');
  expect(text).not.toMatch(/pending|briefly/);
});

test('what a page does by itself is pending neither for its load nor for a click', async () => {
  const { loaded, click } = await openWith({ go: 'done()' }, { script });
  expect(loaded + (await click('go')) + (await click('go'))).not.toContain('pending');
});

test.for(['before', 'after'])("timers are followed under Playwright's clock, set %s the load", async (when) => {
  const { page, load, click } = await openWith({ go: `${SOURCES.sleeps(600)}; done()` }, { script: NOISES.clock });
  await page.clock.setFixedTime('2030-01-01T10:00:00Z');
  if (when === 'before') expect((await load()).text).not.toContain('pending');
  const text = await click('go');
  expect(text).toContain('Finished');
  expect(text).not.toContain('pending');
});

test('a timer that a paused clock holds is named', async () => {
  const { page, click } = await openWith({ go: 'setTimeout(done, 100)' }, { options: { limits: { settleMs: 500 } } });
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  expect(await click('go')).toContain('pending: a timer of 100 ms');
});

test("an editor's caret that blinks is not pending", async () => {
  const go = `done(); box.textContent = '\\u00a0'; setInterval(() => { box.style.visibility = box.style.visibility ? '' : 'hidden' }, 530)`;
  expect(await (await openWith({ go })).click('go')).not.toContain('pending');
});

test('a socket that one page asks is not pending on a page that only opens it', async () => {
  const { click, load } = await openWith({ go: `${SOURCES.socket(50)}; done()` });
  await load();
  await click('go');
  expect((await load()).text).not.toContain('pending');
});

test("the first read of a popup waits for the popup's load", async () => {
  const routes = { '/late': `<script>setTimeout(() => document.body.append('Started'), 1200)</script><body>` };
  const { click, session } = await openWith({ go: `window.open('/late')` }, { routes });
  await click('go');
  expect((await session.readPage({ pageId: 'p2' })).text).toContain('Started');
});

describe.for([
  ['a socket', '', 'socket'],
  ['an event stream', `const events = new EventSource('/events')`, 'events'],
])('a write whose outcome the server pushes by %s', ([, script, peer]) => {
  test.for([
    ['fetch', `fetch('/write', { method: 'POST' })`],
    ['XHR', `const xhr = new XMLHttpRequest(); xhr.open('PUT', '/write'); xhr.send()`],
  ])('is waited for after %s', async ([, go]) => {
    let stream: ServerResponse | undefined;
    const push = () => {
      stream?.write('data: changed\n\n');
      for (const socket of stream ? [] : app.sockets.clients) socket.send('changed');
    };
    const routes: Record<string, Route> = {
      '/events': (_request, response) => {
        stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
        stream.write(':\n\n');
      },
      '/write': (_request, response) => response.end(() => setTimeout(push, 500)),
    };
    const listen = `let turns = 0; ${peer}.onmessage = async () => { await fetch('/wait?ms=50'); done('Saved ' + ++turns) }`;
    const app = await openWith({ go }, { script: `${script}; ${listen}`, routes });
    for (const turn of [1, 2]) expect(await app.click('go')).toContain(`Saved ${turn}`);
  });
});

test('a write that shows its outcome does not wait for an idle socket', async () => {
  const { click } = await openWith({ go: `await fetch('/wait?ms=1', { method: 'POST' }); done()` });
  expect(await click('go')).not.toContain('pending');
});
