// Stands in for a model: it makes the calls that one would, and reads the same results.
import { setTimeout as pause } from 'node:timers/promises';

/** A result's own text is written for a model. */
const STOPPED = {
  declined: 'You declined that, so I stopped.',
  interrupted: 'Stopped.',
  denied_by_rule: 'This mode does not allow that step, so I stopped.',
  denied_by_policy: 'The browser rules do not allow that step, so I stopped.',
};

export async function runAgent({ session, say, supplierUrl, pauseMs, whilePaused, signal }) {
  async function call(tool, args) {
    await pause(pauseMs);
    await whilePaused();
    const result = await session.call(tool, args, { signal });
    // A model would try another way after a failure. It too must wait for the person when `stop` is set.
    if (result.status !== 'ok') throw new Error(STOPPED[result.status] ?? 'That step failed, so I stopped.');
    return result;
  }
  const refOf = (control, { text }) => new RegExp(`${control} \\[(\\w+)\\]`).exec(text)?.[1];

  say('I’ll find where the shop shows its stock.');
  await call('search_files', { query: 'in stock' });
  const source = await call('read_file', { path: 'index.html' });
  await call('read_file', { path: 'shop.css' });

  say('Now the page itself, and whether the cart works.');
  const { pageId } = await call('open_local_preview', { path: 'index.html' });
  const shop = await call('read_page', { pageId, full: true });
  await call('click_element', { pageId, ref: refOf('button "Add Arc to cart"', shop) });

  say('It works. The Dune lamp’s count may be out of date, so I’ll check with the supplier.');
  const supplier = await call('open_browser_page', { url: supplierUrl });
  const stock = await call('read_page', { pageId: supplier.pageId, full: true });
  const count = /Dune \| (\d+)/.exec(stock.text)?.[1];
  if (!count) throw new Error('The supplier’s page does not list the Dune lamp.');

  const [oldText, shown] = /id="dune">(\d+) in stock/.exec(source.text);
  if (shown === count) return say(`The supplier has ${count}, as the shop says. Nothing to change.`);
  say(`The supplier has ${count}, and the shop says ${shown}. I’ll correct that.`);
  await call('edit_file', { path: 'index.html', oldText, newText: `id="dune">${count} in stock` });
  await call('read_page', { pageId, waitFor: `${count} in stock` });
  say(`Done: the preview shows ${count} in stock.`);
}
