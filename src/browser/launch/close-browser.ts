import { readFile, readlink, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { ignore, withTimeout } from '../../common/waiting.js';

const CLOSE_MS = 3_000;

/** What it takes to end a browser of our own by force, and to tidy up after it. */
export interface BrowserProcess {
  pid: number;
  /** A temporary folder, outside its profile, that Chromium removes only when it quits in good order. */
  socketDir?: string;
}

/** For a browser that this process started, unless something stands between the two. */
export async function processOf(browser: Browser): Promise<BrowserProcess | undefined> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  session.detach().catch(ignore);
  const pid = processInfo.find(({ type }) => type === 'browser')?.id;
  if (pid === undefined) return undefined;
  if (process.platform !== 'linux') return { pid };
  // In a Flatpak or a container, the browser's id for itself is some other process's here.
  if (!(await readFile(`/proc/${pid}/status`, 'utf8')).includes(`\nPPid:\t${process.pid}\n`)) return undefined;
  return { pid, socketDir: await socketDirOf(pid).catch(ignore) };
}

async function socketDirOf(pid: number): Promise<string | undefined> {
  const profile = /--user-data-dir=(.+?)(?:\0| --)/.exec(await readFile(`/proc/${pid}/cmdline`, 'utf8'))?.[1];
  return profile && dirname(await readlink(join(profile, 'SingletonSocket')));
}

/** Ends the connection, and with it a browser of our own: by force, if it does not answer. */
export async function closeBrowser(browser: Browser, own?: BrowserProcess): Promise<void> {
  const closed = Promise.allSettled([browser.close()]);
  if (!(await withTimeout(closed, CLOSE_MS, ignore)) && own) {
    kill(own.pid);
    // Playwright removes the profile once the process has gone.
    await withTimeout(closed, CLOSE_MS, ignore);
  }
  if (own?.socketDir) await removeSocketDir(own.socketDir).catch(ignore);
}

function kill(pid: number): void {
  try {
    // Playwright makes it the leader of a process group, except on Windows.
    process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  } catch {
    // It ended by itself at the last moment.
  }
}

async function removeSocketDir(dir: string): Promise<void> {
  await Promise.all(['SingletonSocket', 'SingletonCookie'].map((name) => rm(join(dir, name), { force: true })));
  await rmdir(dir);
}
