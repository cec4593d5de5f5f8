import { expect, test } from 'vitest';
import { open } from '../support/session.js';

const TOOLBAR = `<div role=toolbar id=bar></div><p id=out></p>
  <script>
    const draw = (name) => (bar.innerHTML = '<button onclick="out.append(this.innerText)">' + name + '</button>');
    draw('New file');
  </script>`;

test('a control that is drawn again between the result and the action is still the one that is meant', async () => {
  const { page, call, ref } = await open(TOOLBAR);
  await page.evaluate("draw('New file')");
  expect(await call('click_element', { ref: ref('button "New file"') })).toMatchObject({ status: 'ok' });

  await page.evaluate("draw('Delete file')");
  expect(await call('click_element', { ref: ref('button "New file"') })).toMatchObject({ code: 'stale_ref' });
  expect(await page.innerText('#out')).toBe('New file');
});

test.for([
  ['another element', '<button class=add></button>', '<div role=button tabindex=0 class=add>&nbsp;</div>'],
  ['another icon', '<button><i class="fa fa-plus"></i></button>', '<button><i class="fa fa-trash"></i></button>'],
  ['another tooltip', '<button data-tooltip=Branch></button>', '<button data-tooltip=Move></button>'],
])('the ref of a nameless control does not pass to one with %s', async ([, before, after]) => {
  const { call, page } = await open(
    `<style>button { padding: 9px }</style><ul><li>First commit <span id=slot>${before}</span></ul>`,
  );
  await page.locator('#slot').evaluate((slot, html) => (slot.innerHTML = html), after);
  await call('read_page');
  expect((await call('click_element', { ref: 'e1' })).code).toBe('stale_ref');
});

test('a time that changes its length in a long row is no change of the row', async () => {
  const row = (name: string) =>
    `<li>${name} <time>a few seconds ago</time> ${'and so on, '.repeat(60)}<button>Tag</button>`;
  const { call, page } = await open(`<ul>${row('First')}${row('Second')}</ul>`);
  await page.evaluate(`document.querySelector('time').textContent = 'a minute ago'`);
  expect((await call('click_element', { ref: 'e1' })).status).toBe('ok');
});
