import { Agent, OpenAIProvider, Runner } from '@openai/agents';
import { BrowserSession } from 'tabwarden';
import { browserTools, stopWhenRequested } from 'tabwarden/openai-agents';
import { prepare } from './support/prepare.js';

const { api, task, confirm } = await prepare('OPENAI_API_KEY');
await using session = await BrowserSession.launch({ confirm });

const agent = new Agent({
  name: 'Browser',
  instructions: () => session.instructions(),
  tools: browserTools(session),
  toolUseBehavior: stopWhenRequested,
});
// A trace would upload every page that the agent reads.
const runner = new Runner({ modelProvider: new OpenAIProvider(api), tracingDisabled: true });
const { finalOutput } = await runner.run(agent, task, { maxTurns: 30, toolNotFoundBehavior: 'return_error_to_model' });
console.log(finalOutput);
