import { invalidCall } from '../../common/failure.js';

export interface Size {
  width: number;
  height: number;
}

/** The parts of one of Playwright's device descriptors that are emulated. */
export interface Device {
  name: string;
  viewport: Size;
  deviceScaleFactor: number;
  hasTouch: boolean;
  userAgent: string;
}

const ALIASES = new Map([
  ['phone', 'iPhone SE (3rd gen)'],
  ['tablet', 'iPad Mini'],
]);

/** `desktop` is the browser as it was launched, and so no device. */
export async function findDevice(name: string): Promise<Device | undefined> {
  const wanted = name.toLowerCase();
  if (wanted === 'desktop') return undefined;
  const { devices } = await import('playwright-core');
  const descriptor = Object.entries(devices).find(
    ([key]) => key === ALIASES.get(wanted) || key.toLowerCase() === wanted,
  )?.[1];
  if (descriptor) return { ...descriptor, name: wanted };
  throw invalidCall(
    'There is no such device. Use phone, tablet, desktop, or a name of Playwright\'s such as "Pixel 7".',
  );
}
