import { installPeers, PEERS, refOf, takesPart, withDrivers } from '../contenders/index.mjs';
import { tabwarden } from '../contenders/tabwarden.mjs';
import { APP_TASKS } from '../support/app-tasks.mjs';
import { APPS, SESSION_OPTIONS, withApp } from '../support/apps.mjs';
import { spread, table } from '../support/format.mjs';
import { alternate, median, timed, tokens } from '../support/measure.mjs';

const ROUNDS = 5;
const PATIENCE_MS = 10_000;

export const title = 'Tasks on real applications';

export const method = `
The contenders take turns at [tasks](../bench/support/app-tasks.mjs) on the real applications, ${ROUNDS} times each, signed in
and with one call a step. Where a result does not yet show the step's outcome, the page is read again until it does, as a
model would; those calls count, but the model's own time for them does not. A task that changes something is judged by the
app's API or database. The target is 1.5 times as fast as the quickest peer that ends right every time, in 0.4 of its tokens.`;

const CONTENDERS = [
  { name: 'Tabwarden', start: (folder) => tabwarden(folder, { secrets: SESSION_OPTIONS.secrets }) },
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
  return [againstTheQuickest(results), details(results)].join('\n\n');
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
        if (driver === drivers[0]) throw error;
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

/** Returns all that a model would have read. */
async function perform(driver, url, steps) {
  const texts = [];
  for (const { path, control, act, shows } of steps) {
    texts.push(await (path ? driver.open(`${url}${path}`) : act(driver, refOf(driver, texts.join('\n'), control))));
    for (const end = performance.now() + PATIENCE_MS; shows && !texts.at(-1).includes(shows); ) {
      if (performance.now() > end) throw new Error(`"${shows}" did not appear in:\n${texts.at(-1)}`);
      texts.push(await driver.read());
    }
  }
  return texts;
}

function summarize(samples, at) {
  const right = samples.filter(Boolean);
  const middle = (key) => (right.length > 0 ? median(right.map((sample) => sample[key])) : '');
  const ms = right.map((sample) => sample.ms);
  return { name: CONTENDERS[at].name, ms, calls: middle('calls'), tokens: middle('tokens') };
}

function againstTheQuickest(results) {
  const rows = results.map(({ task, contenders: [ours, ...peers] }) => {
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
