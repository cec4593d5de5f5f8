import { ToolFailure } from '../../common/failure.js';
import type { ToolImage } from '../../common/result.js';
import { ignore } from '../../common/waiting.js';
import type { Box } from '../../page/protocol.js';
import { capture } from '../frames/capture.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { Target } from '../input/targets.js';
import type { Operation } from '../tab/operation.js';

const MAX_SIDE = 2000;
/** Of base64, which is what model APIs count. */
const MAX_CHARS = 3_000_000;
/** Smaller than this, text cannot be read, so a long page is cropped instead. */
const SMALLEST_SCALE = 0.5;
const JPEG_QUALITIES = [0.85, 0.6, 0.3, 0.1];

export interface Screenshot {
  image: ToolImage;
  /** How it was scaled or cropped, and what is missing. */
  remarks: string[];
}

export async function screenshot(
  operation: Operation,
  options: { target?: Target; fullPage?: boolean; scroll?: boolean },
): Promise<Screenshot> {
  const { target, fullPage, scroll = true } = options;
  return operation.inMain(async (main) => {
    const box = target && (await boxOnScreen(operation, target, scroll));
    const isLoaded = await finishLoading(operation, main);
    const { viewport, page } = await operation.call(main, 'measure');
    const wanted = box ? { ...box, x: box.x + viewport.x, y: box.y + viewport.y } : fullPage ? page : viewport;
    // Playwright would wait for the missing fonts, so what is on screen must do.
    const area = overlap(overlap(wanted, isLoaded ? page : viewport), largestFrom(wanted, viewport));
    if (area.width < 1 || area.height < 1) {
      throw new ToolFailure('not_visible', `There is nothing on screen of ${target?.label}. Open what holds it first.`);
    }
    const scale = Math.min(1, MAX_SIDE / area.width, MAX_SIDE / area.height);
    const image = await masked(operation, main, () => take(operation, main, { area, viewport, scale, isLoaded }));
    const isCropped = area.width < wanted.width - 1 || area.height < wanted.height - 1;
    const remarks = [
      isCropped && `Cropped to ${sizeOf(area)} px of ${sizeOf(wanted)}; to see another part, give a ref in it.`,
      scale < 1 && `Scaled to ${Math.round(scale * 100)}%.`,
      !isLoaded && 'The page is still loading.',
    ];
    return { image, remarks: remarks.filter((remark) => remark !== false) };
  });
}

async function take(
  operation: Operation,
  main: IsolatedWorld,
  { area, viewport, scale, isLoaded }: { area: Box; viewport: Box; scale: number; isLoaded: boolean },
): Promise<ToolImage> {
  const { session } = await operation.link();
  const ms = operation.limits.actionTimeoutMs * 3;
  const isOnScreen = sizeOf(overlap(area, viewport)) === sizeOf(area);
  const relative = { ...area, x: area.x - viewport.x, y: area.y - viewport.y };
  const common = { scale: 'css', caret: 'initial', timeout: ms + 1000 } as const;
  const original = await operation.step(async () => {
    if (!isLoaded) return (await session.send('Page.captureScreenshot')).data;
    const part = isOnScreen ? { clip: relative } : { clip: area, fullPage: true };
    return (await operation.tab.page.screenshot({ ...common, ...part })).toString('base64');
  }, ms);

  const size = {
    width: Math.max(Math.floor(area.width * scale), 1),
    height: Math.max(Math.floor(area.height * scale), 1),
  };
  const header = Buffer.from(original.slice(0, 32), 'base64');
  if (isLoaded && scale === 1 && original.length <= MAX_CHARS && header.readUInt32BE(16) <= size.width + 1) {
    return { data: original, mediaType: 'image/png', width: header.readUInt32BE(16), height: header.readUInt32BE(20) };
  }
  const crop = isLoaded ? undefined : fractionOf(relative, viewport);
  let image = { data: original, mediaType: 'image/png', ...size };
  for (const quality of [1, ...JPEG_QUALITIES]) {
    const mediaType = quality === 1 ? 'image/png' : 'image/jpeg';
    const data = await operation.step(() => main.call('redraw', original, { ...size, crop, mediaType, quality }), ms);
    image = { data, mediaType, ...size };
    if (data.length <= MAX_CHARS) break;
  }
  return image;
}

/** Greys out protected fields, secrets that the page shows as text, and frames that the agent may not see. */
async function masked<T>(operation: Operation, main: IsolatedWorld, work: () => Promise<T>): Promise<T> {
  const { environment } = operation.tab;
  const { closedFrames } = await capture(operation);
  const worlds = [main, ...(await operation.link()).worlds.children];
  try {
    for (const world of worlds) {
      const shown = await operation.call(world, 'texts');
      const texts = shown.flatMap((text, index) => (environment.redactor.text(text) === text ? [] : index));
      const handles = closedFrames.flatMap((frame) => (frame.world === world ? frame.handle : []));
      await operation.call(world, 'mask', { fields: environment.protectsFields(), texts, handles });
    }
    // A frame in another process must draw its masks before the picture is put together.
    await Promise.all(worlds.slice(1).map((world) => operation.call(world, 'frame')));
    return await work();
  } finally {
    for (const world of worlds) world.call('unmask').catch(ignore);
  }
}

/** Pictures and fonts matter here as they do not in a snapshot. */
async function finishLoading(operation: Operation, main: IsolatedWorld): Promise<boolean> {
  const end = performance.now() + operation.limits.settleMs;
  while (!(await operation.call(main, 'measure')).ready) {
    if (performance.now() >= end) return false;
    await operation.call(main, 'frame');
  }
  return true;
}

async function boxOnScreen(operation: Operation, { world, handle }: Target, scroll: boolean): Promise<Box> {
  let box = await operation.call(world, 'box', handle, scroll);
  for (const { owner } of world.lineage()) {
    if (!owner) break;
    await operation.call(owner.world, 'frame');
    box = await operation.call(owner.world, 'liftBox', owner.handle, box);
  }
  return box;
}

/** The most of `box` that stays readable in one picture. A viewport is always taken whole. */
function largestFrom(box: Box, viewport: Box): Box {
  const side = MAX_SIDE / SMALLEST_SCALE;
  return { ...box, width: Math.max(side, viewport.width), height: Math.max(side, viewport.height) };
}

function overlap(a: Box, b: Box): Box {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  return {
    x,
    y,
    width: Math.min(a.x + a.width, b.x + b.width) - x,
    height: Math.min(a.y + a.height, b.y + b.height) - y,
  };
}

function fractionOf(part: Box, { width, height }: Box): Box {
  return { x: part.x / width, y: part.y / height, width: part.width / width, height: part.height / height };
}

function sizeOf({ width, height }: Box): string {
  return `${Math.round(width)}×${Math.round(height)}`;
}
