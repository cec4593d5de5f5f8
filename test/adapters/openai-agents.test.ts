import { Agent, OpenAIProvider, Runner, setTracingDisabled } from '@openai/agents';
import { browserTools, stopWhenRequested } from 'tabwarden/openai-agents';
import { keepsTheContract } from './contract.js';

setTracingDisabled(true);

keepsTheContract(
  ({ session, api, signal }) => {
    const agent = new Agent({
      name: 'Browser',
      instructions: () => session.instructions(),
      tools: browserTools(session),
      toolUseBehavior: stopWhenRequested,
    });
    const runner = new Runner({ modelProvider: new OpenAIProvider(api), tracingDisabled: true });
    return runner.run(agent, 'Order the lamp.', { signal, toolNotFoundBehavior: 'return_error_to_model' });
  },
  { learnsNewTools: false },
);
