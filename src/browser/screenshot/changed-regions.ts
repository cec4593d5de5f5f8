import type { Box } from '../../page/protocol.js';
import { areaOf, overlap, union } from './boxes.js';

/** Pixelmatch's default lets a change of shade pass. Two renderings of one page are equal, so ours can be strict. */
const THRESHOLD = 0.01;
/** Changed pixels in neighbouring cells are one region. */
const CELL = 12;

interface Pixels {
  width: number;
  height: number;
  data: Buffer;
}

/** The regions in which two base64 PNGs differ, the largest first. Of two sizes, the part that they share is compared. */
export async function changedRegions(before: string, after: string, threshold = THRESHOLD): Promise<Box[]> {
  if (before === after) return [];
  const [
    { default: pixelmatch },
    {
      default: { PNG },
    },
  ] = await Promise.all([import('pixelmatch'), import('pngjs')]);
  const decode = (png: string): Pixels => PNG.sync.read(Buffer.from(png, 'base64'));
  const [old, now] = [decode(before), decode(after)];
  const [width, height] = [Math.min(old.width, now.width), Math.min(old.height, now.height)];
  const mask = new Uint8Array(width * height * 4);
  pixelmatch(cropped(old, width, height), cropped(now, width, height), mask, width, height, {
    threshold,
    // A thin line between a light and a dark area passes for anti-aliasing, which is left out by default.
    includeAA: true,
    diffMask: true,
  });
  const added = [
    { x: 0, y: height, width: now.width, height: now.height - height },
    { x: width, y: 0, width: now.width - width, height },
  ];
  return merged([...clusters(cellsOf(mask, width, height), width), ...added.filter(areaOf)]).sort(
    (a, b) => areaOf(b) - areaOf(a),
  );
}

function cropped({ data, width: fullWidth }: Pixels, width: number, height: number): Uint8Array {
  if (width === fullWidth) return data.subarray(0, width * height * 4);
  const rows = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) data.copy(rows, y * width * 4, y * fullWidth * 4, (y * fullWidth + width) * 4);
  return rows;
}

/** A spare column keeps the last cell of a row from being a neighbour of the first of the next. */
const columnsOf = (width: number): number => Math.ceil(width / CELL) + 1;

/** The bounds of the changed pixels in each cell that has any. */
function cellsOf(mask: Uint8Array, width: number, height: number): Map<number, Box> {
  const cells = new Map<number, Box>();
  for (let y = 0; y < height; y++) {
    for (let left = 0; left < width; left += CELL) {
      let [first, last] = [-1, -1];
      for (let x = left; x < Math.min(left + CELL, width); x++) {
        if (mask[(y * width + x) * 4 + 3] === 0) continue;
        if (first < 0) first = x;
        last = x;
      }
      if (first < 0) continue;
      const cell = Math.floor(y / CELL) * columnsOf(width) + left / CELL;
      const run = { x: first, y, width: last - first + 1, height: 1 };
      cells.set(cell, union(cells.get(cell) ?? run, run));
    }
  }
  return cells;
}

function clusters(cells: Map<number, Box>, width: number): Box[] {
  const neighbors = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => down * columnsOf(width) + across));
  const regions: Box[] = [];
  for (const [start, bounds] of cells) {
    let region = bounds;
    const queue = [start];
    for (const cell of queue) {
      for (const step of neighbors) {
        const box = cells.get(cell + step);
        if (!box) continue;
        cells.delete(cell + step);
        region = union(region, box);
        queue.push(cell + step);
      }
    }
    regions.push(region);
  }
  return regions;
}

/** A new border and the new text inside it are one change. */
function merged(regions: Box[]): Box[] {
  let apart: Box[] = [];
  for (const region of regions) {
    const touches = (each: Box): boolean => areaOf(overlap(each, region)) > 0;
    apart = [...apart.filter((each) => !touches(each)), apart.filter(touches).reduce(union, region)];
  }
  return apart.length < regions.length ? merged(apart) : apart;
}
