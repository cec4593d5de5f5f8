import { expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';

/** Pages are read in a browser whose scripts get 256 MB of heap, and within the deadline of a test. */
async function openCapped(script: string) {
  const { url } = await serve({ '/': '<p>Before</p><div id="box"></div><p id="after">After</p>' });
  const session = await launch({ browser: { args: ['--js-flags=--max-old-space-size=256'] } });
  const { pageId } = await session.openBrowserPage({ url });
  await session.page(pageId).evaluate(`{ ${script} } 0`);
  return (args = {}) => session.readPage({ pageId, ...args }).then(({ data }) => data);
}

test('past a million elements the reading ends with a mark, and the rest is reached by selector', async () => {
  const read = await openCapped(`box.innerHTML = '<wbr hidden>'.repeat(1_000_001)`);
  expect((await read()).snapshot).toMatch(/^Before\n… cut at the limit of 1000000 elements;[^\n]+$/);
  expect((await read({ selector: '#after' })).snapshot).toBe('After');
});

test('past ten million characters likewise, and the first result is of the usual size', async () => {
  // The browser need not lay out a text that is so far down.
  const read = await openCapped(`box.style = 'content-visibility: auto; margin-top: 9999px';
    box.textContent = 'a word of text '.repeat(2_000_000)`);
  const { snapshot, cursor } = await read();
  expect(snapshot.length).toBeLessThan(60_000);
  const end = await read({ cursor: cursor?.replace(/\d+$/, '9999900') });
  expect(end.snapshot).toMatch(/^[a-z ]{50,150}\n… cut at the limit of 10000000 characters;[^\n]+$/);
});

test('what is nested more than 700 deep is marked, and the rest is read', async () => {
  const read = await openCapped(`let inner = box;
    for (let depth = 0; depth < 1000; depth++) inner = inner.appendChild(document.createElement('span'));
    inner.textContent = 'Bottom';`);
  expect((await read()).snapshot).toBe('Before\n… nested too deeply to read\nAfter');
});
