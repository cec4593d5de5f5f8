import { describe, expect, test } from 'vitest';
import type { Route } from '../support/server.js';
import { NOISES, openWith, SOURCES } from './sources.js';

/** A click shows its number, and starts work that shows something only once `window.speaks` is set. */
const quiet = (work: string, speak = `note.textContent = 'Spoken ' + turn`) =>
  `const turn = ++window.turns || (window.turns = 1); done('Click ' + turn); window.isOpen = true;
  ${work}; window.isOpen = false; if (window.speaks) { ${speak} }`;

describe.for([
  ['a timer', 'await sleep(1400)'],
  ['a request', `await fetch('/wait?ms=1400', { method: 'POST' })`],
])('%s that changed nothing', ([, work]) => {
  test('is not waited for again, until it does change the page', async () => {
    const { page, click } = await openWith({ go: quiet(work), other: '' }, { script: NOISES.clock });
    await click('go');
    expect(await page.evaluate('isOpen')).toBe(false);

    await page.evaluate('speaks = true');
    expect(await click('go')).not.toMatch(/pending|Spoken/);
    await page.getByText('Spoken 2').waitFor();
    expect(await click('other')).toMatch(/^! changed before this call: .*Spoken 2/m);
    expect(await click('go')).toContain('Spoken 3');
  });
});

test.for([
  ['fetch', `await (await fetch('/wait?ms=600')).text()`],
  ['fetch after a debounce', `await sleep(200); await (await fetch('/wait?ms=600', { method: 'POST' })).text()`],
  [
    'XHR',
    `const xhr = new XMLHttpRequest(); xhr.open('GET', '/wait?ms=600'); xhr.send(); await new Promise((end) => (xhr.onload = end))`,
  ],
])('an answer that the page reads by %s is waited for, though the last one changed nothing', async ([, work]) => {
  const { page, click } = await openWith({ go: quiet(work) });
  await click('go');
  await page.evaluate('speaks = true');
  expect(await click('go')).toContain('Spoken 2');
});

test('what was learned holds after a navigation and in another tab, until the script changes', async () => {
  let version = 'one';
  const code: Route = (_request, response) =>
    response.writeHead(200, { etag: version }).end(`go.onclick = async () => { ${quiet('await sleep(1400)')} }`);
  const script = `document.head.append(Object.assign(document.createElement('script'), { src: '/code.js' }))`;
  const { page, click, load, session, server } = await openWith({ go: '' }, { script, routes: { '/code.js': code } });
  await click('go');
  await load();
  await click('go');
  expect(await page.evaluate('isOpen')).toBe(true);

  const { pageId } = await session.openBrowserPage({ url: `${server.url}/app`, forceNew: true });
  await session.clickElement({ pageId, selector: '#go' });
  expect(await session.page(pageId).evaluate('isOpen')).toBe(true);

  version = 'two';
  await load();
  await click('go');
  expect(await page.evaluate('isOpen')).toBe(false);
});

