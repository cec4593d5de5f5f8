import type { ElementHandle, Frame, Locator, Page } from 'playwright-core';
import { denial } from '../common/failure.js';
import { ignore } from '../common/waiting.js';
import { type ClassName, isClosedToAgent } from './api/classes.js';
import { closedFrames } from './api/urls.js';
import type { Guards } from './guards.js';

/** Finds, at the time of asking, the frames that an object reaches into. */
export type Reach = () => Promise<(Frame | null)[]>;

/** A Playwright object that the code holds by number. */
export interface Handle {
  id: number;
  className: ClassName;
  object: object;
  /** A locator does not say which frames it enters, so that is noted as it is built. */
  reach: readonly Reach[];
  /** An upper bound on the length of its selector, which nesting can double at each step. */
  size: number;
}

/** Whether Playwright sends it to the page by reference. Any other object it would take apart, insides and all. */
export function livesInPage({ className }: Handle): boolean {
  return className === 'JSHandle' || className === 'ElementHandle';
}

/** What a result takes over from the call that made it. */
export interface Lineage extends Pick<Handle, 'reach' | 'size'> {
  /** The call made its handles in the page for the code alone, so they can be released when the run ends. */
  owned: boolean;
}

export const NO_LINEAGE: Lineage = { reach: [], size: 0, owned: false };

function framesOf(locator: Locator, which: 'contentFrame' | 'ownerFrame'): Reach {
  return async () => {
    const elements = await locator.elementHandles();
    const frames = await Promise.all(elements.map((element) => element[which]()));
    for (const element of elements) element.dispose().catch(ignore);
    return frames;
  };
}

/** The frames that an object reaches by itself, beside those of the objects that it was made from. */
export function ownReach(className: ClassName, object: object): Reach[] {
  if (className === 'Frame') return [async () => [object as Frame]];
  if (className === 'ElementHandle') return [async () => [await (object as ElementHandle).ownerFrame()]];
  if (className === 'FrameLocator') return [() => framesOf((object as { owner(): Locator }).owner(), 'contentFrame')()];
  return [];
}

/** The frames that one call adds to the reach of its result. */
export function callReach(page: Page, member: string, args: unknown[], result: unknown): Reach[] {
  if (member === 'getByRef') return [framesOf(result as Locator, 'ownerFrame')];
  // With no selector, a frame locator searches every frame.
  if (member === 'frameLocator' && args[0] === undefined) return [async () => page.frames()];
  return [];
}

export function closedFrameDenial(): Error {
  return denial('denied_domain', 'That belongs to a page or frame that is closed to you: a denied host, or a file.');
}

/** Refuses a call that would reach into a closed frame. It costs nothing on a page that has none. */
export async function checkReach(guards: Guards, page: Page, handles: Handle[]): Promise<void> {
  if (closedFrames(guards, page).length === 0) return;
  for (const reach of new Set(handles.flatMap((handle) => handle.reach))) {
    if ((await reach()).some((frame) => isClosedToAgent(guards, frame))) throw closedFrameDenial();
  }
}
