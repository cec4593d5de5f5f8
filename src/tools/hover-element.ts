import { z } from 'zod';
import { atPoint, formatPoint } from '../browser/input/hit-test.js';
import { moveTo } from '../browser/input/mouse.js';
import { hover } from '../browser/input/pointer.js';
import { findTarget } from '../browser/input/targets.js';
import { defineActionTool } from './page-tool.js';
import { coordinate, isPlace, PLACE_NEEDED, pointOf } from './points.js';
import { hasTarget, labelled, pageId, subjectOf, target } from './shared/arguments.js';

export const hoverElement = defineActionTool({
  name: 'hover_element',
  description: 'Move the pointer over an element or point.',
  input: z
    .strictObject({ pageId, ...target, x: coordinate, y: coordinate })
    .refine((args) => isPlace(hasTarget(args), args.x, args.y), PLACE_NEEDED),
  whileDialog: 'refuse',
  label: (args) => labelled('Hover over', subjectOf(args) ?? `(${args.x}, ${args.y})`),

  async perform(args, operation) {
    const given = pointOf(args.x, args.y);
    if (given) {
      const origin = hasTarget(args) ? await findTarget(operation, args) : undefined;
      const text = `Hovered at ${formatPoint(given)}${origin ? ` of ${origin.label}` : ''}.`;
      operation.progress.completeWithNextInput(text);
      const hit = await atPoint(operation, given, origin, (point, at) => moveTo(operation, point, at));
      return { text, readBacks: [async () => `hit ${hit.description}`] };
    }
    const found = await findTarget(operation, args);
    const text = `Hovered over ${found.label}.`;
    operation.progress.completeWithNextInput(text);
    await hover(operation, found);
    return { text };
  },
});
