import { expect, test } from 'vitest';
import { showsText } from '../../src/snapshot/query.js';
import { open } from './tab.js';

test('query and waitFor find a phrase that runs across a link or across cells', async () => {
  const tab = await open(`<h1>Help</h1><p>See the <a href="#r">returns policy</a> before you refund.</p>
    <h1>Orders</h1><table><tr><th>Name<th>State<tr><td>Bob<td>paid<tr><td>Ann<td>paid<tr><td>paid<td>Ann</table>`);
  expect(await tab.read({ query: 'ann paid' })).toBe('# Orders\n| Name | State |\n…\n| Ann | paid |');
  expect(await tab.read({ query: 'the returns policy before' })).toContain('# Help\nSee the link');
  for (const waitFor of ['the returns policy before', 'Bob paid']) {
    expect((await tab.call('read_page', { waitFor })).status).toBe('ok');
  }
});

test.each([
  ['checkbox "Buy milk" [e1] checked\nbutton "Delete" [e2]', 'Buy milkDelete', true],
  ['checkbox "Buy milk" [e1]\nbutton "Remove" [e2]', 'Buy milk×', true],
  ['Two link "lamp" [e1] s (new)', 'two lamps (new)', true],
  ['To do\nNew task', 'Done', false],
  ['| 1 | 5 |', '15', false],
  ['15 left', '1.5 left', false],
  ['Saving', '✓', false],
])('whether %j shows %j', (snapshot, text, expected) => {
  expect(showsText(snapshot, text)).toBe(expected);
});
