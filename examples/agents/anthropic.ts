import Anthropic from '@anthropic-ai/sdk';
import { BrowserSession } from 'tabwarden';
import { browserTools, runToolUses } from 'tabwarden/anthropic';
import { prepare } from './support/prepare.js';

const { api, task, confirm } = await prepare('ANTHROPIC_API_KEY');
await using session = await BrowserSession.launch({ confirm });

const client = new Anthropic(api);
const messages: Anthropic.MessageParam[] = [{ role: 'user', content: task }];
for (let turn = 0; turn < 30; turn++) {
  const { content } = await client.messages.create({
    model: 'claude-sonnet-5',
    max_tokens: 4096,
    system: session.instructions(),
    tools: browserTools(session),
    messages,
  });
  for (const block of content) if (block.type === 'text') console.log(block.text);

  const { results, stop } = await runToolUses(session, content);
  if (results.length === 0) break;
  messages.push({ role: 'assistant', content }, { role: 'user', content: results });
  if (stop) break;
}
