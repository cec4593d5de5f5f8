import { z } from 'zod';
import { hover } from '../browser/input/pointer.js';
import { findTarget } from '../browser/input/targets.js';
import { defineBrowserTool } from './browser-tool.js';
import { hasTarget, labelled, pageId, subjectOf, TARGET_NEEDED, target } from './shared/arguments.js';
import { act } from './shared/operate.js';

export const hoverElement = defineBrowserTool({
  name: 'hover_element',
  description: 'Move the pointer over an element.',
  input: z.strictObject({ pageId, ...target }).refine(hasTarget, TARGET_NEEDED),
  effect: 'change',
  label: (args) => labelled('Hover over', 'Навести указатель на', subjectOf(args)),

  run: (args, context) =>
    act(context, args.pageId, async (operation) => {
      const found = await findTarget(operation, args);
      await hover(operation, found);
      return { text: `Hovered over ${found.label}.` };
    }),
});
