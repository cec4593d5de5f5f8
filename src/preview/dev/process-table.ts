import { execFile } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { uptime } from 'node:os';
import { ignore } from '../../common/waiting.js';

export interface ProcessInfo {
  pid: number;
  parent: number;
  cwd: string;
  argv: string[];
  /** By `Date.now()`. Linux alone tells it closely enough. */
  startedAt?: number;
}

/** A listening TCP socket. */
export interface ListeningSocket {
  port: number;
  /** The loopback address that reaches it, if one does. */
  address: '127.0.0.1' | '[::1]' | undefined;
  pid?: number | undefined;
  /** Other processes that hold it too, as a reloader and its child do. */
  sharers?: number[];
}

/** What the system tells of processes. It is only read: nothing here connects to a socket or signals a process. */
export interface ProcessTable {
  /** Every listening socket. Its `pid` is known at least where the process's working folder is wanted. */
  sockets(isWanted: (cwd: string) => boolean): Promise<ListeningSocket[]>;
  describe(pid: number): Promise<ProcessInfo | undefined>;
}

const COMMAND_TIMEOUT_MS = 5_000;
const TICK_MS = 10;
const TCP_LISTEN = '0A';

const readText = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');

/** Listening sockets by inode. Linux alone tells this cheaply; elsewhere there are none. */
export async function socketsByInode(): Promise<Map<string, ListeningSocket>> {
  const tables = await Promise.all(['tcp', 'tcp6'].map((name) => readText(`/proc/net/${name}`)));
  const sockets = new Map<string, ListeningSocket>();
  for (const row of tables.join('\n').split('\n')) {
    const cells = row.trim().split(/\s+/);
    if (cells[3] !== TCP_LISTEN) continue;
    const [ip = '', port = ''] = cells[1]?.split(':') ?? [];
    const address = /^0100007F$|^0{8}$/.test(ip) ? '127.0.0.1' : /^0{25}[01]0{6}$/.test(ip) ? '[::1]' : undefined;
    sockets.set(cells[9] ?? '', { port: Number.parseInt(port, 16), address });
  }
  return sockets;
}

const procTable: ProcessTable = {
  async sockets(isWanted): Promise<ListeningSocket[]> {
    const sockets = await socketsByInode();
    const claim = async (pid: string): Promise<void> => {
      if (!isWanted(await readlink(`/proc/${pid}/cwd`))) return;
      for (const descriptor of await readdir(`/proc/${pid}/fd`)) {
        const target = await readlink(`/proc/${pid}/fd/${descriptor}`).catch(() => '');
        const socket = sockets.get(/^socket:\[(\d+)\]$/.exec(target)?.[1] ?? '');
        if (!socket || socket.pid === Number(pid)) continue;
        if (socket.pid === undefined) socket.pid = Number(pid);
        else socket.sharers = [...(socket.sharers ?? []), Number(pid)];
      }
    };
    const pids = (await readdir('/proc').catch(() => [])).filter((name) => /^\d+$/.test(name));
    // A process may end meanwhile, or be another user's.
    await Promise.allSettled(pids.map(claim));
    return [...sockets.values()];
  },

  async describe(pid): Promise<ProcessInfo | undefined> {
    const cwd = await readlink(`/proc/${pid}/cwd`).catch(ignore);
    // The fields after the name, which may itself hold spaces: see proc_pid_stat(5).
    const fields = (await readText(`/proc/${pid}/stat`)).replace(/^.*\) /s, '').split(' ');
    const [parent, startTicks] = [fields[1], Number(fields[19])];
    const startedAt = Date.now() - uptime() * 1000 + startTicks * TICK_MS;
    const words = (await readText(`/proc/${pid}/cmdline`)).split('\0').filter(Boolean);
    // A process that set its title has it all in the first word.
    const argv = words.length === 1 ? words.join().split(' ') : words;
    return cwd && parent ? { pid, parent: Number(parent), cwd, argv, startedAt } : undefined;
  },
};

/** For macOS and the BSDs, which have no `/proc`. */
export const lsofTable: ProcessTable = {
  async sockets(): Promise<ListeningSocket[]> {
    const sockets: ListeningSocket[] = [];
    let [pid, isIPv6] = [0, false];
    for (const line of (await run('lsof', '-nP', '-iTCP', '-sTCP:LISTEN', '-Fptn')).split('\n')) {
      if (line.startsWith('p')) pid = Number(line.slice(1));
      if (line.startsWith('t')) isIPv6 = line === 'tIPv6';
      const [, ip = '', port] = /^n(.*):(\d+)$/.exec(line) ?? [];
      const address = isIPv6 ? '[::1]' : '127.0.0.1';
      if (port) sockets.push({ pid, port: Number(port), address: ip === '*' || ip === address ? address : undefined });
    }
    return sockets;
  },

  async describe(pid): Promise<ProcessInfo | undefined> {
    const [folder, row] = await Promise.all([
      run('lsof', '-a', '-p', `${pid}`, '-d', 'cwd', '-Fn'),
      run('ps', '-ww', '-o', 'ppid=', '-o', 'command=', '-p', `${pid}`),
    ]);
    const cwd = /^n(\/.*)$/m.exec(folder)?.[1];
    const [parent, ...argv] = row.trim().split(/\s+/);
    return cwd && parent ? { pid, parent: Number(parent), cwd, argv } : undefined;
  },
};

/** Windows does not tell a process's working folder. */
const emptyTable: ProcessTable = { sockets: async () => [], describe: async () => undefined };

export const processTable: ProcessTable =
  process.platform === 'linux' ? procTable : process.platform === 'win32' ? emptyTable : lsofTable;

/** Both programs fail when nothing matches, which is an answer like any other. */
function run(program: string, ...args: string[]): Promise<string> {
  return new Promise((resolve) => {
    execFile(program, args, { timeout: COMMAND_TIMEOUT_MS }, (_error, stdout) => resolve(stdout));
  });
}
