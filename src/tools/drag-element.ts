import { z } from 'zod';
import { drag } from '../browser/input/pointer.js';
import { requireOpen } from '../browser/input/protected-fields.js';
import { findTarget } from '../browser/input/targets.js';
import { defineActionTool } from './page-tool.js';
import { labelled, optionalText, pageId } from './shared/arguments.js';

export const dragElement = defineActionTool({
  name: 'drag_element',
  description: 'Drag one element onto another.',
  input: z
    .strictObject({
      pageId,
      fromRef: optionalText,
      fromSelector: optionalText,
      fromElement: optionalText,
      toRef: optionalText,
      toSelector: optionalText,
      toElement: optionalText,
    })
    .refine(({ fromRef, fromSelector }) => fromRef ?? fromSelector, 'give fromRef or fromSelector')
    .refine(({ toRef, toSelector }) => toRef ?? toSelector, 'give toRef or toSelector'),
  whileDialog: 'refuse',
  label: (args) => labelled('Drag', 'Перетащить', args.fromElement ?? args.fromRef ?? args.fromSelector),

  async perform(args, operation) {
    const from = await findTarget(operation, { ref: args.fromRef, selector: args.fromSelector });
    const to = await findTarget(operation, { ref: args.toRef, selector: args.toSelector });
    // Selected text can be dragged out of a field, and into one.
    for (const { world, handle } of [from, to])
      requireOpen(operation, await operation.call(world, 'field', handle, true));
    await drag(operation, from, to);
    return { text: `Dragged ${from.label} to ${to.label}.` };
  },
});
