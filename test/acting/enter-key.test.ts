import { expect, test } from 'vitest';
import { open } from '../support/session.js';

test("Enter submits a form without waking the page's guard for unsaved changes", { repeats: 4 }, async () => {
  const { call, ref } = await open({
    '/': `<form action=/saved onkeyup="dirty = true" onsubmit="dirty = false"><input aria-label=Name></form>
      <script>let dirty; onbeforeunload = (event) => { if (dirty) event.preventDefault() }</script>`,
    '/saved': 'Saved.',
  });
  const { text } = await call('type_in_page', { ref: ref('textbox "Name"'), text: 'lamps', submit: true });
  expect(text).toContain('Saved.');
});
