import { installPeers, PEERS, takesPart, withDrivers } from '../contenders/index.mjs';
import { tabwarden } from '../contenders/tabwarden.mjs';
import { APP_TASKS, perform } from '../support/app-tasks.mjs';
import { APPS, SESSION_OPTIONS, withApp } from '../support/apps.mjs';
import { spread, table } from '../support/format.mjs';
import { alternate, median, timed, tokens } from '../support/measure.mjs';

const ROUNDS = 5;

export const title = 'Tasks on real applications';

export const method = `
The contenders take turns at [tasks](../support/app-tasks.mjs) on the real applications, ${ROUNDS} times each, signed in
and with one call a step. Where a result does not yet show the step's outcome, the page is read again until it does, as a
model would; those calls count, but the model's own time for them does not. A task that changes something is judged by the
app's API or database. The first table sets Tabwarden against the quicker of DevTools MCP and Playwright MCP as they ship, on
the first run of a task and on the median of the later ones; the target is never under 1, and a median of 1.5. The second
sets it against the quickest of all peers that ends right every time, tuned ones too; the target is 0.4 of its tokens.
With a query, Tabwarden is asked for only the wanted part of a task's first page.`;

const start = (folder) => tabwarden(folder, { secrets: SESSION_OPTIONS.secrets });
const CONTENDERS = [
  { name: 'Tabwarden', start },
  { name: 'Tabwarden, with a query', start, usesQuery: true },
  ...PEERS.filter((peer) => takesPart(peer, 'task')),
];

export async function run() {
  await installPeers();
  const results = [];
  for (const [name, suite] of Object.entries(APP_TASKS)) {
    const app = APPS.find((each) => each.name === name);
    const work = (running) => withDrivers(CONTENDERS, (drivers) => measure(name, suite, running, drivers));
    results.push(...(await withApp(app, work)));
  }
  return [againstTheServers(results), againstTheQuickest(results), details(results)].join('\n\n');
}

async function measure(app, { signIn = [], tasks }, { url, backend }, drivers) {
  for (const driver of drivers) await perform(driver, url, signIn).then(() => driver.open('about:blank'));
  const results = [];
  let runs = 0;
  for (const [name, { steps, judge }] of Object.entries(tasks)) {
    const samples = await alternate(ROUNDS, drivers, async (driver) => {
      const id = `n${++runs}x`;
      try {
        const { ms, value: texts } = await timed(() => perform(driver, url, steps(id)));
        await judge?.(backend, id);
        return { ms, calls: texts.length, tokens: tokens(texts.join('\n')) };
      } catch (error) {
        // A peer's failure is a result, and ours is a fault.
        if (driver.contender.start === start) throw error;
        console.error(`${driver.contender.name} failed: ${error.message.slice(0, 300)}`);
        return undefined;
      } finally {
        // A page that keeps working would take time from the next contender.
        await driver.open('about:blank');
      }
    });
    results.push({ task: `${app}: ${name}`, contenders: samples.map(summarize) });
  }
  return results;
}

function summarize(samples, at) {
  const right = samples.filter(Boolean);
  const middle = (key) => (right.length > 0 ? median(right.map((sample) => sample[key])) : '');
  const ms = right.map((sample) => sample.ms);
  return { name: CONTENDERS[at].name, ms, calls: middle('calls'), tokens: middle('tokens') };
}

function againstTheServers(results) {
  const rows = results.map(({ task, contenders }) => {
    const servers = contenders.filter(({ ms }, at) => CONTENDERS[at].mcp && ms.length === ROUNDS);
    const ratio = (timeOf) => Math.min(...servers.map(({ ms }) => timeOf(ms))) / timeOf(contenders[0].ms);
    return servers.length > 0 ? [task, ratio((ms) => ms[0]), ratio((ms) => median(ms.slice(1)))] : [task, '', ''];
  });
  const compared = rows.filter((row) => row[1] !== '');
  const middle = ['median', ...[1, 2].map((column) => median(compared.map((row) => row[column])))];
  return table(['task', 'times as fast, first visit', 'later visits'], [...rows, middle]);
}

function againstTheQuickest(results) {
  const rows = results.map(({ task, contenders: [ours, , ...peers] }) => {
    const [best] = peers.filter(({ ms }) => ms.length === ROUNDS).sort((a, b) => median(a.ms) - median(b.ms));
    if (!best) return [task, 'none ended right every time', '', '', ''];
    return [task, best.name, median(best.ms) / median(ours.ms), ours.tokens / best.tokens, ours.calls / best.calls];
  });
  const compared = rows.filter((row) => row[2] !== '');
  const middle = ['median', '', ...[2, 3, 4].map((column) => median(compared.map((row) => row[column])))];
  return table(['task', 'quickest peer', 'times as fast', 'share of its tokens', 'of its calls'], [...rows, middle]);
}

function details(results) {
  const rows = results.flatMap(({ task, contenders }) =>
    contenders.map((each, at) => [
      at ? '' : task,
      each.name,
      `${each.ms.length} of ${ROUNDS}`,
      spread(each.ms),
      each.calls,
      each.tokens,
    ]),
  );
  return table(['task', 'contender', 'right', 'ms', 'calls', 'tokens'], rows);
}
