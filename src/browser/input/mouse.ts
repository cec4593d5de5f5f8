import { ToolFailure } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import type { Point } from '../../page/protocol.js';
import type { Operation } from '../tab/operation.js';
import type { RecordedInput, RecordedPlace } from '../tab/recorded-input.js';
import { movePointer, nextFrame } from './aim.js';
import { type Hit, hitAt } from './hit-test.js';
import { type Modifier, withKeysDown } from './keyboard.js';
import { requireOpen } from './protected-fields.js';
import { record } from './record.js';
import { tap } from './touch.js';

export type MouseButton = 'left' | 'right' | 'middle';

export interface ClickOptions {
  button?: MouseButton;
  clickCount?: number;
  modifiers?: readonly Modifier[];
  /** What a click of the mouse is recorded as, where that says more. */
  recordAs?: RecordedInput;
}

export interface WheelOptions {
  deltaX: number;
  deltaY: number;
  modifiers?: readonly Modifier[];
}

/** Clicks at a point of the viewport, under the same guards as a click on a ref. */
export async function clickAt(
  operation: Operation,
  point: Point,
  options: ClickOptions = {},
  at: RecordedPlace = { point },
): Promise<Hit> {
  // Moving there may reveal or remove something, so the hit is judged afterwards.
  const { isTouch } = await hitAt(operation, point);
  if (!isTouch) await movePointer(operation, point);
  const hit = await hitAt(operation, point);
  const { target, field, description } = hit;
  // The middle button pastes on Linux.
  if (options.button === 'middle') requireOpen(operation, field);
  if (hit.isDisabled) {
    const message = `The page has disabled what is at ${target.label}, so nothing was done. See what it needs first.`;
    throw new ToolFailure('disabled', message, { content: description });
  }
  await sendClick(operation, { ...point, isTouch }, at, options);
  // The browser's own list is no part of the page, and would swallow the next click.
  if (field.kind === 'select' && field.isItself) {
    await operation.call(target.world, 'closePicker', target.handle).catch(ignore);
  }
  return hit;
}

export async function moveTo(operation: Operation, point: Point, at: RecordedPlace = { point }): Promise<Hit> {
  const hit = await hitAt(operation, point);
  await hoverAt(operation, point, at);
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

export async function wheelAt(
  operation: Operation,
  point: Point,
  options: WheelOptions,
  at: RecordedPlace = { point },
): Promise<Hit> {
  const hit = await hitAt(operation, point);
  await movePointer(operation, point);
  record(operation, { type: 'wheel', at, by: { x: options.deltaX, y: options.deltaY }, modifiers: options.modifiers });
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

/** The events of a click, with no guard. On a touch screen a plain click is a tap. */
export function sendClick(
  operation: Operation,
  { x, y, isTouch }: Point & { isTouch: boolean },
  at: RecordedPlace,
  options: ClickOptions,
): Promise<void> {
  const { button = 'left', clickCount = 1, modifiers = [], recordAs } = options;
  if (isTouch && button === 'left' && modifiers.length === 0) {
    record(operation, { type: 'tap', at, count: clickCount });
    return tap(operation, { x, y }, clickCount);
  }
  record(operation, recordAs ?? { type: 'click', at, button, clickCount, modifiers });
  return withKeysDown(operation, modifiers, () =>
    operation.input(() => operation.tab.page.mouse.click(x, y, { button, clickCount })),
  );
}

/** Arrives in two moves. A page that waits for the pointer to come to rest has to see it move first. */
export async function hoverAt(operation: Operation, { x, y }: Point, at: RecordedPlace): Promise<void> {
  await movePointer(operation, { x: Math.max(x - 1, 0), y });
  record(operation, { type: 'hover', at });
  await operation.input(() => operation.tab.page.mouse.move(x, y));
}
