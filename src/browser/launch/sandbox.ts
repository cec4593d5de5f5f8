import type { Browser, BrowserType, LaunchOptions } from 'playwright-core';
import { messageOf } from '../../common/failure.js';
import { type Decision, deny } from '../../policy/decision.js';
import type { BrowserOptions } from './options.js';

const REFUSED = /sandboxing failed|No usable sandbox|SUID sandbox helper|Failed to move to new namespace/i;

/** Kept by browser, since the sessions of an HTTP server borrow one that was started for them all. */
const refused = new WeakSet<Browser>();

/** Chromium has no sandbox for root. */
export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** Containers and some distributions forbid the namespaces that the sandbox needs. The browser then starts without it. */
export async function launchSandboxed(chromium: BrowserType, options: LaunchOptions): Promise<Browser> {
  try {
    return await chromium.launch({ ...options, chromiumSandbox: !isRoot() });
  } catch (error) {
    if (isRoot() || !REFUSED.test(messageOf(error))) throw error;
    const browser = await chromium.launch(options);
    refused.add(browser);
    return browser;
  }
}

export function wasSandboxRefused(browser: Browser): boolean {
  return refused.has(browser);
}

export function acceptsNoSandbox({ allowNoSandbox, args }: BrowserOptions): boolean {
  return allowNoSandbox === true || args?.includes('--no-sandbox') === true;
}

export const LOOPBACK_ONLY: Decision = deny(
  'browser.allowNoSandbox',
  'Chromium\'s sandbox could not start, so only pages on this machine open. Tell the user to run "tabwarden doctor" for the fix.',
);
