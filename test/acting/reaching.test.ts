import { expect, test } from 'vitest';
import { open, refOf } from '../support/session.js';
import { casePage } from './cases.js';

test('what opens a menu has a ref, whatever its role', async () => {
  const { call, ref } = await open(casePage('menu-role-trigger'));
  expect((await call('click_element', { ref: ref('"Create"') })).text).toContain('menuitem "New repository"');
  expect((await call('click_element', { ref: ref('"Add File"') })).text).toContain('menuitem "New File"');
  expect((await call('click_element', { ref: ref('"Open With"') })).text).toContain('Chose Open With');
});

test('controls that are kept off screen until a hover are marked, and clicked', async () => {
  const { call, ref, snapshot, page } = await open(casePage('offscreen-hover'));
  expect(snapshot).toMatch(/"Quick Edit" \[e\d\] on-hover[\s\S]*"Permalinks" \[e\d\] on-hover/);
  expect((await call('click_element', { ref: ref('button "Quick Edit"') })).text).toContain('Editing');
  await call('click_element', { ref: ref('link "Permalinks"') });
  expect(page.url()).toMatch(/#perma$/);
});

test('End on the page scrolls a lazy feed while a field has the focus', async () => {
  const { call, ref } = await open(`<input autofocus><div id=feed style="padding-top:3000px">Post 1</div>
    <script>addEventListener('scroll', () => scrollY > 2000 && feed.append(' Post 2'))</script>`);
  expect((await call('type_in_page', { ref: ref('scrollable "page"'), key: 'End' })).text).toContain('Post 2');
});

test('a box that moves on the wheel alone scrolls by keys, and a wide grid scrolls sideways', async () => {
  const { call, snapshot, page } = await open(`<div id=box aria-label=Log style="height:200px;overflow:hidden">
      <div id=rows style="height:3000px">Rows</div></div>
    <div id=grid style="width:400px;height:100px;overflow:auto"><div style="width:3000px;height:500px">Cells</div></div>
    <script>var y = 0; box.addEventListener('wheel', ({ deltaY }) => {
      y = Math.max(0, Math.min(2800, y + Math.min(deltaY, 1000))); rows.style.translate = '0 ' + -y + 'px' })</script>`);
  const ref = refOf(snapshot, 'scrollable "Log"');
  await call('type_in_page', { ref, key: 'PageDown' });
  expect(await page.evaluate('y')).toBe(175);
  await call('type_in_page', { ref, key: 'End' });
  await call('type_in_page', { selector: '#grid', key: 'ArrowRight' });
  expect(await page.evaluate('[y, grid.scrollLeft]')).toEqual([2800, 350]);
});
