import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { folder } from '../support/folder.js';
import { checkout } from './project.js';

const END_OF_BLOCK = '--- end of block ---';

/** Runs the commands of docs/tutorial.md as one shell script, in an empty folder. Resolves to the project that it makes. */
export async function followTutorial(source: string): Promise<string> {
  const blocks = await tutorialBlocks();
  const [cwd, home] = [await folder(), await folder()];
  const project = join(cwd, 'shop');
  const env = { ...newUsersEnvironment(home), TABWARDEN: source };
  const options = { env, extendEnv: false, stdin: 'ignore', reject: false } as const;
  onTestFinished(async () => {
    await execa(join(project, 'node_modules/.bin/tabwarden'), ['stop'], { ...options, cwd: project });
  });

  const script = [
    `exec 2>&1; trap 'echo "Exit status $? from: $BASH_COMMAND"' ERR`,
    ...blocks.map(({ commands }) => `${commands}echo '${END_OF_BLOCK}'`),
  ];
  const { stdout } = await execa('bash', ['-c', script.join('\n')], { ...options, cwd });

  expect(stdout.match(/^Exit status .*/gm), stdout).toEqual([
    'Exit status 1 from: npx tabwarden verify --report report',
  ]);
  const outputs = stdout.split(END_OF_BLOCK).map(linesOf);
  for (const [at, { shown }] of blocks.entries()) {
    // The page leaves out lines, such as those of progress.
    const printed = outputs[at]?.filter((line) => shown.includes(line));
    expect(printed, outputs[at]?.join('\n')).toEqual(shown);
  }
  expect(await readFile(join(project, 'report/index.html'), 'utf8')).toContain('<figcaption>After</figcaption>');
  await expect.poll(() => processesOf(home), { timeout: 60_000 }).toEqual([]);
  return project;
}

/** Each `sh` block, with the lines of the `text` block that follows it. */
async function tutorialBlocks() {
  const page = await readFile(join(checkout, 'docs/tutorial.md'), 'utf8');
  const found = [...page.matchAll(/^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)];
  return found.map(([, commands = '', output = '']) => ({ commands, shown: linesOf(output) }));
}

/** Vite takes another port if its own is in use. */
function linesOf(text: string): string[] {
  const lines = text.replace(/localhost:\d+/g, 'localhost').split('\n');
  return lines.filter((line) => line !== '');
}

/** What `npm run` and the test runner add would let the project find the checkout's own programs. */
function newUsersEnvironment(home: string) {
  const added = /^(?:VITEST|NODE_ENV$|npm_(?!config_)|npm_config_local_prefix$)/;
  const kept = Object.entries(process.env).filter(([name]) => !added.test(name));
  return {
    ...Object.fromEntries(kept),
    PATH: process.env.PATH?.replace(/[^:]*node_modules\/\.bin:/g, ''),
    XDG_DATA_HOME: home,
    TMPDIR: home,
    npm_config_audit: 'false',
    npm_config_prefer_offline: 'true',
  };
}

/** Whatever the script started has this folder in its environment or, as Chromium's children do, in its arguments. */
async function processesOf(home: string): Promise<string[]> {
  const ids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const found = ids.map(async (id) => {
    const read = (name: string) => readFile(`/proc/${id}/${name}`, 'utf8').catch(() => '');
    const [environment, command] = await Promise.all([read('environ'), read('cmdline')]);
    return environment.includes(home) || command.includes(home) ? [command] : [];
  });
  return (await Promise.all(found)).flat();
}
