import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { z } from 'zod';
import type { Decision } from '../../policy/index.js';
import type { StorageAdapter } from '../../storage/adapter.js';
import type { StorageScope } from '../../storage/scope.js';

/** Which browser to use, and how. With none of `cdpEndpoint`, `wsEndpoint` and `instance`, the session starts its own. */
export interface BrowserOptions {
  /** Chrome, Chromium or Edge. By default `TABWARDEN_BROWSER`, or the first one found. */
  executablePath?: string;
  /** `false` shows a window. */
  headless?: boolean;
  /** More command-line switches. */
  args?: string[];
  /** 1280 by 720 by default; in a visible window, the window's size. `null` always follows the window. */
  viewport?: { width: number; height: number } | null;
  deviceScaleFactor?: number;
  /** The language that pages see, such as `de-DE`. It sets `navigator.language`, `Accept-Language` and formats. */
  locale?: string;
  /** An IANA time zone, such as `Europe/Berlin`. */
  timezoneId?: string;
  /** The position that pages get, without being asked. `accuracy` is in metres. */
  geolocation?: { latitude: number; longitude: number; accuracy?: number };
  /** What every page is granted, by Playwright's names, such as `notifications` or `local-network-access`. */
  permissions?: string[];
  /** A proxy for what the domain rules let through. */
  proxy?: { server: string; bypass?: string; username?: string; password?: string };
  /** Attaches to a running Chrome, an Electron app or a browser service. */
  cdpEndpoint?: string;
  /** Connects to a Playwright server. */
  wsEndpoint?: string;
  /** Sent when connecting to `cdpEndpoint` or `wsEndpoint`, such as a service's token. */
  headers?: Record<string, string>;
  /** A Playwright Chromium that the host owns. Many sessions can share one. */
  instance?: Browser;
  /**
   * In tabs of a borrowed browser that cannot be put behind the domain filter, accept a weaker one that sees HTTP
   * requests but not WebSockets, service workers or WebRTC.
   */
  allowPartialFilter?: boolean;
  /** Where Chromium's sandbox cannot start, open pages beyond loopback all the same. */
  allowNoSandbox?: boolean;
}

const BORROWED = ['cdpEndpoint', 'wsEndpoint', 'instance'] as const;

const pixels = z.number().int().min(1).max(10_000);

/** Playwright would refuse any other only when the first page opens. */
const PERMISSIONS = [
  ...['accelerometer', 'ambient-light-sensor', 'background-sync', 'camera', 'clipboard-read', 'clipboard-write'],
  ...['geolocation', 'gyroscope', 'local-fonts', 'local-network-access', 'magnetometer', 'microphone', 'midi'],
  ...['midi-sysex', 'notifications', 'payment-handler', 'screen-wake-lock', 'storage-access'],
];

function isKnownToIntl(locale: string | undefined, timeZone?: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat(locale, { timeZone }));
  } catch {
    return false;
  }
}

function isBrowser(value: unknown): value is Browser {
  return typeof value === 'object' && value !== null && 'newContext' in value && 'isConnected' in value;
}

export const browserOptionsSchema: z.ZodType<BrowserOptions> = z
  .strictObject({
    executablePath: z.string().min(1).optional(),
    headless: z.boolean().optional(),
    args: z.array(z.string()).optional(),
    viewport: z.strictObject({ width: pixels, height: pixels }).nullable().optional(),
    deviceScaleFactor: z.number().positive().max(10).optional(),
    locale: z
      .string()
      .refine((locale) => isKnownToIntl(locale), 'expected a language tag, such as de-DE')
      .optional(),
    timezoneId: z
      .string()
      .refine((zone) => isKnownToIntl(undefined, zone), 'expected an IANA time zone, such as Europe/Berlin')
      .optional(),
    geolocation: z
      .strictObject({
        latitude: z.number().min(-90).max(90),
        longitude: z.number().min(-180).max(180),
        accuracy: z.number().min(0).optional(),
      })
      .optional(),
    permissions: z.array(z.enum(PERMISSIONS)).optional(),
    proxy: z
      .strictObject({
        server: z.string().min(1),
        bypass: z.string().optional(),
        username: z.string().optional(),
        password: z.string().optional(),
      })
      .optional(),
    cdpEndpoint: z.url({ protocol: /^(http|ws)s?$/, error: 'expected an http(s):// or ws(s):// URL' }).optional(),
    wsEndpoint: z.url({ protocol: /^(http|ws)s?$/, error: 'expected a ws(s):// URL' }).optional(),
    headers: z.record(z.string(), z.string()).optional(),
    instance: z.custom<Browser>(isBrowser, 'expected a Playwright Browser').optional(),
    allowNoSandbox: z.boolean().optional(),
    allowPartialFilter: z.boolean().optional(),
  })
  .refine((options) => BORROWED.filter((name) => options[name]).length <= 1, `give only one of ${BORROWED.join(', ')}`)
  .refine((options) => options.viewport !== null || !options.deviceScaleFactor, 'deviceScaleFactor needs a viewport');

export function isBorrowed(options: BrowserOptions): boolean {
  return BORROWED.some((name) => options[name]);
}

/** What the options ask of each context that the session makes. */
export function contextOptionsFor(options: BrowserOptions): BrowserContextOptions {
  const { viewport, deviceScaleFactor, headless, locale, timezoneId, geolocation, permissions } = options;
  return {
    // A person expects the page to follow the window.
    viewport: viewport === undefined && headless === false && !deviceScaleFactor ? null : viewport,
    deviceScaleFactor,
    locale,
    timezoneId,
    geolocation,
    permissions: geolocation ? [...new Set([...(permissions ?? []), 'geolocation'])] : permissions,
    acceptDownloads: true,
  };
}

export interface BrowserHostOptions {
  browser: BrowserOptions;
  storage: StorageAdapter;
  scope: StorageScope;
  workspaceRoot: string;
  decide(url: string): Decision;
  /** Whether the domain filter is on. */
  filtering(): boolean;
  /** Runs first in every document of the contexts that the host makes. */
  initScript: string;
  /** Hears of each page that `newPage` did not make. */
  onPage(page: Page): void;
  onError(error: Error): void;
}
