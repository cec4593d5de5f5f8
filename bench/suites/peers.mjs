import assert from 'node:assert/strict';
import { installPeers, OURS, openWhole, PEERS, refOf, takesPart, withDriver } from '../contenders/index.mjs';
import { withSite } from '../site/server.mjs';
import { number, spread, table } from '../support/format.mjs';
import { median, repeat, timed, tokens } from '../support/measure.mjs';
import { treeMemory } from '../support/memory.mjs';

export const title = 'Beside the peers';

export const method = `
The contenders run in turn on the same Chromium and the same loopback pages, each in a process of its own, with no limit
on the size of a result. The peers are pinned in [bench/package.json](../bench/package.json). "Tuned" is Playwright MCP
with \`--timeout-settle=0 --codegen=none\`, DevTools MCP without its optional tool categories, and agent-browser with
\`snapshot --delta\`. A step counts every call, and every token, that a model needs to know the result.

- The first table sets Tabwarden against the best peer of each row; for the cold start, the better of the two MCP
  servers. In brackets is Tabwarden through its own MCP server.
- The document is \`library/stdtypes.html\` of Python's manual. The table has 5,000 rows with a button in each.
- Before each timed read the page replaces all its elements with copies, so no cache helps.
- The task is ten steps in a React to-do list: add four tasks, tick two, filter twice, delete one and clear the done.
  Through \`run_steps\` it is one call, by selectors and with each outcome as \`expect\`, beside the peers' ten calls.
- Memory is the proportional set size of the tool and its browser after the work on the table.`;

const ROUNDS = 3;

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
  clickDocument: { label: 'click on the document', speed: 12, under: 100 },
  clickTable: { label: 'click on the table', speed: 12, under: 100 },
  task: { label: 'ten-step task', speed: 1, share: 0.4 },
  steps: { label: 'ten-step task in one call', against: 'task', speed: 1, share: 0.4 },
  start: { label: 'cold start to first snapshot', speed: 1, peers: PEERS.filter(({ mcp }) => mcp) },
  definitions: { label: 'tool definitions', under: 2600 },
};

export async function run() {
  await installPeers();
  const results = new Map();
  await withSite(async (site) => {
    for (const contender of [...OURS, ...PEERS]) {
      console.error(`Measuring ${contender.name}.`);
      results.set(contender, await measure(contender, site));
    }
  });
  return [againstTheBest(results), details(results), memory(results)].join('\n\n');
}

async function measure(contender, site) {
  const result = {};
  if (takesPart(contender, 'start')) result.start = { ms: await repeat(ROUNDS, () => coldStart(contender, site)) };
  await withDriver(contender, async (driver) => {
    if (takesPart(contender, 'definitions')) result.definitions = { tokens: tokens(await driver.definitions()) };
    if (takesPart(contender, 'task')) result.task = summarize(await repeat(ROUNDS, () => task(driver, site)));
    if (driver.runSteps) result.steps = summarize(await repeat(ROUNDS, () => taskInOneCall(driver, site)));
    if (!takesPart(contender, 'click')) return;
    const pages = [
      [
        'Document',
        site.document,
        ['Truth Value Testing', 'Integer string conversion length limitation', 'Found a bug'],
      ],
      ['Table', site.table(5000), ['Boris Orlov', '4999', 'End of orders']],
    ];
    for (const [page, url, texts] of pages) {
      const snapshot = await openWhole(driver, url, texts.at(-1));
      const save = refOf(driver, snapshot, 'button "Save"');
      result[`click${page}`] = summarize(await repeat(ROUNDS, (round) => click(driver, save, round + 1)));
      if (takesPart(contender, 'read')) result[`read${page}`] = await read(driver, site, snapshot, texts);
    }
    if (takesPart(contender, 'read')) result.memory = await treeMemory(await driver.pid());
  });
  return result;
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

async function read(driver, site, firstSnapshot, texts) {
  const ms = await repeat(ROUNDS, async () => {
    await site.rebuild();
    const { ms, value } = await timed(driver.read);
    for (const text of texts) assert(value.includes(text), `The read lacks "${text}".`);
    return ms;
  });
  // Rebuilding the page drives the refs up, so tokens are those of the page as it was opened.
  return { ms, tokens: tokens(firstSnapshot) };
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
