import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { treeCpuTime } from '../support/cpu.mjs';
import { number, spread, table } from '../support/format.mjs';
import { median, repeat } from '../support/measure.mjs';

const RECORDS = 18_000;
const WARM_UP_S = 25;
/** As long as the time from one save of the small database to the next, so that each window has one. */
const WINDOW_S = 12;
const WINDOWS = 5;
const CLOSES = 3;

export const title = 'Saving site data';
export const method = `A site holds 20 MB in one IndexedDB database (${number(RECORDS)} records), and adds one small record a second
to another. Two hosts show it at the same time, one with \`fileStorage\` and one \`ephemeral\`. After ${WARM_UP_S} s, the CPU time of each
host and its browser is taken over ${WINDOWS} windows of ${WINDOW_S} s. The target is at most twice the CPU in all; the browser's own
bursts of work count in that, and not in the median window. \`close()\` follows a small write, ${CLOSES} times by turns with that store and with an
empty one. The first visit is timed in a browser that is already running.`;

const PAGE = `<title>Mail</title><script>
  const result = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  const databases = {};
  async function inStore(name, work) {
    databases[name] ??= result(Object.assign(indexedDB.open(name), {
      onupgradeneeded: ({ target }) => target.result.createObjectStore('items', { autoIncrement: true }),
    }));
    const transaction = (await databases[name]).transaction('items', 'readwrite');
    const request = work(transaction.objectStore('items'));
    await new Promise((resolve) => { transaction.oncomplete = resolve; });
    return request?.result;
  }
  const fill = () => inStore('mail', (store) => {
    for (let id = 0; id < ${RECORDS}; id++) store.put({ id, body: String(id).padEnd(1100, ' mail') });
  });
  const note = () => inStore('notes', (store) => store.put({ at: Date.now() }));
  const count = (name) => inStore(name, (store) => store.count());
</script>`;

async function startHost(dir, dataStorage, url) {
  const child = fork(new URL('../support/site-data-host.mjs', import.meta.url), [dir, dataStorage]);
  const exited = once(child, 'exit');
  const reply = async () => {
    const [message] = await Promise.race([once(child, 'message'), exited]);
    assert(typeof message === 'object' && message, 'The host ended early.');
    return message;
  };
  const ask = (...command) => child.send(command) && reply();
  await reply();
  // Another origin, so that the browser's start is not part of the first visit.
  await ask('open', url.replace('127.0.0.1', 'localhost'));
  const visit = await ask('open', url);
  return {
    visit,
    evaluate: async (script) => (await ask('evaluate', script)).value,
    usage: async () => ({ cpu: await treeCpuTime(child.pid), bytes: (await ask('written')).value }),
    async close() {
      const { value: errors, ms } = await ask('close');
      child.disconnect();
      await exited;
      assert.deepEqual(errors, []);
      return ms;
    },
  };
}

async function steadyCost(dir, url) {
  // Together, since a browser does work of its own at set times after its start.
  const hosts = await Promise.all([
    startHost(dir, 'global', url),
    startHost(dir, 'ephemeral', url).then((host) => host.evaluate('fill()').then(() => host)),
  ]);
  for (const host of hosts) {
    assert.equal(await host.evaluate(`count('mail')`), RECORDS);
    await host.evaluate('void setInterval(note, 1000)');
  }
  await sleep(WARM_UP_S * 1000);
  const samples = await repeat(WINDOWS + 1, async (round) => {
    if (round > 0) await sleep(WINDOW_S * 1000);
    return Promise.all(hosts.map(async (host) => ({ ...(await host.usage()), at: performance.now() / 1000 })));
  });
  const notes = await hosts[0].evaluate(`count('notes')`);
  for (const host of hosts) await host.close();
  const between = (from, to, key) => (to[key] - from[key]) / (to.at - from.at);
  const rate = (key) =>
    hosts.map((_, side) => samples.slice(1).map((sample, at) => between(samples[at][side], sample[side], key)));
  return { cpu: rate('cpu'), bytes: rate('bytes'), notes };
}

async function visitAndClose(dir, url, leastNotes) {
  const host = await startHost(dir, 'global', url);
  assert((await host.evaluate(`count('notes')`)) >= leastNotes, 'Notes were lost.');
  await sleep(2_000);
  await host.evaluate('note()');
  return { visit: host.visit.ms, stall: host.visit.value, close: await host.close() };
}

function sum(values) {
  return values.reduce((total, value) => total + value);
}

export async function run() {
  const root = await mkdtemp(join(tmpdir(), 'tabwarden-bench-'));
  const server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(PAGE));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const [url, dir] = [`http://127.0.0.1:${server.address().port}/`, join(root, 'large')];
  try {
    const filling = await startHost(dir, 'global', url);
    await filling.evaluate('fill()');
    while ((await filling.usage()).bytes < RECORDS * 1100) await sleep(500);
    await filling.close();
    const { cpu, bytes, notes } = await steadyCost(dir, url);
    const rounds = await repeat(CLOSES, async (round) => [
      await visitAndClose(dir, url, notes + round),
      await visitAndClose(join(root, `empty-${round}`), url, 0),
    ]);
    const compared = (key) => {
      const [large, empty] = [0, 1].map((side) => rounds.map((round) => round[side][key]));
      return [spread(large), spread(empty), median(large) / median(empty)];
    };
    return [
      table(
        ['one write a second', 'kept', 'ephemeral', 'ratio'],
        [
          ['CPU, ms a second', ...cpu.map((rates) => sum(rates) / WINDOWS), sum(cpu[0]) / sum(cpu[1])],
          ['the same in the median window', ...cpu.map(spread), median(cpu[0]) / median(cpu[1])],
          ['written, KB a second', ...bytes.map((rates) => sum(rates) / WINDOWS / 1000), ''],
        ],
      ),
      table(
        ['ms', '20 MB stored', 'empty store', 'ratio'],
        [
          ['`close()`', ...compared('close')],
          ['first visit', ...compared('visit')],
          ["the host's longest stall in it", ...compared('stall')],
        ],
      ),
    ].join('\n\n');
  } finally {
    server.close();
    await rm(root, { recursive: true, force: true });
  }
}
