import { invalidCall, ToolFailure } from '../../common/failure.js';
import type { ToolImage } from '../../common/result.js';
import { withoutHash } from '../../common/url.js';
import type { Box } from '../../page/protocol.js';
import { emulationOf, type View } from '../emulation/emulation.js';
import { withViews } from '../emulation/temporary-views.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { Target } from '../input/targets.js';
import type { Operation } from '../tab/operation.js';
import { annotate, liftToTop } from './annotate.js';
import { overlap, relativeTo, shifted, sizeOf } from './boxes.js';
import { type Comparison, compare, KeptPictures } from './compare.js';
import { withWholePage } from './full-page.js';
import { encode, type Framing, takePng } from './image.js';
import { masked } from './masked.js';

const MAX_SIDE = 2000;
/** At less than half its size text cannot be read, so a page that is longer than this is cropped. */
const MAX_PAGE_SIDE = MAX_SIDE * 2;

export interface ScreenshotOptions extends Pick<View, 'device' | 'colorScheme'> {
  /** Finds the element to picture, once the page is in its view. `key` tells it from others, for comparisons. */
  target?: { key: string; find(): Promise<Target> };
  /** Whether to scroll the target into view. */
  scroll?: boolean;
  fullPage?: boolean;
  /** A part of the viewport, and how many times to enlarge it. */
  region?: Box;
  zoom?: number;
  compare?: boolean;
  annotate?: boolean;
}

/** The part of the page that a picture shows, in CSS pixels from the viewport's top left corner. */
export interface PictureArea extends Box {
  /** The picture's pixels for each CSS pixel. A pixel `(px, py)` is the point `(x + px / scale, y + py / scale)`. */
  scale: number;
}

export interface Screenshot {
  /** Absent if a comparison found no change. */
  image: ToolImage | undefined;
  picture: PictureArea;
  /** What it is of, in our own words. */
  subject: string;
  /** With `compare`, if there was an earlier picture. */
  comparison?: Comparison;
  /** Whether it shows all that was asked for. */
  isWhole: boolean;
  /** How it was scaled or cropped, and what is missing. */
  remarks: string[];
  /** Lines that hold text from the page. */
  lines: string[];
}

export function screenshot(operation: Operation, options: ScreenshotOptions): Promise<Screenshot> {
  const { target, fullPage, device, colorScheme } = options;
  return withViews(operation, async (show) => {
    await show({ device, colorScheme });
    const subject = [withoutHash(operation.tab.url), emulationOf(operation.tab).key, target?.key ?? Boolean(fullPage)];
    const key = JSON.stringify([...subject, options.region]);
    const found = await target?.find();
    return operation.inMain(async (main) => {
      if (found || !fullPage) return take(operation, main, options, key, found);
      const { viewport } = await operation.call(main, 'measure');
      return withWholePage(operation, { main, show, maxHeight: MAX_PAGE_SIDE }, async (missing) => {
        const shot = await take(operation, main, options, key);
        const scrolled =
          viewport.y >= 1 ? [`The viewport starts ${Math.round(viewport.y)} CSS pixels down the page.`] : [];
        const incomplete =
          missing.length > 0
            ? [`Some of it is missing${shot.comparison ? ', and was not compared' : ''}, as listed below.`]
            : [];
        const remarks = [...shot.remarks, ...scrolled, ...incomplete];
        const picture = { ...shot.picture, ...relativeTo(shot.picture, viewport) };
        return {
          ...shot,
          isWhole: shot.isWhole && missing.length === 0,
          picture,
          remarks,
          lines: [...missing, ...shot.lines],
        };
      });
    });
  });
}

