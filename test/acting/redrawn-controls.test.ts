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
