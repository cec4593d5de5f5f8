import { z } from 'zod';
import { aimAt } from '../../browser/input/aim.js';
import { findTarget } from '../../browser/input/targets.js';
import { defineActionTool } from '../page-tool.js';
import { labelled, pageId } from '../shared/arguments.js';

export const nativeScrollTo = defineActionTool({
  name: 'native_scroll_to',
  description: 'Scroll an element into view.',
  input: z.strictObject({ pageId, ref: z.string().min(1) }),
  whileDialog: 'refuse',
  label: ({ ref }) => labelled('Scroll to', ref),

  async perform(args, operation) {
    const target = await findTarget(operation, args);
    await aimAt(operation, target, 'reach');
    return { text: `${target.label} is in view.` };
  },
});