async function take(
  operation: Operation,
  main: IsolatedWorld,
  options: ScreenshotOptions,
  key: string,
  target?: Target,
): Promise<Screenshot> {
  const subject =
    target?.label ?? (options.region ? 'the region' : options.fullPage ? 'the full page' : 'the viewport');
  const { framing, wanted } = await chooseFraming(operation, main, options, target);
  const { area, viewport, isLoaded } = framing;
  const scale = Math.min(options.zoom ?? 1, MAX_SIDE / area.width, MAX_SIDE / area.height);
  const { png, comparison, refs } = await masked(operation, main, options.compare ?? false, async (snapshotText) => {
    const png = await takePng(operation, framing);
    const before = operation.tab.feature(KeptPictures).replace(key, png);
    return {
      png,
      comparison: options.compare && before ? await compare(operation, framing, before, png) : undefined,
      refs: options.annotate ? await annotate(operation, framing, snapshotText) : undefined,
    };
  });
  const marks = [...(comparison?.marks ?? []), ...(refs?.marks ?? [])];
  const isNeeded = comparison?.isChanged !== false || refs !== undefined;
  const isCropped = area.width < wanted.width - 1 || area.height < wanted.height - 1;
  const factor = Number((1 / scale).toFixed(3));
  const remarks = [
    isCropped && `Cropped to ${sizeOf(area)} px of ${sizeOf(wanted)}; to see another part, give a ref in it.`,
    scale !== 1 &&
      `Scaled to ${Math.round(scale * 100)}%: multiply a pixel's x and y by ${factor} for its point in ${subject}.`,
    !isLoaded && 'The page is still loading.',
    options.compare && !comparison && 'There is no earlier picture of this to compare it with.',
    comparison?.isChanged === false && 'Nothing in the picture has changed since the last one.',
    comparison && isCropped && 'What lies outside the crop was not compared.',
    ...(comparison?.remarks ?? []),
  ];
  return {
    image: isNeeded ? await encode(operation, framing, png, scale, marks) : undefined,
    picture: { ...relativeTo(area, viewport), scale },
    subject,
    comparison,
    isWhole: !isCropped && isLoaded,
    remarks: remarks.filter((remark) => typeof remark === 'string'),
    lines: [...(comparison?.lines ?? []), ...(refs?.lines ?? [])],
  };
}

/** What was asked for, and the part of that which one picture can show. */
async function chooseFraming(
  operation: Operation,
  main: IsolatedWorld,
  { region, fullPage, scroll = true }: ScreenshotOptions,
  target: Target | undefined,
): Promise<{ framing: Framing; wanted: Box }> {
  const box = target ? await boxOnScreen(operation, target, scroll) : region;
  const isLoaded = await finishLoading(operation, main);
  const { viewport, page } = await operation.call(main, 'measure');
  const wanted = box ? shifted(box, viewport) : fullPage ? page : viewport;
  // A viewport is always taken whole.
  const largest = {
    ...wanted,
    width: Math.max(MAX_PAGE_SIDE, viewport.width),
    height: Math.max(MAX_PAGE_SIDE, viewport.height),
  };
  const area = overlap(overlap(wanted, isLoaded && !region ? page : viewport), largest);
  if (area.width >= 1 && area.height >= 1) return { framing: { main, area, viewport, isLoaded }, wanted };
  if (region) throw invalidCall(`The region lies outside the viewport, which is ${sizeOf(viewport)} px.`);
  throw new ToolFailure('not_visible', `There is nothing on screen of ${target?.label}. Open what holds it first.`);
}

/** Pictures and fonts matter here as they do not in a snapshot. */
export async function finishLoading(operation: Operation, main: IsolatedWorld): Promise<boolean> {
  const end = performance.now() + operation.limits.settleMs;
  while (!(await operation.call(main, 'measure')).ready) {
    if (performance.now() >= end) return false;
    await operation.call(main, 'frame');
  }
  return true;
}

async function boxOnScreen(operation: Operation, { world, handle }: Target, scroll: boolean): Promise<Box> {
  const box = await operation.call(world, 'box', handle, scroll);
  // The frames around it scroll a moment later.
  for (const outer of world.lineage().slice(1)) await operation.call(outer, 'frame');
  return liftToTop(operation, world, box);
}
