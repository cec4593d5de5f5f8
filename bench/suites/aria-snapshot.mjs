import assert from 'node:assert/strict';
import { withSite } from '../site/server.mjs';
import { number, spread, table } from '../support/format.mjs';
import { lostText } from '../support/lost-text.mjs';
import { median, repeat, timed, tokens } from '../support/measure.mjs';
import { launchSession } from '../support/session.mjs';

export const title = "Beside Playwright's `ariaSnapshot`";

export const method = `
\`read_page\` with no size limit and \`page.ariaSnapshot({ mode: 'ai' })\` take turns on one tab, whose elements are all
replaced with copies before each read. The suite fails unless our snapshot holds every word of the page's \`innerText\`,
in order. The target for the document is 6 times as fast, in at most 0.42 of the tokens.`;

const ROUNDS = 3;

export async function run() {
  const session = await launchSession();
  try {
    const rows = await withSite(async (site) => [
      ['`library/stdtypes.html`', ...(await compare(session, site, site.document))],
      ['table of 5,000 rows', ...(await compare(session, site, site.table(5000)))],
    ]);
    return table(['page', 'ours, ms', 'theirs, ms', 'times as fast', 'our tokens', 'their tokens', 'share'], rows);
  } finally {
    await session.close();
  }
}

async function compare(session, site, url) {
  const { pageId } = await session.openBrowserPage({ url });
  const page = session.page(pageId);
  const ours = async () => (await session.readPage({ pageId, full: true })).text;
  const theirs = () => page.ariaSnapshot({ mode: 'ai', timeout: 120_000 });
  const [ourTokens, theirTokens] = [tokens(await ours()), tokens(await theirs())];

  const coldRead = async (read) => {
    await site.rebuild();
    return timed(read);
  };
  const rounds = await repeat(ROUNDS, async () => {
    const { ms, value } = await coldRead(ours);
    assert.deepEqual(lostText(await page.evaluate('document.body.innerText'), value).slice(0, 10), []);
    return [ms, (await coldRead(theirs)).ms];
  });
  await session.closePage({ pageId });

  const [ourMs, theirMs] = [rounds.map(([ms]) => ms), rounds.map(([, ms]) => ms)];
  const speed = number(median(theirMs) / median(ourMs));
  return [spread(ourMs), spread(theirMs), speed, ourTokens, theirTokens, (ourTokens / theirTokens).toFixed(2)];
}
