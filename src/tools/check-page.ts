import { z } from 'zod';
import { findTarget } from '../browser/input/targets.js';
import { count } from '../common/text.js';
import { checkViews } from '../inspect/checks/check-views.js';
import { type Finding, lineOf } from '../inspect/checks/findings.js';
import type { BrowserOutput } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { hasTarget, labelled, pageId, subjectOf, target } from './shared/arguments.js';
import { type PageData, report } from './shared/report.js';
import { colorScheme, device } from './shared/view-arguments.js';

const MAX_DEVICES = 6;

/** What `check_page` found. */
export interface CheckData extends PageData {
  /** The worst first. */
  findings: Finding[];
  /** How many more there are. */
  omitted: number;
  /** The views that were checked, such as `phone dark`. */
  views: string[];
  /** False if a limit cut the check short, or the page was still loading. The text says which. */
  isComplete: boolean;
}

export const checkPage = definePageTool({
  name: 'check_page',
  description:
    'Find overflow, clipped or overlapping text, covered or off-screen controls, low contrast, broken images and fonts, and accessibility faults.',
  input: z.strictObject({
    pageId,
    ...target,
    devices: z.array(device).max(MAX_DEVICES).optional(),
    colorSchemes: z.array(colorScheme).optional(),
    breakpoints: z.boolean().optional().describe("Try both sides of the page's own"),
  }),
  effect: 'read',
  whileDialog: 'refuse',
  label: (args) => labelled('Check the page', subjectOf(args)),

  async run(args, operation): Promise<BrowserOutput<CheckData>> {
    const findRoot = hasTarget(args)
      ? (): ReturnType<typeof findTarget> => findTarget(operation, args, false)
      : undefined;
    const { findings, omitted, views, gaps, notes } = await checkViews(operation, { ...args, findRoot });
    const total = findings.length + omitted;
    const verdict = `${total === 0 ? 'No problems found' : count(total, 'problem')} (${views.join(', ')}).`;
    const rest =
      omitted > 0 ? [`The worst ${findings.length} are listed: fix them, or give a ref, to see others.`] : [];
    const remarks = findings.map((finding) => lineOf(finding, views));
    const output = report(operation.tab, { text: [verdict, ...rest, ...gaps, ...notes].join(' '), remarks });
    const data = output.data && { ...output.data, findings, omitted, views, isComplete: gaps.length === 0 };
    return { ...output, footer: undefined, data };
  },
});
