import { readFile } from 'node:fs/promises';
import { execa } from 'execa';

/** The proportional set size in MB of a process and all its descendants. Only Linux reports it; elsewhere, NaN. */
export async function treeMemory(root) {
  if (process.platform !== 'linux') return Number.NaN;
  const kilobytes = await Promise.all((await processTree(root)).map(proportionalSize));
  return kilobytes.reduce((sum, size) => sum + size) / 1024;
}

/** The ids of a process and all its descendants. */
export async function processTree(root) {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=']);
  const processes = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = (parent) => [
    parent,
    ...processes.filter(([, ppid]) => ppid === parent).flatMap(([pid]) => family(pid)),
  ];
  return family(root);
}

async function proportionalSize(pid) {
  // A process may end between the listing and the reading.
  const report = await readFile(`/proc/${pid}/smaps_rollup`, 'utf8').catch(() => '');
  return Number(report.match(/^Pss:\s+(\d+)/m)?.[1] ?? 0);
}
