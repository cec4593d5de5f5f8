// Stands in for a model: it makes the calls that one would, and reads the same results.
import { setTimeout as pause } from 'node:timers/promises';

/** By code, or else by status. A result's own text is written for a model. */
const STOPPED = {
  dialog_open: 'A dialog is open on the page, so I stopped. Answer it, and run me again.',
  page_closed: 'The tab was closed, so I stopped.',
  declined: 'You declined that, so I stopped.',
  interrupted: 'Stopped.',
  denied_by_rule: 'This mode does not allow that step, so I stopped.',
  denied_by_policy: 'The browser rules do not allow that step, so I stopped.',
};

export async function runAgent({ session, say, supplierUrl, pauseMs, whilePersonIsBusy, signal }) {
  /** Gives nothing if the person cut in, which is no failure. */
  async function attempt(tool, args) {
    await pause(pauseMs, undefined, { signal });
    await whilePersonIsBusy(signal);
    const result = await session.call(tool, args, { signal });
    if (result.code === 'taken_over') return undefined;
    // A reading of a page with a dialog is `ok`, and holds the dialog alone.
    if (result.data?.dialog) throw new Error(STOPPED.dialog_open);
    if (result.status === 'ok') return result;
    // A model would try another way after a failure. It too must wait for the person when `stop` is set.
    throw new Error(STOPPED[result.code] ?? STOPPED[result.status] ?? 'That step failed, so I stopped.');
  }
  /** For a step that is safe to repeat. */
  const call = async (tool, args) => (await attempt(tool, args)) ?? call(tool, args);

  say('I’ll find where the shop shows its stock.');
  await call('search_files', { query: 'in stock' });
  const source = await call('read_file', { path: 'index.html' });
  await call('read_file', { path: 'shop.css' });

  say('Now the page itself, and whether the cart works.');
  const { pageId } = await call('open_local_preview', { path: 'index.html' });
  const read = async () => (await call('read_page', { pageId, full: true })).text;
  const cartIn = (text) => /Cart\D*(\d+)/.exec(text)?.[1];
  let shop = await read();
  // A click that was cut short may have landed, so the cart says whether to make it again.
  for (const before = cartIn(shop); cartIn(shop) === before; ) {
    const ref = /button "Add Arc to cart" \[(\w+)\]/.exec(shop)?.[1];
    const clicked = await attempt('click_element', { pageId, ref });
    shop = await read();
    if (clicked && cartIn(shop) === before) throw new Error('The cart did not change, so I stopped.');
  }

  say('It works. The Dune lamp’s count may be out of date, so I’ll check with the supplier.');
  const supplier = await call('open_browser_page', { url: supplierUrl });
  const stock = await call('read_page', { pageId: supplier.pageId, full: true });
  const count = /Dune \| (\d+)/.exec(stock.text)?.[1];
  if (!count) throw new Error('The supplier’s page does not list the Dune lamp.');

  const [oldText, shown] = /id="dune">(\d+) in stock/.exec(source.text);
  if (shown === count) return say(`The supplier has ${count}, as the shop says. Nothing to change.`);
  say(`The supplier has ${count}, and the shop says ${shown}. I’ll take a baseline, correct that, and compare.`);
  await call('verify', {});
  await call('edit_file', { path: 'index.html', oldText, newText: `id="dune">${count} in stock` });
  await call('read_page', { pageId, waitFor: `${count} in stock` });
  const { changed } = (await call('verify', {})).data;
  say(
    `Done: the preview shows ${count} in stock.${changed ? ' What differs is under Changes, for you to accept.' : ''}`,
  );
}

/** A model would get `picked.text` with the person's next message. */
export function replyToPick({ data: { control, sites } }) {
  const { component, place } = sites.find(({ place }) => place?.line && place.status !== 'library') ?? {};
  const source = place ? `written at ${place.file}:${place.line}` : 'whose source I cannot tell';
  return `That is ${control}${component ? ` in <${component}>` : ''}, ${source}.`;
}
