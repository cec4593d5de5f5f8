import { ignore } from '../../common/waiting.js';
import type { ShowView } from '../emulation/temporary-views.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import { nameElements } from '../read/element-names.js';
import type { Operation } from '../tab/operation.js';
import { beginWatch, settle } from '../tab/settle.js';

/** A box that takes this much of the viewport holds the page's own content. */
const MAIN_SHARE = 0.3;
const MAX_NAMED = 3;
const MIN_FRAME_HEIGHT = 150;

/**
 * Runs `take` with as much of the page laid open as can be: the viewport is made tall enough for a box that does the
 * page's scrolling, and what waits to be scrolled to has been. `take` is given a line for each part that is still missing.
 */
export async function withWholePage<T>(
  operation: Operation,
  { main, show, maxHeight }: { main: IsolatedWorld; show: ShowView; maxHeight: number },
  take: (missing: string[]) => Promise<T>,
): Promise<T> {
  await growForScroller(operation, main, show, maxHeight);
  await operation.call(main, 'savePosition');
  try {
    const { page, viewport } = await operation.call(main, 'measure');
    const scrolls = page.height > viewport.height;
    if (scrolls) await beginWatch(operation);
    const blank = await operation.step(() => main.call('reveal', maxHeight), operation.limits.actionTimeoutMs * 3);
    if (scrolls) await settle(operation);
    const end = performance.now() + operation.limits.settleMs;
    while (performance.now() < end && (await operation.call(main, 'awaitsImages', maxHeight)))
      await operation.call(main, 'frame');
    const names = await nameElements(operation, main, blank.slice(0, MAX_NAMED));
    const missing = names.map((name) => `${name} is transparent, and did not appear when it was scrolled to`);
    return await take([...missing, ...(await hiddenByScrolling(operation, main))]);
  } finally {
    main.call('restorePosition').catch(ignore);
  }
}

async function growForScroller(
  operation: Operation,
  main: IsolatedWorld,
  show: ShowView,
  maxHeight: number,
): Promise<void> {
  const [scroller] = await operation.call(main, 'innerScrollers');
  const { page, viewport } = await operation.call(main, 'measure');
  if (!scroller || scroller.share < MAIN_SHARE || page.height > viewport.height * 1.2 || viewport.height >= maxHeight)
    return;
  await show({ width: viewport.width, height: Math.min(viewport.height + scroller.hidden, maxHeight) });
  const after = (await operation.call(main, 'innerScrollers')).find(({ handle }) => handle === scroller.handle);
  // Its height does not follow the viewport's.
  if (after && after.hidden >= scroller.hidden) await show({ width: viewport.width, height: viewport.height });
}

async function hiddenByScrolling(operation: Operation, main: IsolatedWorld): Promise<string[]> {
  const boxes = (await operation.call(main, 'innerScrollers')).map(({ handle, hidden }) => ({ handle, hidden }));
  for (const child of (await operation.link()).worlds.children) {
    const { page, viewport } = (await operation.call(child, 'measure').catch(ignore)) ?? {};
    if (child.owner?.world !== main || !page || !viewport || viewport.height < MIN_FRAME_HEIGHT) continue;
    if (page.height > viewport.height * 1.1)
      boxes.push({ handle: child.owner.handle, hidden: page.height - viewport.height });
  }
  const lines: string[] = [];
  for (const { handle, hidden } of boxes.slice(0, MAX_NAMED)) {
    for (const name of await nameElements(operation, main, [handle]))
      lines.push(`${name} scrolls inside, and hides ${hidden} px`);
  }
  return lines;
}
