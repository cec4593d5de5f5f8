import type { IsolatedWorld } from '../../browser/frames/isolated-world.js';
import type { Operation } from '../../browser/tab/operation.js';
import type { PinnedProblem } from '../../page/checks/protocol.js';

export async function sourceOf(
  _operation: Operation,
  _world: IsolatedWorld,
  _pin: PinnedProblem,
): Promise<string | undefined> {
  return undefined;
}
