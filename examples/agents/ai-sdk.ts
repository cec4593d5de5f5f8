import { createAnthropic } from '@ai-sdk/anthropic';
import { generateText, stepCountIs } from 'ai';
import { BrowserSession } from 'tabwarden';
import { browserTools, stopRequested } from 'tabwarden/ai-sdk';
import { prepare } from './support/prepare.js';

const { api, task, confirm } = await prepare('ANTHROPIC_API_KEY');
await using session = await BrowserSession.launch({ confirm });

const { text } = await generateText({
  model: createAnthropic(api)('claude-sonnet-5'),
  system: session.instructions(),
  tools: browserTools(session),
  stopWhen: [stopRequested, stepCountIs(30)],
  prompt: task,
});
console.log(text);
