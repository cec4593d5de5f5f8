import { describe, expect, test } from 'vitest';
import { launch, open } from '../support/session.js';

const FILLER = Array.from({ length: 40 }, (_, at) => `<p>Filler ${at}</p>`).join('');
const COUNTER = `<button onclick="out.textContent = 'Count ' + ++n; log.innerHTML += '<p>Entry ' + n">Add</button>
  <h2>Total</h2><p id=out></p><h2>Rest</h2>${FILLER}<div id=log></div><script>var n = 0</script>`;
const click = (selector: string) => ({ tool: 'click_element', args: { selector } });

describe('run_steps', () => {
  test('that ends in a narrow read gives a count, and what was asked for', async () => {
    const { call } = await open(COUNTER);
    const steps = [...Array(31).fill(click('button "Add"')), { tool: 'read_page', args: { selector: '#out' } }];
    expect((await call('run_steps', { steps })).text).toBe(
      'Ran 32 steps.\n<page_data>\nstep 32: Count 31\n</page_data>',
    );
    expect((await call('read_page')).text).toContain('Entry 31');
  });

  test('with a query gives what matches, and errors all the same', async () => {
    const { call } = await open(
      `${COUNTER}<button onclick="box.textContent = 'Out of stock'; boom()">Buy</button><p id=box role=alert>`,
    );
    const { text } = await call('run_steps', { steps: [click('button "Add"'), click('button "Buy"')], query: 'count' });
    for (const part of ['1 line matches', 'Count 1', 'Out of stock', 'boom is not defined'])
      expect(text).toContain(part);
    expect(text).not.toContain('Entry');
  });

  test('that fails says what was done, and shows the whole change', async () => {
    const { call } = await open(COUNTER);
    const steps = [click('button "Add"'), click('button "Add"'), click('button "Gone"'), click('button "Add"')];
    const { code, text } = await call('run_steps', { steps, query: 'count' });
    expect(code).toBe('not_found');
    expect(text).toMatch(/^Stopped at step 3 of 4 .*\n1-2\. Clicked/);
    expect(text).toContain('Entry 2');
  });

  test('takes 100 steps, and no more', async () => {
    const { call } = await open('<p>Hi</p>');
    const steps = (length: number) => Array(length).fill({ tool: 'read_console' });
    expect((await call('run_steps', { steps: steps(100) })).status).toBe('ok');
    expect((await call('run_steps', { steps: steps(101) })).status).toBe('invalid_call');
  });

  test('does not count a row as seen that its query left out', async () => {
    const { call, ref, page } =
      await open(`<ul><li><b>Ann</b> <button>Delete</button><li><b>Bob</b> <button>Delete</button></ul>${FILLER}
      <button onclick="document.querySelectorAll('b').forEach((b, at) => b.textContent = ['Bob', 'Ann'][at])">Sort</button>
      <button onclick="append('!')">Other</button><script>onclick = ({ target }) => document.title = target.innerText</script>`);
    await call('run_steps', { steps: [click('button "Sort"')], query: 'Filler 20' });
    await call('click_element', { selector: 'button "Other"' });
    expect((await call('click_element', { ref: ref('button "Delete"') })).code).toBe('stale_ref');
    expect(await page.title()).not.toBe('Delete');
  });
});

test('opening and navigating take a query, and a read then gives the page', async () => {
  const { session, server } = await open({
    '/': '',
    '/a': `<h1>A</h1>${FILLER}<h2>Price</h2><p>Lamp 20</p>`,
    '/b': `${FILLER}<p>Desk 90</p>`,
  });
  const opened = await session.openBrowserPage({ url: `${server.url}/a`, query: 'lamp' });
  expect(opened.data.snapshot).toBe('## Price\nLamp 20');
  const { pageId } = opened;
  const { text } = await session.navigatePage({ pageId, url: '/b', query: 'desk' });
  expect(text).toContain('Desk 90');
  expect(text).not.toContain('Filler 7');
  expect((await session.readPage({ pageId })).text).toContain('Filler 7');
});

test('pageId may be left out while the agent has exactly one page', async () => {
  expect(await (await launch()).call('read_page', {})).toMatchObject({ status: 'invalid_call' });
  const { session, server, pageId } = await open('<p>Hi</p>');
  await session.openUserPage(server.url);
  expect(await session.call('read_page', { full: true })).toMatchObject({ status: 'ok', pageId });
  const second = await session.openBrowserPage({ url: server.url, forceNew: true });
  const refused = await session.call('close_page', {});
  expect(refused).toMatchObject({
    status: 'invalid_call',
    text: expect.stringContaining(`${pageId}, ${second.pageId}`),
  });
});

describe('a selector in the words of a snapshot', () => {
  const TITLED = '<script>onclick = ({ target }) => (document.title = top.document.title = target.id)</script>';

  test.each([
    ['button "Save"', '<button>Save all</button><button id=it>Save</button><a href="#">Save</a>'],
    ['button "save"', '<button id=it>Save</button>'],
    ['clickable "Load more"', '<div id=it style="cursor: pointer">Load more</div>'],
    ['button "Say \\"hi\\"" [e9] pressed', '<button id=it>Say "hi"</button>'],
    ['button "Pay"', `<iframe srcdoc="<button id=it>Pay</button>${TITLED}"></iframe>`],
    [
      'button "OK"',
      '<button>OK</button><dialog id=box><button id=it>OK</button></dialog><script>box.showModal()</script>',
    ],
  ])('%s finds its control', async (selector, html) => {
    const { call, page } = await open(html + TITLED);
    await call('click_element', { selector });
    expect(await page.title()).toBe('it');
  });

  test('lists twins, and reads a group', async () => {
    const { call } = await open(
      '<nav aria-label=Main><li>Ann <button>Delete</button><li>Bob <button>Delete</button></nav><p>Other',
    );
    expect(await call('click_element', { selector: 'button "Delete"' })).toMatchObject({
      code: 'ambiguous_selector',
      text: expect.stringContaining('in "Bob Delete"'),
    });
    expect((await call('read_page', { selector: 'navigation "Main"' })).text).toMatch(/Bob.*\n<\/page_data>/);
  });
});
