import { ToolFailure } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import type { Point } from '../../page/protocol.js';
import type { Operation } from '../tab/operation.js';
import { movePointer, nextFrame } from './aim.js';
import { type Hit, hitAt } from './hit-test.js';
import { type Modifier, withKeysDown } from './keyboard.js';
import { requireOpen } from './protected-fields.js';

export type MouseButton = 'left' | 'right' | 'middle';

export interface ClickOptions {
  button?: MouseButton;
  clickCount?: number;
  modifiers?: readonly Modifier[];
}

export interface WheelOptions {
  deltaX: number;
  deltaY: number;
  modifiers?: readonly Modifier[];
}

/** Clicks at a point of the viewport, under the same guards as a click on a ref. */
export async function clickAt(operation: Operation, point: Point, options: ClickOptions = {}): Promise<Hit> {
  // Moving there may reveal or remove something, so the hit is judged afterwards.
  await hitAt(operation, point);
  await movePointer(operation, point);
  const hit = await hitAt(operation, point);
  const { target, field, description } = hit;
  // The middle button pastes on Linux.
  if (options.button === 'middle') requireOpen(operation, field);
  if (hit.isDisabled) {
    const message = `The page has disabled what is at ${target.label}, so nothing was done. See what it needs first.`;
    throw new ToolFailure('disabled', message, { content: description });
  }
  await sendClick(operation, point, options);
  // The browser's own list is no part of the page, and would swallow the next click.
  if (field.kind === 'select' && field.isItself) {
    await operation.call(target.world, 'closePicker', target.handle).catch(ignore);
  }
  return hit;
}

export async function moveTo(operation: Operation, point: Point): Promise<Hit> {
  const hit = await hitAt(operation, point);
  await operation.input(() => operation.tab.page.mouse.move(point.x, point.y));
  return hit;
}

/** Half of a drag, so a protected field is closed to it: selected text can be dragged out of a field. */
export async function mouseDown(operation: Operation, point: Point, button: MouseButton = 'left'): Promise<Hit> {
  const hit = await dragEndAt(operation, point);
  await movePointer(operation, point);
  await operation.input(() => operation.tab.page.mouse.down({ button }));
  return hit;
}

/** The other half. If the point is refused, the drag is cancelled, so that the button does not stay down. */
export async function mouseUp(operation: Operation, point: Point, button: MouseButton = 'left'): Promise<Hit> {
  const hit = await dragEndAt(operation, point).catch(async (error: unknown) => {
    await cancelDrag(operation, button);
    throw error;
  });
  await movePointer(operation, point);
  await operation.input(() => operation.tab.page.mouse.up({ button }));
  return hit;
}

export async function wheelAt(operation: Operation, point: Point, options: WheelOptions): Promise<Hit> {
  const hit = await hitAt(operation, point);
  await movePointer(operation, point);
  await withKeysDown(operation, options.modifiers ?? [], () =>
    operation.input(() => operation.tab.page.mouse.wheel(options.deltaX, options.deltaY)),
  );
  // The compositor scrolls first, and the page hears of it a frame later.
  await nextFrame(operation, hit.target.world, 2).catch(ignore);
  return hit;
}

/** What is at a point where a drag starts or ends. Text can be dragged out of a field, and into one. */
export async function dragEndAt(operation: Operation, point: Point): Promise<Hit> {
  const hit = await hitAt(operation, point);
  requireOpen(operation, hit.field);
  return hit;
}

/** Lets go of what is dragged, but not over whatever the pointer has reached. */
export async function cancelDrag(operation: Operation, button: MouseButton = 'left'): Promise<void> {
  const { keyboard, mouse } = operation.tab.page;
  await operation.input(() => keyboard.press('Escape')).catch(ignore);
  await operation.input(() => mouse.move(-1, -1)).catch(ignore);
  mouse.up({ button }).catch(ignore);
}

/** The events of a click, with no guard. */
export function sendClick(operation: Operation, { x, y }: Point, options: ClickOptions): Promise<void> {
  const { button, clickCount, modifiers = [] } = options;
  return withKeysDown(operation, modifiers, () =>
    operation.input(() => operation.tab.page.mouse.click(x, y, { button, clickCount })),
  );
}
