import assert from 'node:assert/strict';
import { installPeers, PEERS, refOf, takesPart, withDriver } from '../contenders/index.mjs';
import { browse } from '../contenders/tabwarden.mjs';
import { withSite } from '../site/server.mjs';
import { spread, table } from '../support/format.mjs';
import { repeat } from '../support/measure.mjs';
import { launchSession } from '../support/session.mjs';

export const title = 'Waiting for what an action caused';

export const method = `
The page has a clock that ticks every 50 ms and a poll that never ends. An action starts delayed work, and the table
counts how often its first result holds the final state. The lag runs from the end of the work, by the page's clock, to
the result; the target is a median within 100 ms. Tabwarden does the five kinds of work side by side, in five tabs.`;

const OUR_ROUNDS = 100;
const PEER_ROUNDS = 2;
const LONGEST_WORK_MS = 1000;

const WORK = {
  'fetch, 300 ms': 'button "Fetch"',
  'timer, 1 s down to 100 ms': 'button "Timer"',
  'debounce, 300 ms': 'textbox "Search"',
  'transition, 300 ms': 'button "Transition"',
  'timer, fetch, transition, timer': 'button "Chain"',
};

export async function run() {
  await installPeers();
  const peers = PEERS.filter((peer) => takesPart(peer, 'settle'));
  const controls = Object.values(WORK);
  return withSite(async (site) => {
    const ours = await measureOurs(site, controls);
    const each = (driver) => repeat(controls.length, (kind) => lags(driver, site, controls[kind], PEER_ROUNDS));
    const theirs = await repeat(peers.length, (index) => withDriver(peers[index], each));
    const rows = Object.keys(WORK).map((work, kind) => [
      work,
      `${ours[kind].length} of ${OUR_ROUNDS}`,
      spread(ours[kind]),
      ...theirs.map((peer) => `${peer[kind].length} of ${PEER_ROUNDS}`),
    ]);
    return table(['work', 'Tabwarden', 'lag, ms', ...peers.map(({ name }) => name)], rows);
  });
}

async function measureOurs(site, controls) {
  const session = await launchSession();
  const call = async (tool, input) => {
    const { status, text } = await session.call(tool, input);
    assert.equal(status, 'ok', text);
    return text;
  };
  try {
    return await Promise.all(controls.map((control) => lags(browse(call), site, control, OUR_ROUNDS)));
  } finally {
    await session.close();
  }
}

/** The lag of each round whose result held the final state. */
async function lags(driver, site, control, rounds) {
  const ref = refOf(driver, await driver.open(site.settle), control);
  const lagsByRound = await repeat(rounds, async (round) => {
    const run = `run ${round + 1}`;
    const text = await (control.startsWith('textbox') ? driver.enter(ref, run) : driver.click(ref));
    const finished = text.match(`Finished ${run} at (\\d+)`)?.[1];
    if (finished) return [Date.now() - Number(finished)];
    // The work is still going on, and must not run into the next round.
    await new Promise((resolve) => setTimeout(resolve, LONGEST_WORK_MS));
    return [];
  });
  return lagsByRound.flat();
}
