import { expect, test } from 'vitest';
import { open, refOf } from '../support/session.js';

/** A list that keeps its elements and rewrites their text, as React does with index keys. */
function list(names: string[], row = (name: string) => `<li><span>${name}</span> <button>Delete</button></li>`) {
  return `<ul>${names.map(row).join('')}</ul><script>
    var names = ${JSON.stringify(names)};
    function draw() {
      [...document.querySelector('ul').children].forEach((row, at) => at < names.length ? row.querySelector('span').textContent = names[at] : row.remove());
    }
    document.querySelectorAll('button').forEach((button, at) => button.onclick = () => { names.splice(at, 1); draw() });
  </script>`;
}

test('refs from one read stay good through two fields and a button', async () => {
  const { call, ref, page } = await open(`<form onsubmit="document.title = a.value + b.value; return false">
    <input id=a aria-label=First oninput="echo.textContent = value"><p id=echo></p><input id=b aria-label=Last><button>Save</button></form>`);
  await Promise.all([
    call('type_in_page', { ref: ref('textbox "First"'), text: 'Ada' }),
    call('type_in_page', { ref: ref('textbox "Last"'), text: 'King' }),
    call('click_element', { ref: ref('button "Save"') }),
  ]);
  expect(await page.title()).toBe('AdaKing');
});

test.each([
  ['list items', ['Alice', 'Bob'], undefined],
  ['rows that differ by a number', ['Order 17', 'Order 18'], undefined],
  [
    'plain boxes',
    ['Alice', 'Bob'],
    (name: string) => `<div><div><span>${name}</span></div><div><button>Delete</button></div></div>`,
  ],
])('%s that re-sort by themselves make the ref stale, and nobody is deleted', async (_kind, names, row) => {
  const { call, ref, page } = await open(list(names, row));
  await page.evaluate('names.reverse(); draw()');
  await call('read_page', { query: 'nothing of the list' });
  const result = await call('click_element', { ref: ref('button "Delete"') });
  expect(result).toMatchObject({
    status: 'failed',
    code: 'stale_ref',
    text: expect.stringContaining(names[1] as string),
  });
  expect(await page.evaluate('names')).toEqual(names.toReversed());

  // The failure showed the page as it is, so the same ref now means what it shows.
  await call('click_element', { ref: ref('button "Delete"') });
  expect(await page.evaluate('names')).toEqual([names[0]]);
});

test('a row that is given a new number, as in a virtual list, makes the ref stale', async () => {
  const { call, ref, page } = await open(list(['Row 1', 'Row 2']));
  await page.evaluate(`names = ['Row 41', 'Row 42']; draw()`);
  expect((await call('click_element', { ref: ref('button "Delete"') })).code).toBe('stale_ref');
});

test('of two deletions planned together, the second is refused once the first has shifted the rows', async () => {
  const { call, ref, page } = await open(list(['Alice', 'Bob', 'Carol']));
  const results = await Promise.all([0, 1].map((nth) => call('click_element', { ref: ref('button "Delete"', nth) })));
  expect(results.map(({ code }) => code)).toEqual([undefined, 'stale_ref']);
  expect(await page.evaluate('names')).toEqual(['Bob', 'Carol']);
});

test.each([
  ['a clock', 'new Date().toISOString().slice(11, 23)'],
  ['a counter', `'waited ' + ticks`],
  ['an age', `ticks + ' seconds ago'`],
])('%s in the row, or in the name, does not make a ref stale', async (_kind, expression) => {
  const { call, text, page } = await open(`<ul><li>Alice <i></i> <button onclick="this.id = 'a'">Delete</button></ul>
    <button onclick="this.id = 'b'">Resend <i></i></button><script>var ticks = 0;
    (tick = () => { ticks++; for (const i of document.querySelectorAll('i')) i.textContent = ${expression} })(); setInterval(tick, 150)</script>`);
  await page.waitForFunction(`ticks > ${Number(await page.evaluate('ticks')) + 1}`);
  const refs = [...text.matchAll(/\[(e\d+)\]/g)].map((match) => match[1]);
  await Promise.all(refs.map((ref) => call('click_element', { ref })));
  expect(await page.locator('#a, #b').count()).toBe(2);
});

test('a button that has changed its meaning, or has gone, is stale, and the change is shown', async () => {
  const { call, ref, page } = await open(
    '<button id=a onclick="document.title = 1">Cancel</button><p><button id=b>Old</button>',
  );
  await page.evaluate(`a.textContent = 'Pay'`);
  expect(await call('click_element', { ref: ref('button "Cancel"') })).toMatchObject({ code: 'stale_ref' });
  await page.evaluate(`b.outerHTML = '<button>New</button>'`);
  const { code, text } = await call('click_element', { ref: ref('button "Old"') });
  expect([code, await page.title()]).toEqual(['stale_ref', '']);
  expect(refOf(text, 'button "New"')).not.toBe(ref('button "Old"'));
});

test('a button under a heading that has changed by itself is stale, unless only a count has', async () => {
  const { call, page } = await open(`<section><header><h2 id=title>Chat with Ann (2)</h2></header>
    <button onclick="document.title = document.querySelector('h2').textContent">Send</button></section>
    <section><h2>News</h2><button>More</button></section>`);
  const rename = (text: string) => page.locator('#title').evaluate((title, to) => title.replaceChildren(to), text);
  await rename('Chat with Ann (3)');
  expect((await call('click_element', { ref: 'e1' })).status).toBe('ok');
  await rename('Chat with Bob');
  expect((await call('click_element', { ref: 'e1' })).code).toBe('stale_ref');
  expect(await page.title()).toBe('Chat with Ann (3)');
  await rename('Chat with Eve');
  expect((await call('click_element', { ref: 'e2' })).status).toBe('ok');
});
