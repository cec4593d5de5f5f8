import { localized } from '../../common/locales/index.js';
import type { Localized } from '../../common/result.js';
import { escapeInvisible } from '../../common/text.js';
import { parseUrl } from '../../common/url.js';

/** A call that needs approval under the policy. */
export interface CallToPermit {
  tool: string;
  url?: string;
  code?: string;
  command?: string;
  path?: string;
  args?: Record<string, unknown>;
}

/** `https://bank.example@evil.example` is shown as the place it leads to. */
function destination(url: string): string {
  const parsed = parseUrl(url);
  return parsed ? Object.assign(parsed, { username: '', password: '' }).href : escapeInvisible(url);
}

export function questionTexts({ tool, url, command, path, args }: CallToPermit): {
  title: Localized;
  message: Localized;
} {
  const address = destination(url ?? '');
  // Only a host's tool is asked about with its arguments, and it may have the name of one of ours.
  const builtIn = args ? undefined : tool;
  if (builtIn === 'open_browser_page') {
    return {
      title: localized('Open Browser Page?'),
      message: localized('The agent wants to open {0} in the browser.', address),
    };
  }
  if (builtIn === 'navigate_page') {
    return {
      title: localized('Navigate Browser?'),
      message: localized('The agent wants to go to {0} in the browser.', address),
    };
  }
  if (builtIn === 'run_playwright_code') {
    return {
      title: localized('Run Playwright Code?'),
      message: localized('The agent wants to run code on the page{0}', address && ` ${address}`),
    };
  }
  if (command !== undefined) {
    return {
      title: localized('Run Command?'),
      message: localized('The agent wants to run: {0}', escapeInvisible(command)),
    };
  }
  const subject = path === undefined ? address : escapeInvisible(path);
  return {
    title: localized('Run {0}?', tool),
    message: subject
      ? localized('The agent wants to use {0} on {1}.', tool, subject)
      : localized('The agent wants to use {0}.', tool),
  };
}
