import { expect, onTestFinished, test } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { open } from '../support/session.js';
import { SHOP } from './shop.js';
import { SNIPPETS } from './snippets.js';

const AsyncFunction = (async () => undefined).constructor as FunctionConstructor;
const GROUP_SIZE = 12;
const entries = Object.entries(SNIPPETS);
// A session for each snippet would cost more than the snippets do.
const groups = entries.flatMap((_, at) => (at % GROUP_SIZE === 0 ? [entries.slice(at, at + GROUP_SIZE)] : []));

test.for(groups.map((group) => ({ group, from: group[0]?.[0], to: group.at(-1)?.[0] })))(
  'gives what plain Playwright gives, from $from to $to',
  { timeout: 240_000 },
  async ({ group }) => {
    const { call, page, server } = await open(SHOP);
    const plain = await (await sharedBrowser()).newPage({ viewport: page.viewportSize() });
    onTestFinished(() => plain.close());
    for (const [name, code] of group) {
      await plain.unrouteAll();
      await Promise.all([plain.goto(server.url), page.goto(server.url)]);
      const [expected, result] = await Promise.all([
        new AsyncFunction('page', code)(plain),
        call('run_playwright_code', { code, timeoutMs: 60_000 }),
      ]);
      expect.soft(result.data, `${name}: ${result.text}`).toHaveProperty('value', JSON.parse(JSON.stringify(expected)));
    }
  },
);
