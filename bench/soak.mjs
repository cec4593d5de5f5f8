// Two long runs: many sessions on one browser, then one busy tab. They fail on a late call, a leak or an unhandled rejection.
//
//   npm run soak                                   both
//   npm run soak -- --only tab                     one of them: sessions or tab
//   npm run soak -- --calls 500 --seed 7           shorter, with other choices; the busy tab gets a fifth of the calls
//   npm run soak -- --write                        also rewrites their pages in bench/results
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { soakBusyTab } from './soak/busy-tab.mjs';
import { soakManySessions } from './soak/many-sessions.mjs';
import { writeResults } from './support/results.mjs';

const option = (fallback) => ({ type: 'string', default: String(fallback) });
const { values: flags } = parseArgs({
  options: {
    calls: option(10_000),
    sessions: option(20),
    seed: option(1),
    only: { type: 'string' },
    write: { type: 'boolean' },
  },
});
const [calls, sessions, seed] = [flags.calls, flags.sessions, flags.seed].map(Number);

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');
process.on('unhandledRejection', (error) => {
  console.log(`unhandled rejection: ${error?.stack ?? error}`);
  process.exitCode = 1;
});

const PARTS = {
  sessions: { section: 'soak', run: () => soakManySessions({ calls, sessions, seed }, collectGarbage) },
  tab: { section: 'soak-tab', run: () => soakBusyTab(Math.ceil(calls / 5), collectGarbage) },
};
if (flags.only && !Object.hasOwn(PARTS, flags.only)) throw new Error('--only takes "sessions" or "tab".');

for (const { section, run } of flags.only ? [PARTS[flags.only]] : Object.values(PARTS)) {
  const { summary, faults } = await run();
  console.log([summary, ...faults.slice(0, 30)].join('\n\n'));
  if (flags.write)
    await writeResults(section, section === 'soak' ? 'Many sessions under load' : 'One busy tab', summary);
  if (faults.length > 0) process.exitCode = 1;
}
