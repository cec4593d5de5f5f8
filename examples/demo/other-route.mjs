// The part of the demo in which an edit breaks a page that the agent is not looking at.
import { setTimeout as sleep } from 'node:timers/promises';

const [GOOD, BAD] = ['month.bills.reduce', 'month.items.reduce'];
const PATIENCE_MS = 60_000;

export async function breakAndFixOtherRoute({ session, call, mustShow }, pageId) {
  await call('save_flow', { pageId, name: 'split' });
  await call('edit_file', { path: 'history.js', oldText: GOOD, newText: BAD });

  // A model would go on with its work, and get the news with a later result.
  let result = { text: '' };
  for (const end = Date.now() + PATIENCE_MS; !result.text.includes('is broken') && Date.now() < end; await sleep(200)) {
    result = await session.call('read_page', { pageId });
  }
  console.log(`\n> read_page, a moment later\n${result.text.replace(/^/gm, '  ')}`);
  mustShow(result, 'history.js:3');

  await call('edit_file', { path: 'history.js', oldText: BAD, newText: GOOD });
  mustShow(await call('verify', {}), '<unchanged>');
}
