import { readFile, writeFile } from 'node:fs/promises';
import { describeMachine } from './machine.mjs';

/** Writes `bench/results/<name>.md`, which ends with the version and the machine that it was measured on. */
export async function writeResults(name, title, markdown) {
  const { version } = JSON.parse(await readFile(new URL('../../package.json', import.meta.url), 'utf8'));
  const page = `# ${title}\n\n${markdown}\n\nTabwarden ${version}. ${describeMachine()}\n`;
  await writeFile(new URL(`../results/${name}.md`, import.meta.url), page);
}
