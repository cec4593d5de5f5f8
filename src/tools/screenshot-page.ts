import { z } from 'zod';
import { findTarget } from '../browser/input/targets.js';
import { sizeOf } from '../browser/screenshot/boxes.js';
import { type PictureArea, screenshot } from '../browser/screenshot/screenshot.js';
import { slashed } from '../common/confine.js';
import type { ToolImage } from '../common/result.js';
import { UNCHANGED } from '../snapshot/escape.js';
import { replaceFile } from '../storage/replace-file.js';
import type { BrowserOutput, BrowserToolContext } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { hasTarget, labelled, optionalText, pageId, subjectOf, target } from './shared/arguments.js';
import { type PageData, report } from './shared/report.js';
import { colorScheme, device } from './shared/view-arguments.js';

/** What `screenshot_page` says about its picture. After `compare`, `kind` is `unchanged` if nothing differs. */
export interface ScreenshotData extends PageData {
  picture: PictureArea;
  /** Where it was saved, in the workspace. */
  path?: string;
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
    path: optionalText
      .refine((path) => path === undefined || /\.(?:png|jpe?g)$/i.test(path), 'expected a name that ends in .png')
      .describe('Also save it here'),
  }),
  effect: 'read',
  whileDialog: 'refuse',
  label: (args) => labelled('Screenshot', subjectOf(args)),

  async run(args, operation, context): Promise<BrowserOutput<ScreenshotData>> {
    if (args.path) await permitWriting(args.path, context);
    const key = args.ref ?? args.selector ?? '';
    const { image, picture, subject, comparison, isWhole, remarks, lines } = await screenshot(operation, {
      ...args,
      target: hasTarget(args) ? { key, find: () => findTarget(operation, args, false) } : undefined,
      scroll: args.scrollIntoViewIfNeeded,
    });
    const path = args.path && image && (await save(args.path, image, context));
    const isUnchanged = comparison?.isChanged === false && isWhole;
    const lead = image ? `Screenshot of ${subject}, ${sizeOf(image)} px.` : `Only a part of ${subject} was compared.`;
    const text = isUnchanged && !image ? '' : [lead, ...(path ? [`Saved as ${path}.`] : []), ...remarks].join(' ');
    const output = report(operation.tab, { text, remarks: lines });
    const kind = isUnchanged ? 'unchanged' : 'none';
    const data =
      output.data && ({ ...output.data, kind, picture, changes: comparison?.regions, ...(path && { path }) } as const);
    return { ...output, image, footer: text ? undefined : UNCHANGED, data };
  },
});

async function permitWriting(path: string, context: BrowserToolContext): Promise<string> {
  const real = await context.resolvePath(path);
  await context.permitEdit(slashed(context.root, real));
  return real;
}

/** A large picture is a JPEG whatever was asked for, so the name's ending follows the picture. */
async function save(path: string, { data, mediaType }: ToolImage, context: BrowserToolContext): Promise<string> {
  const named = mediaType === 'image/png' ? path.replace(/\.jpe?g$/i, '.png') : path.replace(/\.png$/i, '.jpg');
  const real = await (named === path ? context.resolvePath(path) : permitWriting(named, context));
  await replaceFile(real, Buffer.from(data, 'base64'));
  return slashed(context.root, real);
}
