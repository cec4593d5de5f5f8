import { Agent, OpenAIProvider, Runner } from '@openai/agents';
import { BrowserSession } from 'tabwarden';
import { browserComputer, browserTools, stopWhenRequested } from 'tabwarden/openai-agents';
import { prepare } from './support/prepare.js';

const { api, task, confirm } = await prepare('OPENAI_API_KEY');
await using session = await BrowserSession.launch({ confirm });

const computer = browserComputer(session);
// The computer sees only the page, so it has no address bar.
const others = browserTools(session).filter(({ name }) => ['open_browser_page', 'read_page'].includes(name));
const agent = new Agent({
  name: 'Browser',
  model: 'gpt-5.4',
  instructions: () => session.instructions(),
  tools: [computer.tool, ...others],
  toolUseBehavior: stopWhenRequested,
});
const runner = new Runner({ modelProvider: new OpenAIProvider(api), tracingDisabled: true });
const { finalOutput } = await runner.run(agent, task, { maxTurns: 30, callModelInputFilter: computer.explainFailures });
console.log(finalOutput);
