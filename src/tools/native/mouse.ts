import { z } from 'zod';
import { dragAlong } from '../../browser/input/drag.js';
import { formatPoint, type Hit, type Point } from '../../browser/input/hit-test.js';
import { MODIFIERS } from '../../browser/input/keyboard.js';
import { clickAt, mouseDown, mouseUp, moveTo, wheelAt } from '../../browser/input/mouse.js';
import { click } from '../../browser/input/pointer.js';
import { findTarget } from '../../browser/input/targets.js';
import type { Operation } from '../../browser/tab/operation.js';
import { defineActionTool } from '../page-tool.js';
import { labelled, optionalText, pageId } from '../shared/arguments.js';

const WORDS = {
  click: { done: 'Clicked at', label: 'Click' },
  move: { done: 'Moved to', label: 'Move the pointer to' },
  down: { done: 'Pressed at', label: 'Press the mouse button at' },
  up: { done: 'Released at', label: 'Release the mouse button at' },
  wheel: { done: 'Turned the wheel at', label: 'Scroll at' },
  drag: { done: 'Dragged to', label: 'Drag to' },
} as const;

const input = z
  .strictObject({
    pageId,
    action: z.enum(['click', 'move', 'down', 'up', 'wheel', 'drag']),
    path: z.array(z.strictObject({ x: z.number(), y: z.number() })).default([]),
    ref: optionalText,
    button: z.enum(['left', 'right', 'middle']).optional(),
    clickCount: z.int().min(1).max(3).optional(),
    modifiers: z.array(z.enum(MODIFIERS)).optional(),
    deltaX: z.number().default(0),
    deltaY: z.number().default(0),
  })
  .refine(({ action, path, ref }) => (ref ? action === 'click' : path.length > 0), 'give a point');

export const nativeMouse = defineActionTool({
  name: 'native_mouse',
  description: 'Use the mouse at points of the viewport.',
  input,
  whileDialog: 'refuse',
  label({ action, path, ref }) {
    const last = path.at(-1);
    return labelled(WORDS[action].label, last ? formatPoint(last) : ref);
  },

  async perform(args, operation) {
    if (args.ref) {
      const target = await findTarget(operation, args);
      const text = `Clicked ${target.label}.`;
      operation.progress.completeWithNextInput(text);
      await click(operation, target, args);
      return { text };
    }
    const point = args.path.at(-1) as Point;
    const text = `${WORDS[args.action].done} ${formatPoint(point)}.`;
    if (args.action !== 'drag') operation.progress.completeWithNextInput(text);
    const hit = await send(operation, point, args);
    return { text, readBacks: [async () => `hit ${hit.description}`] };
  },
});

async function send(operation: Operation, point: Point, args: z.output<typeof input>): Promise<Hit> {
  switch (args.action) {
    case 'click':
      return clickAt(operation, point, args);
    case 'move':
      return moveTo(operation, point);
    case 'down':
      return mouseDown(operation, point);
    case 'up':
      return mouseUp(operation, point);
    case 'wheel':
      return wheelAt(operation, point, args);
    case 'drag':
      return (await dragAlong(operation, args.path, args.modifiers)).to;
  }
}
