import { expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { open } from './tab.js';

const form = (name: string) => `<input aria-label="${name}"><button
  onclick="this.nextSibling.textContent = '${name} got ' + this.previousSibling.value">Send ${name}</button><p></p>`;

async function submit(tab: Awaited<ReturnType<typeof open>>, name: string) {
  await tab.call('type_in_page', { ref: tab.ref(`textbox "${name}"`), text: 'hello' });
  return (await tab.click(`button "Send ${name}"`)).text;
}

test('same-origin, cross-origin and nested frames make one tree, with refs that work at every depth', async () => {
  const inner = await serve({ '/': form('nested') });
  const other = await serve({ '/': `${form('cross')}<iframe title="Nested" src="${inner.url}" height="80"></iframe>` });
  const tab = await open({
    '/': `<p>Before</p><iframe title="Same" src="/same"></iframe>
      <iframe title="Cross" src="http://localhost:${other.port}" width="500" height="300"></iframe><p>After</p>`,
    '/same': form('same'),
  });
  expect(tab.text.split('\n')).toEqual([
    'Before',
    'iframe "Same"',
    '  textbox "same" [e]',
    '  button "Send same" [e]',
    'iframe "Cross"',
    '  textbox "cross" [e]',
    '  button "Send cross" [e]',
    '  iframe "Nested"',
    '    textbox "nested" [e]',
    '    button "Send nested" [e]',
    'After',
  ]);
  for (const name of ['same', 'cross', 'nested']) expect(await submit(tab, name)).toContain(`${name} got hello`);
});

test.each(['open', 'closed'])('%s shadow roots are read with slotted text once, and their refs work', async (mode) => {
  const tab = await open(`
    <div id="host"><b slot="title">Slotted title</b>Slotted body<i slot="nowhere">Unassigned</i></div>
    <script>
      const outer = host.attachShadow({ mode: '${mode}' });
      outer.innerHTML = \`<h2><slot name="title">Unused</slot></h2><p><slot></slot></p><slot name="empty">Default</slot>
        <div>${form('outer')}</div><section></section>\`;
      outer.querySelector('section').attachShadow({ mode: '${mode}' }).innerHTML = \`${form('inner')}\`;
    </script>`);
  expect(tab.text.split('\n')).toEqual([
    '## Slotted title',
    'Slotted body',
    'Default',
    'textbox "outer" [e]',
    'button "Send outer" [e]',
    'textbox "inner" [e]',
    'button "Send inner" [e]',
  ]);
  for (const name of ['outer', 'inner']) expect(await submit(tab, name)).toContain(`${name} got hello`);
});
