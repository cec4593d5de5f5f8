import { z } from 'zod';
import { findTarget } from '../browser/input/targets.js';
import { screenshot } from '../browser/screenshot/screenshot.js';
import { definePageTool } from './page-tool.js';
import { hasTarget, labelled, pageId, subjectOf, target } from './shared/arguments.js';
import { report } from './shared/report.js';

export const screenshotPage = definePageTool({
  name: 'screenshot_page',
  description: 'Take a picture of the viewport, an element or the full page, to check how it looks. To act, use refs.',
  input: z.strictObject({
    pageId,
    ...target,
    fullPage: z.boolean().optional(),
    scrollIntoViewIfNeeded: z.boolean().optional(),
  }),
  effect: 'read',
  whileDialog: 'refuse',
  label: (args) => labelled('Screenshot', 'Снимок экрана', subjectOf(args)),

  async run(args, operation) {
    const { tab } = operation;
    const found = hasTarget(args) ? await findTarget(operation, args, false) : undefined;
    const options = { target: found, fullPage: args.fullPage, scroll: args.scrollIntoViewIfNeeded };
    const { image, remarks } = await screenshot(operation, options);
    const subject = found?.label ?? (args.fullPage ? 'the full page' : 'the viewport');
    const text = [`Screenshot of ${subject}, ${image.width}×${image.height} px.`, ...remarks].join(' ');
    return { ...report(tab, { text }), image };
  },
});
