import { z } from 'zod';
import { findTarget } from '../browser/input/targets.js';
import { formatElement } from '../inspect/element/format-element.js';
import { inspectElement as inspect } from '../inspect/element/inspect-element.js';
import { definePageTool } from './page-tool.js';
import { hasTarget, labelled, pageId, subjectOf, TARGET_NEEDED, target } from './shared/arguments.js';

const MAX_PROPERTIES = 30;

/** `backgroundColor` is taken for `background-color`. The case of a custom property's name matters. */
export const cssProperties = z
  .array(
    z
      .string()
      .transform((name) =>
        name.trim().replace(/^(?!--).*/s, (all) => all.replace(/(?<=[a-z])[A-Z]/g, '-$&').toLowerCase()),
      ),
  )
  .max(MAX_PROPERTIES)
  .optional();

export const inspectElement = definePageTool({
  name: 'inspect_element',
  description: "Find an element's component, source line, box, locator and CSS rules.",
  input: z
    .strictObject({ pageId, ...target, css: cssProperties.describe('Properties to trace to their rules') })
    .refine(hasTarget, TARGET_NEEDED),
  effect: 'read',
  whileDialog: 'refuse',
  label: (args) => labelled('Inspect', subjectOf(args)),

  async run(args, operation) {
    const { tab } = operation;
    const data = await inspect(operation, await findTarget(operation, args, false), args.css);
    return { pageId: tab.id, content: formatElement(data, tab.environment), data };
  },
});
