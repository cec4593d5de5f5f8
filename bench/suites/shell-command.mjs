import assert from 'node:assert/strict';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { spread, table } from '../support/format.mjs';
import { alternate, median, timed } from '../support/measure.mjs';

const CLI = join(import.meta.dirname, '../../dist/cli.js');
const ROUNDS = 21;
const COMMANDS = [
  { name: '`node -e 0`', args: ['-e', '0'], prints: /^$/ },
  { name: '`tabwarden read`', args: [CLI, 'read'], prints: /Count|<unchanged>/ },
  { name: '`tabwarden click`', args: [CLI, 'click', 'e1'], prints: /Clicked/ },
];

export const title = 'A warm shell command';
export const method = `With the background process running and a small page open, the commands take turns, ${ROUNDS} times each. The time runs
from the start of the process to its end. The target is twice the time of \`node -e 0\`.`;

export async function run() {
  const root = await mkdtemp(join(tmpdir(), 'tabwarden-bench-'));
  await mkdir(join(root, 'app'));
  await writeFile(join(root, 'app/index.html'), '<button onclick="this.after(1)">Count</button>');
  const node = (args) =>
    execa(process.execPath, args, { cwd: join(root, 'app'), env: { XDG_DATA_HOME: root }, input: '' });
  try {
    await node([CLI, 'preview']);
    const times = await alternate(ROUNDS, COMMANDS, async ({ args, prints }) => {
      const { ms, value } = await timed(() => node(args));
      assert.match(value.stdout, prints);
      return ms;
    });
    const rows = COMMANDS.map(({ name }, at) => [name, spread(times[at]), median(times[at]) / median(times[0])]);
    return table(['command', 'ms', 'ratio'], rows);
  } finally {
    await node([CLI, 'stop']);
    await rm(root, { recursive: true });
  }
}
