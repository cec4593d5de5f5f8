import assert from 'node:assert/strict';
import { withSite } from '../site/server.mjs';
import { spread, table } from '../support/format.mjs';
import { alternate, median, timed } from '../support/measure.mjs';
import { launchSession } from '../support/session.mjs';

const ROUNDS = 25;

export const title = 'A click beside its floor';

export const method = `
The floor is the least that a click and its result can cost: three mouse events sent together, then one call that waits
for a frame and returns what a \`MutationObserver\` saw. It takes turns with \`click_element\` on one tab, ${ROUNDS} times each.
The target is 1.5 times the floor.`;

const OBSERVE = `var changes = [];
  new MutationObserver((records) => changes.push(...records.map(({ target }) => target.textContent)))
    .observe(document, { subtree: true, childList: true, characterData: true })`;
const AFTER_A_FRAME = 'new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(changes.splice(0)))))';

export async function run() {
  const session = await launchSession();
  try {
    const rows = await withSite(async (site) => [
      ['small page', ...(await compare(session, site.table(5)))],
      ['table of 5,000 rows', ...(await compare(session, site.table(5000)))],
    ]);
    return table(['page', 'ours, ms', 'floor, ms', 'times the floor'], rows);
  } finally {
    await session.close();
  }
}

async function compare(session, url) {
  const { pageId, text } = await session.openBrowserPage({ url, forceNew: true });
  const [, ref] = /button "Save" \[(\w+)/.exec(text);
  const page = session.page(pageId);
  const cdp = await page.context().newCDPSession(page);
  await cdp.send('Runtime.evaluate', { expression: OBSERVE });
  const box = await page.locator('button').first().boundingBox();
  const at = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const press = { ...at, button: 'left', clickCount: 1 };

  const ours = async () => (await session.clickElement({ pageId, ref })).text;
  const floor = async () => {
    await Promise.all([
      cdp.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...at }),
      cdp.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...press }),
      cdp.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...press }),
    ]);
    const evaluation = { expression: AFTER_A_FRAME, awaitPromise: true, returnByValue: true };
    return (await cdp.send('Runtime.evaluate', evaluation)).result.value.join();
  };
  let clicks = 0;
  const [ourMs, floorMs] = await alternate(ROUNDS, [ours, floor], async (click) => {
    // What the last click left to do in the page is not this one's.
    await cdp.send('Runtime.evaluate', { expression: AFTER_A_FRAME, awaitPromise: true });
    const { ms, value } = await timed(click);
    assert(value.includes(`Saved ${++clicks} times`), `Click ${clicks} is not in its result.`);
    return ms;
  });
  await session.closePage({ pageId });
  return [spread(ourMs), spread(floorMs), median(ourMs) / median(floorMs)];
}
