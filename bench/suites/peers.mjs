import assert from 'node:assert/strict';
import {
  installPeers,
  OURS,
  openWhole,
  PEERS,
  refOf,
  takesPart,
  withDriver,
  withDrivers,
} from '../contenders/index.mjs';
import { withSite } from '../site/server.mjs';
import { number, spread, table } from '../support/format.mjs';
import { alternate, median, timed, tokens } from '../support/measure.mjs';
import { treeMemory } from '../support/memory.mjs';

const ROUNDS = { small: 9, large: 5 };

export const title = 'Beside the peers';

export const method = `
The contenders alternate on the same Chromium and the same loopback pages, each in a process of its own, with no limit on
the size of a result: ${ROUNDS.large} rounds on the large pages, and ${ROUNDS.small} for the rest. The peers are pinned in [bench/package.json](../package.json). "Tuned" is Playwright MCP
with \`--timeout-settle=0 --codegen=none\`, DevTools MCP without its optional tool categories, and agent-browser with
\`snapshot --delta\`. A step counts every call, and every token, that a model needs to know the result.

- The first table sets Tabwarden against the best peer of each row; for the cold start, the better of the two MCP
  servers. In brackets is Tabwarden through its own MCP server.
- The document is \`library/stdtypes.html\` of Python's manual. The table has 5,000 rows with a button in each.
- Before each timed read the page replaces all its elements with copies, so no cache helps.
- The task is ten steps in a React to-do list: add four tasks, tick two, filter twice, delete one and clear the done.
  Through \`run_steps\` it is one call, by selectors and with each outcome as \`expect\`, beside the peers' ten calls.
- Memory is the proportional set size of the tool and its browser after the work on the table.`;

/** The control to use, the text to enter if any, and what the page says afterwards. */
const TASK = [
  ['textbox "New task"', 'Buy milk', '1 left, 1 shown'],
  ['textbox "New task"', 'Walk the dog', '2 left, 2 shown'],
  ['textbox "New task"', 'Pay rent', '3 left, 3 shown'],
  ['textbox "New task"', 'Call the bank', '4 left, 4 shown'],
  ['checkbox "Buy milk"', undefined, '3 left, 4 shown'],
  ['checkbox "Pay rent"', undefined, '2 left, 4 shown'],
  ['button "Active"', undefined, '2 left, 2 shown'],
  ['button "Delete Walk the dog"', undefined, '1 left, 1 shown'],
  ['button "All"', undefined, '1 left, 3 shown'],
  ['button "Clear completed"', undefined, '1 left, 1 shown'],
];

/** The targets: how many times as fast as the best peer, and what share of the leanest one's tokens, or how many. */
const ROWS = {
  readDocument: { label: 'read the document', speed: 8, share: 0.42 },
  readTable: { label: 'read the table', speed: 8, share: 0.42 },
  clickDocument: { label: 'click on the document', speed: 15, under: 100 },
  clickTable: { label: 'click on the table', speed: 25, under: 100 },
  task: { label: 'ten-step task', speed: 1.2, share: 0.4 },
  steps: { label: 'ten-step task in one call', against: 'task', speed: 1.2, share: 0.4 },
  start: { label: 'cold start to first snapshot', speed: 1.1, peers: PEERS.filter(({ mcp }) => mcp) },
  definitions: { label: 'tool definitions', under: 2600 },
};

export async function run() {
  await installPeers();
  const contenders = [...OURS, ...PEERS];
  const results = new Map(contenders.map((contender) => [contender, {}]));
  await withSite(async (site) => {
    const starting = contenders.filter((contender) => takesPart(contender, 'start'));
    const starts = await alternate(ROUNDS.small, starting, (contender) => coldStart(contender, site));
    for (const [at, ms] of starts.entries()) results.get(starting[at]).start = { ms };
    await withDrivers(contenders, (drivers) => measure(drivers, site, results));
  });
  return [againstTheBest(results), details(results), memory(results)].join('\n\n');
}

