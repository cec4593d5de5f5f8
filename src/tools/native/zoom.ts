import { z } from 'zod';
import { screenshot } from '../../browser/screenshot/screenshot.js';
import { definePageTool } from '../page-tool.js';
import { labelled, pageId } from '../shared/arguments.js';
import { report } from '../shared/report.js';

/** The region's longer side is enlarged to about this many pixels. */
const SIDE = 1024;
const MAX_ZOOM = 4;

export const nativeZoom = definePageTool({
  name: 'native_zoom',
  description: 'Take an enlarged picture of a region of the viewport.',
  input: z.strictObject({
    pageId,
    x: z.number().min(0),
    y: z.number().min(0),
    width: z.number().min(1),
    height: z.number().min(1),
  }),
  effect: 'read',
  whileDialog: 'refuse',
  label: () => labelled('Zoom in'),

  async run({ x, y, width, height }, operation) {
    const zoom = Math.min(Math.max(SIDE / Math.max(width, height), 1), MAX_ZOOM);
    const { image, remarks } = await screenshot(operation, { region: { x, y, width, height }, zoom });
    return { ...report(operation.tab, { text: ['Took a picture of the region.', ...remarks].join(' ') }), image };
  },
});
