import { SnapshotDiffer } from 'tabwarden';
import { expect, test } from 'vitest';
import { open } from '../support/session.js';

const times = (length: number, make: (at: number) => string) => Array.from({ length }, (_, at) => make(at)).join('');
const LINKS = times(30, (at) => `<div><a href="/s${at}">Section ${at}</a></div>`);
const body = (name: string) => `<main><h1>${name}</h1>${times(40, (at) => `<p>${name} line ${at}</p>`)}</main>`;
const site = (sidebar: string) => ({
  '/': sidebar + body('Home'),
  '/s1': sidebar + body('One'),
  '/s2': sidebar + body('Two'),
});

test.each([
  ['in a landmark', `<nav aria-label="Side">${LINKS}</nav>`, '… as before: navigation "Side"\nmain'],
  ['in a plain box', `<div>${LINKS}</div>`, '… as before: link "Section 0" [e1] to link "Section 29" [e30]\nmain'],
])('a new document does not repeat a sidebar %s, whose refs work', async (_name, sidebar, pointer) => {
  const { call, ref } = await open(site(sidebar));
  const { text, data } = await call('click_element', { ref: ref('link "Section 1"') });
  expect(text).toContain(pointer);
  expect(text).not.toContain('Section 7');
  expect(data).toMatchObject({ kind: 'full', snapshot: expect.stringContaining('Section 7') });
  expect((await call('click_element', { ref: ref('link "Section 2"') })).text).toContain('# Two');
  expect((await call('read_page', { full: true })).text).toContain('Section 7');
});

test('nor does navigate_page, unless the model has forgotten the page', async () => {
  const { call, session } = await open(site(`<nav>${LINKS}</nav>`));
  expect((await call('navigate_page', { url: '/s1' })).text).not.toContain('Section 7');
  session.forgetSnapshots();
  expect((await call('navigate_page', { url: '/s2' })).text).toContain('Section 7');
});

test('nor does a route that draws the whole app again', async () => {
  const { call, ref } = await open(`<div id=app></div><script>
    const draw = (html) => (app.innerHTML = '<nav>${LINKS}</nav>' + html);
    onclick = (event) => { event.preventDefault(); history.pushState(0, '', event.target.href); draw('${body('Next')}') };
    draw('${body('Home')}')</script>`);
  const { text } = await call('click_element', { ref: ref('link "Section 1"') });
  expect(text).toContain('Next line 39');
  expect(text).not.toContain('Section 7');
  expect((await call('click_element', { ref: ref('link "Section 2"') })).status).toBe('ok');
});

test('what a query left out is not "as before"', async () => {
  const { session, server } = await open(site(`<nav>${LINKS}</nav>`));
  const { pageId } = await session.openBrowserPage({ url: `${server.url}/s1`, query: 'One line 3' });
  expect((await session.call('click_element', { pageId, selector: 'link "Section 2"' })).text).toContain('Section 7');
});

test('a group that has lost its last line is not "as before"', async () => {
  const { call, ref } = await open({ '/': `<nav>${LINKS}<p>Signed in</p></nav>`, '/s1': `<nav>${LINKS}</nav>` });
  expect((await call('click_element', { ref: ref('link "Section 1"') })).text).toMatch(
    /^navigation\n {2}… as before: link/m,
  );
});

test('a page that is loaded again is told by its change', async () => {
  const routes = {
    '/': `<button onclick="location.reload()">Refresh</button>${LINKS}<p>Stock 5</p><button>Buy</button>`,
  };
  const { call, ref } = await open(routes);
  routes['/'] = routes['/'].replace('Stock 5', 'Stock 4');
  const { data } = await call('click_element', { ref: ref('button "Refresh"') });
  expect(data).toMatchObject({ kind: 'diff', snapshot: expect.stringMatching(/\n- Stock 5\n\+ Stock 4$/) });
});

test.each([
  ['inert', 'app.inert = isOpen'],
  ['inert row by row', 'for (const row of app.children) row.inert = isOpen'],
  ['disabled', 'app.disabled = isOpen'],
  ['not displayed', 'app.hidden = isOpen'],
])('an overlay over a page that is %s costs a few lines, on opening and on closing', async (_name, effect) => {
  const rows = times(120, (at) => `<div><p>Note ${at}</p><input aria-label="Parcel ${at}" value="a b" required></div>`);
  const { call, snapshot } = await open(`<fieldset id=app><button onclick="show(true)">More</button>${rows}</fieldset>
    <div id=pop hidden role=dialog style="position: fixed; inset: 0; background: #0004"><button onclick="show(false)">Print</button></div>
    <script>function show(isOpen) { pop.hidden = !isOpen; ${effect} }</script>`);
  let known = snapshot;
  for (const name of ['More', 'Print']) {
    const { text, data } = await call('click_element', { selector: `button "${name}"` });
    expect(text.split('\n').length, text).toBeLessThan(14);
    const change = data as { kind: 'diff'; snapshot: string };
    known = SnapshotDiffer.apply(known, { kind: change.kind, text: change.snapshot });
  }
  expect(known).toBe(snapshot);
});
