import type { Locator, Page } from 'playwright-core';
import { ignore } from '../../common/waiting.js';
import type { Field, Handle, Located, LocatorStep } from '../../page/protocol.js';
import type { EngineResult, IsolatedWorld } from '../frames/isolated-world.js';
import type { TracedTarget } from '../tab/action-trace.js';
import type { Operation } from '../tab/operation.js';

type Role = Parameters<Page['getByRole']>[0];
type Element = { world: IsolatedWorld; handle: Handle };

/**
 * The source of a Playwright locator that matches this element alone now, such as `getByRole('button', { name: 'Save' })`.
 * There is none for an element in a closed shadow root. It can quote the page, so it belongs inside the fence.
 */
export async function locatorOf(operation: Operation, { world, handle }: Element): Promise<string | undefined> {
  return sourceOf(operation, world, await operation.call(world, 'locate', handle));
}

/** What a test needs to act on the element as we are about to. */
export async function traceTarget(
  operation: Operation,
  world: IsolatedWorld,
  { located, select, revealedBy, ...facts }: EngineResult<'locateForAction'>,
  field: Field,
): Promise<TracedTarget> {
  const locator = await sourceOf(operation, world, located);
  const other = (each: Handle): Promise<string | undefined> => locatorOf(operation, { world, handle: each });
  // Playwright goes from a label to its checkbox by itself, and an editor's own field is hidden.
  const isWrapper = !field.isItself && /^(?:text|combobox|rich|picker|select)$/.test(field.kind);
  const fieldHandle = select?.handle ?? (isWrapper ? field.handle : undefined);
  return {
    locator,
    field: {
      kind: field.kind,
      locator: fieldHandle === undefined ? locator : await other(fieldHandle),
      ...facts,
    },
    option: select?.option,
    revealedBy: revealedBy === undefined ? undefined : await other(revealedBy),
  };
}

async function sourceOf(
  operation: Operation,
  world: IsolatedWorld,
  { steps, path }: Located,
): Promise<string | undefined> {
  if (steps && !world.owner) return String(steps.reduce<Page | Locator>(follow, operation.tab.page));
  if (path === undefined) return undefined;
  const byPlace = await inFrameOf(operation, world, path);
  const generated = byPlace && (await operation.step(() => byPlace.normalize().catch(ignore)));
  return generated && (world.owner ? String(generated) : withoutSerialNumber(operation, String(generated)));
}

/** A long number that ends an id is most often new at each load, so the start alone is used if that is enough. */
async function withoutSerialNumber(operation: Operation, source: string): Promise<string> {
  const [call, id, start] = /^locator\('#(([\w-]*[A-Za-z_-])\d{4,})'\)/.exec(source) ?? [];
  if (!call) return source;
  const { page } = operation.tab;
  // The parts of a widget often have ids that start with its own.
  const [tag] = await operation.step(() =>
    page.locator(`#${id}`).evaluateAll((all) => all.map((one) => one.localName)),
  );
  const byStart = page.locator(`${/^[a-z][\w-]*$/.exec(tag ?? '') ?? ''}[id^="${start}"]`);
  return (await operation.step(() => byStart.count())) === 1 ? `${byStart}${source.slice(call.length)}` : source;
}

function follow(from: Page | Locator, step: LocatorStep): Locator {
  if ('testId' in step) return from.getByTestId(step.testId);
  const matches = from.getByRole(step.role as Role, { name: step.name });
  return step.hasText === undefined ? matches : matches.filter({ hasText: step.hasText });
}

async function inFrameOf(operation: Operation, { owner }: IsolatedWorld, path: string): Promise<Locator | undefined> {
  if (!owner) return operation.tab.page.locator(path);
  const frame = await operation.call(owner.world, 'locate', owner.handle);
  const frameElement = frame.path === undefined ? undefined : await inFrameOf(operation, owner.world, frame.path);
  return frameElement?.contentFrame().locator(path);
}
