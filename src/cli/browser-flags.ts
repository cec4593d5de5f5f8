import type { BrowserOptions } from '../browser/launch/options.js';
import { type Flags, UsageError, type Values } from './flags.js';

/** The flags that `mcp` and `doctor` share, so that the doctor can examine the very set-up that fails. */
export const BROWSER_FLAGS = {
  browser: {
    value: 'path',
    help: 'The Chrome, Chromium or Edge to start. Default: TABWARDEN_BROWSER, or the first found.',
  },
  'browser-arg': { value: 'switch', repeats: true, help: 'A switch for the browser, as in --browser-arg=--lang=de.' },
  headed: { help: "Show the browser's window." },
  'allow-no-sandbox': { help: "Where Chromium's sandbox cannot start, open pages beyond loopback all the same." },
  viewport: { value: 'WxH', help: 'The size of pages, as in 1280x720.' },
  proxy: { value: 'url', help: 'A proxy for what the domain rules let through.' },
  cdp: { value: 'url', help: 'Attach to a running browser at this CDP endpoint, and start none.' },
  'data-dir': {
    value: 'folder',
    help: "Where logins and remembered answers are kept. Default: the user's data folder.",
  },
} as const satisfies Flags;

export function browserOptions(flags: Values<typeof BROWSER_FLAGS>): BrowserOptions {
  return {
    executablePath: flags.browser,
    args: flags['browser-arg'],
    headless: flags.headed ? false : undefined,
    viewport: flags.viewport === undefined ? undefined : parseViewport(flags.viewport),
    proxy: flags.proxy === undefined ? undefined : { server: flags.proxy },
    cdpEndpoint: flags.cdp,
    allowNoSandbox: flags['allow-no-sandbox'],
  };
}

function parseViewport(text: string): { width: number; height: number } {
  const [, width, height] = /^(\d+)[x,](\d+)$/i.exec(text) ?? [];
  if (!width || !height) throw new UsageError(`--viewport is ${JSON.stringify(text)}. Write it as in 1280x720.`);
  return { width: Number(width), height: Number(height) };
}
