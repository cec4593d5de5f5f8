import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { table } from '../support/format.mjs';
import { repeat, tokens } from '../support/measure.mjs';
import { PROJECTS, withProject } from '../verify/project.mjs';

const RUNS = { idle: 40, busy: 10 };

export const title = 'False alarms of verify';
export const method = `On each app of \`bench/verify\`, with its code unchanged, \`verify\` is called ${RUNS.idle} times, and ${RUNS.busy} times more while a
loop spins on every core. Anything but \`<unchanged>\` is an alarm. A call replays nothing where the server answers exactly as before.`;

async function whileBusy(work) {
  const loops = Array.from({ length: availableParallelism() }, () => spawn(process.execPath, ['-e', 'for (;;);']));
  return work().finally(() => loops.map((loop) => loop.kill()));
}

async function measure({ name }, { session }) {
  const verify = async (round) => {
    const { text } = await session.call('verify', {});
    console.error(`${name} ${round}: ${text.endsWith('<unchanged>') ? 'quiet' : text}`);
    return text;
  };
  const texts = [...(await repeat(RUNS.idle, verify)), ...(await whileBusy(() => repeat(RUNS.busy, verify)))];
  const quiet = texts.filter((text) => text.endsWith('<unchanged>'));
  return [name, texts.length, texts.length - quiet.length, Math.max(...quiet.map(tokens))];
}

export async function run() {
  const rows = [];
  for (const app of PROJECTS) rows.push(await withProject(app, (project) => measure(app, project)));
  return table(['app', 'runs', 'alarms', 'tokens of an all-clear'], rows);
}