async function measure(all, site, results) {
  const driversFor = (work) => all.filter(({ contender }) => takesPart(contender, work));
  const record = async (key, drivers, rounds, work) => {
    console.error(`Measuring: ${ROWS[key].label}.`);
    const samples = await alternate(rounds, drivers, work);
    for (const [at, { contender }] of drivers.entries()) results.get(contender)[key] = summarize(samples[at]);
  };
  for (const driver of driversFor('definitions')) {
    results.get(driver.contender).definitions = { tokens: tokens(await driver.definitions()) };
  }
  await record('task', driversFor('task'), ROUNDS.small, (driver) => task(driver, site));
  const batching = all.filter(({ runSteps }) => runSteps);
  await record('steps', batching, ROUNDS.small, (driver) => taskInOneCall(driver, site));

  const pages = [
    ['Document', site.document, ['Truth Value Testing', 'Integer string conversion length limitation', 'Found a bug']],
    ['Table', site.table(5000), ['Boris Orlov', '4999', 'End of orders']],
  ];
  for (const [page, address, texts] of pages) {
    const snapshots = new Map();
    for (const driver of driversFor('click')) {
      const url = new URL(address);
      url.searchParams.set('for', all.indexOf(driver));
      snapshots.set(driver, await openWhole(driver, url.href, texts.at(-1)));
    }
    await record(`click${page}`, driversFor('click'), ROUNDS.large, (driver, round) =>
      click(driver, refOf(driver, snapshots.get(driver), 'button "Save"'), round + 1),
    );
    await record(`read${page}`, driversFor('read'), ROUNDS.large, async (driver) => {
      await site.rebuild(String(all.indexOf(driver)));
      const { ms, value } = await timed(driver.read);
      for (const text of texts) assert(value.includes(text), `The read of ${driver.contender.name} lacks "${text}".`);
      // Rebuilding the page drives the refs up, so tokens are those of the page as it was opened.
      return { ms, texts: [snapshots.get(driver)] };
    });
  }
  for (const driver of driversFor('read')) results.get(driver.contender).memory = await treeMemory(await driver.pid());
}

function coldStart(contender, site) {
  const start = performance.now();
  return withDriver(contender, async (driver) => {
    assert.match(await driver.open(site.todo), /0 left, 0 shown/);
    return performance.now() - start;
  });
}

async function task(driver, site) {
  let seen = await driver.open(site.todo);
  const total = { ms: 0, texts: [] };
  for (const [control, text, outcome] of TASK) {
    const ref = refOf(driver, seen, control);
    const { ms, value } = await timed(() => (text ? driver.enter(ref, text) : driver.click(ref)));
    assert(value.includes(outcome), `After ${control}, expected "${outcome}" in:\n${value}`);
    seen += `\n${value}`;
    total.ms += ms;
    total.texts.push(value);
  }
  return total;
}

async function taskInOneCall(driver, site) {
  await driver.open(site.todo);
  const steps = TASK.map(([control, text, expect]) => {
    const selector = control.replace(/(\w+) (".*")/, 'role=$1[name=$2]');
    return {
      tool: text ? 'type_in_page' : 'click_element',
      args: text ? { selector, text, submit: true } : { selector },
      expect,
    };
  });
  const { ms, value } = await timed(() => driver.runSteps(steps));
  assert(value.includes(TASK.at(-1)[2]), `The task did not end right:\n${value}`);
  return { ms, texts: [value] };
}

async function click(driver, ref, count) {
  const { ms, value } = await timed(() => driver.click(ref));
  assert(value.includes(`Saved ${count} times`), `Click ${count} is not in its result.`);
  return { ms, texts: [value] };
}

/** The rounds differ only in their refs, and counting a peer's tokens takes seconds, so the first stands for all. */
function summarize(samples) {
  return { ms: samples.map(({ ms }) => ms), tokens: samples[0].texts.reduce((sum, text) => sum + tokens(text), 0) };
}

function againstTheBest(results) {
  const rows = Object.entries(ROWS).map(([key, { label, speed, share, under, peers = PEERS, against = key }]) => {
    const theirs = peers.flatMap((peer) => results.get(peer)[against] ?? []);
    const ours = OURS.map((contender) => results.get(contender)[key]);
    const fastest = speed && Math.min(...theirs.map(({ ms }) => median(ms)));
    const speeds = speed ? ours.map(({ ms }) => fastest / median(ms)) : [];
    const scale = share ? Math.min(...theirs.map(({ tokens }) => tokens)) : 1;
    const sizes = share || under ? ours.map(({ tokens }) => tokens / scale) : [];
    const misses = [speeds[0] < speed && 'time', (share ? sizes[0] > share : sizes[0] >= under) && 'tokens'];
    const both = ([direct, mcp]) => (direct ? `${number(direct)} (${number(mcp)})` : '');
    return [
      label,
      both(speeds),
      speed ?? '',
      both(sizes),
      share ? `share of ${share}` : under ? `under ${number(under)}` : '',
      misses.filter(Boolean).join(', '),
    ];
  });
  return table(['work', 'times as fast (MCP)', 'target', 'tokens (MCP)', 'target', 'falls short in'], rows);
}

function details(results) {
  const rows = Object.entries(ROWS).flatMap(([key, { label }]) =>
    [...results]
      .filter(([, result]) => result[key])
      .map(([{ name }, { [key]: row }], index) => [
        index ? '' : label,
        name,
        row.ms ? spread(row.ms) : '',
        row.tokens ?? '',
      ]),
  );
  return table(['work', 'contender', 'ms', 'tokens'], rows);
}

function memory(results) {
  const rows = [...results].filter(([, { memory }]) => memory).map(([{ name }, { memory }]) => [name, memory]);
  return table(['contender', 'memory, MB'], rows);
}
