import { Agent, OpenAIProvider, Runner, setTracingDisabled } from '@openai/agents';
import { browserTools, liftImages, stopWhenRequested } from 'tabwarden/openai-agents';
import { describe } from 'vitest';
import { keepsTheContract } from './contract.js';

setTracingDisabled(true);

describe.each([
  { name: 'Responses', useResponses: true, callModelInputFilter: undefined },
  { name: 'Chat Completions', useResponses: false, callModelInputFilter: liftImages },
])('on $name', ({ useResponses, callModelInputFilter }) => {
  keepsTheContract(
    ({ session, api, signal }) => {
      const agent = new Agent({
        name: 'Browser',
        instructions: () => session.instructions(),
        tools: browserTools(session),
        toolUseBehavior: stopWhenRequested,
      });
      const modelProvider = new OpenAIProvider({ ...api, useResponses });
      const runner = new Runner({ modelProvider, callModelInputFilter, tracingDisabled: true });
      return runner.run(agent, 'Order the lamp.', { signal, toolNotFoundBehavior: 'return_error_to_model' });
    },
    { learnsNewTools: false },
  );
});
