import { describe, expect, test } from 'vitest';
import { open, refOf } from '../support/session.js';

const LOG = `<script>var log = []; for (const type of ['click', 'dblclick', 'contextmenu', 'auxclick'])
  addEventListener(type, (event) => log.push(type + ' ' + event.target.id + (event.isTrusted ? '' : ' untrusted')))</script>`;

test.each([
  [{}, ['click b']],
  [{ dblClick: true }, ['click b', 'click b', 'dblclick b']],
  [{ button: 'right' }, ['contextmenu b', 'auxclick b']],
  [{ button: 'middle' }, ['auxclick b']],
])('%o makes real events, far below the fold', async (options, events) => {
  const { call, ref, page } = await open(`${LOG}<div style="height:5000px"></div><button id=b>Go</button>`);
  expect((await call('click_element', { ref: ref('button "Go"'), ...options })).text).toMatch(/<unchanged>$/);
  expect(await page.evaluate('log')).toEqual(events);
});

test('clicking an option selects it, and clicking a select leaves the page usable', async () => {
  const { call, page } = await open(`${LOG}<select><option>Red<option>Green</select><br><br><button id=b>Go</button>`);
  expect((await call('click_element', { selector: 'select' })).text).toContain('type_in_page');
  expect((await call('click_element', { selector: 'option:has-text("Green")' })).text).toContain('value="Green"');
  await call('click_element', { selector: 'button' });
  expect([await page.inputValue('select'), await page.evaluate('log.at(-1)')]).toEqual(['Green', 'click b']);
});

describe('a click that something else would receive is not made', () => {
  test('it lands beside a button in the middle of a card, and on the free part of what is half covered', async () => {
    const { call, page } = await open(`${LOG}
      <div id=card style="display:grid;place-items:center;width:300px;height:100px"><button id=delete>Delete</button></div>
      <button id=wide style="width:400px">Wide</button><div style="position:absolute;left:60px;top:105px;width:400px;height:50px"></div>`);
    await call('click_element', { selector: '#card' });
    await call('click_element', { selector: '#wide' });
    expect(await page.evaluate('log')).toEqual(['click card', 'click wide']);
  });

  test('it scrolls out from under a sticky header', async () => {
    const { call, page } = await open(`${LOG}<div style="position:fixed;inset:0 0 30% 0"></div>
      <div style="height:2000px"></div><button id=b>Go</button><div style="height:2000px"></div>`);
    await call('click_element', { selector: '#b' });
    expect(await page.evaluate('log')).toEqual(['click b']);
  });

  test('a cover that appears under the pointer gets no click', async () => {
    const { call, page } = await open(`${LOG}<button id=b onpointermove="trap.hidden = false">Go</button>
      <button id=trap hidden style="position:fixed;inset:0;width:100%">Subscribe</button>`);
    const result = await call('click_element', { selector: '#b' });
    expect(result).toMatchObject({ code: 'covered', text: expect.stringContaining('covered by button "Subscribe"') });
    expect(await page.evaluate('log')).toEqual([]);
  });

  test.each([
    ['<button id=b disabled>Go</button>', 'disabled'],
    ['<div id=b role=button aria-disabled=true>Go</div>', 'disabled'],
    ['<p><a id=b href=#x style="pointer-events:none">Go</a></p>', 'disabled'],
    ['<button id=b hidden>Go</button>', 'not_visible'],
    ['<button id=b style="position:fixed;left:-500px">Go</button>', 'not_visible'],
  ])('%s fails as %s', async (html, code) => {
    const { call, page } = await open(LOG + html);
    expect(await call('click_element', { selector: '#b' })).toMatchObject({ status: 'failed', code });
    expect(await page.evaluate('log')).toEqual([]);
  });
});

test('a checkbox that the page refuses to tick is said to be unticked', async () => {
  const { call } = await open('<input type=checkbox onclick="return false">');
  expect((await call('click_element', { selector: 'input' })).text).toContain('still not checked');
});

