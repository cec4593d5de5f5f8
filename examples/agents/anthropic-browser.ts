import Anthropic from '@anthropic-ai/sdk';
import { BrowserSession } from 'tabwarden';
import { BrowserToolset } from 'tabwarden/anthropic-browser';
import { prepare } from './support/prepare.js';

const { api, task, confirm } = await prepare('ANTHROPIC_API_KEY');
await using session = await BrowserSession.launch({ confirm });

const toolset = new BrowserToolset(session);
const runner = new Anthropic(api).beta.messages.toolRunner({
  model: 'claude-sonnet-5',
  max_tokens: 4096,
  max_iterations: 30,
  system: toolset.instructions,
  tools: [toolset],
  messages: [{ role: 'user', content: task }],
});
for await (const { content } of runner) {
  for (const block of content) if (block.type === 'text') console.log(block.text);
  await runner.generateToolResponse();
  if (toolset.stopRequested) break;
}
