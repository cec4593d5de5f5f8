import OpenAI from 'openai';
import { BrowserSession } from 'tabwarden';
import { responsesTools, runComputerCalls, runResponsesCalls } from 'tabwarden/openai';
import { prepare } from './support/prepare.js';

const { api, task, confirm } = await prepare('OPENAI_API_KEY');
await using session = await BrowserSession.launch({ confirm });

const client = new OpenAI(api);
const input: OpenAI.Responses.ResponseInput = [{ role: 'user', content: task }];
for (let turn = 0; turn < 30; turn++) {
  const { output, output_text } = await client.responses.create({
    model: 'gpt-5.4',
    instructions: session.instructions(),
    tools: [{ type: 'computer' }, ...responsesTools(session)],
    input,
  });
  if (output_text) console.log(output_text);

  const functions = await runResponsesCalls(session, output);
  if (functions.stop) break;
  const { results, stop } = await runComputerCalls(session, output);
  input.push(...(output as OpenAI.Responses.ResponseInput), ...functions.results, ...results);
  if (functions.results.length + results.length === 0 || stop) break;
}
