import { ChatAnthropic } from '@langchain/anthropic';
import { createAgent } from 'langchain';
import { BrowserSession } from 'tabwarden';
import { browserMiddleware } from 'tabwarden/langchain';
import { prepare } from './support/prepare.js';

const { api, task, confirm } = await prepare('ANTHROPIC_API_KEY');
await using session = await BrowserSession.launch({ confirm });

const agent = createAgent({
  model: new ChatAnthropic({ model: 'claude-sonnet-5', apiKey: api.apiKey, anthropicApiUrl: api.baseURL }),
  middleware: [browserMiddleware(session)],
});
const { messages } = await agent.invoke({ messages: task }, { recursionLimit: 100 });
console.log(messages.at(-1)?.text);
