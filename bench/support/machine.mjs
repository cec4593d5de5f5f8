// Our timed cold start loads this file, so it imports nothing heavy.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { delimiter, join } from 'node:path';

const ON_PATH = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
  (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)),
);

/** The one browser that every contender runs on. */
export const executablePath =
  process.env.TABWARDEN_BROWSER ??
  ON_PATH.find((path) => existsSync(path)) ??
  (await import('playwright-core')).chromium.executablePath();

/** Keeps the browser from doing work of its own while it is being timed. */
export const QUIET_ARGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];

export const RUNS_AS_ROOT = process.getuid?.() === 0;

/** For a launcher that does not itself know that Chromium's sandbox cannot run as root. */
export const RAW_LAUNCH_ARGS = RUNS_AS_ROOT ? [...QUIET_ARGS, '--no-sandbox'] : QUIET_ARGS;

export const VIEWPORT = { width: 1280, height: 720 };

export function describeMachine() {
  const stdout = execFileSync(executablePath, ['--version'], { encoding: 'utf8', stdio: 'pipe' });
  const browser = stdout.match(/^\D+[\d.]+/)?.[0] ?? 'an unknown Chromium';
  const hardware = `${availableParallelism()} cores (${cpus()[0]?.model}) and ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `Measured on ${type()} with ${hardware}, Node ${process.versions.node} and ${browser}.`;
}
