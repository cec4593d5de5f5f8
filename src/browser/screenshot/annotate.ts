import type { Box } from '../../page/protocol.js';
import type { Mark } from '../../page/screenshot/redraw.js';
import { refsIn } from '../../snapshot/lines.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import { areaOf, overlap, relativeTo } from './boxes.js';
import type { Framing } from './image.js';

const MAX_MARKS = 200;

/** A mark for each ref of the snapshot that can be seen in the picture, and a line that says what it is. */
export async function annotate(
  operation: Operation,
  { main, area, viewport }: Framing,
  snapshotText: string,
): Promise<{ marks: Mark[]; lines: string[] }> {
  const { tab } = operation;
  const refs = [...refsIn(snapshotText)];
  const pictured = relativeTo(area, viewport);
  const marks: Mark[] = [];
  const lines: string[] = [];
  for (const world of [main, ...(await operation.link()).worlds.children]) {
    const own = refs.filter((ref) => tab.refs.worldOf(ref) === world);
    const frame = world === main ? undefined : { ...(await operation.call(world, 'measure')).viewport, x: 0, y: 0 };
    const shown: number[] = [];
    for (const { ref, ...inFrame } of await operation.call(world, 'shownBoxes', own)) {
      if (frame && areaOf(overlap(inFrame, frame)) === 0) continue;
      const box = overlap(await liftToTop(operation, world, inFrame), pictured);
      if (areaOf(box) === 0 || marks.length >= MAX_MARKS) continue;
      marks.push({ ...relativeTo(box, pictured), label: `e${ref}` });
      shown.push(ref);
    }
    lines.push(...(await tab.refs.number(world, (numbering) => operation.call(world, 'list', numbering, shown))));
  }
  tab.snapshots.recordSighting(tab.refs.serial, refsIn(lines.join('\n')));
  return { marks, lines };
}

/** A box in a frame, in the coordinates of the top document's viewport. */
export async function liftToTop(operation: Operation, world: IsolatedWorld, box: Box): Promise<Box> {
  const { owner } = world;
  return owner
    ? liftToTop(operation, owner.world, await operation.call(owner.world, 'liftBox', owner.handle, box))
    : box;
}
