import { paintedScreen } from '../../browser/input/editor-text.js';
import { type Capture, capture } from '../../browser/read/capture.js';
import type { Operation } from '../../browser/tab/operation.js';
import { showsText } from '../../snapshot/query.js';

/** Reads the page after each change, until it shows the text or `ms` have passed. */
export async function waitForText(
  operation: Operation,
  text: string,
  ms: number,
  mayAct = false,
): Promise<{ snapshot: Capture; isThere: boolean }> {
  const end = performance.now() + ms;
  for (;;) {
    const snapshot = await capture(operation);
    const isThere =
      showsText(snapshot.text, text) ||
      (mayAct && snapshot.text.includes(' type=terminal') && showsText((await paintedScreen(operation)) ?? '', text));
    if (isThere || performance.now() >= end) return { snapshot, isThere };
    await operation.inMain((world) => operation.call(world, 'waitForChange'));
  }
}
