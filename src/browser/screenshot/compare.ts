import { LRUCache } from 'lru-cache';
import { count } from '../../common/text.js';
import type { Box } from '../../page/protocol.js';
import type { Mark } from '../../page/screenshot/redraw.js';
import { nameElements } from '../read/element-names.js';
import type { Operation } from '../tab/operation.js';
import { areaOf, overlap, relativeTo, shifted, sizeOf } from './boxes.js';
import { changedRegions } from './changed-regions.js';
import { type Framing, pngSize, takePng } from './image.js';

const KEPT = { max: 12, maxSize: 20_000_000 };
const MAX_NAMED = 8;
const MAX_OUTLINED = 60;
/** An outline is drawn this far outside what changed, so that it hides none of it. */
const MARGIN = 3;

export interface Comparison {
  /** In CSS pixels of the picture. Empty when only its size has changed. */
  regions: Box[];
  isChanged: boolean;
  marks: Mark[];
  /** Our own words, and the lines that name the page's elements. */
  remarks: string[];
  lines: string[];
}

/** A tab's latest picture of each subject. */
export class KeptPictures {
  readonly #bySubject = new LRUCache<string, string>({ ...KEPT, sizeCalculation: ({ length }) => length });

  /** Keeps a picture for the next comparison, and returns the one that it replaces. */
  replace(subject: string, png: string): string | undefined {
    const before = this.#bySubject.get(subject);
    this.#bySubject.set(subject, png);
    return before;
  }

  clear(): void {
    this.#bySubject.clear();
  }
}

/** Says where two pictures of one subject differ. The page must still be as the second has it. */
export async function compare(
  operation: Operation,
  framing: Framing,
  before: string,
  png: string,
): Promise<Comparison> {
  const { main, area, viewport } = framing;
  const origin = relativeTo(area, viewport);
  const elementsIn = (boxes: Box[]): ReturnType<typeof main.call<'elementsIn'>> =>
    operation.call(
      main,
      'elementsIn',
      boxes.map((box) => shifted(box, origin)),
    );

  const differing = await changedRegions(before, png);
  // A video, a canvas or a script's animation cannot be stilled, but it gives itself away in a second picture.
  const restless = differing.length > 0 ? await changedRegions(png, await takePng(operation, framing)) : [];
  const moving = (await elementsIn(restless.slice(0, MAX_NAMED))).filter(
    ({ box, isMedia }) => isMedia || areaOf(box) < areaOf(viewport) / 4,
  );
  const isMoving = (region: Box): boolean =>
    moving.some(({ box }) => areaOf(overlap(shifted(region, origin), box)) >= areaOf(region) * 0.9);
  const regions = differing.filter((region) => !isMoving(region));

  const lines: string[] = [];
  for (const [at, { handles }] of (await elementsIn(regions.slice(0, MAX_NAMED))).entries()) {
    const [holder, ...parts] = await nameElements(operation, main, handles);
    const region = regions[at] as Box;
    lines.push(
      `${at + 1}. ${sizeOf(region)} at ${region.x},${region.y}: ${parts.length > 0 ? `${parts.join(', ')} in ` : ''}${holder}`,
    );
  }
  if (regions.length < differing.length) {
    const names = await nameElements(operation, main, [
      ...new Set(moving.flatMap(({ handles }) => handles.slice(0, 1))),
    ]);
    lines.push(`Not compared, since they keep moving: ${names.join(', ')}`);
  }
  const [oldSize, newSize] = [sizeOf(pngSize(before)), sizeOf(pngSize(png))];
  const remarks = [
    regions.length > 0 &&
      `${count(regions.length, 'region has', 'regions have')} changed since the last picture; see the outlines.`,
    oldSize !== newSize && `Its size has changed from ${oldSize} to ${newSize}.`,
  ].filter((remark) => remark !== false);
  const marks = regions.slice(0, MAX_OUTLINED).map(({ x, y, width, height }, at) => {
    return { x: x - MARGIN, y: y - MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN, label: `${at + 1}` };
  });
  return { regions, isChanged: remarks.length > 0, marks, remarks, lines };
}
