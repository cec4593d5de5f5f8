import { z } from 'zod';
import { localized } from '../common/locales/index.js';
import type { Mode } from '../policy/index.js';
import { defineTool, type ToolDefinition } from '../tools/tool.js';

export function submitPlanTool(modeAfterPlan: Mode = 'agent'): ToolDefinition {
  return defineTool({
    name: 'submit_plan',
    description: 'Put your finished plan to the person. If they approve it, you get the tools to carry it out.',
    input: z.object({ plan: z.string().regex(/\S/, 'must not be blank').describe('The steps, in Markdown') }),
    effect: 'read',
    modes: ['plan'],
    label: () => localized('Submit a plan'),
    async run({ plan }, context) {
      await context.confirm({
        title: localized('Approve Plan?'),
        message: localized('The agent will switch to {0} mode and carry out this plan.', modeAfterPlan),
        detail: plan,
      });
      // A mode that the person chose while reading the plan stands.
      if (context.policy.config.mode === 'plan') context.policy.update({ mode: modeAfterPlan });
      const { mode } = context.policy.config;
      return { text: `The person approved the plan. The mode is now "${mode}".`, data: { plan, mode } };
    },
  });
}
