import type { TabFeature } from '../tab/feature.js';
import type { Tab } from '../tab/tab.js';
import { clientHintsOf } from './client-hints.js';
import { type Device, findDevice, type Size } from './devices.js';

export type ColorScheme = 'light' | 'dark';

/** How a page is to be shown. What is left out stays as it is. */
export interface View {
  device?: string;
  colorScheme?: ColorScheme;
  width?: number;
  height?: number;
}

export interface Screen {
  device: Device | undefined;
  /** Absent where the page follows its window. */
  size: Size | undefined;
}

const DESKTOP: Size = { width: 1280, height: 720 };
const MIN_DESKTOP_WIDTH = 1024;
const TOUCH_POINTS = 5;

export function emulationOf(tab: Tab): Emulation {
  return tab.feature(Emulation);
}

/**
 * The device and colour scheme of one tab. Playwright sets a device only for a whole context, so we lay our own override
 * over its viewport. The page is never zoomed out as on a phone, so a CSS pixel stays a pixel of the viewport.
 */
export class Emulation implements TabFeature {
  readonly #tab: Tab;
  #device: Device | undefined;
  #colorScheme: ColorScheme | undefined;
  /** The size in our override, while there is one. */
  #override: Size | undefined;
  /** The size before a device was set. */
  #ownSize: Size | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  get screen(): Screen {
    return { device: this.#device, size: this.#tab.page.viewportSize() ?? this.#override };
  }

  /** Changes whenever the way in which the page is shown does. */
  get key(): string {
    const { device, size } = this.screen;
    return [device?.name, size?.width, size?.height, this.#colorScheme ?? 'light'].join();
  }

  /** While this is so, a screenshot through Playwright would put its own settings back. */
  get isOverriding(): boolean {
    return this.#override !== undefined;
  }

  /** A change that lasts. */
  async change(view: View): Promise<void> {
    const { page } = this.#tab;
    const screen = await this.screenFor(view);
    const resizesWindow = !screen.device && screen.size && !page.viewportSize() && (view.width ?? view.height);
    await this.setScreen(resizesWindow ? { device: undefined, size: undefined } : screen);
    if (resizesWindow && screen.size) await page.setViewportSize(screen.size);
    if (view.colorScheme) await this.setColorScheme(view.colorScheme);
  }

  async screenFor({ device: name, width, height }: View): Promise<Screen> {
    const now = this.screen;
    const device = name === undefined ? now.device : await findDevice(name);
    const own = now.device ? this.#ownSize : now.size;
    const desktop = own && own.width < MIN_DESKTOP_WIDTH ? DESKTOP : own;
    const size = name === undefined ? now.size : (device?.viewport ?? desktop);
    if (width === undefined && height === undefined) return { device, size };
    return { device, size: { width: width ?? (size ?? DESKTOP).width, height: height ?? (size ?? DESKTOP).height } };
  }

  isAt({ device, size }: Screen): boolean {
    const now = this.screen;
    return device?.name === now.device?.name && isSameSize(size, now.size);
  }

  async setScreen(screen: Screen): Promise<void> {
    if (this.isAt(screen)) return;
    const { device, size } = screen;
    const { page, connection } = this.#tab;
    const current = page.viewportSize();
    const [hadDevice, hadOverride] = [this.#device !== undefined, this.isOverriding];
    if (this.#device?.hasTouch && !device?.hasTouch) await this.#endTouch();
    if (!hadDevice && device) this.#ownSize = this.screen.size;
    this.#device = device;
    // Playwright cannot go back to following the window once it has been given a size.
    this.#override = device || !current ? size : undefined;
    if (hadOverride) await (await connection.link()).session.send('Emulation.clearDeviceMetricsOverride');
    if (current && size) {
      // That cleared Playwright's override too, which it sends again only for another size.
      if (hadOverride && isSameSize(size, current)) await page.setViewportSize({ ...size, height: size.height + 1 });
      await page.setViewportSize(size);
    }
    if (hadDevice || this.isOverriding) await this.sendOverrides();
  }

  /**
   * On a machine with no mouse, ending touch leaves `(hover: hover)` false, whatever Playwright's switches say. Chromium
   * applies them again after a picture beyond the viewport.
   */
  async #endTouch(): Promise<void> {
    const { session } = await this.#tab.connection.link();
    await session.send('Emulation.setTouchEmulationEnabled', { enabled: false });
    const clip = { x: 0, y: 0, width: 1, height: 1, scale: 1 };
    await session.send('Page.captureScreenshot', { clip, captureBeyondViewport: true });
  }

  async setColorScheme(colorScheme: ColorScheme): Promise<void> {
    this.#colorScheme = colorScheme;
    await this.#tab.page.emulateMedia({ colorScheme });
  }

  async restore(): Promise<void> {
    if (this.isOverriding) await this.sendOverrides();
    if (this.#colorScheme) await this.setColorScheme(this.#colorScheme);
  }

  async sendOverrides(): Promise<void> {
    const { session } = await this.#tab.connection.link();
    const { device, size } = this.screen;
    const deviceScaleFactor = device?.deviceScaleFactor ?? 0;
    const screen = device && { screenWidth: size?.width, screenHeight: size?.height };
    await Promise.all([
      this.isOverriding &&
        size &&
        session.send('Emulation.setDeviceMetricsOverride', { ...size, ...screen, deviceScaleFactor, mobile: false }),
      device?.hasTouch &&
        session.send('Emulation.setTouchEmulationEnabled', { enabled: true, maxTouchPoints: TOUCH_POINTS }),
      session.send('Emulation.setUserAgentOverride', {
        userAgent: device?.userAgent ?? '',
        userAgentMetadata: device && clientHintsOf(device),
      }),
    ]);
  }
}

function isSameSize(a: Size | undefined, b: Size | undefined): boolean {
  return a?.width === b?.width && a?.height === b?.height;
}
