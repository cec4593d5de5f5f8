import { z } from 'zod';
import type { VerifyData } from '../verify/types.js';
import { type BrowserOutput, defineBrowserTool } from './browser-tool.js';
import { flowName, labelled, optionalText } from './shared/arguments.js';

const path = z.string().regex(/^\/(?![/\\])/, 'expected a path, such as /cart');
/** Models send an empty list for what they mean to leave out. */
const listOf = (item: z.ZodString): z.ZodOptional<z.ZodType<string[] | undefined, string[]>> =>
  z
    .array(item)
    .transform((list) => (list.length > 0 ? list : undefined))
    .optional();

export const verify = defineBrowserTool({
  name: 'verify',
  description: "After edits, replay the saved flows and the app's routes, and report what changed.",
  input: z
    .strictObject({
      flows: listOf(flowName),
      routes: listOf(path),
      base: optionalText.describe('Git ref to compare with'),
      accept: z.boolean().optional().describe('Make this the baseline'),
    })
    .refine(({ base, accept }) => !(base && accept), 'accept changes the saved baseline, so it does not go with base'),
  effect: 'change',
  label: ({ base }) => labelled('Verify the app', base),

  async run(args, context): Promise<BrowserOutput<VerifyData>> {
    const [verifier, { linesOf, summaryOf, verdictOf }] = await Promise.all([
      context.verifying.verifier,
      import('../verify/findings.js'),
    ]);
    const data = await verifier.verify(args, context);
    context.review.note(verifier.lastRun?.outcomes ?? [], args);
    const accepted = args.accept && data.changed && 'The present is now the baseline.';
    const notCovered = data.notCovered.length > 0 ? [`Not covered: ${data.notCovered.join('; ')}.`] : [];
    const text = [summaryOf(data, args.base), accepted].filter(Boolean).join(' ');
    const content = [...linesOf(data.findings), ...notCovered].join('\n');
    return { text, content, data, ...(verdictOf(data) && { footer: verdictOf(data) }) };
  },
});
