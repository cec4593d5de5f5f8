import type { CDPSession } from 'playwright-core';
import type { Device } from './devices.js';

declare const session: CDPSession;
type Override = NonNullable<Parameters<typeof session.send<'Emulation.setUserAgentOverride'>>[1]>;

const PLATFORMS: [name: string, version: RegExp][] = [
  ['Android', /Android ([\d.]+)/],
  ['iOS', /(?:iPhone|CPU) OS ([\d_]+)/],
  ['macOS', /Mac OS X ([\d_]+)/],
  ['Windows', /Windows NT ([\d.]+)/],
];

/** The `Sec-CH-UA` headers and `navigator.userAgentData` that go with a device's user agent. */
export function clientHintsOf({ userAgent, hasTouch }: Device): Override['userAgentMetadata'] {
  const [platform = 'Linux', version] = PLATFORMS.find(([, pattern]) => pattern.test(userAgent)) ?? [];
  const mobile = /\bMobile\b/.test(userAgent) && !userAgent.includes('iPad');
  return {
    platform,
    platformVersion: version?.exec(userAgent)?.[1]?.replaceAll('_', '.') ?? '',
    architecture: hasTouch ? '' : 'x86',
    model: /Android [\d.]+; (?:[a-z]{2}-\w{2}; )?([^;)]+?)(?: Build\/[^)]*)?\)/.exec(userAgent)?.[1] ?? '',
    mobile,
    formFactors: [mobile ? 'Mobile' : hasTouch ? 'Tablet' : 'Desktop'],
    // Safari has no brands, and left out they would be this browser's.
    ...(!userAgent.includes('Chrome/') && { brands: [], fullVersionList: [] }),
  };
}
