import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { parse } from 'node:path';
import type { Writable } from 'node:stream';

// A watchdog reads the tree's root id from its input, and ends the tree when that input closes. The system closes it
// however the host dies, so a deliberate stop and a SIGKILL take the same path.

/**
 * Members are the process group, and whatever left the group but still has the marker in its environment.
 * They get one to two seconds between TERM and KILL. An empty line withdraws a group id that the system may reuse.
 */
const POSIX = `
marker=$1
while read -r line; do group=$line; done
marked() {
  if [ -r /proc/self/environ ]; then grep -lsF "$marker=" /proc/[0-9]*/environ | cut -d/ -f3
  else ps -axEww -o pid=,command= | awk -v name="$marker" 'index($0, name "=") { print $1 }'
  fi
}
signal() {
  [ -n "$group" ] && kill -s "$1" -- "-$group"
  for id in $(marked); do kill -s "$1" "$id"; done
}
linger() {
  deadline=$(($(date +%s) + 1))
  while [ -n "$(marked)" ] && [ "$(date +%s)" -le "$deadline" ]; do "$@"; sleep 0.05; done
}
signal TERM
linger :
signal KILL
linger signal KILL
`;

/**
 * Windows ends a dead host's direct child at once, which hides the rest from "taskkill /T". Orphans keep their
 * parent's id, though, so the tree is walked by that; creation times keep reused ids out of it.
 */
const WINDOWS = `
const started = Number(process.argv[1]);
let input = '';
process.stdin.on('data', (chunk) => { input += chunk; }).on('close', () => {
  const [root, rootEnded] = input.split('\\n').map(Number);
  const query = 'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { ' +
    '$_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() -join [char]32 }';
  const { spawnSync } = require('node:child_process');
  const run = (file, args) => spawnSync(file, args, { encoding: 'utf8', windowsHide: true }).stdout || '';
  const rows = run('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', query])
    .split('\\n').map((row) => row.trim().split(' ').map(Number));
  const members = new Map([[root, started]]);
  for (const [parent, born] of members) {
    const latest = (parent === root && rootEnded) || Infinity;
    for (const [id, parentId, at] of rows) if (parentId === parent && at >= born && at <= latest) members.set(id, at);
  }
  if (rootEnded) members.delete(root);
  if (root && members.size) run('taskkill.exe', ['/F', '/T', ...[...members.keys()].flatMap((id) => ['/PID', String(id)])]);
});
`;

export type Watchdog = ChildProcessByStdio<Writable, null, null>;

export function startWatchdog(marker: string): Watchdog {
  const windows = process.platform === 'win32';
  const [file, args, env] = windows
    ? // The clock that stamps new processes ticks more coarsely than ours.
      [process.execPath, ['-e', WINDOWS, String(Date.now() - 50)], { ...process.env, ELECTRON_RUN_AS_NODE: '1' }]
    : ['/bin/sh', ['-c', POSIX, 'tabwarden-watchdog', marker], { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` }];
  return spawn(file, args, {
    cwd: parse(process.execPath).root,
    env,
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
}

/** Tells the watchdog that the root has ended, so that it never ends a stranger who is given the same id. */
export function reportRootExit(watchdog: Watchdog, pid: number): void {
  if (process.platform === 'win32') {
    watchdog.stdin.write(`${Date.now()}\n`);
    return;
  }
  try {
    process.kill(-pid, 0);
  } catch {
    watchdog.stdin.write('\n');
  }
}
