import { createServer } from 'node:http';
import { number, table } from '../support/format.mjs';
import { timed } from '../support/measure.mjs';
import { launchSession } from '../support/session.mjs';

const ROUNDS = 10;
const WARM_UP_ROUNDS = 2;
const MAX_GROWTH_MB = 30;
/** In each step the page logs 50 lines and makes 10 requests, one of which posts 512 KB, and the agent makes one call. */
const PAGE = `<!doctype html><title>Busy</title>
<button onclick="this.textContent = 'Count ' + ++clicks">Count</button><input aria-label=Text>
<script>
  let clicks = 0;
  async function work(step) {
    for (let line = 0; line < 49; line++) console.log('step', step, 'line', line, line % 10 ? { line } : { at: { line } });
    console.error('step', step, 'failed');
    const post = fetch('/sink', { method: 'POST', body: String(step).padEnd(512 * 1024, 'x') });
    const gets = Array.from({ length: 9 }, (_, n) => fetch((n ? '/data' : '/absent') + '?' + step + '-' + n));
    for (const answer of [post, ...gets]) await (await answer).text();
  }
</script>`;
const CALLS = [
  ['click_element', { selector: 'button' }],
  ['read_page', {}],
  ['read_console', { level: 'error', query: 'step 1' }],
  ['type_in_page', { selector: 'input', key: 'End' }],
  ['read_network', {}],
  ['read_page', { full: true }],
  ['inspect_element', { selector: 'button', css: ['color'] }],
  ['read_console', {}],
];

/** Keeps one tab open and busy, and measures the host's memory with the tab still open. */
export async function soakBusyTab(steps, collectGarbage) {
  const served = { requests: 0, bytes: 0 };
  const server = createServer((request, response) => {
    served.requests++;
    request.on('data', (chunk) => {
      served.bytes += chunk.length;
    });
    request.on('end', () => {
      const [type, body] =
        request.url === '/' ? ['text/html', PAGE] : ['application/json', JSON.stringify('x'.repeat(2000))];
      response.writeHead(request.url.startsWith('/absent') ? 404 : 200, { 'content-type': type }).end(body);
    });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const session = await launchSession();
  const { pageId } = await session.openBrowserPage({ url: `http://127.0.0.1:${server.address().port}/` });
  const faults = [];
  const rounds = [];
  const { ms } = await timed(async () => {
    for (let step = 1; step <= steps; step++) {
      const [tool, args] = CALLS[step % CALLS.length];
      const [{ status, text }] = await Promise.all([
        session.call(tool, { pageId, ...args }),
        session.page(pageId).evaluate(`work(${step})`),
      ]);
      if (status !== 'ok') faults.push(`${tool} on the busy tab ended as ${status}: ${text}`);
      if (step < ((rounds.length + 1) * steps) / ROUNDS) continue;
      // Buffers are freed by the collection after the one that finds them unused.
      collectGarbage();
      collectGarbage();
      const { heapUsed, external } = process.memoryUsage();
      rounds.push({ step, megabytes: (heapUsed + external) / 2 ** 20 });
      console.error(`${step} calls on the busy tab:`, rounds.at(-1));
    }
  });
  const { entries, dropped, cursor } = (await session.readConsole({ pageId })).data;
  if (!cursor || dropped + entries.length > steps * 50 || !entries.at(-1)?.text.includes(`step ${steps} `)) {
    faults.push('read_console does not end with what the busy tab logged last');
  }
  await session.close();
  server.closeAllConnections();
  server.close();

  const sizes = rounds.map(({ megabytes }) => megabytes);
  const growth = Math.max(...sizes.slice(WARM_UP_ROUNDS - 1)) - sizes[WARM_UP_ROUNDS - 1];
  if (growth >= MAX_GROWTH_MB) faults.push(`the host grew by ${number(growth)} MB beside the busy tab`);
  const summary = [
    `One tab logged ${number(steps * 50)} lines, made ${number(served.requests)} requests and posted ` +
      `${number(served.bytes / 1e9)} GB during ${number(steps)} calls, in ${number(ms / 1000)} s, with ${faults.length} faults. ` +
      `After warm-up the host's memory grew by at most ${number(growth)} MB.`,
    table(['After calls', ...rounds.map(({ step }) => number(step))], [['Heap and buffers, MB', ...sizes]]),
  ].join('\n\n');
  return { summary, faults };
}
