import { generateText, isStepCount, type ToolSet } from 'ai-7';
import { createAnthropic } from 'ai-7-anthropic';
import { browserTools, stopRequested } from 'tabwarden/ai-sdk';
import { expect, vi } from 'vitest';
import { keepsTheContract } from './contract.js';

// As in a project whose `ai` is version 7.
vi.mock('ai', () => import('ai-7'));

keepsTheContract(async ({ session, api, signal }) => {
  const logWarnings = vi.fn();
  vi.stubGlobal('AI_SDK_LOG_WARNINGS', logWarnings);
  await generateText({
    model: createAnthropic(api)('claude-sonnet-4-5'),
    instructions: session.instructions(),
    tools: browserTools(session) as unknown as ToolSet,
    stopWhen: [stopRequested, isStepCount(10)],
    prompt: 'Order the lamp.',
    abortSignal: signal,
  });
  expect(logWarnings.mock.calls).toEqual([]);
});