test('a change to a script in the document is a change of code too', async () => {
  let speaks = 0;
  const edited: Route = (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<button id=go>Go</button>
      <script>go.onclick = () => setTimeout(() => ${speaks} && go.after('Spoken'), 600)</script>`);
  const { call, click, server } = await openWith({}, { routes: { '/edited': edited } });
  await call('navigate_page', { type: 'url', url: `${server.url}/edited` });
  await click('go');
  speaks = 1;
  await call('navigate_page', { type: 'reload' });
  expect(await click('go')).toContain('Spoken');
});

test('a poll of its own state, which each focus starts and each blur ends, is waited for only once', async () => {
  const go = `done('Click ' + ++turns); window.poll = setInterval(() => note.classList.toggle('on'), 250)`;
  const { click } = await openWith({ go, away: 'clearInterval(poll)' }, { script: 'let turns = 0' });
  expect(await click('go')).toContain('pending: a repeating timer of 250 ms');
  await click('away');
  expect(await click('go')).not.toContain('pending');
});

test('one helper is harmless for one caller and not for another', async () => {
  const { click } = await openWith({ idle: 'await sleep(400)', go: 'await sleep(400); done()' });
  await click('idle');
  expect(await click('go')).toContain('Finished');
});

test.for([
  [
    "a field's value",
    `field.value = 'Spoken ' + turn`,
    `document.body.append(window.field = document.createElement('input'))`,
  ],
  ['the URL', `history.pushState(0, '', '#Spoken' + turn)`, ''],
  [
    'what a standing loop draws',
    `window.state = 'Spoken ' + turn`,
    '(function draw() { if (window.state) note.append(state), state = 0; requestAnimationFrame(draw) })()',
  ],
  [
    'what follows a long chain of promises',
    `for (let n = 0; n < 200; n++) await 0; note.textContent = 'Spoken ' + turn`,
    '',
  ],
])('a timer that changes %s is not harmless', async ([, speak, script]) => {
  const { click } = await openWith({ go: quiet('await sleep(300)', speak) }, { script: `speaks = true; ${script}` });
  for (const turn of [1, 2, 3]) expect(await click('go')).toMatch(new RegExp(`Spoken ?${turn}`));
});

test('a timer that leads to a write is waited for each time, so that leaving the page does not lose it', async () => {
  const { click, server } = await openWith({ go: `await sleep(400); fetch('/wait?ms=1', { method: 'PUT' })` });
  await click('go');
  await click('go');
  await expect.poll(() => server.requests.filter((url) => url === '/wait?ms=1'), { timeout: 200 }).toHaveLength(2);
});

describe('a late change is told apart from what the next call did', () => {
  test('when it came between the two', async () => {
    const { page, click } = await openWith({ go: `note.textContent = 'Mine'`, idle: '' });
    await page.evaluate(`done('Pushed by the server')`);
    const text = await click('go');
    expect(/^! changed before this call: (.*)/m.exec(text)?.[1]).toBe('+ Pushed by the server');
    expect(text).toMatch(/Pushed by the server\n(\+ )?Mine/);
    expect(await click('idle')).not.toContain('changed before');

    await page.evaluate(`done('Pushed again')`);
    expect(await click('idle')).toContain('This call itself changed nothing');
  });

  test('when the call undoes it, or leaves the page', async () => {
    const { page, click } = await openWith({ undo: `done('Nothing yet')`, leave: `location = '/'` });
    await page.evaluate(`done('Payment failed')`);
    expect(await click('undo')).toContain('changed before this call: + Payment failed');
    await page.evaluate(`done('Payment failed')`);
    expect(await click('leave')).toContain('changed before this call: + Payment failed');
  });

  test('when the next call is a navigation', async () => {
    const { page, click, load } = await openWith({ go: quiet('await sleep(1400)') });
    await click('go');
    await page.evaluate('speaks = true');
    await click('go');
    await page.getByText('Spoken 2').waitFor();
    expect((await load()).text).toContain('changed before this call: + Spoken 2');
  });

  test('when it comes during the call', async () => {
    let answer = () => {};
    const routes: Record<string, Route> = {
      '/held': (_request, response) => {
        answer = () => response.end();
      },
      '/release': (_request, response) => {
        answer();
        setTimeout(() => response.end(), 200);
      },
    };
    const handlers = { go: `await fetch('/held'); done()`, next: `await fetch('/release'); note.append('Mine')` };
    const { click } = await openWith(handlers, { routes });
    expect(await click('go')).toContain('pending');
    expect(await click('next')).toMatch(/^! an earlier action brought, during this call: Finished$/m);
  });
});

test('a socket that only takes reports stops being named, until it brings late news', async () => {
  const report = (id: string) => `done('Click ${id}'); socket.send('600000')`;
  const slow = `done('Asked ' + ++turns); ${SOURCES.socket(2000)}; done('Answer ' + turns)`;
  const handlers = { a: report('a'), b: report('b'), c: report('c'), slow };
  const { click, page } = await openWith(handlers, { script: 'let turns = 0' });
  expect(await click('a')).toContain('pending: a WebSocket');
  await click('b');
  expect(await click('c')).not.toContain('pending');
  await click('slow');
  await page.getByText('Answer 1').waitFor();
  expect(await click('slow')).toContain('pending: a WebSocket');
});

test("a request's deadline that is never cleared is learned once, for all its callers", async () => {
  const script = `const ask = () => { setTimeout(() => (window.isOver = true), 1700); return fetch('/wait?ms=1') }`;
  const { click, page } = await openWith({ a: `await ask(); done('A')`, b: `await ask(); done('B')` }, { script });
  await click('a');
  await page.waitForFunction('window.isOver');
  expect(await click('b')).not.toContain('pending');
});

test('a watchdog that the page sets again by itself is named only once', async () => {
  const script = `let dog, turns = 0; window.feed = () => { clearTimeout(dog); dog = setTimeout(() => done('Lost'), 9000) }`;
  const { click, page } = await openWith({ go: `done('Click ' + ++turns); feed()` }, { script });
  expect(await click('go')).toContain('pending: a timer of 9000 ms');
  await page.evaluate('feed()');
  expect(await click('go')).not.toContain('pending');
});

test.for([
  ['a list of results', '<div aria-live=polite id=rows>ROWS</div>'],
  ['a log', '<div role=log aria-live=polite id=rows>ROWS</div>'],
  ['a cart inside one', '<section aria-live=assertive><h2>Cart</h2><div id=rows>ROWS</div></section>'],
])('a row that leaves a live region that is drawn, %s, is waited for each time', async ([, html]) => {
  const rows = html.replace('ROWS', '<p>Milk</p><p>Eggs</p><p>Salt</p>');
  const script = `document.body.insertAdjacentHTML('beforeend', '${rows}')`;
  const { click } = await openWith({ go: 'await sleep(600); rows.firstChild.remove()' }, { script });
  expect(await click('go')).toMatch(/^- +Milk/m);
  expect(await click('go')).toMatch(/^- +Eggs/m);
});

test('a load waits for a debounce that another timer of one helper restarts, though it showed nothing before', async () => {
  const script = `const later = (work) => setTimeout(() => work(), 500);
    let saving;
    const restore = () => sessionStorage.draft && (note.textContent = sessionStorage.draft);
    const save = () => { clearTimeout(saving); saving = later(restore) };
    later(save); setTimeout(save, 200);
    (function poll(last) { clearTimeout(last); const next = later(() => poll(next)) })()`;
  const { page, load } = await openWith({}, { script });
  for (const draft of ['First draft', 'Second draft']) {
    await page.evaluate(`sessionStorage.draft = '${draft}'`);
    const { text } = await load();
    expect(text).toContain(draft);
    expect(text).not.toContain('pending');
  }
});