describe('selectors', () => {
  test('an ambiguous one lists its matches with refs that work', async () => {
    const { call, page } = await open(`${LOG}<ul><li>Ann <b id=ann>edit</b><li>Bob <b id=bob>edit</b></ul>`);
    const { code, text } = await call('click_element', { selector: 'text=edit' });
    expect(code).toBe('ambiguous_selector');
    expect(text).toContain('in "Bob edit"');
    await call('click_element', { ref: refOf(text, '"edit"', 1) });
    expect(await page.evaluate('log')).toEqual(['click bob']);
  });

  test('a hidden twin makes none ambiguous, and a frame is searched when the page has no match', async () => {
    const { call, page } = await open({
      '/': `${LOG}<button hidden>Go</button><button id=b>Go</button><iframe src=/frame></iframe>`,
      '/frame': '<a onclick="this.textContent = 1">Inside</a>',
    });
    await call('click_element', { selector: 'button' });
    expect(await page.evaluate('log')).toEqual(['click b']);
    await call('click_element', { selector: 'text=Inside' });
    expect(await page.frames()[1]?.textContent('a')).toBe('1');
  });

  test.each([
    [{ selector: '#absent' }, 'not_found'],
    [{ selector: 'div[' }, 'invalid_arguments'],
    [{ selector: 'nonsense=1' }, 'invalid_arguments'],
    [{ ref: 'e99' }, 'unknown_ref'],
    [{ ref: '#id' }, 'invalid_arguments'],
  ])('%o fails as %s', async (target, code) => {
    const { call } = await open('<button>Go</button>');
    const result = await call('click_element', target);
    expect(result.code).toBe(code);
    expect(result.text).not.toMatch(/\n|locator\./);
  });
});

test('hovering shows what appears', async () => {
  const { call, page } = await open(
    `<style>p { display: none } b:hover + p { display: block }</style><b>Help</b><p>A tip</p>`,
  );
  expect((await call('hover_element', { selector: 'b' })).text).toContain('A tip');
  expect(await page.isVisible('p')).toBe(true);
});

test('a checkbox behind its styled label, and a button that shows on hover, can be operated', async () => {
  const { call, ref, page } =
    await open(`${LOG}<style>#a { display: none } #c { position: absolute; clip: rect(0 0 0 0) }
    li button { display: none } li:hover button { display: inline }</style>
    <p><input id=a type=checkbox><label for=a>Hidden</label><p><label><input id=c type=checkbox>Clipped</label>
    <ul><li>Milk <button id=remove>Remove</button></ul>`);
  for (const name of ['Hidden', 'Clipped']) await call('click_element', { ref: ref(`checkbox "${name}"`) });
  expect([await page.isChecked('#a'), await page.isChecked('#c')]).toEqual([true, true]);
  await call('click_element', { selector: '#remove' });
  expect(await page.evaluate('log.at(-1)')).toBe('click remove');
});

describe('new tabs', () => {
  const ROUTES = {
    '/': '<a href=/other target=_blank>Blank</a> <a href=/other>Plain</a> <button onclick="window.open(\'/other\')">Popup</button>',
    '/other': '<button onclick="close(); window.close()">Done</button>',
  };

  test.each([
    [{ selector: 'text=Blank' }],
    [{ selector: 'text=Popup' }],
    [{ selector: 'text=Plain', button: 'middle' }],
  ])('%o reports a pageId that works', async (args) => {
    const { session, pageId } = await open(ROUTES);
    const { text, data } = await session.clickElement({ pageId, ...args } as never);
    expect(data.events).toMatchObject([{ kind: 'tab', pageId: 'p2' }]);
    expect(text).toContain('new tab: pageId p2');
    expect((await session.readPage({ pageId: 'p2' })).text).toContain('button "Done"');
  });

  test('a popup that closes itself is reported on both pages', async () => {
    const { session, call } = await open({ ...ROUTES, '/other': '<button onclick="window.close()">Done</button>' });
    await call('click_element', { selector: 'text=Popup' });
    expect((await session.clickElement({ pageId: 'p2', selector: 'button' })).text).toContain('p2 closed itself');
    expect((await call('read_page')).text).toContain('tab closed: pageId p2');
    expect((await session.call('read_page', { pageId: 'p2' })).code).toBe('page_closed');
  });
});

test('each part of an image map takes its own click', async () => {
  const { call, ref, page } =
    await open(`<div style="height:2000px"></div><img usemap=#m width=200 height=100 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
    <map name=m><area coords="0,0,40,40" href=#rect alt=rect><area shape=circle coords="80,50,10" href=#circle alt=circle>
    <area shape=poly coords="120,0,200,0,120,90" href=#poly alt=poly></map>`);
  for (const shape of ['rect', 'circle', 'poly']) {
    await call('click_element', { ref: ref(`link "${shape}"`) });
    expect(new URL(page.url()).hash).toBe(`#${shape}`);
  }
});
