import type { Locator, Page } from 'playwright-core';
import { ignore } from '../../common/waiting.js';
import type { Field, Handle, Located, LocatorStep } from '../../page/protocol.js';
import { hasGeneratedName } from '../../page/stable-path.js';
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

/** What goes before a locator for it to search in this frame, such as `locator('iframe').contentFrame().`. */
export async function frameLocatorOf(operation: Operation, { owner }: IsolatedWorld): Promise<string | undefined> {
  if (!owner) return '';
  const frame = await locatorOf(operation, owner);
  return frame && `${frame}.contentFrame().`;
}

/** What a test needs to act on the element as we are about to. */
export async function traceTarget(
  operation: Operation,
  world: IsolatedWorld,
  { located, select, revealedBy }: EngineResult<'locateForAction'>,
  field: Field,
): Promise<TracedTarget> {
  const locator = await sourceOf(operation, world, located);
  const other = (each: Handle): Promise<string | undefined> => locatorOf(operation, { world, handle: each });
  // Playwright goes from a label to its checkbox by itself, and that may be hidden.
  const isWrapper = !field.isItself && field.kind !== 'toggle';
  const fieldHandle = select ?? (isWrapper ? field.handle : undefined);
  return {
    locator,
    field: {
      kind: field.kind,
      locator: fieldHandle === undefined ? locator : await other(fieldHandle),
    },
    revealedBy: revealedBy === undefined ? undefined : await other(revealedBy),
  };
}

/** The same for an element that the action itself came upon, such as an option of a list. */
export async function tracedField(
  operation: Operation,
  element: Element,
  { kind }: Pick<Field, 'kind'>,
): Promise<TracedTarget> {
  const locator = await locatorOf(operation, element);
  return { locator, field: { kind, locator } };
}

async function sourceOf(
  operation: Operation,
  world: IsolatedWorld,
  { handle, steps, path }: Located,
): Promise<string | undefined> {
  if (steps && !world.owner) return String(steps.reduce<Page | Locator>(follow, operation.tab.page));
  if (path === undefined) return undefined;
  const byPlace = await inFrameOf(operation, world, path);
  const generated = byPlace && (await operation.step(() => byPlace.normalize().catch(ignore)));
  if (!generated) return undefined;
  const selectors = String(generated).match(/(?<=locator\(').*?(?='\))/g) ?? [];
  if (selectors.some(hasGeneratedName)) {
    const stable = await operation.call(world, 'stablePath', handle);
    const frame = await frameLocatorOf(operation, world);
    if (stable && frame !== undefined) return `${frame}${operation.tab.page.locator(stable)}`;
  }
  return world.owner ? String(generated) : withoutSerialNumber(operation, String(generated));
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
