import { z } from 'zod';
import { hover } from '../browser/input/pointer.js';
import { findTarget } from '../browser/input/targets.js';
import { defineActionTool } from './page-tool.js';
import { hasTarget, labelled, pageId, subjectOf, TARGET_NEEDED, target } from './shared/arguments.js';

export const hoverElement = defineActionTool({
  name: 'hover_element',
  description: 'Move the pointer over an element.',
  input: z.strictObject({ pageId, ...target }).refine(hasTarget, TARGET_NEEDED),
  whileDialog: 'refuse',
  label: (args) => labelled('Hover over', 'Навести указатель на', subjectOf(args)),

  async perform(args, operation) {
    const found = await findTarget(operation, args);
    const text = `Hovered over ${found.label}.`;
    operation.progress.completeWithNextInput(text);
    await hover(operation, found);
    return { text };
  },
});
