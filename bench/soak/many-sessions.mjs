import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BrowserSession, memoryStorage } from '../../dist/index.js';
import { number, table } from '../support/format.mjs';
import { median, timed } from '../support/measure.mjs';
import { launchSession } from '../support/session.mjs';
import { Agent } from './agent.mjs';
import { startSite } from './site.mjs';

const STATUSES = ['ok', 'failed', 'invalid_call', 'denied_by_rule', 'denied_by_policy', 'declined', 'interrupted'];
/** By the default limits: 15 s for a document, 5 s for a step on either side of it, and 3 s to settle. */
const DEADLINE_MS = 28_000;
const ROUNDS = 10;
const WARM_UP_ROUNDS = 3;
/** What the last round may hold beyond the first after warm-up. */
const MAX_GROWTH = { heap: 1.15, handles: 1.15 };

/** Random calls from many sessions at once on one browser. */
export async function soakManySessions({ calls, sessions, seed }, collectGarbage) {
  const faults = [];
  const site = await startSite();
  const root = await mkdtemp(join(tmpdir(), 'tabwarden-soak-'));
  // A session starts the browser: by Playwright's switches alone, each window renders parts of Chromium's own interface.
  const host = await launchSession();
  const { pageId: hostPage } = await host.openBrowserPage({ url: `${site.url}/host/0` });
  const instance = host.page(hostPage).context().browser();
  const hostContexts = instance.contexts().length;
  const agents = await Promise.all(Array.from({ length: sessions }, (_, index) => startAgent(index)));
  const times = [];
  const outcomes = new Map();
  const rounds = [];
  const { ms: totalMs } = await timed(async () => {
    for (let round = 1; round <= ROUNDS; round++) {
      await Promise.all(agents.map((agent) => play(agent, calls / sessions / ROUNDS)));
      rounds.push(await measure());
      console.error(`${times.length} calls:`, rounds.at(-1), `${faults.length} faults`);
    }
  });
  await Promise.all(agents.map(({ session }) => session.close()));
  const leftOver = instance.contexts().length - hostContexts;
  if (leftOver > 0) faults.push(`${leftOver} contexts outlived their sessions`);
  await host.close();
  site.close();
  await rm(root, { recursive: true });

  for (const [what, most] of Object.entries(MAX_GROWTH)) {
    const growth = rounds.at(-1)[what] / rounds[WARM_UP_ROUNDS - 1][what];
    if (growth > most) faults.push(`${what} grew ${number(growth)} times after warm-up`);
  }
  return { summary: summary(), faults };

  async function startAgent(index) {
    const name = `owner-${index}-only`;
    const session = await BrowserSession.launch({
      workspace: { root },
      policy: { allowEverything: true },
      storage: memoryStorage(),
      browser: { instance },
    });
    session.on('error', (error) => faults.push(`${name} reported: ${error.message}`));
    return new Agent({ name, session, url: `${site.url}/${name}/0`, random: seeded(seed * 1000 + index) });
  }

  async function play(agent, moves) {
    for (let move = 0; move < moves; move++) {
      const overdue = setTimeout(() => console.error(`A call of ${agent.name} is past its deadline.`), DEADLINE_MS);
      const { ms, value } = await timed(() => agent.move());
      clearTimeout(overdue);
      const { status, code, text } = value.result;
      const outcome = status === 'failed' ? `failed: ${code}` : status;
      times.push(ms);
      outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
      const stranger = text.match(/owner-\d+-only/g)?.find((name) => name !== agent.name);
      if (stranger) faults.push(`${agent.name} was shown something of ${stranger}: ${text}`);
      if (ms > DEADLINE_MS) faults.push(`${value.tool} took ${number(ms)} ms: ${text}`);
      if (!STATUSES.includes(status) || code === 'browser_error')
        faults.push(`${value.tool} ended as ${outcome}: ${text}`);
    }
  }

  /** With the pages closed, so that what is counted is what they left behind. */
  async function measure() {
    const closeAll = ({ session }) => session.pages().map(({ pageId }) => session.call('close_page', { pageId }));
    await Promise.all(agents.flatMap(closeAll));
    collectGarbage();
    const handles = process.report.getReport().libuv.length + process.getActiveResourcesInfo().length;
    return { calls: times.length, heap: process.memoryUsage().heapUsed / 2 ** 20, handles };
  }

  function summary() {
    const crashes = agents.reduce((sum, agent) => sum + agent.crashes, 0);
    const ended = [...outcomes]
      .sort((a, b) => b[1] - a[1])
      .map(([outcome, count]) => `${number(count)} \`${outcome}\``);
    return [
      `${number(times.length)} calls over ${sessions} sessions (seed ${seed}) took ${number(totalMs / 1000)} s, with ${crashes} ` +
        `renderers killed and ${faults.length} faults. The median call took ${number(median(times))} ms and the longest ` +
        `${number(Math.max(...times))} ms. They ended as: ${ended.join(', ')}.`,
      table(
        ['After calls', ...rounds.map((round) => number(round.calls))],
        [
          ['Heap, MB', ...rounds.map((round) => round.heap)],
          ['Handles', ...rounds.map((round) => round.handles)],
        ],
      ),
    ].join('\n\n');
  }
}

/** The Park-Miller generator: enough to choose moves by, and the same on every machine. */
function seeded(start) {
  let state = (start * 7_919_311) % 2_147_483_647 || 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
