// Runs the suites in bench/suites/ against the built package and prints their tables.
//
//   npm run bench                    every suite
//   npm run bench -- settle scaling  only these
//   npm run bench -- --write         also rewrites their pages in bench/results
//
// A suite exports a `title`, a `method` (a paragraph on how it measures) and `run()`, which resolves to Markdown.
// It throws when a step gives a wrong result: a fast wrong answer is not a measurement.
import { readdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { describeMachine } from './support/machine.mjs';
import { timed } from './support/measure.mjs';
import { writeResults } from './support/results.mjs';

const SUITES = new URL('suites/', import.meta.url);

const { values: flags, positionals } = parseArgs({ options: { write: { type: 'boolean' } }, allowPositionals: true });
const known = (await readdir(SUITES)).filter((file) => file.endsWith('.mjs')).map((file) => basename(file, '.mjs'));
const unknown = positionals.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No suite is called ${unknown.join(' or ')}. The suites are: ${known.join(', ')}.`);
  process.exit(2);
}

console.log(describeMachine());

for (const name of positionals.length > 0 ? positionals : known) {
  try {
    const { title, method, run } = await import(new URL(`${name}.mjs`, SUITES));
    console.log(`\n## ${title}\n`);
    const { ms, value: results } = await timed(run);
    console.log(`${results}\n\nThe ${name} suite took ${Math.round(ms / 1000)} s.`);
    if (flags.write) await writeResults(name, title, `${method.trim()}\n\n${results}`);
  } catch (error) {
    console.error(`The ${name} suite failed:`, error);
    process.exitCode = 1;
  }
}
