import { rm } from 'node:fs/promises';
import type { Browser, BrowserType, LaunchOptions } from 'playwright-core';
import { messageOf, ToolFailure } from '../../common/failure.js';
import { clip, firstLine } from '../../common/text.js';
import { ignore } from '../../common/waiting.js';
import { isLoopback } from '../proxy/direct.js';
import { findBrowser } from './find-browser.js';
import type { BrowserOptions } from './options.js';
import { loadChromium } from './playwright.js';
import { launchSandboxed } from './sandbox.js';
import { makeSnapDownloadsDir } from './snap.js';
import { switchesWith } from './switches.js';

const CONNECT_TIMEOUT_MS = 20_000;

/**
 * Starts the session's own browser, or attaches to the borrowed one. With `tunnel`, a Playwright server's browser
 * reaches this machine when it asks for localhost.
 */
export async function openBrowser(options: BrowserOptions, tunnel = false): Promise<Browser> {
  if (options.instance) return checked(options.instance);
  const chromium = await loadChromium();
  const endpoint = options.cdpEndpoint ?? options.wsEndpoint;
  return endpoint ? attach(chromium, endpoint, options, tunnel) : launch(chromium, options);
}

function checked(instance: Browser): Browser {
  if (!instance.isConnected()) {
    throw new ToolFailure('browser_unavailable', 'browser.instance is closed. Start a session with a running browser.');
  }
  if (instance.browserType().name() !== 'chromium') {
    throw new ToolFailure('browser_unavailable', 'browser.instance must be a Chromium: Chrome, Chromium or Edge.');
  }
  return instance;
}

async function launch(chromium: BrowserType, options: BrowserOptions): Promise<Browser> {
  const executablePath = await findBrowser(options.executablePath);
  const downloadsPath = await makeSnapDownloadsDir(executablePath).catch(ignore);
  const removeDownloads = (): void =>
    void (downloadsPath && rm(downloadsPath, { recursive: true, force: true }).catch(ignore));
  // Playwright talks to it over a pipe, so it quits when this process ends, even by SIGKILL.
  const launchOptions: LaunchOptions = {
    executablePath,
    downloadsPath,
    headless: options.headless ?? true,
    args: switchesWith(options.args, { executablePath }),
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
    timeout: 60_000,
  };
  try {
    const browser = await launchSandboxed(chromium, launchOptions);
    return browser.once('disconnected', removeDownloads);
  } catch (error) {
    removeDownloads();
    const reason = /X ?server|\$DISPLAY/i.test(messageOf(error))
      ? 'a visible window needs a display. Set DISPLAY, or use headless: true.'
      : `${launchReason(error)} Check that it runs, or set TABWARDEN_BROWSER to another.`;
    throw new ToolFailure('browser_unavailable', `${executablePath} did not start: ${reason}`, {
      cause: error,
    });
  }
}

const NO_DOWNLOAD = /Executable doesn't exist/;

/** What the program last complained of, or else Playwright's own first line. */
function launchReason(error: unknown): string {
  const complaints = [...messageOf(error).matchAll(/\[pid=\d+\]\[err\] (.+)/g)];
  return clip(complaints.at(-1)?.[1] ?? playwrightsReason(error), 300).replace(/\.?$/, '.');
}

async function attach(
  chromium: BrowserType,
  endpoint: string,
  options: BrowserOptions,
  tunnel: boolean,
): Promise<Browser> {
  const common = { headers: options.headers, timeout: CONNECT_TIMEOUT_MS };
  try {
    if (options.cdpEndpoint) return await chromium.connectOverCDP(endpoint, { ...common, noDefaults: true });
    const args = switchesWith(options.args, { filtered: !tunnel });
    const connect = (executablePath: string | undefined): Promise<Browser> =>
      chromium.connect(endpoint, {
        ...common,
        exposeNetwork: tunnel ? '<loopback>' : undefined,
        // A server heeds the path and the switches only if it was started with --unsafe.
        launchOptions: { executablePath, headless: options.headless, args },
      });
    const connecting = connect(options.executablePath).catch(async (error: unknown) => {
      // A server on this machine that has no download of its own can use the browser that is installed here.
      const isHere = isLoopback(new URL(endpoint).hostname);
      if (isHere && NO_DOWNLOAD.test(messageOf(error))) return connect(await findBrowser());
      throw error;
    });
    return checked(await connecting);
  } catch (error) {
    // An endpoint's path and query are often its password.
    const { origin } = new URL(endpoint);
    const reason = playwrightsReason(error).replace(/\b(?:http|ws)s?:\/\/\S+/g, origin);
    const advice = NO_DOWNLOAD.test(messageOf(error))
      ? 'Run "playwright install chromium" on that server, or start it with --unsafe so that it heeds executablePath.'
      : 'Check that it is running and that the URL is right.';
    throw new ToolFailure('browser_unavailable', `Cannot attach to the browser at ${origin} (${reason}). ${advice}`);
  }
}

function playwrightsReason(error: unknown): string {
  return firstLine(messageOf(error))
    .replace(/^browserType\.\w+: /, '')
    .trim();
}
