import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { spread, table } from '../support/format.mjs';
import { median, repeat, timed } from '../support/measure.mjs';
import { launchSession } from '../support/session.mjs';

const WARM_UP = 20;
const ROUNDS = 100;
const HTML = `<title>Shop</title><ul>${'<li>Lamp <button>Buy</button>'.repeat(10)}</ul>`;
const SNIPPETS = {
  'the title': (page) => page.title(),
  'ten locator reads': async (page) => {
    const texts = [];
    for (const item of await page.locator('li').all()) texts.push(await item.innerText());
    return texts;
  },
};

export const title = 'Running code';
export const method = `Each snippet runs on one small page by turns: directly on the Playwright page, and through
\`run_playwright_code\`, which also checks the protected fields, makes a new interpreter and reads the page's change.
The added time is the median of ${ROUNDS} paired differences, after ${WARM_UP} rounds of warm-up.`;

export async function run() {
  const server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(HTML));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const session = await launchSession();
  try {
    const { pageId } = await session.openBrowserPage({ url: `http://127.0.0.1:${server.address().port}` });
    const sandboxed = (snippet) => timed(() => session.runPlaywrightCode({ pageId, code: String(snippet) }));
    const first = await sandboxed(() => 1);
    const rows = [];
    for (const [name, snippet] of Object.entries(SNIPPETS)) {
      const rounds = await repeat(WARM_UP + ROUNDS, async () => {
        const direct = await timed(() => snippet(session.page(pageId)));
        const tool = await sandboxed(snippet);
        assert.deepEqual(tool.value.data.value, direct.value);
        return { direct: direct.ms, tool: tool.ms };
      });
      const warm = rounds.slice(WARM_UP);
      const times = ['direct', 'tool'].map((way) => spread(warm.map((round) => round[way])));
      rows.push([name, ...times, median(warm.map(({ direct, tool }) => tool - direct))]);
    }
    const results = table(['snippet', 'direct, ms', 'through the tool, ms', 'added, ms'], rows);
    return `${results}\n\nThe first run of a session, which loads the sandbox, took ${Math.round(first.ms)} ms.`;
  } finally {
    await session.close();
    server.close();
  }
}
