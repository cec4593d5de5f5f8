import type { ToolImage } from '../../common/result.js';
import type { Box } from '../../page/protocol.js';
import type { Mark } from '../../page/screenshot/redraw.js';
import { emulationOf } from '../emulation/emulation.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import { overlap, relativeTo, sizeOf } from './boxes.js';

/** Of base64, which is what model APIs count. */
const MAX_CHARS = 3_000_000;
const JPEG_QUALITIES = [0.85, 0.6, 0.3, 0.1];
/** A picture takes this many times as long as another step may. */
const ALLOWANCE = 3;

/** What a picture is of. Both boxes are in the page's coordinates. */
export interface Framing {
  main: IsolatedWorld;
  area: Box;
  viewport: Box;
  isLoaded: boolean;
}

/** A PNG of the area in base64, with one pixel for each CSS pixel. */
export async function takePng(operation: Operation, framing: Framing): Promise<string> {
  const { main, area, viewport, isLoaded } = framing;
  const ms = operation.limits.actionTimeoutMs * ALLOWANCE;
  const png = await operation.step(() => takeRaw(operation, framing, ms), ms);
  if (isLoaded && pngSize(png).width <= area.width + 1) return png;
  const { x, y, width, height } = relativeTo(area, viewport);
  const crop = {
    x: x / viewport.width,
    y: y / viewport.height,
    width: width / viewport.width,
    height: height / viewport.height,
  };
  const options = { ...scaled(area, 1), crop: isLoaded ? undefined : crop, mediaType: 'image/png', quality: 1 };
  return operation.step(() => main.call('redraw', png, options), ms);
}

async function takeRaw({ tab }: Operation, { area, viewport, isLoaded }: Framing, ms: number): Promise<string> {
  const { session } = await tab.connection.link();
  // Playwright would wait for the missing fonts, so what is on screen must do.
  if (!isLoaded) return (await session.send('Page.captureScreenshot')).data;
  const isOnScreen = sizeOf(overlap(area, viewport)) === sizeOf(area);
  const emulation = emulationOf(tab);
  if (!emulation.isOverriding) {
    const part = isOnScreen ? { clip: relativeTo(area, viewport) } : { clip: area, fullPage: true };
    return (await tab.page.screenshot({ scale: 'css', caret: 'initial', timeout: ms + 1000, ...part })).toString(
      'base64',
    );
  }
  const clip = { ...area, scale: 1 / (emulation.screen.device?.deviceScaleFactor ?? 1) };
  const { data } = await session.send('Page.captureScreenshot', { clip, captureBeyondViewport: !isOnScreen });
  // A picture beyond the viewport turns touch off.
  if (!isOnScreen) await emulation.sendOverrides();
  return data;
}

/** The picture for the model: scaled, marked, and as a JPEG if no PNG is small enough. Marks are in the PNG's pixels. */
export async function encode(
  operation: Operation,
  { main, area }: Framing,
  png: string,
  scale: number,
  marks: Mark[],
): Promise<ToolImage> {
  if (scale === 1 && marks.length === 0 && png.length <= MAX_CHARS)
    return { data: png, mediaType: 'image/png', ...pngSize(png) };
  const size = scaled(area, scale);
  const drawn = marks.map((mark) => ({ ...mark, ...scaled(mark, scale), x: mark.x * scale, y: mark.y * scale }));
  let image = { data: png, mediaType: 'image/png', ...size };
  for (const quality of [1, ...JPEG_QUALITIES]) {
    const mediaType = quality === 1 ? 'image/png' : 'image/jpeg';
    const redraw = (): Promise<string> => main.call('redraw', png, { ...size, marks: drawn, mediaType, quality });
    image = { data: await operation.step(redraw, operation.limits.actionTimeoutMs * ALLOWANCE), mediaType, ...size };
    if (image.data.length <= MAX_CHARS) break;
  }
  return image;
}

export function pngSize(png: string): { width: number; height: number } {
  const header = Buffer.from(png.slice(0, 32), 'base64');
  return { width: header.readUInt32BE(16), height: header.readUInt32BE(20) };
}

function scaled({ width, height }: Box, scale: number): { width: number; height: number } {
  return { width: Math.max(Math.floor(width * scale), 1), height: Math.max(Math.floor(height * scale), 1) };
}
