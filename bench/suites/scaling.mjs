import assert from 'node:assert/strict';
import { openWhole, refOf, TABWARDEN, withDriver } from '../contenders/index.mjs';
import { withSite } from '../site/server.mjs';
import { spread, table } from '../support/format.mjs';
import { median, repeat, timed } from '../support/measure.mjs';
import { treeMemory } from '../support/memory.mjs';

export const title = 'Ten times the size';

export const method = `
The same work on the table at two sizes, each in a new process. A click includes the time that the browser takes to lay
the table out again. Memory is what Tabwarden and its browser hold after the work, less what they held with a table of
one row. The target is growth of twelvefold at most.`;

const ROUNDS = 3;

export function run() {
  return withSite(async (site) => {
    const small = await withDriver(TABWARDEN, (driver) => measure(driver, site, 5000));
    const large = await withDriver(TABWARDEN, (driver) => measure(driver, site, 50_000));
    const cell = (samples) => (samples.length > 1 ? spread(samples) : samples[0]);
    const rows = Object.keys(small).map((work) => [
      work,
      cell(small[work]),
      cell(large[work]),
      median(large[work]) / median(small[work]),
    ]);
    return table(['work', '5,000 rows', '50,000 rows', 'growth'], rows);
  });
}

async function measure(driver, site, rows) {
  await driver.open(site.table(1));
  const idle = await treeMemory(await driver.pid());
  const snapshot = await openWhole(driver, site.table(rows), 'End of orders');
  const [save, reverse] = ['button "Save"', 'button "Reverse"'].map((control) => refOf(driver, snapshot, control));

  const time = (step, isRight) =>
    repeat(ROUNDS, async (round) => {
      const { ms, value } = await timed(step);
      assert(isRight(value, round), `A wrong result at ${rows} rows:\n${value.slice(0, 1000)}`);
      return ms;
    });
  const lastIsFirst = (text) => text.indexOf(`| ${rows - 1} |`) < text.indexOf(`| ${rows - 2} |`);
  return {
    'whole read, ms': await time(driver.read, (text) => text.split('button "Refund"').length === rows + 1),
    'click that changes one line, ms': await time(
      () => driver.click(save),
      (text, round) => text.includes(`Saved ${round + 1} times`) && !text.includes('Refund'),
    ),
    'click that reverses the table, ms': await time(
      () => driver.click(reverse),
      (text, round) => text.includes(`| ${rows - 1} |`) && lastIsFirst(text) === (round % 2 === 0),
    ),
    'memory, MB': [(await treeMemory(await driver.pid())) - idle],
  };
}
