import { z } from 'zod';
import { count } from '../common/text.js';
import type { BrowserOutput } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { flowName, labelled, pageId } from './shared/arguments.js';

/** What `save_flow` kept. */
export interface SavedFlow {
  /** The flow's file, in the workspace. */
  path: string;
  steps: number;
  /** The flow that it begins with. */
  after?: string;
}

export const saveFlow = definePageTool({
  name: 'save_flow',
  description: 'Keep what you did on the page as a flow, for verify.',
  input: z.strictObject({ pageId, name: flowName }),
  effect: 'change',
  whileDialog: 'refuse',
  label: ({ name }) => labelled('Save the flow', name),

  async run({ name }, { tab }, context): Promise<BrowserOutput<SavedFlow>> {
    const [verifier, { linesOf }, { fileOf }] = await Promise.all([
      context.verifying.verifier,
      import('../verify/findings.js'),
      import('../verify/flows/flow-files.js'),
    ]);
    await context.permitEdit(fileOf(name));
    const { flow, leftOut, others } = await verifier.saveFlow(tab, name, context);
    const { steps, after, readsAreRecorded } = flow;
    const text = [
      `Saved ${fileOf(name)}: ${count(steps.length, 'step')}${after ? ` after ${after}` : ''}. It replays from a fresh start.`,
      readsAreRecorded && 'It needs data that the server no longer has, so its reads are answered from the recording.',
      leftOut.length > 0 && 'The code that you ran is no part of it.',
      `verify will also check ${count(others.routes.length, 'route')}.`,
      others.changed && 'These faults are there already:',
    ];
    return {
      pageId: tab.id,
      text: text.filter(Boolean).join(' '),
      content: linesOf(others.findings).join('\n'),
      data: { path: fileOf(name), steps: steps.length, ...(after && { after }) },
    };
  },
});
