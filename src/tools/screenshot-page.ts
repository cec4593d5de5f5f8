import { z } from 'zod';
import { findTarget } from '../browser/input/targets.js';
import { sizeOf } from '../browser/screenshot/boxes.js';
import { type PictureArea, screenshot } from '../browser/screenshot/screenshot.js';
import { UNCHANGED } from '../snapshot/escape.js';
import type { BrowserOutput } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { hasTarget, labelled, pageId, subjectOf, target } from './shared/arguments.js';
import { type PageData, report } from './shared/report.js';
import { colorScheme, device } from './shared/view-arguments.js';

/** What `screenshot_page` says about its picture. After `compare`, `kind` is `unchanged` if nothing differs. */
export interface ScreenshotData extends PageData {
  picture: PictureArea;
  /** After `compare`, the regions that differ from the last picture, in CSS pixels from this one's top left corner. */
  changes?: { x: number; y: number; width: number; height: number }[];
}

export const screenshotPage = definePageTool({
  name: 'screenshot_page',
  description: 'Take a picture of the viewport, an element or the full page, to check how it looks. To act, use refs.',
  input: z.strictObject({
    pageId,
    ...target,
    fullPage: z.boolean().optional(),
    scrollIntoViewIfNeeded: z.boolean().optional(),
    device: device.optional(),
    colorScheme: colorScheme.optional(),
    compare: z.boolean().optional().describe('Outline what changed since the last one'),
    annotate: z.boolean().optional().describe('Draw refs'),
  }),
  effect: 'read',
  whileDialog: 'refuse',
  label: (args) => labelled('Screenshot', 'Снимок экрана', subjectOf(args)),

  async run(args, operation): Promise<BrowserOutput<ScreenshotData>> {
    const key = args.ref ?? args.selector ?? '';
    const { image, picture, subject, comparison, remarks, lines } = await screenshot(operation, {
      ...args,
      target: hasTarget(args) ? { key, find: () => findTarget(operation, args, false) } : undefined,
      scroll: args.scrollIntoViewIfNeeded,
    });
    const text = image ? [`Screenshot of ${subject}, ${sizeOf(image)} px.`, ...remarks].join(' ') : '';
    const output = report(operation.tab, { text, remarks: lines });
    const kind = comparison?.isChanged === false ? 'unchanged' : 'none';
    const data = output.data && ({ ...output.data, kind, picture, changes: comparison?.regions } as const);
    return { ...output, image, footer: image ? undefined : UNCHANGED, data };
  },
});
