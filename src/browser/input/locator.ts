import type { Locator, Page } from 'playwright-core';
import { ignore } from '../../common/waiting.js';
import type { Handle, LocatorStep } from '../../page/protocol.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';

type Role = Parameters<Page['getByRole']>[0];

/**
 * The source of a Playwright locator that matches this element alone now, such as `getByRole('button', { name: 'Save' })`.
 * There is none for an element in a closed shadow root. It can quote the page, so it belongs inside the fence.
 */
export async function locatorOf(
  operation: Operation,
  { world, handle }: { world: IsolatedWorld; handle: Handle },
): Promise<string | undefined> {
  const { page } = operation.tab;
  const { steps, path } = await operation.call(world, 'locate', handle);
  if (steps && !world.owner) return String(steps.reduce<Page | Locator>(follow, page));
  const byPlace = await inFrameOf(operation, world, path);
  const generated = await operation.step(() => byPlace.normalize().catch(ignore));
  return generated && String(generated);
}

function follow(from: Page | Locator, step: LocatorStep): Locator {
  if ('testId' in step) return from.getByTestId(step.testId);
  const matches = from.getByRole(step.role as Role, { name: step.name });
  return step.hasText === undefined ? matches : matches.filter({ hasText: step.hasText });
}

async function inFrameOf(operation: Operation, { owner }: IsolatedWorld, path: string): Promise<Locator> {
  if (!owner) return operation.tab.page.locator(path);
  const frame = await operation.call(owner.world, 'locate', owner.handle);
  return (await inFrameOf(operation, owner.world, frame.path)).contentFrame().locator(path);
}
