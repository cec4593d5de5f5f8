import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { childEnvironment, type EnvironmentOptions } from './child-environment.js';
import { reportRootExit, startWatchdog } from './process-tree-watchdog.js';
import { deferred, ignore, withTimeout } from './waiting.js';

export interface ProcessTreeOptions extends EnvironmentOptions {
  cwd: string;
  /** `/bin/sh`, or `cmd.exe` on Windows, by default. */
  shell?: string;
  /** Leaves the input open and silent, for servers that quit when it closes. Otherwise it is empty. */
  keepInputOpen?: boolean;
}

export interface ProcessExit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Why the shell could not be started. */
  error?: Error;
}

export interface ProcessTree {
  pid: number | undefined;
  stdout: Readable;
  stderr: Readable;
  /** The names of the host's credentials that it did not get. */
  heldBack: string[];
  /** When the command itself ends; what it started may live on. Never rejects. */
  exited: Promise<ProcessExit>;
  /** Ends every process of the tree, and resolves once their output has been delivered. Call it after `exited` too. */
  stop(): Promise<void>;
}

const DRAIN_MS = 1_000;

/** Runs a shell command so that all it starts ends on `stop`, or when the host dies, even by SIGKILL. */
export function startProcessTree(command: string, options: ProcessTreeOptions): ProcessTree {
  const marker = `TABWARDEN_TREE_${randomBytes(12).toString('hex')}`;
  // The watchdog comes first, so that there is no moment at which the command runs unwatched.
  const watchdog = startWatchdog(marker);
  const watchdogEnded = once(watchdog, 'exit').catch(ignore);
  watchdog.stdin.on('error', ignore);
  watchdog.unref();

  const { env, heldBack } = childEnvironment(options);
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawnShell(command, { ...options, env: { ...env, [marker]: '1' } });
  } catch (error) {
    watchdog.stdin.end();
    throw error;
  }
  const { pid } = child;
  if (pid !== undefined) watchdog.stdin.write(`${pid}\n`);
  child.stdin.on('error', ignore);
  if (!options.keepInputOpen) child.stdin.end();

  const exit = deferred<ProcessExit>();
  const drained = once(child, 'close').catch(ignore);
  child.on('error', (error) => exit.resolve({ code: null, signal: null, error }));
  child.on('exit', (code, signal) => {
    if (pid !== undefined && watchdog.stdin.writable) reportRootExit(watchdog, pid);
    exit.resolve({ code, signal });
  });

  const end = async (): Promise<void> => {
    watchdog.ref();
    watchdog.stdin.end();
    await watchdogEnded;
    // Does nothing unless someone ended the watchdog before its time.
    child.kill('SIGKILL');
    await withTimeout(drained, DRAIN_MS, ignore);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  };
  let ending: Promise<void> | undefined;
  return {
    pid,
    stdout: child.stdout,
    stderr: child.stderr,
    heldBack,
    exited: exit.promise,
    stop: () => (ending ??= end()),
  };
}

function spawnShell(command: string, options: ProcessTreeOptions): ChildProcessWithoutNullStreams {
  return spawn(command, {
    cwd: options.cwd,
    env: options.env,
    shell: options.shell ?? true,
    // A process group of its own. On Windows the same option would open console windows.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
}
