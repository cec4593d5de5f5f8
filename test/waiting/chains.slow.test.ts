import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { NOISES, openWith, SOURCES } from './sources.js';

const RUNS = Number(process.env.TESTS_RUNS ?? 5);

const step = fc
  .tuple(fc.constantFrom(...Object.values(SOURCES)), fc.constantFrom(20, 60, 150, 300, 450, 700, 1200, 1800))
  .map(([source, ms]) => source(ms));
const page = fc.record({
  steps: fc.array(step, { minLength: 1, maxLength: 4 }),
  noises: fc.subarray(Object.values(NOISES)),
  first: fc.constantFrom('', `done('No results')`, `done('Searching…')`),
});

test.for([
  ['quiet', 0],
  ['busy', 2],
] as const)(
  'on a %s machine, the end of any chain of work is in the result or was named as pending',
  { timeout: RUNS * 60_000 },
  async ([, spinners]) => {
    for (let n = 0; n < spinners; n++) {
      const spinner = new Worker('for (;;);', { eval: true });
      onTestFinished(() => spinner.terminate().then(() => {}));
    }
    const property = fc.asyncProperty(page, async ({ steps, noises, first }) => {
      const go = `const turn = ++turns; ${first}; ${steps.join(';\n')}; done('Finished ' + turn)`;
      const { click, call, session } = await openWith({ go }, { script: `let turns = 0; ${noises.join(';\n')}` });
      // The second time, with what the first has taught.
      for (const turn of [1, 2]) {
        let text = await click('go');
        while (!text.includes(`Finished ${turn}`)) {
          expect(text, `turn ${turn}`).toContain('! pending: ');
          ({ text } = await call('read_page'));
        }
        expect(text).toContain(`Finished ${turn}`);
      }
      await session.close();
    });
    await fc.assert(property, {
      seed: Number(process.env.TESTS_SEED ?? 1) + spinners,
      numRuns: RUNS,
      endOnFailure: true,
    });
  },
);
