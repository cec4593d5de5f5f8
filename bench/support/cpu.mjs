import { readFile } from 'node:fs/promises';
import { processTree } from './memory.mjs';

/** The CPU time in ms that a process and its descendants have had, those that have ended too. Linux only; elsewhere, NaN. */
export async function treeCpuTime(root) {
  if (process.platform !== 'linux') return Number.NaN;
  const times = await Promise.all((await processTree(root)).map(cpuTime));
  return times.reduce((sum, ms) => sum + ms);
}

async function cpuTime(pid) {
  // A process may end between the listing and the reading.
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  // User and system time of its own and of the children that it has waited for, in ticks of 10 ms.
  const ticks = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 15);
  return ticks.reduce((sum, each) => sum + Number(each) * 10, 0);
}
