import assert from 'node:assert/strict';
import { APPS, Driver, SESSION_OPTIONS, withApp } from '../support/apps.mjs';
import { number, spread, table } from '../support/format.mjs';
import { alternate, median, timed, tokens } from '../support/measure.mjs';
import { launchSession } from '../support/session.mjs';

const ROUNDS = 15;

export const title = 'Reading real applications';

export const method = `
On each page of the [real applications](../../test/apps), signed in, \`read_page\` with \`full\` and
\`page.ariaSnapshot({ mode: 'ai' })\` take turns on one tab, ${ROUNDS} times each. Such a read walks the whole page. The target
is 3 times as fast in the median and never under 1.5, in 0.35 of the tokens in the median and never over 0.6.`;

export async function run() {
  const pages = [];
  for (const app of APPS) pages.push(...(await withApp(app, ({ url }) => measure(app, url))));
  const rows = pages.map(({ name, ours, theirs, speed, size, share }) => [
    name,
    spread(ours),
    spread(theirs),
    speed,
    size,
    share.toFixed(2),
  ]);
  const [speeds, shares] = [pages.map(({ speed }) => speed), pages.map(({ share }) => share)];
  return [
    `Times as fast: ${spread(speeds)}. Share of the tokens: ${spread(shares)}. Pages: ${number(pages.length)}.`,
    table(['page', 'ours, ms', 'theirs, ms', 'times as fast', 'our tokens', 'share'], rows),
  ].join('\n\n');
}

async function measure(app, url) {
  const session = await launchSession(SESSION_OPTIONS);
  try {
    const first = new Driver(session, url);
    await app.signIn?.(first);
    if (first.pageId) await first.call('close_page');
    const results = [];
    for (const [path, landmarks] of Object.entries(app.pages)) {
      // In a tab that has navigated, Playwright's refs are longer.
      const page = new Driver(session, url);
      await page.goto(path);
      for (const text of landmarks) await page.waitFor(text);
      const reads = [() => page.read(), () => session.page(page.pageId).ariaSnapshot({ mode: 'ai' })];
      const samples = await alternate(ROUNDS, reads, timed);
      for (const { value } of samples[0]) for (const text of landmarks) assert(value.includes(text), `No "${text}".`);
      const [ours, theirs] = samples.map((each) => each.map(({ ms }) => ms));
      const [size, theirSize] = samples.map((each) => tokens(each.at(-1).value));
      const name = `${app.name} \`${path}\``;
      results.push({ name, ours, theirs, speed: median(theirs) / median(ours), size, share: size / theirSize });
      await page.call('close_page');
    }
    return results;
  } finally {
    await session.close();
  }
}
