import { ignore } from '../../common/waiting.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import { capture } from '../read/capture.js';
import type { Operation } from '../tab/operation.js';

/**
 * Runs `work` with protected fields, secrets that the page shows as text, and frames that the agent may not see all
 * greyed out, and with carets and animations stilled: with `asBefore`, where the last picture had them.
 */
export async function masked<T>(
  operation: Operation,
  main: IsolatedWorld,
  asBefore: boolean,
  work: (snapshotText: string) => Promise<T>,
): Promise<T> {
  const { environment } = operation.tab;
  const { closedFrames, text: snapshotText } = await capture(operation);
  const worlds = [main, ...(await operation.link()).worlds.children];
  try {
    for (const world of worlds) {
      const shown = await operation.call(world, 'texts');
      const texts = shown.flatMap((text, index) => (environment.redactor.text(text) === text ? [] : index));
      const handles = closedFrames.flatMap((frame) => (frame.world === world ? frame.handle : []));
      await operation.call(world, 'mask', { fields: environment.protectsFields(), texts, handles, asBefore });
    }
    // A frame in another process must draw its masks before the picture is put together.
    await Promise.all(worlds.slice(1).map((world) => operation.call(world, 'frame')));
    return await work(snapshotText);
  } finally {
    for (const world of worlds) world.call('unmask').catch(ignore);
  }
}
